//! A formula in the places where one can stand.

use temperament::Loader;

const SAMPLES: [&str; 10] = [
    "n * nerve - fear / 2 ^ -caution",
    "armed and not fear > 0.7 - 0.3 * nerve || !exists(enemy) && n != 1e3",
    "min(n, 2, abs(-3)) + max(floor(.5), sqrt(n)) + clamp(n, 0, lerp(1, 2, nerve))",
    "if(line == 'don''t', 'yes', line)",
    "urgent(age(n)) * enemy.health + count(foes) + group.size + world.hour + time",
    "distance(enemy, point(1, 2, 3)) + distance(gate) + spot.x + position.y + light",
    "plan_cost('done') + route_cost('gate') + route_cost(enemy.position)",
    "(n >= 2) + (enemy == self) * emotion.fear",
    "n >= 3 and (armed or n <= 0)",
    "point(n, 0)",
];

const PLACES: [&str; 8] = [
    r#"values: {"v": FORMULA}"#,
    r#"goals: {"g": FORMULA}, characters: {"other": (brain: Plan("g"))}"#,
    r#"characters: {"other": (extends: "npc", step_cost: FORMULA)}"#,
    r#"actions: {"b": (cost: FORMULA, effects: {"n": FORMULA})}"#,
    r#"actions: {"b": (needs: FORMULA, effects: {"n": "n + 2"})}"#,
    r#"events: {"e": (emotions: {"fear": FORMULA})}"#,
    r#"tactics: {"t": (weight: FORMULA, node: Wait(FORMULA))}, characters: {"other": (brain: Choose(tactics: ["t"]))}"#,
    r#"trees: {"t": Do("a", {"x": "$x"})}, characters: {"other": (brain: Tree("t", {"x": FORMULA}))}"#,
];

const NAMES: &str = r#"(
    traits: {"nerve": ()}, emotions: {"fear": ()}, matrix: {"caution": (by: {"fear": 1})},
    blackboard: {"n": Number(1), "armed": Bool(true), "line": Text(""), "enemy": Entity, "foes": Entities, "spot": Position},
    group_blackboard: {"size": Number(2)}, world_blackboard: {"hour": Number(12)}, fields: {"health": Number(1)},
    curves: {"urgent": Logistic()},
    maps: {"yard": (rows: ["..", ".."], layers: {"light": Level(1)}, places: {"gate": (1, 1)})},
    actions: {"a": (), "work": (needs: "n < 4", effects: {"n": "n + 1"}, at: "gate")},
    goals: {"done": "n >= 3"},
    characters: {"npc": (brain: Plan("done"))},
)"#;

/// The first byte chooses the place.
pub fn samples() -> Vec<Vec<u8>> {
    let placed = |place| SAMPLES.map(|formula| format!("{place} {formula}").into_bytes());
    (0..PLACES.len()).flat_map(placed).collect()
}

pub fn open(bytes: &[u8]) -> bool {
    let Some((&place, formula)) = bytes.split_first() else { return false };
    let formula = format!("{:?}", String::from_utf8_lossy(formula));
    let text = format!("({})", PLACES[usize::from(place) % PLACES.len()].replace("FORMULA", &formula));
    super::game::try_project(&Loader::new().file("ai/names.ron", NAMES).file("ai/use.ron", text), "ai")
}
