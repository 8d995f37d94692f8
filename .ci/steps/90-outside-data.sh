# shellcheck shell=bash
# The tests that plain `cargo test` ignores: those that read published maps, trees, planning tasks and labelled lines,
# which are not in the repository, and those that are slow without optimization.
data="${TEMPERAMENT_DATA:-../shared/data}"
if [ -d "$data" ]; then
    TEMPERAMENT_DATA=$(cd "$data" && pwd) bash .ci/release.sh test
elif [ -n "${TEMPERAMENT_DATA:-}" ]; then
    echo "TEMPERAMENT_DATA names $data, which is no folder." >&2
    exit 1
else
    echo "Notice: the tests on published data are skipped. To run them, set TEMPERAMENT_DATA to the folder that holds"
    echo "grids/, levels/, meshes/, planning/, trees/ and xed/."
    mapfile -t skips < <(grep -rh -A1 'ignore = "needs TEMPERAMENT_DATA"' crates/*/tests | grep -oP '^fn \K\w+' | sed 's/^/--skip=/')
    bash .ci/release.sh test "${skips[@]}"
fi
