#!/usr/bin/env bash
# Unpacks Heddle's archive somewhere else, and uses the command and the package from there.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

prefix="$scratch/moved prefix"
"${CMAKE%cmake}cpack" --config "$BUILD/CPackConfig.cmake" -B "$scratch/package"
mkdir "$prefix"
tar -xf "$scratch"/package/heddle-*.tar.gz -C "$prefix" --strip-components 1
rm -r "$scratch/package"

if grep -rIlF -e "$CHECKOUT" -e "$BUILD" -e "$scratch" "$prefix"; then
  fail "the files above name a folder of the machine that built them"
fi

loaded=$(LD_DEBUG=files "$prefix/bin/heddle" info 2>&1 | grep -e 'calling init:' -e threads)
expect threads "$loaded"
[[ $loaded == *"$prefix/"*/libheddle.so* && $loaded != *"$BUILD"* ]] || fail "wrong libraries: $loaded"

check_consumer_as_built -DCMAKE_PREFIX_PATH="$prefix"

if [[ $CUDACXX ]]; then
  expect libheddle_cuda.so "$loaded"
  check_consumer host -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
  expect "no CUDA toolkit was found" "$configured"
fi
