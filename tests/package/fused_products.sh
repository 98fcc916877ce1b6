#!/usr/bin/env bash
# Usage: fused_products.sh COMPILER [OPTION...]
# For a compiler and a processor that fuse complex products unasked: under REPRODUCIBLE, hd::complex is spared, and a
# program's own product is refused.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

# compile PRODUCT [OPTION...]
compile() {
  "${@:2}" -std=c++20 -O3 -ffp-contract=off -DHEDDLE_REPRODUCIBLE -I"$(dirname "$0")/../../include" -c -o "$scratch/product.o" -x c++ - 2>&1 <<EOF
#include <heddle/config.hpp>
#include <heddle/kernel/complex.hpp>
void multiply(heddle::complex<double>* __restrict to, const heddle::complex<double>* a, const heddle::complex<double>* b) {
  for (int k = 0; k < 1024; ++k) to[k] = $1;
}
EOF
}

own='{a[k].real() * b[k].real() - a[k].imag() * b[k].imag(), a[k].real() * b[k].imag() + a[k].imag() * b[k].real()}'
compile 'a[k] * b[k]' "$@" || fail "hd::complex's product was fused"
refusal=$(compile "$own" "$@") && fail "a fused product was accepted"
expect "has fused a product and a sum" "$refusal"
compile "$own" "$@" -fno-tree-vectorize || fail "the error's remedy doesn't work"
