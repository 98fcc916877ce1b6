# shellcheck shell=bash disable=SC2154
# The stage `rust` of scripts/test: lints and tests the crates, on the library of the default preset.

# Before 1.90, cargo can't package a crate together with one that it depends on.
is_recent() { printf '%s\n' "cargo 1.90" "$(cargo --version)" | sort --check --version-sort; }
if ! { is_recent && cargo clippy --version && cargo fmt --version; } &>/dev/null; then
  require_conda rust-1.95 "Rust" rust=1.95
  PATH=$toolchain/bin:$PATH
fi
require ccache librust-syn-dev librust-quote-dev
configure default >/dev/null
build default heddle heddle_tensor_modules

export HEDDLE_LIB_DIR=$root/build/default/lib CARGO_TARGET_DIR=$root/build/rust
export CARGO_BUILD_JOBS=$jobs CARGO_NET_OFFLINE=true CARGO_INCREMENTAL=0 OMP_WAIT_POLICY=passive
cd bindings/rust || exit
cargo fmt --check
rustfmt --check --edition 2024 --config-path . "$root"/tests/clients/*/rust/*.rs
cargo clippy --locked --all-targets -- --deny warnings
RUSTDOCFLAGS="--deny warnings" cargo doc --locked --no-deps

devices=(threads sim)
if nvidia-smi &>/dev/null && [[ -f $HEDDLE_LIB_DIR/libheddle_cuda.so ]]; then devices+=(cuda); fi
for device in "${devices[@]}"; do
  HEDDLE_DEVICE=$device cargo test --locked --quiet --tests
  for example in vector_add kernel; do
    HEDDLE_DEVICE=$device cargo run --locked --quiet --example $example
  done
done
# Only with this does rustdoc check which error a compile_fail test fails with.
HEDDLE_DEVICE=sim RUSTC_BOOTSTRAP=1 cargo test --locked --quiet --doc

# The macros' crate takes syn from Debian's packages.
debian=(--config 'source.crates-io.replace-with="debian"' --config 'source.debian.directory="/usr/share/cargo/registry"')
cd heddle-kernel || exit
cargo fmt --check --package heddle-kernel --package heddle-kernel-suite
cargo clippy "${debian[@]}" --workspace --all-targets -- --deny warnings
for device in "${devices[@]}"; do
  HEDDLE_DEVICE=$device cargo test "${debian[@]}" --quiet --package heddle-kernel-suite --tests
done
HEDDLE_DEVICE=sim RUSTC_BOOTSTRAP=1 cargo test "${debian[@]}" --quiet --package heddle-kernel-suite --doc
"$root/tests/package/cargo.sh"
