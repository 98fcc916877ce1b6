# shellcheck shell=bash
# What the scripts share: messages, and configuring, building and linting a preset.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# shellcheck disable=SC2034  # scripts/lint exits with it, and scripts/test looks for it
tools_unavailable=77

# With relative paths, a copy of the sources can share ccache's objects: see tests/package/ccache-for-copy.
export CCACHE_BASEDIR=$root

say() { echo "heddle: $*" >&2; }

die() {
  say "$@"
  exit 2
}

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

# configure PRESET [option of cmake...]
# For this machine's card alone, since each further architecture compiles every kernel again.
configure() {
  local options=(-DCMAKE_COMPILE_WARNING_AS_ERROR="${CI:-OFF}")
  options+=(-DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)")
  options+=(-DHEDDLE_TEST_CUDA_FLAGS="${HEDDLE_TEST_CUDA_FLAGS:-}")
  CUDAARCHS=${CUDAARCHS:-native} cmake -S "$root" --preset "$1" "${options[@]}" "${@:2}"
}

# build PRESET [TARGET...]
build() {
  cmake --build "$root/build/$1" --parallel "$jobs" --target "${2:-all}" "${@:3}"
}

# tidy PRESET FILE...
tidy() {
  require clang-tidy-22 && "$root/scripts/tidy" --jobs "$jobs" "$root/build/$1" "${@:2}"
}
