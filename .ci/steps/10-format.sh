# shellcheck shell=bash
cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo fmt --all --check
cargo fmt --check --manifest-path crates/temperament/fuzz/Cargo.toml
