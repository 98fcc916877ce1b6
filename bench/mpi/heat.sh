#!/usr/bin/env bash
# Usage: heat.sh BIN N [STEPS [ROUNDS]]
# Times heat_mpi with a rank on each core, in alternation with heat on `threads`. The target is a speed of 0.9.
set -euo pipefail

# The seconds for one iteration, and the accurate sum.
measure() {
  "$@" | awk '/^iterations/ { count = $2 } /^seconds/ { time = $2 } /^(tree|final) sum/ && !sum { sum = $3 }
    END { print time / count, sum }'
}

problem=("$2" --steps "${3:-10}")
for ((round = 0; round < ${4:-1}; ++round)); do
  threads=$(measure "$1/heat" "${problem[@]}" --device threads)
  ranks=$(measure mpirun --use-hwthread-cpus -n "$(nproc)" "$1/heat_mpi" "${problem[@]}" --device sequential)
  awk '{ printf "an iteration on threads %.3f ms, under MPI %.3f ms: speed %.3f x\n", $1 * 1e3, $3 * 1e3, $1 / $3 }
    ($2 / $4 - 1) ^ 2 > 1e-24 { print "the sums differ: " $2, $4; exit 1 }' <<<"$threads $ranks"
done
