#!/usr/bin/env bash
# An outside project that says nothing of SYCL gets its kernels built for it, and g++ links them.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../package/common.sh"

"$CMAKE" --install "$BUILD" --prefix "$scratch/prefix"
check_consumer host -DCMAKE_PREFIX_PATH="$scratch/prefix"
expect "rounded twice" "$("$scratch/consumer-host/consumer" sycl)"
"$scratch/prefix/bin/heddle" solve poisson:4 --device sycl
