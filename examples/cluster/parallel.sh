#!/bin/sh
# A sweep in eight shards under GNU parallel. The arguments are those of `wbsim sweep`.
parallel --quote wbsim sweep "$@" --jobs 1 --shard '{}/8' --output 'shard-{}.csv' ::: 1 2 3 4 5 6 7 8 >/dev/null && wbsim merge shard-?.csv --format csv
