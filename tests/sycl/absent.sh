#!/usr/bin/env bash
# Usage: absent.sh HEDDLE CXX
# A program built for SYCL says why it has no device, and runs on the CPU devices all the same.
set -euo pipefail
heddle=$1

# expect_absent REASON VARIABLE=VALUE...
expect_absent() {
  env "${@:2}" "$heddle" info | grep -E "sycl.*$1"
  env "${@:2}" HEDDLE_DEVICE=auto "$heddle" solve poisson:4 --json | grep '"device":"threads"'
}

expect_absent "found no device with" ONEAPI_DEVICE_SELECTOR='!*:*'

# The system's libstdc++ comes first in a program that another build system has linked.
preload=(LD_PRELOAD="$("$2" -print-file-name=libstdc++.so.6)")
if env "${preload[@]}" "$heddle" solve poisson:4 --device sycl &>/dev/null; then
  echo "Skipped the clash: this system's libstdc++ is new enough for SYCL's drivers."
else
  expect_absent "LD_PRELOAD=.*libstdc" "${preload[@]}"
fi
