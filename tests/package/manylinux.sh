#!/usr/bin/env bash
# Usage: manylinux.sh PYTHON WHEEL SYSROOT
# Uses the wheel in a fresh environment with an empty PATH, on the glibc of SYSROOT and with no system library.
# The stage `wheel` of scripts/test runs this. It downloads the packages of the extra `cpu`.
set -euo pipefail

wheel=$(realpath "$2")
glibc=$3/lib64
libraries=$3/../../lib:$(dirname "$1")/../lib # NumPy needs their libstdc++ and zlib
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")/bare_machine.py" "$scratch"
cd "$scratch"
"$1" -m venv environment

# bare [VARIABLE=VALUE...] -- ARGUMENT...
bare() {
  local settings=()
  while [[ $1 != -- ]]; do settings+=("$1") && shift; done
  env -i PATH= OMP_WAIT_POLICY=passive HEDDLE_DEVICE=threads HEDDLE_FUSED_COMPILER=wait "${settings[@]}" \
    "$glibc/ld-linux-x86-64.so.2" --inhibit-cache --library-path "$glibc:$libraries" \
    "$scratch/environment/bin/python" "${@:2}"
}

echo "With heddle[cpu]"
environment/bin/pip install --quiet --no-compile "${wheel}[cpu]"
bare -- -c 'import os; assert os.confstr("CS_GNU_LIBC_VERSION") == "glibc 2.28"'
bare HEDDLE_DEVICE=sim -- bare_machine.py compiler=ziglang
bare HEDDLE_SAVE_KERNELS=saved -- bare_machine.py compiler=ziglang blas=scipy_openblas32 | tee compiled.txt

echo "With shipped kernels and no compiler, in another folder"
environment/bin/pip uninstall --quiet --yes ziglang scipy-openblas32
mkdir moved
mv bare_machine.py moved
if bare -- moved/bare_machine.py &>refusal.txt; then exit 1; fi
grep -F 'pip install "heddle[cpu]"' refusal.txt
mv saved "$(echo environment/lib/python*/site-packages/heddle/lib)/heddle-kernels"
bare HEDDLE_FUSED_COMPILER= -- moved/bare_machine.py shipped=heddle-kernels 'compiler=pip install' | tee shipped.txt
diff <(tail -1 compiled.txt) <(tail -1 shipped.txt)
