#!/usr/bin/env bash
# Usage: heat.sh PROGRAM DEVICE N...
# The final sum is the published one. Where a CPU can finish in time, it also has the same bits there.
set -euo pipefail

program=$1
device=$2
shift 2

# All that must not depend on the device. The final sum is the last word.
results() { "$program" "$1" --device "$2" | grep -E '^(iterations|tree sum|final sum) '; }

for n in "$@"; do
  published=$("$(dirname "$0")/published.sh" "$n")
  found=$(results "$n" "$device")
  printf 'N = %s on %s\n%s\npublished   %s\n' "$n" "$device" "$found" "$published"
  awk -v sum="${found##* }" -v expected="$published" \
    'BEGIN { exit !(sum ~ /^[0-9.]+$/ && (sum / expected - 1) ^ 2 < 1e-22) }'
  if ((n <= 500)); then
    results "$n" sequential | diff - <(echo "$found")
  elif ((n <= 1000)); then
    results "$n" threads | diff - <(echo "$found")
  fi
done
