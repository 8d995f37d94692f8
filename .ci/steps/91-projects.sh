# shellcheck shell=bash
# The README's demo command, then every example project.
bash .ci/release.sh build
PATH="$CARGO_TARGET_DIR/release:$PATH"
temperament demo
temperament check --deny-warnings trees/*/
temperament test trees/*/
