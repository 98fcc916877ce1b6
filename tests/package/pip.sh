#!/usr/bin/env bash
# Usage: pip.sh PYTHON_HOME WHEEL
# Runs the clients in a fresh virtual environment, with Heddle from a wheel, and with Heddle from a git URL.
# The stage `python` of scripts/test runs this. PYTHON_HOME is its environment, which holds the dependencies' wheels.
# shellcheck source=tests/package/outside.sh
source "$(dirname "$0")/outside.sh"

tools=$1
cp -r "$tools/wheels" "$2" .
export PIP_NO_INDEX=1 PIP_FIND_LINKS=$scratch/wheels PIP_NO_CACHE_DIR=1

python3 -m venv environment
pip() { without_checkout environment/bin/pip --quiet "$@"; }

run_program() { run_on_each_device environment environment/bin/python -I "$1"; }

check_installation() {
  local package
  package=$(echo environment/lib/python*/site-packages/heddle)
  check_libraries "$package/lib"
  diff --exclude={__pycache__,lib,'_core.*.so'} "$CHECKOUT/bindings/python/heddle" "$package" ||
    fail "the installed package differs from its sources"
  for_each_client python run_program
}

echo "From a wheel"
pip install --no-compile "${2##*/}"
check_installation
pip uninstall --yes heddle

echo "From a git URL"
make_repository
build_like_checkout
# pip builds in an environment and a folder of its own, and deletes both.
CMAKE_ARGS=${like_checkout[*]} pip install --no-compile "git+$url"
rm -rf repository
check_installation

echo "The source distribution"
(cd "$CHECKOUT" && "$tools/bin/python" -c 'import sys, scikit_build_core.build as b; b.build_sdist(sys.argv[1])' "$scratch")
mkdir source
tar -xf heddle-*.tar.gz -C source --strip-components 1
for part in CMakeLists.txt LICENSE cmake include src bindings/python/{CMakeLists.txt,heddle,src}; do
  diff -r --exclude=__pycache__ "$CHECKOUT/$part" "source/$part" || fail "the source distribution's $part differs"
done

# With a dependency missing, the advice reaches the user through pip.
message=$(CMAKE_ARGS="-DHEDDLE_CUDA=OFF -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON" \
  pip wheel --no-deps ./source 2>&1) && fail "it built without fmt"
expect "apt-get install g++ libfmt-dev" "$message"
