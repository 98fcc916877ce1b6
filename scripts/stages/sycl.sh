# shellcheck shell=bash
# The stage `sycl` of scripts/test: installs Intel's compiler and CPU device from conda-forge, and tests on them.

version=2025.3.2
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/heddle/sycl-$version

if [[ ! -f $toolchain/installed ]]; then
  has_command micromamba ||
    die "the sycl stage needs micromamba on PATH: see the installation page of the Mamba manual," \
      "or unpack bin/micromamba from conda-forge's package of that name"
  say "installing the SYCL toolchain (3.4 GB) in $toolchain"
  micromamba create --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge \
    "dpcpp_linux-64=$version" "intel-opencl-rt=$version" >&2
  touch "$toolchain/installed"
fi

# After the stage `hip`, its plug-in is built here too, so that all three load in one process.
with_hip=OFF
[[ -f build/hip/lib/libheddle_hip.so ]] && with_hip=ON
configure sycl -DHEDDLE_SYCL_COMPILER="$toolchain/bin/icpx" -DHEDDLE_HIP=$with_hip -DHEDDLE_TENSOR_MODULES=sycl
build sycl
# Without a device the tests would only say that they skipped.
build/sycl/bin/heddle solve poisson:4 --device sycl
# shellcheck disable=SC2154  # scripts/test sets these
ctest --preset sycl --parallel "$jobs" --tests-regex 'sycl|conformance.threads' "${ctest_options[@]}"
