# shellcheck shell=bash
# The stage `sycl` of scripts/test: installs Intel's compiler and CPU device from conda-forge, and tests on them.

version=2025.3.2
require_conda "sycl-$version" "the SYCL toolchain (3.4 GB)" "dpcpp_linux-64=$version" "intel-opencl-rt=$version"

# After the stage `hip`, its plug-in is built here too, so that all three load in one process.
with_hip=OFF
[[ -f build/hip/lib/libheddle_hip.so ]] && with_hip=ON
# shellcheck disable=SC2154  # require_conda sets it
configure sycl -DHEDDLE_SYCL_COMPILER="$toolchain/bin/icpx" -DHEDDLE_HIP=$with_hip -DHEDDLE_TENSOR_MODULES=sycl
build sycl
# shellcheck disable=SC2154  # scripts/test sets these
if $all; then tidy sycl src/backends/sycl/*.cpp tests/sycl/*.cpp; fi
# Without a device the tests would only say that they skipped.
build/sycl/bin/heddle solve poisson:4 --device sycl
# shellcheck disable=SC2154  # scripts/test sets these
ctest --preset sycl --parallel "$jobs" --tests-regex sycl "${ctest_options[@]}"

# shellcheck source=scripts/lib/python.sh
source scripts/lib/python.sh
install_python_package sycl
# Python has loaded the system's libstdc++ by the time the drivers need their own.
LD_PRELOAD=$toolchain/lib/libstdc++.so.6 HEDDLE_TEST_EXAMPLES=15 test_python_package sycl
