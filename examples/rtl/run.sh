#!/usr/bin/env bash
# Checks the Verilog in this folder against wbsim's vectors under Icarus Verilog, then plants
# faults in copies and checks that each fails at the right cycle. $WBSIM names the program.
set -euo pipefail

rtl=$(cd "$(dirname "$0")" && pwd)
wbsim=${WBSIM:-wbsim}
for program in "$wbsim" iverilog vvp; do
  command -v "$program" > /dev/null || { echo "error: cannot find $program" >&2; exit 2; }
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check TITLE VECTORS VERDICT EDIT [IVERILOG_FLAG]...
# Simulates a copy of the design, changed by the sed script EDIT. The log must hold VERDICT, and
# the simulator's status must be 0 exactly if that is a pass.
check() {
  local title=$1 vectors=$work/$2 verdict=$3 edit=$4 log outcome=PASS
  shift 4
  sed "$edit" "$rtl"/{inner_round,nlt_unit,ftp_core}.v > "$work/design.v"
  iverilog -s testbench -o "$work/simulation" "$@" "$vectors/testbench.v" "$work/design.v"
  log=$(cd "$vectors" && vvp -n "$work/simulation") || outcome=FAIL
  if [[ $verdict != "$outcome"* || $log != *"$verdict"* ]]; then
    printf '%s: expected "%s", but the log is:\n%s\n' "$title" "$verdict" "$log" >&2
    exit 1
  fi
  echo "$title: ${verdict%:}"
}

"$wbsim" vectors --cipher spnbox-32 --unit nlt --blocks 8 --output "$work/nlt" > /dev/null
check "NLT unit" nlt "PASS: 128 results" ""

# A wrong entry for a0 shows in the cycle after the first block that has such a byte.
row=$(grep -E -m 1 '^[0-9a-f]{8}_[0-9a-f]{8}_(..)*a0' "$work/nlt/stimulus.hex")
check "NLT unit with one wrong S-box entry" nlt \
  "FAIL at cycle $((16#${row:0:8} + 1)):" "s/he0_32/he1_32/"

# Two full batches and a short one. The first result is due after 3 slots of 4 cycles and 37 of 5.
"$wbsim" vectors --cipher spnbox-32 --blocks 10 --output "$work/core" > /dev/null
check "Core" core "PASS: 10 results" ""
check "Core with a wrong modulus" core "FAIL at cycle 197: result 0" "s/32'h8d/32'h8c/"

# One register more on the way out.
late='s/^  integer i;/& reg done;/; s/out_valid <= round/done <= round/
      s/out_valid <= 0/{out_valid, done} <= {done, !1}/; s/out_data  <= next.3./out_data <= data[0]/'
check "Core that is a cycle late" core "FAIL at cycle 197: out_valid" "$late"
check "The same, with cycles unchecked" core "PASS: 10 results" "$late" -Ptestbench.CHECK_CYCLES=0

# The constant multiplier that wbsim generates, against shift-and-add on all inputs.
"$wbsim" unit xor-network --constant d1 --format verilog > "$work/network.v"
iverilog -o "$work/simulation" "$rtl/network_testbench.v" "$work/network.v"
echo "Generated multiplier by d1: $(vvp -n "$work/simulation")" | grep PASS
