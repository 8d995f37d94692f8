#!/usr/bin/env bash
# The mean tick of the first release's five projects, under that release and under this checkout. It needs jq.
#
#   benches/release.sh [AGENTS]
#
# Both run the projects as they were released. They take turns for five rounds, and the best round counts.
set -euo pipefail
cd "$(dirname "$0")/.."
agents=${1:-2000} release=2e2cbd7 built="${CARGO_TARGET_DIR:-$PWD/target}"
old="$built/release-$release"

mkdir -p "$old"
git archive "$release" | tar --extract --directory "$old"
cargo build --locked --release --manifest-path "$old/Cargo.toml" --target-dir "$old/target" --bin temperament
cargo build --locked --release --bin temperament

printf '%-12s %12s %12s %8s\n' "" "released, µs" "now, µs" "gain"
for run in demo:heist stealth:two_intruders skirmish:rout tavern:two_receptions gatehouse:; do
    project=${run%:*} scenario=${run#*:}
    for _ in 1 2 3 4 5; do
        for program in "$old/target/release/temperament" "$built/release/temperament"; do
            "$program" bench "$old/trees/$project" ${scenario:+--scenario "$scenario"} --agents "$agents" --json |
                jq 'select(.kind == "crowd") | .mean_seconds * 1e6'
        done
    done | awk -v project="$project" '
        NR <= 2 || $1 < best[NR % 2] { best[NR % 2] = $1 }
        END { printf "%-12s %12.0f %12.0f %7.1fx\n", project, best[1], best[0], best[1] / best[0] }'
done
