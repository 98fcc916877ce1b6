# shellcheck shell=bash
# Installs missing Debian and Ubuntu packages.

# shellcheck disable=SC2034  # these lists are for the scripts that source this file
{
  build_packages=(g++ cmake ninja-build libfmt-dev libcli11-dev nlohmann-json3-dev zlib1g-dev)
  test_packages=("${build_packages[@]}" libgtest-dev libgmock-dev libmpfr-dev libopenblas0-openmp python3 git)
}

has_command() { command -v "$1" >/dev/null; }

has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | "${CXX:-c++}" -E -x c++ - &>/dev/null
}

# Looks for what a package provides, not for the package, so that a copy from elsewhere counts.
has_package() {
  case $1 in
    g++) has_command "${CXX:-c++}" ;;
    ninja-build) has_command ninja ;;
    libfmt-dev) has_header fmt/core.h ;;
    libcli11-dev) has_header CLI/CLI.hpp ;;
    nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
    zlib1g-dev) has_header zlib.h ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    libgmock-dev) has_header gmock/gmock.h ;;
    libeigen3-dev) has_header eigen3/Eigen/Core ;;
    libmpfr-dev) has_header mpfr.h ;;
    libopenblas0-openmp) [[ $(/sbin/ldconfig -p) == *libopenblas.so.0* ]] ;;
    libopenmpi-dev) CXX=mpicxx has_header mpi.h 2>/dev/null ;;
    openmpi-bin) has_command mpiexec ;;
    libamdhip64-dev) has_header hip/hip_runtime.h ;;
    librocprim-dev) has_header rocprim/rocprim.hpp ;;
    rocm-device-libs) compgen -G '/usr/lib/*/amdgcn/bitcode/ockl.bc' >/dev/null ;;
    clang-tools-*) has_command "clang-offload-bundler-${1##*-}" ;;
    python3-venv) python3 -c 'import ensurepip' &>/dev/null ;;
    python3-dev) [[ -f $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] ;;
    *) has_command "$1" ;;
  esac
}

# require PACKAGE...: installs those that are missing. Fails, saying why, if it can't.
require() {
  local package missing=() as_root=()
  for package; do
    has_package "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ! has_command apt-get; then
    say "install your system's equivalents of these Debian packages: ${missing[*]}"
    return 1
  fi
  if ((EUID != 0)); then
    if ! has_command sudo; then
      say "there is no sudo, so ask root to run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi

  say "installing ${missing[*]} with ${as_root[*]:+sudo }apt-get"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -y)
  # One broken source fails the update, though the others may well have what is needed.
  "${apt[@]}" update >&2 || true
  if ! "${apt[@]}" install --no-install-recommends --no-remove "${missing[@]}" >&2; then
    say "could not install ${missing[*]}"
    return 1
  fi
}

# require_conda FOLDER DESCRIPTION PACKAGE...: installs from conda-forge once, and sets `toolchain` to the prefix.
require_conda() {
  toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/heddle/$1
  [[ ! -f $toolchain/installed ]] || return 0
  has_command micromamba ||
    die "installing $2 needs micromamba on PATH: see the installation page of the Mamba manual," \
      "or unpack bin/micromamba from conda-forge's package of that name"
  say "installing $2 in $toolchain"
  micromamba create --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge "${@:3}" >&2
  touch "$toolchain/installed"
}
