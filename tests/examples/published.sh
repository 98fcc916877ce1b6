#!/usr/bin/env bash
# Usage: published.sh N. Prints the heat problem's final sum, from field_summary.f90 of UK-MAC/TeaLeaf_ref.
set -eu

declare -A published=(
  [10]=157.55084183279294
  [250]=106.27221178646569
  [500]=99.955877498324000
  [1000]=97.277332050749976
  [4000]=95.462351583362249
)
echo "${published[$1]}"
