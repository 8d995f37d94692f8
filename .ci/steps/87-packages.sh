# shellcheck shell=bash
# What a user gets. From a registry, each package is whole and builds with no file of the checkout. From a git URL,
# the last commit installs and runs.
fail() { echo "$1" >&2 && exit 1; }
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if git ls-files --stage | grep '^120000'; then fail "A symbolic link does not survive every checkout."; fi

# The engine alone brings no command line, server or model into a game.
engine=$(cargo tree --locked -p temperament --all-features --edges normal,build --prefix none)
if grep -E '^(temperament-|clap|indicatif|plotters|hyper|tokio|reqwest|candle|tokenizers|hf-hub|bevy)' <<<"$engine"; then
    fail "The engine depends on these."
fi

rm -f "$CARGO_TARGET_DIR"/package/*.crate
cargo package --locked --allow-dirty --no-verify --workspace --exclude temperament-benches --exclude temperament-examples

# The packages take the place of the crates in a copy of the workspace. Its lock file and profiles are the checkout's,
# so what the earlier steps built of their dependencies serves again.
mkdir "$work/packages"
cd "$work/packages" || exit
cp "$root/Cargo.lock" .
printf '[workspace]\nresolver = "3"\nmembers = ["temperament*"]\n\n[patch.crates-io]\n' >Cargo.toml
for crate in "$root"/crates/*; do
    name=$(basename "$crate")
    mkdir "$name"
    tar --extract --touch --strip-components 1 --directory "$name" --file "$CARGO_TARGET_DIR/package/$name"-[0-9]*.crate
    echo "$name = { path = \"$name\" }" >>Cargo.toml
    for license in LICENSE-MIT LICENSE-APACHE; do cmp "$root/$license" "$name/$license"; done
    for key in description readme keywords categories rust-version license; do
        grep -q "^$key = " "$name/Cargo.toml" || fail "$name has no $key."
    done
done
sed -n '/^\[profile/,$p' "$root/Cargo.toml" >>Cargo.toml
test -s temperament-dialogue/NOTICE
test -s temperament-ffi/include/temperament.h

# Each must build with only the engine's features that it names itself. The last three name the same ones.
cargo check --profile quick -p temperament-bevy
cargo check --profile quick --package=temperament-{ffi,godot,wasm} --no-default-features
cargo check -p temperament-cli

cd "$work" || exit
rm -rf packages
# Cargo cannot fetch from a shallow clone.
[ "$(git -C "$root" rev-parse --is-shallow-repository)" = false ] || git -C "$root" fetch --quiet --unshallow
url="file://$root"
cargo install --locked --profile quick --git "$url" temperament-cli --root "$work"
PATH="$work/bin:$PATH"
temperament demo
temperament new game
temperament check --deny-warnings game
temperament test game
# These run the crates for authoring and the inspector.
temperament fmt --check game
temperament run --report report.html "$root/trees/demo" --scenario heist >/dev/null
test -s report.html

# What bash offers for `temperament ch<Tab>`.
offered=$(bash -c 'source <(temperament completions bash); COMP_WORDS=(temperament ch) COMP_CWORD=1
    _temperament temperament ch temperament; echo "${COMPREPLY[*]}"')
[ "$offered" = check ] || fail "The completion offers \"$offered\"."

# A game takes the libraries from the same URL. It gives their dependencies the features and the profile that the step
# `bevy-ffi-godot` does, so Bevy is not built again.
mkdir -p user/src
cd user || exit
cp "$root/Cargo.lock" .
cp "$root/.ci/user.rs" src/main.rs
bevy=$(sed -n 's/^bevy_app = { version = "\([^"]*\)".*/\1/p' "$root/crates/temperament-bevy/Cargo.toml")
cat >Cargo.toml <<END
[package]
name = "user"
edition = "2024"

[dependencies]
temperament = { git = "$url" }
temperament-bevy = { git = "$url", features = ["gizmos", "link"] }
temperament-dialogue = { git = "$url" }
temperament-ffi = { git = "$url", default-features = false }
temperament-link = { git = "$url" }
bevy_app = { version = "$bevy", default-features = false }
bevy_asset = { version = "$bevy", default-features = false, features = ["file_watcher"] }
bevy_time = { version = "$bevy", default-features = false }
crossbeam-utils = "0.8"
indexmap = { version = "2", features = ["serde"] }
tempfile = "3"

END
sed -n '/^\[profile/,$p' "$root/Cargo.toml" >>Cargo.toml
cargo run --profile quick
