# shellcheck shell=bash
# What run.sh and run-chip.sh share. $WBSIM names the program, and $simulator is icarus or verilator.

shopt -s extglob nullglob
rtl=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
wbsim=${WBSIM:-wbsim}
case ${simulator:?} in
  icarus) programs=(iverilog vvp) ;;
  verilator) programs=(verilator make g++) ;;
  *) echo "error: found the simulator $simulator, expected icarus or verilator" >&2; exit 2 ;;
esac
for program in "$wbsim" "${programs[@]}"; do
  command -v "$program" > /dev/null || { echo "error: cannot find $program" >&2; exit 2; }
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ulimit -c 0 # Verilator's $fatal aborts.

# vectors FLAG...
vectors() {
  rm -rf "$work/vectors"
  "$wbsim" vectors --output "$work/vectors" "$@" > /dev/null
}

# build EDIT [PARAMETER=VALUE]...
# Compiles the testbench with a copy of the design, changed by the sed script EDIT.
build() {
  local edit=$1 sources=("$work/vectors/testbench.v" "$work/design.v")
  shift
  sed "$edit" "$rtl"/!(*_testbench).v > "$work/design.v"
  if [[ $simulator == icarus ]]; then
    iverilog -s testbench -o "$work/simulation" "${@/#/-Ptestbench.}" "${sources[@]}"
    return
  fi
  # These runs are short, so compile without optimizing, and Verilator's own library only once.
  local make="OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0" object
  for object in "$work"/objects/verilated*.o; do make+=" --old-file=${object##*/}"; done
  verilator --binary --top-module testbench --x-assign unique --x-initial unique --no-skip-identical \
    --Mdir "$work/objects" -o ../simulation -MAKEFLAGS "$make" "${@/#/-G}" "${sources[@]}" > /dev/null
}

# simulate TITLE VERDICT [+ARGUMENT]...
# Runs what was built. Its output must hold VERDICT, and its status be 0 exactly if that is a pass.
simulate() {
  local title=$1 verdict=$2 output outcome=PASS command=(vvp -n ../simulation)
  shift 2
  # Verilator has no x, so what is unknown is made random.
  [[ $simulator == icarus ]] || command=(../simulation +verilator+rand+reset+2 +verilator+seed+1)
  output=$( (cd "$work/vectors" && "${command[@]}" "$@"; exit) 2>&1) || outcome=FAIL
  if [[ $verdict != "$outcome"* || $output != *"$verdict"* ]]; then
    printf '%s: expected "%s", but the output is:\n%s\n' "$title" "$verdict" "$output" >&2
    exit 1
  fi
  echo "$title: ${verdict%:}"
}

# check TITLE VERDICT EDIT [PARAMETER=VALUE]...
check() {
  build "${@:3}"
  simulate "$1" "$2"
}
