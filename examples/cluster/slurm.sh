#!/bin/sh
# A sweep as a Slurm job array, a shard to each task. The arguments are those of `wbsim sweep`:
#
#   job=$(sbatch --parsable --array=1-8 slurm.sh siwb --vary cores.0.count=1..64)
#   sbatch --dependency=afterok:$job --wrap 'wbsim merge shard-*.csv --output all.csv'
#
# A task that is requeued or submitted again goes on from where it was. SHARDS keeps the split
# when only some are submitted again: SHARDS=8 sbatch --array=3,5 slurm.sh ...
#
#SBATCH --job-name=wbsim
#SBATCH --requeue
set -eu

if [ -z "${SHARDS:-}" ] && [ -n "${SLURM_ARRAY_TASK_MAX:-}" ] &&
    [ $((SLURM_ARRAY_TASK_MAX - ${SLURM_ARRAY_TASK_MIN:?} + 1)) -ne "$SLURM_ARRAY_TASK_COUNT" ]; then
    echo "slurm.sh: the array has gaps; set SHARDS to the size of the whole array" >&2
    exit 2
fi
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
# Shards count from 1, and an array may start anywhere. Task 0 takes the last shard.
shard=$(((SLURM_ARRAY_TASK_ID + shards - 1) % shards + 1))
exec wbsim sweep "$@" --shard "$shard/$shards" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" --output "shard-$shard.csv"
