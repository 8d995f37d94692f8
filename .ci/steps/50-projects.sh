# shellcheck shell=bash
# The README's demo command, then every example project.
cargo run --locked --release -- demo
cargo run --locked --release -- check --deny-warnings trees/*/
cargo run --locked --release -- test trees/*/
