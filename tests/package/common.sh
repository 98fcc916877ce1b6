# shellcheck shell=bash
# What the package tests share. CMakeLists.txt sets CMAKE, CXX, CHECKOUT, BUILD and, with CUDA, CUDACXX.

set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect TEXT OUTPUT. Runs of spaces and newlines count as one space, since CMake wraps its messages.
expect() {
  [[ $(tr -s ' \n' ' ' <<<"$2") == *"$1"* ]] || fail "expected \"$1\" in:"$'\n'"$2"
}

# check_consumer COMPILER [CMAKE OPTION...]: builds and runs the outside project, and leaves the output of
# its configuration in $configured.
check_consumer() {
  local folder=$scratch/consumer-$1 output
  # Where the CPU can fuse a multiply and an add, let it, so that REPRODUCIBLE has something to prevent.
  local flags=-DFROM_CXX_FLAGS
  grep -qw fma /proc/cpuinfo && flags+=" -mfma"
  # shellcheck disable=SC2034  # for the caller
  configured=$("$CMAKE" -S "$CHECKOUT/tests/package/consumer" -B "$folder" -DCONSUMER_FLAGS="$flags" "${@:2}")
  "$CMAKE" --build "$folder" --target consumer
  for device in threads auto; do
    output=$("$folder/consumer" $device)
    expect "compiler: $1 optimised got CMAKE_CXX_FLAGS a, b's \$c rounded twice" "$output"
  done
}

# check_consumer_as_built [CMAKE OPTION...]: the same, with the compiler that this build gives kernels to.
check_consumer_as_built() {
  if [[ $CUDACXX ]]; then check_consumer nvcc "$@"; else check_consumer host "$@"; fi
}
