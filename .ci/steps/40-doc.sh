# shellcheck shell=bash
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps
