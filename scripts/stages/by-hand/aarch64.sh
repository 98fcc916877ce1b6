# shellcheck shell=bash disable=SC2154
# A stage of scripts/test: builds for AArch64, runs the tests under qemu, and compares their bits with x86-64's.

require g++-aarch64-linux-gnu qemu-user
tests/package/fused_products.sh aarch64-linux-gnu-g++ -mcpu=neoverse-v1
googletest=$root/build/aarch64-googletest
if [[ ! -d $googletest/lib ]]; then
  cmake -S /usr/src/googletest -B "$googletest/build" -G Ninja -DBUILD_GMOCK=OFF -DCMAKE_INSTALL_PREFIX="$googletest" \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
  cmake --build "$googletest/build" --target install
fi
# Only fmt's headers are used, so this machine's copy will do.
configure aarch64 -DGTest_ROOT="$googletest" -Dfmt_DIR=/usr/lib/x86_64-linux-gnu/cmake/fmt
build aarch64 conformance tensor_tests runtime_kernel_tests
ctest --preset aarch64 --parallel "$jobs" --tests-regex '\.(threads|sim)$' "${ctest_options[@]}"

configure default >/dev/null
build default heddle_command
kinds=(loop pointer mirror struct awkward sum several scan sort partition histogram scatter team graph pipeline tensor total text)
# record PRESET COMPILER [EMULATOR]: logs a hash of each array of a program that makes every kind of launch.
record() {
  "$2" -std=c++20 -O1 -ffp-contract=off -Wno-psabi -DHEDDLE_REPRODUCIBLE -DHEDDLE_DETAIL_ONE_ISA -Iinclude \
    tests/digest/every_launch.cpp -L"build/$1/lib" -lheddle -Wl,-rpath,"$root/build/$1/lib" -o "build/$1/every_launch"
  CXX=$2 HEDDLE_DEVICE=threads HEDDLE_DIGEST=build/$1/launches.digest "${@:3}" "build/$1/every_launch" "${kinds[@]}"
}
record default c++
record aarch64 aarch64-linux-gnu-g++ tests/emulate-aarch64
build/default/bin/heddle diff build/{default,aarch64}/launches.digest
