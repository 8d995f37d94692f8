//! Calls by name, as the bindings make them. A line is a name, a space, and the arguments in JSON.

use serde_json::{Map, Value, json};
use temperament::{Crowd, Definitions};
use temperament_fuzz::common::Dice;
use temperament_fuzz::kit::game;

/// A share of the calls in the engine's own list, with arguments that suit the project.
pub fn sample(definitions: &Definitions, seed: u64) -> Vec<u8> {
    let (mut crowd, mut dice, mut lines) = (game::crowd_of(definitions), Dice::new(seed), String::new());
    let calls: Map<_, _> = serde_json::from_str(&crowd.request("calls", "{}").unwrap()).unwrap();
    for (call, parameters) in &calls {
        if dice.one_in(8) {
            let names = parameters.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
            let arguments: Map<_, _> =
                names.map(|name| (name.to_owned(), argument(name, &mut crowd, &mut dice))).collect();
            lines += &format!("{call} {}\n", Value::Object(arguments));
        }
    }
    lines.into()
}

fn argument(name: &str, crowd: &mut Crowd, dice: &mut Dice) -> Value {
    let definitions = crowd.definitions().clone();
    let agents: Value = serde_json::from_str(&crowd.request("agents", "{}").unwrap()).unwrap();
    let agent = agents[0].clone();
    let (key, event) = (definitions.keys().next(), definitions.events().next());
    let shapes = json!([
        {"grid": {"width": 4, "height": 3, "blocked": [5]}},
        {"mesh": {"vertices": [[0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0]], "polygons": [[0, 1, 2], [0, 2, 3]]}},
        {"waypoints": [[0, 0, 0], [3, 2, 0]]},
    ]);
    match name {
        "agent" => agent,
        "ticket" => json!({"agent": agent, "serial": 1}),
        "outcome" => json!("success"),
        "settings" => json!(crowd.settings()),
        "character" => json!(definitions.characters().next()),
        "tactic" => json!(definitions.tactics().next()),
        "field" => json!(definitions.fields().next()),
        "map" => json!(definitions.maps().next()),
        "key" | "emotion" => json!(key),
        "event" => json!(event),
        "levels" => json!([[key, 0.5]]),
        "stimuli" => json!([{"event": event, "source": 1, "subject": 2, "arguments": []}]),
        "value" => json!([0.5, true, "word", [1, 2, 3], {"entity": 1}, {"entities": [1, 2]}])[dice.below(6)].take(),
        "data" => {
            json!({"shape": shapes[dice.below(3)], "cell_size": 1, "links": [{"from": [0, 0, 0], "to": [3, 2, 0]}]})
        }
        "saved" => json!(crowd.agents().pop().map(|agent| crowd.extract_agent(agent).unwrap().to_bytes())),
        "route" => json!([9, [[0, 0], [1, 1]]]),
        "points" => json!([[0, 0], [1, 1, 0]]),
        "clear" => json!([true, false]),
        "arguments" => json!([]),
        "distances" | "values" | "entities" | "position" | "cell" | "from" | "to" | "at" | "facing" => json!([1, 2]),
        "suspended" | "paused" | "leads" | "open" | "by_game" => json!(true),
        "group" | "name" | "relation" | "heard" | "link" | "layer" | "kind" => json!("gang"),
        _ => json!(1),
    }
}

/// False if every call is refused. Each reply must be JSON.
pub fn open(definitions: &Definitions, lines: &str) -> bool {
    let (mut crowd, mut is_answered) = (game::crowd_of(definitions), false);
    game::play(&mut crowd, 1, &mut Dice::new(0));
    for (call, arguments) in lines.lines().filter_map(|line| line.split_once(' ')) {
        match crowd.request(call, arguments) {
            Ok(reply) => is_answered = serde_json::from_str::<Value>(&reply).map(|_| true).unwrap(),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
    game::try_crowd(&mut crowd, 2);
    is_answered
}
