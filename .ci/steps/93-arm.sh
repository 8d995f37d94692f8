# shellcheck shell=bash
# An optimised build for 64-bit ARM must replay this machine's recordings to the same saves.
bash .ci/debian.sh qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
bash .ci/recordings.sh
bash .ci/arm.sh --bin same_bits
program="$CARGO_TARGET_DIR/arm/aarch64-unknown-linux-gnu/release/same_bits"
qemu-aarch64 -L /usr/aarch64-linux-gnu "$program" check "$CARGO_TARGET_DIR/recordings"
