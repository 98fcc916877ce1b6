# shellcheck shell=bash disable=SC2154
# A stage of scripts/test: installs the Python package, and tests it on `threads`, `sim` and an NVIDIA card.

# shellcheck source=scripts/lib/python.sh
source scripts/lib/python.sh

require ccache
configure default >/dev/null
install_python_package default
devices=(threads sim)
if nvidia-smi &>/dev/null; then devices+=(cuda); fi
test_python_package "${devices[@]}"
tests/package/pip.sh "$python_home" "$wheel"

# The stage `lint` can't, since only this build knows where nanobind is.
tidy python bindings/python/src/*.cpp
