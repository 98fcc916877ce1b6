# shellcheck shell=bash
# A stage of scripts/test: builds for AMD's cards, and runs what this machine can.

require libamdhip64-dev librocprim-dev rocm-device-libs clang-19 clang-tools-19 lld-19
configure hip
build hip
# shellcheck disable=SC2154  # scripts/test sets these
ctest --preset hip --parallel "$jobs" --tests-regex 'hip|generated|(conformance|examples.*).threads' "${ctest_options[@]}"
# shellcheck disable=SC2154  # scripts/test sets these
if $all; then tidy hip src/backends/gpu/hip/*.cpp tests/hip/*.cpp; fi
