# shellcheck shell=bash
# Builds the npm package's WebAssembly module, in a folder of its own, so that no other build must wait.
set -euo pipefail
tools=$(bash .ci/toolchain.sh wasm32-unknown-unknown)
# The lock keeps two calls from writing the module at once.
PATH="$tools:$PATH" CARGO_TARGET_DIR="$CARGO_TARGET_DIR/wasm" flock "$0" node crates/temperament-wasm/build/module.js
