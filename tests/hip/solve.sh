#!/usr/bin/env bash
# Usage: solve.sh COMMAND DATA BACKEND
# Each matrix in DATA/spd has the same solution, to the bit, under BACKEND as under sequential.
set -euo pipefail

command=$1
matrices=${HEDDLE_TEST_DATA:-$2}/spd
info=$("$command" info)
if [[ $info != *$'\n'"$3:0 "* || ! -d $matrices ]]; then
  echo "Skipped: this needs a $3 device, and the matrices in $matrices."
  exit
fi

# The iterations, whether they converged, the residual and the hash of the solution.
result() { "$command" solve "$1" --device "$2" | awk -v device="$2" 'index($1, device) == 1 { print $2, $3, $4, $5 }'; }

for matrix in "$matrices"/*.mtx; do
  expected=$(result "$matrix" sequential)
  found=$(result "$matrix" "$3")
  echo "${matrix##*/}: $found"
  [[ $expected == *" yes "* && $found == "$expected" ]] || exit 1
done
