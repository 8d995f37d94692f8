# shellcheck shell=bash
# The Rust side of the three native bindings. Bevy's game loop must print what the Rust API's does.
bash .ci/bindings.sh clippy --no-deps --all-targets -- -D warnings
BINDING_FEATURES="" bash .ci/bindings.sh clippy --no-deps --all-targets -- -D warnings
# With an example, the dependencies get the features that they have in tests, and are not checked a second time.
RUSTDOCFLAGS="-D warnings" bash .ci/bindings.sh doc --no-deps --lib --example gatehouse
bash .ci/bindings.sh test

examples="$CARGO_TARGET_DIR/quick/examples"
expected=$("$examples/gatehouse")
found=$("$examples/bevy_gatehouse")
test -n "$expected"
diff <(echo "$expected") <(echo "$found")
