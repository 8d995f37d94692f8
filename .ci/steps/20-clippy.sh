# shellcheck shell=bash
# The native bindings have heavy dependencies, and a step of their own.
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
cargo clippy --locked --all-targets --workspace --exclude=temperament-{bevy,ffi,godot} \
    --features temperament-benches/peers,temperament-benches/tools,temperament-dialogue/unstable-train -- -D warnings
# No optional feature relies on another.
cargo clippy --locked -p temperament-dialogue -p temperament-ffi --no-default-features -- -D warnings
for features in "" tiled ldtk; do
    cargo clippy --locked -p temperament --no-default-features --features "$features" -- -D warnings
done

# The fuzz targets are a workspace of their own. They are checked with this one's versions.
fuzz=crates/temperament/fuzz
cp Cargo.lock $fuzz/
cargo clippy --manifest-path $fuzz/Cargo.toml --no-default-features --features png,unstable-tools -- -D warnings
