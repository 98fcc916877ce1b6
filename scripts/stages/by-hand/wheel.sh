# shellcheck shell=bash disable=SC2154
# A stage of scripts/test: builds the manylinux wheel, and uses it as on a machine with no toolchain.

CUDAARCHS=${CUDAARCHS:-native} scripts/wheel 3.12
caches=${XDG_CACHE_HOME:-$HOME/.cache}/heddle
tests/package/manylinux.sh "$caches/python-3.12/bin/python" build/wheelhouse/heddle-*-cp312-*.whl \
  "$caches/manylinux-2.28/x86_64-conda-linux-gnu/sysroot"
