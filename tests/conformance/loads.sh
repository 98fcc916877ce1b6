#!/usr/bin/env bash
# Fails unless nvcc reads inputs through the read-only path, hoists a loop's bound,
# and unless it takes that path nowhere in the copy for overlapping views.
# Usage: loads.sh NVCC INCLUDE_FOLDER SOURCE
set -euo pipefail

ptx=$(mktemp)
trap 'rm -f "$ptx"' EXIT
"$1" -std=c++20 --extended-lambda --expt-relaxed-constexpr -arch=sm_90 -I"$2" --ptx "$3" -o "$ptx"
awk '
  /\.(entry|func) / { kernel = /plain_entry/ ? "plain" : /short_shape/ ? "usual" : "other" }
  /ld\.global\.nc\.f32/ { ++floats[kernel] }
  /ld\.global\.nc\.[su]32/ { ++integers[kernel] }
  /ld\.global\.f32/ { ++plain_floats[kernel] }
  END {
    printf "read-only loads: %d floats and %d integers, and %d with overlapping views\n",
      floats["usual"], integers["usual"], floats["plain"] + integers["plain"]
    is_quick = floats["usual"] > 0 && integers["usual"] == 2
    is_safe = plain_floats["plain"] > 0 && floats["plain"] + integers["plain"] == 0
    exit !(is_quick && is_safe)
  }' "$ptx"
