# shellcheck shell=bash
# What the tests of an installation elsewhere share: a repository to fetch, the clients, and the proof that a
# program has no need of the checkout.

# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# For a test that a stage of scripts/test runs, rather than CTest.
: "${CHECKOUT:=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)}" "${BUILD:=$CHECKOUT/build/default}"

export TMPDIR=$scratch HEDDLE_CACHE_DIR=$scratch/kernels OMP_WAIT_POLICY=passive
cd "$scratch" || exit

devices=(threads sim)
has_gpu() { [[ -e /dev/nvidiactl || -e /dev/kfd ]]; }
if has_gpu; then devices+=(auto); fi

# The folders of tests/clients, as a user's own files.
cp -r "$CHECKOUT/tests/clients" clients
releases=("$scratch"/clients/*/)

# A mount namespace of the command's own, in which empty folders cover the checkout and its build folder.
hide=(unshare --mount)
((EUID == 0)) || hide+=(--map-root-user)
# shellcheck disable=SC2016  # the inner shell expands these
hide+=(sh -c 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"' sh "$BUILD" "$CHECKOUT")
# A system may refuse the namespace, and a user may keep the toolchains or ccache's objects in the checkout.
if ! "${hide[@]}" ls -d "${XDG_CACHE_HOME:-.}" "${CCACHE_DIR:-.}" >/dev/null; then
  echo "The checkout can't be hidden here, for the reason above. Only the loader's log is checked."
  hide=()
fi

# make_repository: commits the working tree, uncommitted changes and all, and sets `url` to the repository.
make_repository() {
  # A git hook that runs the tests would otherwise point git at the checkout's own index.
  unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
  local git=(env GIT_CONFIG_GLOBAL=/dev/null git -C "$CHECKOUT" --work-tree . --git-dir "$scratch/repository")
  git init --quiet --bare --initial-branch main "$scratch/repository"
  "${git[@]}" add .gitignore CMakeLists.txt LICENSE README.md pyproject.toml \
    apps bench bindings cmake docs examples include src tests
  "${git[@]}" -c user.name=test -c user.email= commit --quiet --message snapshot
  # shellcheck disable=SC2034  # for the caller
  url=file://$scratch/repository
}

# build_like_checkout: sets `like_checkout` to the options of CMake, and exports the variables, with which a copy
# of Heddle is compiled just as $BUILD was. If that used ccache, it then has every object of the library.
build_like_checkout() {
  cached() { sed -n "s/^$1:[A-Z]*=//p" "$BUILD/CMakeCache.txt"; }
  CXX=$(cached CMAKE_CXX_COMPILER)
  export CXX CUDAARCHS=native
  if [[ $(cached CMAKE_CXX_COMPILER_LAUNCHER) == *ccache ]]; then
    cp "$CHECKOUT/tests/package/ccache-for-copy" "$scratch"
    export CMAKE_CXX_COMPILER_LAUNCHER=$scratch/ccache-for-copy
    CUDAARCHS=$(cached CMAKE_CUDA_ARCHITECTURES)
  fi
  local cuda=OFF
  [[ -f $BUILD/lib/libheddle_cuda.so ]] && cuda=ON
  # shellcheck disable=SC2034  # for the caller
  like_checkout=("-DHEDDLE_CUDA=$cuda" "-DCMAKE_COMPILE_WARNING_AS_ERROR=$(cached CMAKE_COMPILE_WARNING_AS_ERROR)")
}

# check_libraries FOLDER: it has every plug-in and module of $BUILD, and nothing in it names $BUILD.
check_libraries() {
  local library
  for library in "$BUILD"/lib/libheddle_{,tensor_}{cuda,hip,sycl}.so; do
    [[ ! -f $library || -f $1/${library##*/} ]] || fail "$1 lacks ${library##*/}"
  done
  if find "$1" -type f -exec strings --data --print-file-name {} + | grep -F "$BUILD"; then
    fail "the files above name the build folder"
  fi
}

# run_outside FOLDER COMMAND...: the command succeeds without the checkout, takes Heddle's libraries from FOLDER, and
# doesn't so much as look for a library in the checkout or its build folder. Leaves the libraries' paths in $loaded.
run_outside() {
  local log library
  log=$(mktemp -d "$scratch/loader.XXXXXX")
  without_checkout env LD_DEBUG=libs LD_DEBUG_OUTPUT="$log/process" "${@:2}" ||
    fail "${*:2} failed on ${HEDDLE_DEVICE:-the default device}"
  # In the log, a path follows one of these signs.
  if grep -hFf <(printf '%s/\n' {=,:,' '}{"$CHECKOUT","$BUILD"}) "$log"/*; then
    fail "${*:2} looked in the checkout for the libraries above"
  fi
  loaded=$(sed -n 's|.*calling init: \(.*/libheddle[^/]*\)$|\1|p' "$log"/* | sort -u)
  [[ $loaded == */libheddle.so* ]] || fail "${*:2} didn't load libheddle"
  while read -r library; do
    [[ $(realpath "$library") == "$(realpath "$1")"/* ]] || fail "${*:2} loaded $library, which isn't in $1"
  done <<<"$loaded"
}

# run_on_each_device FOLDER COMMAND...: the same, on each device.
run_on_each_device() {
  local device
  for device in "${devices[@]}"; do HEDDLE_DEVICE=$device run_outside "$@"; done
}

# run_shipped FOLDER COMMAND...: the command needs a compiler, until its kernels are saved in FOLDER.
run_shipped() {
  local bare=(env -u CXX PATH= HEDDLE_DEVICE=threads HEDDLE_CACHE_DIR="$scratch/no-kernels") refusal
  refusal=$("${bare[@]}" "${@:2}" 2>&1) && fail "${*:2} ran with no compiler and no kernels"
  expect "Install g++" "$refusal"
  HEDDLE_DEVICE=threads HEDDLE_SAVE_KERNELS=$1/heddle-kernels "${@:2}"
  without_checkout "${bare[@]}" "${@:2}" || fail "${*:2} didn't run with its shipped kernels"
}

# for_each_client LANGUAGE COMMAND...: calls `COMMAND... SOURCE NAME` for that language's clients in every release.
# NAME, such as 0_1_cpp_heat, is the client's alone.
for_each_client() {
  local release source name
  for release in "${releases[@]}"; do
    compgen -G "$release$1/*.*" >/dev/null || fail "tests/${release#"$scratch"/} has no client in $1"
    for source in "$release$1"/*.*; do
      name=${source#"$scratch"/clients/}
      echo "client $name"
      name=${name%.*}
      "${@:2}" "$source" "${name//[.\/]/_}"
    done
  done
}

# run_cmake_clients LIBRARIES PROGRAMS: runs the clients in C++ and C, which were built in PROGRAMS/RELEASE.
run_cmake_clients() {
  for_each_client cpp run_cmake_client "$@"
  for_each_client c run_cmake_client "$@"
}

run_cmake_client() {
  local release=${3%/*/*}
  local program=$2/${release##*/}/client_$4
  if [[ ${3##*/} != mpi*.cpp ]]; then
    run_on_each_device "$1" "$program"
  elif [[ $MPIEXEC ]]; then
    set_up_mpi
    run_on_each_device "$1" timeout 200 "$MPIEXEC" -n 2 "$program"
  else
    echo "Skipped ${3##*/}: this build has no MPI."
  fi
}
