//! Mistakes in a project get an error at their place.

use super::*;

#[test]
fn each_mistake_is_named_with_its_line() {
    for (section, message) in [
        (r#"ladders: {"l": (rungs: [])}"#, "at least one rung"),
        (r#"ladders: {"l": (rungs: ["a", "a"])}"#, "listed twice"),
        (r#"ladders: {"l": (rungs: ["a"], start: "b")}"#, "no rung of this ladder is named `b`"),
        (r#"ladders: {"l": (rungs: ["a"], residue: 1)}"#, "`residue` must be from 0 to 0.99"),
        (r#"pressures: {"p": (limit: 0)}"#, "cannot be 0"),
        (r#"pressures: {"p": (leak: HalfLife(0))}"#, "a half-life must be from 1"),
        (r#"pressures: {"p": (emotions: {"angr": 1})}"#, "`anger`"),
        (r#"memories: {"trust": ()}"#, "every person already has a `trust`"),
        (r#"manner: {"who": Entity}"#, "a limit on manner is"),
        (r#"values: {"v": "target.stance > stance.wram"}"#, "`warm`"),
        (r#"values: {"v": "target.conflict"}"#, "`conflicts`"),
        (r#"values: {"v": "pressure.fatige"}"#, "`fatigue`"),
        (r#"events: {"e": (remember: {"favors": 1})}"#, "`favours`"),
        (r#"events: {"e": (promise: Made(within: 5))}"#, "`otherwise` is missing"),
        (r#"events: {"e": (promise: Made(within: 5, otherwise: "e"))}"#, "`promise: Broken`"),
        (r#"events: {"e": (hears: ("1", "'b'", "'c'"))}"#, "expected a text"),
        (r#"characters: {"c": (relations: (stance: "civil"))}"#, "no rung of this ladder"),
        (r#"characters: {"c": (relations: (people: 0))}"#, "from 1 to 65536"),
        (r#"characters: {"c": (manner: {"tone": 3})}"#, "expected a text"),
        (r#"lore: {"ale": {"price": (1, 2)}}"#, "expected a number"),
        (r#"lines: {"refuze": ["No."]}"#, "`refuse`"),
    ] {
        let faults = Definitions::from_text(&format!("(include: [\"std/conversation\"],\n{section})")).unwrap_err();
        let text = faults.to_string();
        assert!(text.contains(message) && text.contains("project.ron:2:"), "{section}: {text}");
    }
}

#[test]
fn the_preset_loads_beside_combat_and_beside_a_projects_own_names() {
    let text = r#"(
        include: ["std/conversation", "std/combat"],
        ladders: {"ours": (rungs: ["foe", "friend"])},
        fields: {"trust": Text("")},
        values: {"nerve": "bravery", "touchiness": "temper", "bank": "target.trust == 'Fugger'"},
    )"#;
    let feelings = |character| {
        let mut scene = Scene::new(project(text), character);
        scene.say("threat", BOB, "");
        assert_eq!(scene.toward(BOB).stance, "foe");
        (scene.number("fear"), scene.number("anger"))
    };
    let (coward, berserker) = (feelings("coward"), feelings("berserker"));
    assert!(coward.0 > 2.0 * coward.1 && berserker.1 > 2.0 * berserker.0, "{coward:?} {berserker:?}");
}

#[test]
fn steps_that_fail_say_what_was_found() {
    let definitions = project(
        r#"(
        include: ["std/conversation"],
        lore: {"ale": {"price": 3}},
        scenarios: {"s": (length: 0, agents: {"oda": (character: "talker")}, entities: {"ann": ()}, script: [
            (0, Event("oda", "praise", {"source": "ann"})),
            (0, Claim("oda", ("ale", "price", 3), Supported(World))),
            (0, Claim("oda", ("ale", "price", 1), Contradicted(2))),
            (0, Claim("oda", ("ale", "price", 1), Unknown)),
            (0, Because("oda", "ann", "insult")),
            (0, Expect("oda", "ann.trust > 0.9")),
        ])},
    )"#,
    );
    let found: Vec<_> = expectations(&definitions, "s").into_iter().filter(|(met, _)| !met).collect();
    let found: Vec<_> = found.iter().map(|(_, message)| message.split_once(", but ").unwrap().1).collect();
    let wrong = "it is contradicted by the lore, which says 3";
    let cause = "that is praise x1: pressure +0.40, trust +0.02";
    assert_eq!(found, ["it is supported by the lore", wrong, wrong, cause, "ann.trust is 0.52"]);
}

#[test]
fn a_line_that_needs_a_fact_which_nothing_states_gets_a_warning() {
    let warnings = |lines: &str| {
        let text = r#"(
            include: ["std/conversation"],
            lore: {"north_road": {"danger": "wolves"}, "dragon": {"lair": []}},
            facts: {"ale": {"price": "3"}},
            events: {"sign": (learns: ("'mill'", "'owner'", "'Hob'"))},
            characters: {"host": (extends: "talker", brief: {"self": {"name": "Oda"}}, lines: {"help": [LINES]})},
        )"#;
        project(&text.replace("LINES", lines)).warnings().clone()
    };
    let known = r#""{name} {North_Road.danger} {dragon.lair} {ale.price} {mill.owner} {self.name}",
        "{world.hour} {bob.position} {the games own}""#;
    assert!(warnings(known).is_empty(), "{}", warnings(known));
    for (lines, words) in [
        (r#""{ale.price} or {ale.prise}""#, "did you mean `ale.price`?"),
        (r#"(say: ["{wine.price}"])"#, r#"`lore: {"wine": {"price": []}}`"#),
        (r#""{world.huor}""#, "did you mean `world.hour`?"),
    ] {
        let (found, text) = (warnings(lines), warnings(lines).to_string());
        assert!(found.len() == 1 && text.contains(words) && text.contains("project.ron:6:"), "{text}");
    }
}
