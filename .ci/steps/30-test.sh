# shellcheck shell=bash
# The README's test command.
cargo test --locked
