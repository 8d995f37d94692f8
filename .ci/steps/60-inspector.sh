# shellcheck shell=bash
# Lints and type-checks the inspector's page, and drives it in headless Chromium.
if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
    as_root=$([ "$(id -u)" -eq 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium >/dev/null
fi
cargo build --locked
export TEMPERAMENT_BIN="$CARGO_TARGET_DIR/debug/temperament"

cd crates/temperament-inspector || exit
npm ci --no-audit --no-fund
npm run format
npm run lint
npm run types
npm test
