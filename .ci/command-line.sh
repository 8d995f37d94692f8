# shellcheck shell=bash
# `command-line.sh check PROGRAM TREE` fails unless PROGRAM does what command-line.txt says, on the projects of the
# release in TREE. `command-line.sh write PROGRAM TREE` runs the same lines, and writes what they did into that file.
set -euo pipefail
mode=$1 program=$(realpath "$2") tree=$3 fixture=$(realpath "$(dirname "$0")/command-line.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r --no-preserve=mode "$tree"/{trees,curves,crates/temperament/tests/saves} "$work"
cd "$work"
mkdir bin
ln -s "$program" bin/temperament
PATH="$work/bin:$PATH"

# A path starts with its object's `kind`, so that one kind cannot stand in for another that has lost a key.
# What a formula reads may be of any type, and a corrected preset reads other things.
# shellcheck disable=SC2016
keys='[inputs | (.kind // "") as $kind | paths as $path
    | $kind + ($path | map(if type == "number" then "[]" else "." + . end) | add) + ": " + (getpath($path) | type)
    | sub("inputs..[.]value.*"; "inputs[].value: any")
] | unique[] | "    " + .'

# Comments and commands are copied. What is indented is worked out again.
while IFS= read -r line; do
    [[ $line != ' '* ]] || continue
    printf '%s\n' "$line"
    [[ $line == '$ '* ]] || continue
    status=0
    timeout 60 bash -c "${line#'$ '}" </dev/null >printed 2>/dev/null || status=$?
    echo "    exit $status"
    [[ $line != *--json* ]] || jq --null-input --raw-output "$keys" printed || echo "    not JSON"
done <"$fixture" >seen

if [ "$mode" = write ]; then
    cp seen "$fixture"
    exit
fi
facts() { awk '/^[$] / { command = $0 } /^ / { print command " ->" substr($0, 4) }' "$1" | sort; }
lost=$(comm -23 <(facts "$fixture") <(facts seen))
if [ -n "$lost" ]; then
    printf 'The command line no longer gives these statuses and keys:\n%s\n' "$lost" >&2
    exit 1
fi
