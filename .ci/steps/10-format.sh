# shellcheck shell=bash
cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo fmt --all --check
cargo fmt --check --manifest-path crates/temperament/fuzz/Cargo.toml
rustfmt --edition 2024 --check .ci/user.rs
# A macro declares these modules, so `cargo fmt` does not find them.
find crates/temperament/src/{nodes,functions} -name '*.rs' -exec rustfmt --edition 2024 --check {} +
