# shellcheck shell=bash
# `conda.sh FOLDER PACKAGE...` installs packages from conda-forge below the target folder, and prints where their
# programs are.
set -euo pipefail
prefix="${CARGO_TARGET_DIR:-$PWD/target}/tools/$1"
shift
# Builds in the background install tools too, so calls take turns.
exec 9<"$0"
flock 9
if [ "$(cat "$prefix/packages" 2>/dev/null)" != "$*" ]; then
    command -v micromamba >/dev/null || { echo "Install micromamba, which fetches $*." >&2 && exit 1; }
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2
    echo "$*" >"$prefix/packages"
fi
echo "$prefix/bin"
