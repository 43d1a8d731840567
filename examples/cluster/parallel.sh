#!/bin/sh
# A sweep in eight shards under GNU parallel. The arguments are those of `wbsim sweep`.
set -eu

# They go to parallel as its input: on its command line, it would replace a {} in them.
for shard in 1 2 3 4 5 6 7 8; do
    printf '%s\0' "$@" --jobs=1 "--shard=$shard/8" "--output=shard-$shard.csv"
done | parallel --null --max-args $(($# + 3)) wbsim sweep >/dev/null
wbsim merge shard-[1-8].csv --format csv
