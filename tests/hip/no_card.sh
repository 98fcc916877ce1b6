#!/usr/bin/env bash
# Usage: no_card.sh ARCHITECTURE PROGRAM...
# Each program holds code for the card, starts without one, and says that there is none.
set -euo pipefail

if [[ -e /dev/kfd ]]; then
  echo "Skipped: this machine has AMD's driver."
  exit
fi

for program in "${@:2}"; do
  echo "checking $program"
  grep -qaF "amdgcn-amd-amdhsa--$1" "$program"
  output=$(HEDDLE_DEVICE=hip "$program" 2>&1) && exit 1
  grep -F "is unavailable: no AMD card was found" <<<"$output"
done
