# shellcheck shell=bash
# The tests that read published maps, planning tasks and labelled lines, which are not in the repository.
data="${TEMPERAMENT_DATA:-../shared/data}"
if [ ! -d "$data" ]; then
    echo "There is no folder $data. Set TEMPERAMENT_DATA to the folder that holds grids/, planning/ and xed/." >&2
    exit 1
fi
TEMPERAMENT_DATA=$(cd "$data" && pwd)
export TEMPERAMENT_DATA

# Only the test programs that have such a test are built in release.
targets=()
for file in crates/*/tests/*.rs; do
    if grep -q 'ignore = "needs TEMPERAMENT_DATA"' "$file"; then
        targets+=(--test "$(basename "$file" .rs)")
    fi
done
cargo test --locked --release "${targets[@]}" -- --ignored
