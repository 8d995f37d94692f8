# shellcheck shell=bash
# The Godot addon and its demo, in headless Godot. Its game loop must print what the Rust API's does.
target="${CARGO_TARGET_DIR:-$PWD/target}" crate=crates/temperament-godot

# The tools arrive while the library builds.
(
    .ci/install-godot.sh "$target/godot"
    python3 -m venv "$target/gdtoolkit"
    "$target/gdtoolkit/bin/pip" install --quiet --disable-pip-version-check gdtoolkit==4.5.0
) &
tools=$!

bash .ci/bindings.sh build --lib --examples
wait $tools

(
    cd $crate || exit
    "$target/gdtoolkit/bin/gdlint" addons demo tests
    # The generator lays out its own scripts.
    find addons demo tests -name '*.gd' ! -name '*_calls.gd' -exec "$target/gdtoolkit/bin/gdformat" --check -l 120 {} +
)
$crate/tests/run.sh "$target/godot" "$target/quick"
