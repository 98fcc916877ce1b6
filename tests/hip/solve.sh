#!/usr/bin/env bash
# Usage: solve.sh COMMAND DATA
# Each matrix in DATA/spd has the same solution, to the bit, under hip as under sequential.
set -euo pipefail

command=$1
matrices=${HEDDLE_TEST_DATA:-$2}/spd
info=$("$command" info)
if [[ $info != *$'\nhip:0 '* || ! -d $matrices ]]; then
  echo "Skipped: this needs a HIP device, and the matrices in $matrices."
  exit
fi

# The iterations, whether they converged, the residual and the hash of the solution.
result() { "$command" solve "$1" --device "$2" | awk -v device="$2" 'index($1, device) == 1 { print $2, $3, $4, $5 }'; }

for matrix in "$matrices"/*.mtx; do
  expected=$(result "$matrix" sequential)
  found=$(result "$matrix" hip)
  echo "${matrix##*/}: $found"
  [[ $expected == *" yes "* && $found == "$expected" ]] || exit 1
done
