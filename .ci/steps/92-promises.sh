# shellcheck shell=bash
# The programs, headers, command lines, projects and stored files of the first release work with today's library.
release=2e2cbd7
[ "$(git rev-parse --is-shallow-repository)" = false ] || git fetch --quiet --unshallow
old=$(mktemp -d)
trap 'rm -rf "$old" examples/examples' EXIT
git archive $release | tar --extract --touch --directory "$old"

# Its Rust programs print what their comments say. Cargo finds them in this folder, beside an engine that is built.
mkdir examples/examples
for program in "$old"/examples/[0-9]*.rs; do cp "$program" "examples/examples/released_$(basename "$program")"; done
cargo build --locked --profile test --examples
# The lines of an explanation are indented, and their order is outside the promise.
settled() { awk '/^ / { print | "sort"; next } { print } END { fflush(); close("sort") }'; }
# shellcheck disable=SC2016
for program in examples/examples/*.rs; do
    "$CARGO_TARGET_DIR/debug/examples/$(basename "$program" .rs)" | settled |
        diff <(sed -n '\|^//! ```text|,\|^//! ```$| { /```/d; s|^//! \?||p }' "$program" | settled) -
done

# The step `bevy-ffi-godot` compiles its other Rust programs, for as long as those stay as they were.
for program in "$old"/crates/temperament-{bevy,ffi}/examples/*.rs; do diff "$program" "${program#"$old/"}"; done

# Its projects meet their expectations, and its stored files are those that `cargo test` opens.
bash .ci/release.sh build
"$CARGO_TARGET_DIR/release/temperament" test "$old"/trees/{demo,gatehouse,stealth,tavern}
diff --recursive {"$old",.}/crates/temperament/tests/saves/format_1

# Its command lines end as they did, and print every JSON key that they did.
bash .ci/debian.sh jq
bash .ci/command-line.sh check "$CARGO_TARGET_DIR/release/temperament" "$old"

# Three of the skirmish's scenarios expect feelings that the presets have since changed. The other five pass as they are.
skirmish="$old/trees/skirmish"
for scenario in ambush betrayal coward_and_soldier grenade theft; do
    "$CARGO_TARGET_DIR/release/temperament" run "$skirmish" --scenario $scenario >/dev/null
done
# All eight pass after the steps in "Upgrading from 0.1.0" of docs/guides/saves.md.
sed -i 's/"grenade": (harms/"grenade": (stands_for: 0, harms/' "$skirmish/camp.ron"
cat >"$skirmish/upgrade.ron" <<'RON'
(
    states: {"fearful": "fear > 0.6"},
    amend: {"characters": {"coward": (emotions: {"morale": (rest: 1)})}},
)
RON
"$CARGO_TARGET_DIR/release/temperament" test "$skirmish"

# Today's header has every line of its header, apart from the version.
ffi=crates/temperament-ffi built="$CARGO_TARGET_DIR/quick"
declarations() { gcc -fpreprocessed -dD -E -P -w -x c "$1/$ffi/include/temperament.h" | grep -v TM_API_VERSION; }
if grep '^<' <(diff <(declarations "$old") <(declarations .)); then
    echo "The header has lost or changed these lines." >&2
    exit 1
fi

# Each field is where it was. A struct has its size too, unless the game states that or only gets pointers to it.
declarations "$old" | awk '
    BEGIN { print "#include <stdio.h>\n#include <temperament.h>\nint main(void) {" }
    function show(number) { printf "printf(\"%s %%zu\\n\", %s);\n", number, number }
    /^typedef struct .*{/ { name = $3; may_grow = name == "TmCommand"; next }
    name && /^}/ { if (!may_grow) show("sizeof(" name ")"); name = "" }
    name {
        field = $NF; gsub(/\[.*|[*;]/, "", field); show("offsetof(" name ", " field ")")
        if ($1 == "uint64_t" && field == "size") may_grow = 1
    }
    END { print "}" }' >"$old/layout.c"
layout() { gcc "-I$1/$ffi/include" "$old/layout.c" -o "$old/layout" && "$old/layout"; }
layout "$old" >"$old/layout.txt"
grep -q offsetof "$old/layout.txt"
layout . | diff "$old/layout.txt" -

# Its C++ and C# games print what they did then, whether compiled with its headers and package or with today's.
bash .ci/debian.sh g++ mono-mcs mono-runtime
bash .ci/bindings.sh build --lib --example gatehouse
export LD_LIBRARY_PATH="$built"
n=0
for source in "$old" .; do
    out="$old/built/$((++n))"
    mkdir -p "$out"
    g++ -std=c++11 -Wall -Wextra -Werror "-I$source/$ffi/include" "$old/$ffi/cpp/gatehouse.cpp" "-L$built" \
        -ltemperament_ffi -o "$out/gatehouse"
    "$out/gatehouse" "$old/trees/gatehouse" >"$out/printed.txt"
    diff $ffi/tests/gatehouse_0_1_0.txt "$out/printed.txt"

    mapfile -t package < <(find "$source/$ffi"/{unity/Runtime,csharp/UnityStandIn*} -name '*.cs')
    mcs -langversion:7.2 -unsafe "-out:$out/Gatehouse.exe" "$old/$ffi/csharp/Gatehouse.cs" "${package[@]}"
    mono "$out/Gatehouse.exe" "$old/trees/gatehouse" | diff $ffi/tests/gatehouse_0_1_0.txt -
done
