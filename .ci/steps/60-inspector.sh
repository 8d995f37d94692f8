# shellcheck shell=bash
# Lints and type-checks the inspector's page, and drives it in headless Chromium and Firefox.
[ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || bash .ci/debian.sh chromium
[ -n "${FIREFOX:-}" ] || command -v firefox >/dev/null || bash .ci/debian.sh firefox-esr
cargo build --locked --profile test --bin temperament --example 14_live_link
export TEMPERAMENT_BIN="$CARGO_TARGET_DIR/debug/temperament"

cd crates/temperament-inspector || exit
npm ci --no-audit --no-fund
npm run format
npm run lint
npm run types
npm test
