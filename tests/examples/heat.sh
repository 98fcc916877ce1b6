#!/usr/bin/env bash
# Usage: heat.sh PROGRAM DEVICE N...
# The final sum is the published one. For small N, it also has the same bits as on the sequential device.
set -euo pipefail

program=$1
device=$2
shift 2

# From field_summary.f90 of UK-MAC/TeaLeaf_ref.
declare -A published=(
  [10]=157.55084183279294
  [250]=106.27221178646569
  [500]=99.955877498324000
  [1000]=97.277332050749976
  [4000]=95.462351583362249
)

final_sum() { "$program" "$1" --device "$2" | awk 'END { print $NF }'; }

for n in "$@"; do
  found=$(final_sum "$n" "$device")
  echo "N = $n on $device: $found, published ${published[$n]}"
  awk -v found="$found" -v expected="${published[$n]}" \
    'BEGIN { exit !(found ~ /^[0-9.]+$/ && (found / expected - 1) ^ 2 < 1e-22) }'
  if ((n <= 500)); then
    reference=$(final_sum "$n" sequential)
    echo "N = $n on sequential: $reference"
    [[ $found == "$reference" ]]
  fi
done
