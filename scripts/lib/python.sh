# shellcheck shell=bash disable=SC2154
# Building and testing the Python package.

python_home=$root/.cache/python

# A virtual environment with the tools that build and test the package. Their wheels stay, so that the tests
# can fill other environments without the network.
make_python_home() {
  local requirements=$root/bindings/python/requirements.txt
  require python3-venv python3-dev
  [[ -d $python_home/wheels ]] && cmp -s "$requirements" "$python_home/installed" && return
  say "installing Python's tools in $python_home"
  python3 -m venv --clear "$python_home"
  "$python_home/bin/pip" download --quiet --retries 2 --dest "$python_home/wheels" -r "$requirements"
  "$python_home/bin/pip" install --quiet --no-compile --no-index --find-links "$python_home/wheels" -r "$requirements"
  cp "$requirements" "$python_home/installed"
}

# install_python_package PRESET: builds a wheel around the libraries of that build, installs it, and sets
# `wheel` to its path.
install_python_package() {
  make_python_home
  build "$1" heddle heddle_tensor_modules
  rm -rf "$root/build/wheel"
  CMAKE_BUILD_PARALLEL_LEVEL=$jobs "$python_home/bin/pip" wheel --quiet --no-build-isolation --no-deps \
    --wheel-dir "$root/build/wheel" "$root" -Cbuild-dir="$root/build/python" \
    -Ccmake.define.CMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)" \
    -Ccmake.define.HEDDLE_LIBRARY_DIR="$root/build/$1/lib" \
    -Ccmake.define.CMAKE_COMPILE_WARNING_AS_ERROR="${CI:-OFF}" -Ccmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON
  wheel=$(echo "$root"/build/wheel/heddle-*.whl)
  "$python_home/bin/pip" install --quiet --no-deps --force-reinstall "$wheel"
}

# test_python_package DEVICE...
test_python_package() {
  printf '%s\n' "$@" | OMP_WAIT_POLICY=passive xargs -P "$jobs" -I {} \
    env HEDDLE_DEVICE={} "$python_home/bin/pytest" --quiet "$root/bindings/python/tests"
}
