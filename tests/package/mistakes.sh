#!/usr/bin/env bash
# A mistake in a user's CMake stops the configuration, with a message that names it.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

# A build without CUDA may have a compiler that this machine's nvcc refuses.
[[ $CUDACXX ]] && cuda=ON || cuda=OFF

# refused MESSAGE CODE [CMAKE OPTION...]
refused() {
  local output
  cat >"$scratch/CMakeLists.txt" <<EOF
cmake_minimum_required(VERSION 3.25)
project(mistake CXX)
add_subdirectory("$CHECKOUT" heddle)
add_executable(app "$CHECKOUT/tests/package/consumer/main.cpp")
$2
EOF
  if output=$("$CMAKE" -S "$scratch" -B "$scratch/build" -DHEDDLE_CUDA="$cuda" "${@:3}" 2>&1); then
    fail "accepted: ${*:2}"
  fi
  expect "$1" "$output"
}

refused 'unknown argument "REPRODUCABLE"' 'heddle_kernels(app REPRODUCABLE)'
refused 'FAST_MATH excludes REPRODUCIBLE' 'heddle_kernels(app REPRODUCIBLE FAST_MATH)'
refused 'no such target' 'heddle_kernels(ap)'
refused 'called twice' $'heddle_kernels(app)\nheddle_kernels(app CHECKED)'
if [[ $CUDACXX ]]; then
  refused '"sm_90" in CMAKE_CUDA_ARCHITECTURES' '' -DCMAKE_CUDA_ARCHITECTURES=sm_90
  refused 'Name a host compiler that it supports' '' -DCMAKE_CUDA_ARCHITECTURES=90 -DCMAKE_CUDA_HOST_COMPILER=/bin/false
fi
refused 'HEDDLE_CUDA is on, but no CUDA toolkit' '' -DHEDDLE_CUDA=ON -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
