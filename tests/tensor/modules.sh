#!/usr/bin/env bash
# Usage: modules.sh TESTS MODULE C++-COMPILER
# A module exports one symbol, and one that is missing, damaged or of another release is named in an error.
set -euo pipefail

tests=$1
module=$2
exported=$(nm --dynamic --defined-only --just-symbols "$module")
diff <(grep -vx heddle_tensor_blas <<<"$exported") <(echo heddle_tensor_kernels)

# Where the device is absent, this says so and exits with the status for a skip.
sort_once() { "$tests" --gtest_filter=Sort.KeepsTheTwoZerosInTheirOrder; }
sort_once

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp -P "${module%/*}"/libheddle*.so* "$folder"
copy=$folder/${module##*/}

refused() {
  local output
  if output=$(LD_PRELOAD=$folder/libheddle.so sort_once); then exit 1; fi
  grep "$copy, which $1" <<<"$output"
}

echo "not a library" >"$copy"
refused "doesn't load"
"$3" -shared -fPIC -x c++ -o "$copy" - <<<'
  struct { int version = 1; const char* release = "0.0.1"; } table;
  extern "C" void* heddle_tensor_kernels() { return &table; }'
refused "is from another release of Heddle (0.0.1"
rm "$copy"
refused "is missing"
