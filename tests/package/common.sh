# shellcheck shell=bash
# What the package tests share. CMakeLists.txt sets CMAKE, CXX, CHECKOUT, BUILD and, with CUDA, CUDACXX.

set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect TEXT OUTPUT. Runs of spaces and newlines count as one space, since CMake wraps its messages.
expect() {
  [[ $(tr -s ' \n' ' ' <<<"$2") == *"$1"* ]] || fail "expected \"$1\" in:"$'\n'"$2"
}

# Open MPI needs leave to run as root or on too few cores. The last three spare it a search for a network.
set_up_mpi() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0
  export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm
}

# without_checkout COMMAND...: runs the command where it can't see the checkout, once outside.sh has set `hide`.
hide=()
without_checkout() { "${hide[@]}" "$@"; }

consumer_targets=(consumer)

# check_consumer COMPILER [CMAKE OPTION...]: builds and runs the outside project in $consumer_folder, and leaves
# the output of its configuration in $configured.
check_consumer() {
  consumer_folder=$scratch/consumer-$1
  local folder=$consumer_folder output
  # Where the CPU can fuse a multiply and an add, let it, so that REPRODUCIBLE has something to prevent.
  local flags=-DFROM_CXX_FLAGS
  grep -qw fma /proc/cpuinfo && flags+=" -mfma"
  cp -r "$CHECKOUT/tests/package/consumer" "$scratch"
  # shellcheck disable=SC2034  # for the caller
  configured=$(without_checkout "$CMAKE" -S "$scratch/consumer" -B "$folder" -DCONSUMER_FLAGS="$flags" "${@:2}")
  without_checkout "$CMAKE" --build "$folder" --target "${consumer_targets[@]}"
  for device in threads auto; do
    output=$(without_checkout "$folder/consumer" $device)
    expect "compiler: $1 optimised got CMAKE_CXX_FLAGS a, b's \$c rounded twice" "$output"
  done
}

# check_consumer_as_built [CMAKE OPTION...]: the same, with the compiler that this build gives kernels to.
check_consumer_as_built() {
  if [[ $CUDACXX ]]; then check_consumer nvcc "$@"; else check_consumer host "$@"; fi
}
