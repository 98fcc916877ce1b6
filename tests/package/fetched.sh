#!/usr/bin/env bash
# A project gets Heddle from a git URL with FetchContent, which adds it as a subdirectory, and builds the clients.
# shellcheck source=tests/package/outside.sh
source "$(dirname "$0")/outside.sh"

command -v git >/dev/null || { echo "Skipped: this needs git." && exit; }
make_repository
build_like_checkout

# Only a GPU needs the modules, which are slow to compile.
consumer_targets+=(clients)
if has_gpu; then consumer_targets+=(heddle_tensor_modules); fi
# MPI is found as the checkout finds it, so that ccache has heddle::mpi too.
check_consumer_as_built -DHEDDLE_URL="$url" -DCLIENTS="$scratch/clients" "${like_checkout[@]}" \
  -DHEDDLE_MPI="${MPICXX:+ON}" -DMPI_CXX_COMPILER="$MPICXX" -DMPI_CXX_SKIP_MPICXX=ON

fetched=$consumer_folder/_deps/heddle-build
[[ ! -e $fetched/tests && ! -e $fetched/apps ]] || fail "a parent project got more than the library"

rm -rf repository "$consumer_folder/_deps/heddle-src"
run_cmake_clients "$fetched/lib" "$consumer_folder"
