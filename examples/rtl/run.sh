#!/usr/bin/env bash
# Checks the units and the core in this folder against wbsim's vectors, then plants faults in copies
# and checks that each fails at the right cycle.
#
# Usage: run.sh [icarus|verilator]
set -euo pipefail
simulator=${1:-icarus}
# shellcheck source=examples/rtl/check.sh
source "$(dirname "$0")/check.sh"

vectors --cipher spnbox-32 --unit nlt --blocks 8
check "NLT unit" "PASS: 128 results" ""

# A wrong entry for a0 shows in the cycle after the first block that has such a byte.
row=$(grep -E -m 1 '^[0-9a-f]{8}_[0-9a-f]{8}_(..)*a0' "$work/vectors/stimulus.hex")
check "NLT unit with one wrong S-box entry" "FAIL at cycle $((16#${row:0:8} + 1)):" "s/he0_32/he1_32/"

# A product of 32 bits takes 8 cycles, and the matrix has four diagonals.
vectors --cipher spnbox-32 --unit vmm --blocks 50
check "Multiplier" "PASS: 50 results" ""
check "Multiplier of the other design" "FAIL at cycle 8: result 0" "s/MONTGOMERY = 1/MONTGOMERY = 0/"
vectors --cipher spnbox-32 --unit lt --lt-units 1 --blocks 50
check "LT unit" "PASS: 50 results" ""
check "LT unit with a wrong entry" "FAIL at cycle 32: result 0" "s/32'd6, 32'd2/32'd7, 32'd2/"

# Two full batches and a short one. The first result is due after 3 slots of 4 cycles and 37 of 5.
vectors --cipher spnbox-32 --blocks 10
check "Core" "PASS: 10 results" ""
check "Core with a wrong modulus" "FAIL at cycle 197: result 0" "s/32'h8d/32'h8c/"

# One register more on the way out.
late='s/^  integer i;/& reg done;/; s/out_valid <= round/done <= round/
      s/out_valid <= 0/{out_valid, done} <= {done, !1}/; s/out_data  <= next.3./out_data <= data[0]/'
check "Core that is a cycle late" "FAIL at cycle 197: out_valid" "$late"
check "The same, with cycles unchecked" "PASS: 10 results" "$late" CHECK_CYCLES=0

# The constant multiplier that wbsim generates, against shift-and-add on all inputs.
"$wbsim" unit xor-network --constant d1 --format verilog |
  cat "$rtl/network_testbench.v" - > "$work/vectors/testbench.v"
check "Generated multiplier by d1" "PASS: 256 results" ""
