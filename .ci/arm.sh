# shellcheck shell=bash
# Builds the given targets of the examples for 64-bit ARM, in a folder of their own, so that no other build must wait.
set -euo pipefail
arm=aarch64-unknown-linux-gnu
tools=$(bash .ci/toolchain.sh $arm)
# That toolchain is Rust 1.94, in which `if let` guards are still behind a feature.
RUSTC_BOOTSTRAP=1 CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS="-Zcrate-attr=feature(if_let_guard)" \
    PATH="$tools:$PATH" CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
    cargo build --locked --release --ignore-rust-version --target $arm --target-dir "$CARGO_TARGET_DIR/arm" \
    -p temperament-examples "$@"
