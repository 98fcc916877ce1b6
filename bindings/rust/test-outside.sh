#!/usr/bin/env bash
# A crate outside the checkout depends on heddle, by git URL and by path, and runs with no library path.
# HEDDLE_LIB_DIR names the default preset's libraries.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
libraries=$HEDDLE_LIB_DIR
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset LD_LIBRARY_PATH CARGO_TARGET_DIR CARGO_NET_OFFLINE
export HEDDLE_DEVICE=threads
cd "$scratch"

fail() {
  echo "$*" >&2
  exit 1
}

# depend SOURCE: the first example, as a user's own crate.
depend() {
  printf '[package]\nname = "user"\nedition = "2024"\n[dependencies]\nheddle = { %s }\n' "$1" >Cargo.toml
  cargo run --quiet
  target/debug/user # Cargo sets a library path for what it runs.
}
mkdir src
cp "$root/bindings/rust/heddle/examples/vector_add.rs" src/main.rs

# The working tree, whose changes may not be committed.
git init --quiet repository
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --ignore-failed-read -cT - | tar -C repository -x
git -C repository add .
git -C repository -c user.name=test -c user.email= commit --quiet --message test
# A home of its own keeps this repository out of the user's cache.
RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup} CARGO_HOME=$scratch/home depend "git = \"file://$scratch/repository\""

# CMake gets the default preset's options, so that ccache already has every object.
unset HEDDLE_LIB_DIR
export HEDDLE_CMAKE_ARGS="-DHEDDLE_CUDA=OFF -DCMAKE_COMPILE_WARNING_AS_ERROR=${CI:-OFF}"
CMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache || true) depend "path = \"$root/bindings/rust/heddle\""

mkdir shipped
mv target/debug/user shipped
rm -r target
if shipped/user 2>message; then fail "the program ran with no library"; fi
grep -q "can't load the runtime" message || fail "with no library, the program said: $(cat message)"
cp -P "$libraries"/libheddle.so* shipped
shipped/user
