#!/usr/bin/env bash
# Usage: installed.sh ARCHITECTURE
# An outside project that says nothing of HIP gets its kernels built for the package's AMD card.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../package/common.sh"

"$CMAKE" --install "$BUILD" --prefix "$scratch/prefix"
check_consumer host -DCMAKE_PREFIX_PATH="$scratch/prefix"
grep -qaF "amdgcn-amd-amdhsa--$1" "$scratch/consumer-host/consumer" || fail "the program has no code for $1"
