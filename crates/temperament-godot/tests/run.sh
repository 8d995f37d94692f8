#!/usr/bin/env bash
# Runs the addon's tests, its demo and an exported game in headless Godot, on a copy of this folder.
# `run.sh TOOLS BUILT`: the folders of .ci/install-godot.sh, and of this crate's built library and examples.
set -euo pipefail
tools=$(realpath "$1") built=$(realpath "$2")
crate=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_DATA_HOME=$work/home XDG_CONFIG_HOME=$work/home XDG_CACHE_HOME=$work/home GODOT_SILENCE_ROOT_WARNING=1
export ATTACH_TO_GODOT=$built/examples/attach_to_godot GODOT_MANUAL=$crate/../../docs/start/godot.md

fail() { cat "$work/log" && echo "$1" >&2 && exit 1; }

# After a script's error Godot may wait for ever, or exit with 0. So each run has a limit, and its output is checked.
program=("$tools/godot")
run() { timeout 600 "${program[@]}" --headless "$@" >"$work/log" 2>&1 || fail "Godot failed: $*"; }
run_cleanly() {
    run "$@"
    if grep -Eq 'ERROR|WARNING' "$work/log"; then fail "Godot complained: $*"; fi
}
run_tests() {
    run --fixed-fps 60 "$@"
    grep -E '^all [0-9]+ tests passed$' "$work/log" || fail "The tests did not end."
}

library=addons/temperament/bin
mkdir -p "$work/project/.godot" "$work/game"
cd "$work/project"
cp -r "$crate"/{addons,demo,tests,project.godot,export_presets.cfg} .
mkdir -p $library
cp "$built/libtemperament_godot.so" $library
# A headless import may crash as it quits if it has only just found the extension.
echo res://addons/temperament/temperament.gdextension >.godot/extension_list.cfg
run_cleanly --import

# The tests load every script that a game does, and project.godot makes a missing type in one an error.
run_tests res://tests/run.tscn
run_cleanly --fixed-fps 60 --quit-after 600

"$built/examples/rust_gatehouse" >"$work/expected"
test -s "$work/expected"
run_cleanly --no-header --script tests/gatehouse.gd -- "$crate/../../trees/gatehouse"
diff "$work/expected" "$work/log"
echo "the gatehouse prints what the Rust one does"

# An exported game can start only its main scene. The project is gone by then, so every file must come from the pack.
sed -i 's|res://demo/vault.tscn|res://tests/run.tscn|' project.godot
echo "custom_template/release=\"$tools/root/usr/bin/godot-template-release\"" >>export_presets.cfg
run_cleanly --export-release Linux "$work/game/game.x86_64"
cd "$work"
rm -rf project
program=("$tools/start" "$work/game/game.x86_64")
run_tests -- actions calls demo lifetimes link manual maps packed pauses saves senses
