#!/usr/bin/env bash
# A crate outside the checkout builds the clients with Heddle from a git URL, and from the packaged crates.
# The stage `rust` of scripts/test runs this.
# shellcheck source=tests/package/outside.sh
source "$(dirname "$0")/outside.sh"

unset HEDDLE_LIB_DIR CARGO_TARGET_DIR CARGO_NET_OFFLINE
# A home of its own keeps the repository out of the user's cache.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup} CARGO_HOME=$scratch/cargo
build_like_checkout
export HEDDLE_CMAKE_ARGS=${like_checkout[*]}

add_program() { cp "$1" "user/src/bin/client_$2.rs"; }
# run_program LIBRARIES PROGRAMS SOURCE NAME
run_program() { run_on_each_device "$1" "$2/client_$4"; }

# build_clients DEPENDENCY [option of cargo...]
build_clients() {
  printf '[package]\nname = "user"\nedition = "2024"\n[dependencies]\n%s\n' "$1" >user/Cargo.toml
  (cd user && without_checkout cargo build --quiet "${@:2}")
}

mkdir -p user/src/bin
for_each_client rust add_program
# heddle-kernel takes syn from Debian's packages.
mkdir .cargo
printf '%s\n' 'source.crates-io.replace-with = "debian"' 'source.debian.directory = "/usr/share/cargo/registry"' >.cargo/config.toml

echo "From a git URL"
make_repository
build_clients "heddle.git = \"$url\"
heddle-kernel.git = \"$url\""
rm -rf repository cargo
libraries=$(echo "$scratch"/user/target/debug/build/heddle-sys-*/out/build/lib)
check_libraries "$libraries"
for_each_client rust run_program "$libraries" user/target/debug

echo "Shipped, without cargo's build folder"
mkdir shipped spare
rm user/target/debug/client_*.d
mv user/target/debug/client_* shipped
mv "$libraries"/libheddle* spare
rm -r user/target user/Cargo.lock
programs=(shipped/*)
message=$(env -u LD_LIBRARY_PATH "${programs[0]}" 2>&1) && fail "${programs[0]} ran with no library"
expect "can't load the runtime" "$message"
mv spare/* shipped
for_each_client rust run_program shipped shipped
run_shipped shipped shipped/client_0_2_rust_kernels

echo "From the packaged crates"
pack() { cargo package --quiet --offline --allow-dirty --no-verify --target-dir "$scratch/packed" "$@"; }
(cd "$CHECKOUT/bindings/rust" && pack --workspace)
pack --manifest-path "$CHECKOUT/bindings/rust/heddle-kernel/Cargo.toml"
mkdir crates
for crate in packed/package/*.crate; do tar -xf "$crate" -C crates; done
rm -r packed
# The patch stands in for a registry, where heddle looks for heddle-sys.
build_clients "heddle.path = \"$(echo "$scratch"/crates/heddle-[0-9]*)\"
heddle-kernel.path = \"$(echo "$scratch"/crates/heddle-kernel-*)\"
[patch.crates-io]
heddle-sys.path = \"$(echo "$scratch"/crates/heddle-sys-*)\"" --offline
rm -r crates
for_each_client rust run_program user/target user/target/debug
