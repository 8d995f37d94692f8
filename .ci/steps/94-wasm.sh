# shellcheck shell=bash
# The npm package and its playground. Its game loop must print what the Rust API's does, and every recording must
# replay to the bytes that it does natively.
[ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || bash .ci/debian.sh chromium
root=$PWD target=$(realpath -m "$CARGO_TARGET_DIR")
bash .ci/recordings.sh
bash .ci/bindings.sh build --example gatehouse
expected=$("$target/quick/examples/gatehouse")
test -n "$expected"

bash .ci/wasm.sh
cd crates/temperament-wasm || exit
npm ci --no-audit --no-fund --ignore-scripts
npm run build:js
npm run format
npm run lint
npm run types
node examples/gatehouse.js "$root/trees/gatehouse" | diff <(echo "$expected") -
node examples/replay.js "$target/recordings"
npm test
