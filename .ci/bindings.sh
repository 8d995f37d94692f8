# shellcheck shell=bash
# `bindings.sh COMMAND ARGUMENT...` runs a cargo command on the three native bindings, without optimization. Packages
# that are named together get one set of features, so all steps share one build of the engine.
set -euo pipefail
features=${BINDING_FEATURES-temperament-bevy/gizmos,temperament-bevy/link,temperament-ffi/link}
cargo "$1" --locked --profile quick -p temperament-bevy -p temperament-ffi -p temperament-godot --features "$features" "${@:2}"
