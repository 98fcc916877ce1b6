#!/usr/bin/env bash
# Every header that a user includes compiles alone, with nothing but C++20.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cd "$CHECKOUT/include"
for header in heddle/*.hpp; do
  compiler=$CXX
  if [[ $header == heddle/mpi.hpp ]]; then compiler=$MPICXX; fi
  [[ -z $compiler ]] || "$compiler" -std=c++20 -I. -fsyntax-only -x c++ - <<<"#include <$header>" || fail "$header"
done
