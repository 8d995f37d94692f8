# shellcheck shell=bash
# The C library and the C# package. Their game loops must print what the Rust API's does.
bash .ci/debian.sh g++ valgrind mono-mcs mono-runtime

bash .ci/bindings.sh build --lib --example gatehouse

ffi=crates/temperament-ffi built="${CARGO_TARGET_DIR:-target}/quick"
out="$built/bindings"
mkdir -p "$out"
export LD_LIBRARY_PATH="$built"
"$built/examples/gatehouse" >"$out/expected.txt"
test -s "$out/expected.txt"

# The blocks of one language in a manual page.
blocks() { awk -v fence='```'"$1" '/^```/ { inside = ($0 == fence); next } inside' "$2"; }

strict=(-Wall -Wextra -Wpedantic -Werror "-I$ffi/include")
g++ -std=c++11 -g -fno-exceptions "${strict[@]}" $ffi/cpp/gatehouse.cpp "$built/libtemperament_ffi.a" \
    -lpthread -ldl -lm -o "$out/gatehouse"
valgrind --quiet --error-exitcode=1 --leak-check=full "$out/gatehouse" trees/gatehouse | diff "$out/expected.txt" -

blocks c docs/start/c.md >"$out/manual.c"
gcc -std=c99 "${strict[@]}" "$out/manual.c" "-L$built" -ltemperament_ffi -o "$out/manual"
"$out/manual"

# C# 7.2 is older than the C# 9 of the oldest Unity that the package supports.
csharp() { mcs -langversion:7.2 -warn:4 -warnaserror "-lib:$out" "$@"; }
csharp -target:library "-out:$out/UnityEngine.dll" $ffi/csharp/UnityStandIn/*.cs
for version in UNITY_2021_3_OR_NEWER UNITY_2022_3_OR_NEWER; do
    csharp -target:library -unsafe "-define:$version" -r:UnityEngine.dll "-doc:$out/Temperament.xml" \
        "-out:$out/Temperament.dll" "-recurse:$ffi/unity/Runtime/*.cs"
done
game() { csharp -r:UnityEngine.dll -r:Temperament.dll "-out:$out/$1.exe" "${@:2}"; }
mkdir -p "$out/StreamingAssets/ai"
blocks ron docs/start/unity.md >"$out/StreamingAssets/ai/main.ron"
blocks csharp docs/start/unity.md >"$out/Manual.cs"
game Manual "$out/Manual.cs"
game Gatehouse $ffi/csharp/Gatehouse.cs
game Tests -r:Manual.exe $ffi/csharp/*Tests.cs
mono "$out/Tests.exe" "$out/StreamingAssets"
mono "$out/Gatehouse.exe" trees/gatehouse | diff "$out/expected.txt" -
mono "$out/Manual.exe"

# A package from a git URL is read-only, and Unity ignores each of its files and folders that has no .meta.
diff <(find $ffi/unity -mindepth 1 ! -name '*.meta' | sed 's/$/.meta/' | sort) <(find $ffi/unity -name '*.meta' | sort)
guids=$(grep -rhxE --include='*.meta' 'guid: [0-9a-f]{32}' $ffi/unity | sort -u | wc -l)
if [ "$guids" != "$(find $ffi/unity -name '*.meta' | wc -l)" ]; then
    echo "Each .meta file needs a guid of its own." >&2
    exit 1
fi
for license in LICENSE-MIT LICENSE-APACHE; do cmp "$license" "$ffi/unity/$license"; done

# Without optimization the times mean nothing, but every binding must read the same results.
benches/bindings.sh 100 quick
