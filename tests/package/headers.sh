#!/usr/bin/env bash
# Every public header compiles alone, with nothing but C++20.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cd "$CHECKOUT/include"
shopt -s globstar failglob
for header in heddle/**/*.hpp; do
  echo "#include <$header>" >"$scratch/alone.cpp"
  if [[ $header =~ launch/(sycl_|hip_|.*_amd) ]]; then
    continue # for the compilers of other presets
  elif [[ $header == heddle/mpi* ]]; then
    [[ -z $MPICXX ]] || "$MPICXX" -std=c++20 -I. -fsyntax-only "$scratch/alone.cpp" || fail "$header"
  elif [[ ! $header =~ launch/(gpu_|vendor|kernel_handle|.*_nvidia) ]]; then
    "$CXX" -std=c++20 -I. -fsyntax-only "$scratch/alone.cpp" || fail "$header"
  elif [[ $CUDACXX ]]; then
    "$CUDACXX" -ccbin "$CXX" -std=c++20 -I. -x cu --extended-lambda --expt-relaxed-constexpr \
      --ptx -o "$scratch/alone.ptx" "$scratch/alone.cpp" || fail "$header"
  fi
done
