# shellcheck shell=bash
# The Unreal plugin, on stand-ins for Unreal. Its game loop must print what the Rust API's does.
bash .ci/debian.sh g++ mono-mcs mono-runtime
fail() { echo "$1" >&2 && exit 1; }

bash .ci/bindings.sh build --lib --example gatehouse
built="${CARGO_TARGET_DIR:-target}/quick" checks=crates/temperament-ffi/cpp/unreal
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# The blocks of one language in the manual's page.
blocks() { awk -v fence='```'"$1" '$1 ~ /^```/ { inside = ($1 == fence); next } inside' docs/start/unreal.md; }

# The plugin is installed by the page's own commands, with the library that has been built already.
export GAME="$out/game" built
plugin="$GAME/Plugins/Temperament" module="$GAME/Plugins/Temperament/Source/Temperament"
# shellcheck disable=SC2016
blocks sh | sed '/cargo build/d; s|target/release|"$built"|' | bash -eu

# Unreal's packaging of a plugin keeps only a few folders, and of those this one has Source.
find "$plugin" -mindepth 1 -maxdepth 1 ! -name Source ! -name Temperament.uplugin -exec rm -r {} +

mcs -warn:4 -warnaserror "-out:$out/BuildTool.exe" $checks/stand_ins/BuildTool.cs "$module/Temperament.Build.cs"
mono "$out/BuildTool.exe" "$plugin" Linux compile >"$out/compile.flags"
mono "$out/BuildTool.exe" "$plugin" Linux link >"$out/link.flags"
if mono "$out/BuildTool.exe" "$plugin" Win64 link >"$out/missing.txt"; then fail "A missing library goes unnoticed."; fi
grep -q "ThirdParty/Win64/temperament_ffi.lib" "$out/missing.txt"

include="$out/include"
mkdir "$include"
blocks cpp >"$include/Guard.h"
printf 'R"ron(%s)ron"\n' "$(blocks ron)" >"$include/guard.ron.inc"

awk -f $checks/header_rules.awk "$module"/Public/*.h "$include/Guard.h"
sed 's| //.*||' $checks/faulty_header.txt >"$out/faulty_header.txt"
if awk -f $checks/header_rules.awk "$out/faulty_header.txt" >"$out/faults.txt"; then fail "The faulty header passes."; fi
diff <(sed -n 's|.* // ||p' $checks/faulty_header.txt | sort) <(sed 's/.*:[0-9]*: //' "$out/faults.txt" | sort)

# The tests use every node and event, and the page lists each under the name that a Blueprint shows.
nodes=$(sed -nE '/UFUNCTION|BlueprintAssignable/ { n; s/[(;].*//; s/.* //; p }' "$module"/Public/Temperament{Component,Subsystem}.h)
test -n "$nodes"
for node in $nodes; do
    grep -qE -- "->${node}[(.]" $checks/tests/* || fail "No test uses $node."
    grep -qE "[|,] $(sed -E 's/([a-z])([A-Z])/\1 \2/g' <<<"$node")( \||,)" docs/start/unreal.md || fail "docs/start/unreal.md lacks $node."
done

# Each of Unreal's headers leads to the stand-in that names it, and the generated ones are empty.
grep -H '^// Include path: ' $checks/stand_ins/*.h | while IFS=': ' read -r stand_in _ _ _ header; do
    mkdir -p "$(dirname "$include/$header")"
    echo "#include \"$PWD/$stand_in\"" >"$include/$header"
done
for header in "$module"/Public/*.h Guard.h; do touch "$include/$(basename "$header" .h).generated.h"; done

# The game's code sees only the plugin's public headers.
game=(g++ -std=c++20 -fno-exceptions -Wall -Wextra -Wshadow -Werror "-I$include" "-I$module/Public")
own=("${game[@]}" "@$out/compile.flags")
checked=(-g1 "-fsanitize=address,undefined" -fno-sanitize-recover=all)

# Unreal compiles a module's files one by one while they are edited, and otherwise as one unit.
"${own[@]}" -fsyntax-only "$module"/Private/*.cpp
printf '#include "%s"\n' "$module"/Private/*.cpp >"$out/module.cpp"
"${own[@]}" "${checked[@]}" -c "$out/module.cpp" -o "$out/module.o"
"${game[@]}" "${checked[@]}" $checks/tests/main.cpp "$out/module.o" "@$out/link.flags" -o "$out/tests"
"${game[@]}" "${checked[@]}" $checks/gatehouse.cpp "$out/module.o" "@$out/link.flags" -o "$out/gatehouse"

# The link refuses another version than the library's, so this also checks the plugin's.
"$out/tests" "$out/scenes" "$(sed -n 's/.*"VersionName": "\(.*\)".*/\1/p' "$plugin/Temperament.uplugin")"

mkdir "$GAME/Content"
cp -R trees/gatehouse "$GAME/Content/Temperament"
"$built/examples/gatehouse" >"$out/expected.txt"
test -s "$out/expected.txt"
"$out/gatehouse" "$GAME" | diff "$out/expected.txt" -
