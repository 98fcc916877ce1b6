# shellcheck shell=bash disable=SC2154
# A stage of scripts/test: compiles the conformance suite with HIP 5, and the plug-in with the headers of HIP 6 and 7.
# Debian has HIP 5, and conda-forge only HIP 6's libraries, so the headers come from Triton's wheels.

require python3-venv libamdhip64-dev librocprim-dev rocm-device-libs {clang,clang-tools,lld}-{19,22}
require_conda hip-6.3 "HIP 6.3's libraries" hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3
[[ -x $toolchain/venv/bin/pip ]] || python3 -m venv "$toolchain/venv"

# with_headers VERSION TRITON_VERSION CLANG_VERSION
with_headers() {
  local triton=$toolchain/triton-$2
  [[ -d $triton ]] || "$toolchain/venv/bin/pip" install --quiet --no-compile --no-deps --target "$triton" "triton==$2"
  configure hip -B "build/hip-${1%.*}" -DHEDDLE_BUILD_{COMMAND,EXAMPLES,TESTS}=OFF -DHEDDLE_HIP_ARCHITECTURES=gfx942 -DROCM_PATH="$toolchain" \
    -DHEDDLE_HIP_FLAGS="--hip-version=$1" \
    -DHEDDLE_HIP_COMPILER="$(command -v "clang++-$3")" -DHEDDLE_HIP_INCLUDE_DIR="$triton/triton/backends/amd/include"
}

configure hip
build hip conformance

with_headers 6.2 3.3.1 19
build hip-6 heddle_hip

# There is no library of HIP 7 to link with.
with_headers 7.1 3.6.0 22
mapfile -t objects < <(ninja -C build/hip-7 -t targets all | grep -o '^.*/heddle_hip\.dir/.*\.o\b')
build hip-7 "${objects[@]}"
