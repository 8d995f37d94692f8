#!/usr/bin/env bash
# Each binding's cost per agent and frame, beside the Rust API's. It needs g++ and Mono.
#
#   benches/bindings.sh [AGENTS] [PROFILE]
#
# In each of 256 frames the game sets one number of every agent, ticks, reads the commands, finishes every second
# action that starts, and reads one output of every agent. Each program gives the time of its frame at the tenth
# percentile, and a checksum of what it read. The programs take turns for three rounds, and the best round counts.
set -euo pipefail
cd "$(dirname "$0")/.."
agents=${1:-10000} profile=${2:-release} ffi=crates/temperament-ffi
built="${CARGO_TARGET_DIR:-target}/$profile"

cargo build --locked --profile "$profile" -p temperament-bevy -p temperament-ffi --features temperament-ffi/link \
    --lib --example rust_cost --example bevy_cost
g++ -std=c++11 -O2 -Wall -Wextra -Werror -I$ffi/include $ffi/cpp/cost.cpp "$built/libtemperament_ffi.a" \
    -lpthread -ldl -lm -o "$built/cost-cpp"
mcs -langversion:7.2 -unsafe -optimize -warnaserror -out:"$built/Cost.exe" $ffi/csharp/Cost.cs $ffi/unity/Runtime/*.cs

work=(benches/projects/sentry.ron "$agents")
for _ in 1 2 3; do
    "$built/examples/rust_cost" "${work[@]}"
    "$built/examples/bevy_cost" "${work[@]}"
    "$built/cost-cpp" "${work[@]}"
    LD_LIBRARY_PATH="$built" mono "$built/Cost.exe" "${work[@]}"
done | awk -F '\t' '
    NR == 1 { expected = $3 "" }
    $3 "" != expected { print $1 " read other results than Rust" > "/dev/stderr"; failed = 1 }
    !($1 in best) { names[++count] = $1; best[$1] = $2 }
    $2 < best[$1] { best[$1] = $2 }
    END {
        printf "%-30s %12s %8s\n", "", "ns per agent", "to Rust"
        for (row = 1; row <= count; row++)
            printf "%-30s %12.1f %8.2f\n", names[row], best[names[row]], best[names[row]] / best["Rust"]
        exit failed
    }'
