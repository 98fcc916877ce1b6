#!/usr/bin/env bash
# Builds that production codes have: the project in production/, and the manual's Makefile.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
cd "$scratch"

if ! pkg-config --exists eigen3; then
  echo "Skipped: it needs pkg-config and Eigen."
  exit
fi
"$CMAKE" --install "$BUILD" --prefix prefix >/dev/null
devices=(threads sim auto)

host=usual
if [[ $CUDACXX ]]; then
  host=named
  printf '#!/bin/sh\nexec "%s" -DFROM_THE_NAMED_HOST "$@"\n' "$CXX" >named-g++
  chmod +x named-g++
fi
CUDAHOSTCXX=$scratch/named-g++ "$CMAKE" -S "$CHECKOUT/tests/package/production" -B build \
  -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_CXX_FLAGS=-O0
"$CMAKE" --build build
for device in "${devices[@]}"; do
  expect "-90 by the $host compiler" "$(HEDDLE_DEVICE=$device build/production)"
done

if [[ $("$CXX" --version) == *clang* ]]; then
  echo "The manual's Makefile is for g++, and is left out."
  exit
fi
mkdir by_make
cd by_make
fence='```'
sed -n "/^${fence}make/,/^$fence\$/ { /^$fence/!p }" "$CHECKOUT/docs/building.md" >Makefile
cp "$CHECKOUT/examples/10_wave_packet.cpp" main.cpp
cp "$CHECKOUT/examples/trap.cpp" physics.cpp
cp "$CHECKOUT/examples/trap.hpp" .
PKG_CONFIG_PATH=$(echo "$scratch"/prefix/lib*/pkgconfig)
export PKG_CONFIG_PATH
for toolkit in '' ${CUDACXX:+"${CUDACXX%/bin/nvcc}"}; do
  make --always-make "CUDA=$toolkit"
  for device in "${devices[@]}"; do HEDDLE_DEVICE=$device ./solver; done
done
