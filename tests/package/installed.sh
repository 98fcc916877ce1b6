#!/usr/bin/env bash
# Unpacks Heddle's archive somewhere else, and uses the command and the package from there.
# shellcheck source=tests/package/outside.sh
source "$(dirname "$0")/outside.sh"

prefix="$scratch/moved prefix"
"${CMAKE%cmake}cpack" --config "$BUILD/CPackConfig.cmake" -B package
mkdir "$prefix"
tar -xf package/heddle-*.tar.gz -C "$prefix" --strip-components 1
rm -r package

if grep -rIlF -e "$CHECKOUT" -e "$BUILD" -e "$scratch" "$prefix"; then
  fail "the files above name a folder of the machine that built them"
fi
check_libraries "$(dirname "$prefix"/lib*/libheddle.so)"

run_outside "$prefix" "$prefix/bin/heddle" info >devices
expect threads "$(<devices)"
[[ -z $CUDACXX ]] || expect libheddle_cuda.so "$loaded"

# The proof itself must fail where it should.
refuted() { expect "$1" "$( (run_outside "${@:2}") 2>&1 && echo accepted)"; }
refuted "looked in the checkout" "$prefix" env LD_LIBRARY_PATH="$BUILD/lib" "$prefix/bin/heddle" info
refuted "which isn't in" "$scratch/clients" "$prefix/bin/heddle" info
refuted "didn't load libheddle" "$prefix" env true
if ((${#hide[@]})); then
  refuted "No such file" "$prefix" env LC_ALL=C "$BUILD/bin/heddle" info
  refuted "No such file" "$prefix" env LC_ALL=C cat "$CHECKOUT/include/heddle/heddle.h"
fi

for release in "${releases[@]}"; do
  folder=programs/$(basename "$release")
  without_checkout "$CMAKE" -S "$release" -B "$folder" -DCMAKE_PREFIX_PATH="$prefix"
  without_checkout "$CMAKE" --build "$folder"
done
run_cmake_clients "$prefix" programs

check_consumer_as_built -DCMAKE_PREFIX_PATH="$prefix"
if [[ $CUDACXX ]]; then
  check_consumer host -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
  expect "no CUDA toolkit was found" "$configured"
fi
