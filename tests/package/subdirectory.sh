#!/usr/bin/env bash
# Uses the checkout through add_subdirectory, which is also what FetchContent does.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

check_consumer_as_built -DHEDDLE_CHECKOUT="$CHECKOUT" -DHEDDLE_CUDA="${CUDACXX:+ON}" \
  -DCMAKE_COMPILE_WARNING_AS_ERROR="${CI:-OFF}"

if compgen -G "$scratch/consumer-*/heddle/tests" || compgen -G "$scratch/consumer-*/heddle/apps"; then
  fail "a parent project got more than the library"
fi
