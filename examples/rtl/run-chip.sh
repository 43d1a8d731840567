#!/usr/bin/env bash
# Checks the scheduler in this folder against wbsim: on SiWB's patterns, on random chips, with
# planted faults, and with ten real cores behind it.
#
# Usage: run-chip.sh [verilator|icarus] [NUMBER_OF_RANDOM_CHIPS]
set -euo pipefail
simulator=${1:-verilator}
random_chips=${2:-10}
# shellcheck source=examples/rtl/check.sh
source "$(dirname "$0")/check.sh"

# agrees TITLE PASS_THROUGH CONFIG [FLAG]...
# The testbench checks times and data. wbsim then checks the times again, from the design's log.
agrees() {
  vectors --unit chip "${@:3}"
  build "" "PASS_THROUGH=$2"
  simulate "$1" PASS +log=log.csv
  "$wbsim" run "${@:3}" --expect "$work/vectors/log.csv" > /dev/null 2> "$work/said" ||
    { cat "$work/said" >&2; exit 1; }
}

# pick NAME CHOICE...
# Sets the variable NAME. $RANDOM would give other chips in another version of bash.
pick() {
  seed=$(((seed * 1103515245 + 12345) % 2147483648))
  printf -v "$1" %s "${@:2 + seed / 65536 % ($# - 1):1}"
}

# random_chip NUMBER
# Writes chip.json and its trace. Batches are short, so that buses and buffers are often the limit.
random_chip() {
  local seed=$(($1 * 7919 + 1)) cores=() batches=() arrival=0
  local count cipher batch extra dispatch input output bus most_gap core gap blocks key
  pick count 1 2 3 4 5 7
  while ((${#cores[@]} < count)); do
    pick cipher fixed fixed fixed spnbox-24 spnbox-32
    pick batch 1 2 3 4 6
    pick extra 0 0 1 2 5 13 40
    if [[ $cipher == fixed ]]; then
      cores+=("{\"engine\": \"fixed\", \"blocks\": $batch, \"cycles\": $((batch + extra))},")
      batches+=("$batch")
    else
      cores+=("{\"cipher\": \"$cipher\", \"outer_rounds\": 1},")
      batches+=(4)
    fi
  done
  pick dispatch in-order out-of-order
  pick input 1 1 2 3 5
  pick output 0 0 1 1 2 3
  pick bus 128 128 128 32 50 256 1024
  cat > "$work/chip.json" << END
{ "cores": [${cores[*]}], "workload": { "trace": "trace.csv" }, "scheduler":
  { "dispatch": "$dispatch", "input_buffer": $input, "output_buffer": $output, "bus_bits": $bus } }
END
  pick most_gap 0 10 60
  echo core,arrival,blocks,key > "$work/trace.csv"
  for _ in {1..200}; do
    pick core "${!cores[@]}"
    pick gap 0 0 0 $((most_gap / 7)) "$most_gap"
    pick blocks 1 2 3 6 6 6
    pick key "" a a b
    echo "$core,$((arrival += gap)),$((blocks < batches[core] ? blocks : batches[core])),$key"
  done >> "$work/trace.csv"
}

for pattern in {0..12}; do agrees "Pattern $pattern" 1 "pattern-$pattern"; done

for ((chip = 1; chip <= random_chips; chip++)); do
  random_chip "$chip"
  agrees "Random chip $chip" 1 "$work/chip.json"
done

# These packets go to the cores that wbsim's placement chose.
agrees "Tenants" 1 tenants --set workload.packets=300 --set workload.warmup_packets=0

# In pattern 6, packet 1 starts in cycle 698, so packet 2 may start 4 cycles later.
vectors --unit chip pattern-6
hasty='s/gap <= last_beat_of.next./gap <= 0/'
check "Starts that do not keep their distance" \
  "FAIL at cycle 699: packet 2: start is 699, expected 702" "$hasty" PASS_THROUGH=1
build "$hasty" PASS_THROUGH=1 CHECK_CYCLES=0
simulate "The same, with cycles unchecked" PASS +log=log.csv
status=0
said=$("$wbsim" run pattern-6 --expect - < "$work/vectors/log.csv" 2>&1 > /dev/null) || status=$?
echo "Its log: status $status, $said"
[[ $status == 1 && $said == *"packet 2: start is 699"*702* ]]

# Only a host that stalls shows this one.
deaf='s/if (out_valid && out_ready) out_beat/if (out_valid) out_beat/'
check "A bus that ignores out_ready" "FAIL at cycle 696: packet 0: beat 0" "$deaf" PASS_THROUGH=1
check "The same, with no back-pressure" PASS "$deaf" PASS_THROUGH=1 STALL_PERCENT=0

real=(siwb --set workload.generator=uniform --set workload.keys=2)
agrees "Ten SPNbox-32 cores" 0 "${real[@]}" --set workload.total_blocks=399
