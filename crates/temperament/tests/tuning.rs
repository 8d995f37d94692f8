//! Retuning changes the numbers that were asked for, and nothing else in the text.

use std::collections::HashSet;

use temperament::{Crowd, Definitions, Followed, Loader, Planner, Tunable, Tuner, Value};

const PROJECT: &str = r#"(
    include: ["std/plutchik"],
    traits: {"greed": (default: 0.60), "humour": (range: (-1, 1))}, // 0.60 is modest
    matrix: {"caution": (base: 0.5, by: {"greed": -0.8})},
    curves: {"urgent": Logistic(middle: "0.7 - 0.4 * greed"), "ramp": Points([(0, 0), (1, 0.5)])},
    characters: {
        "thief": (
            traits: {"greed": 0.9}, // é
            emotions: {"fear": (decay: HalfLife(4))},
        ),
        "heir": (extends: "thief"),
        "plain": (),
    },
    scenarios: {"still": (length: 3)},
)"#;

fn find<'t>(tunables: &'t [Tunable], id: &str) -> &'t Tunable {
    tunables.iter().find(|tunable| tunable.id == id).unwrap_or_else(|| panic!("no tunable is {id}"))
}

fn retuned(changes: &[(&str, f32)]) -> String {
    let definitions = Definitions::from_text(PROJECT).unwrap();
    let tunables = definitions.tunables();
    definitions.retune(changes.iter().map(|&(id, value)| (find(&tunables, id), value))).unwrap().remove(0).after
}

#[test]
fn only_the_number_changes() {
    for (id, value, before, after) in [
        ("traits/greed/default", 0.25, "default: 0.60", "default: 0.25"),
        ("matrix/caution/by/greed", 1.0, "-0.8", "1"),
        ("curves/urgent/Logistic/middle#2", 0.15, "0.4 * greed", "0.15 * greed"),
        ("curves/urgent/Logistic/middle#2", -0.5, "0.4 * greed", "(-0.5) * greed"),
        ("curves/ramp/Points/2/y", 0.75, "(1, 0.5)", "(1, 0.75)"),
        ("characters/thief/emotions/fear/decay/HalfLife", 12.0, "HalfLife(4)", "HalfLife(12)"),
    ] {
        assert_eq!(retuned(&[(id, value)]), PROJECT.replace(before, after));
    }
}

#[test]
fn inherited_numbers_are_added_in_shared_brackets() {
    let text = retuned(&[
        ("characters/heir/traits/humour", -0.5),
        ("characters/heir/emotions/fear/rest", 0.1),
        ("characters/heir/traits/greed", 0.2),
        ("characters/heir/emotions/fear/decay/HalfLife", 2.0),
    ]);
    let added = r#", emotions: {"fear": (decay: HalfLife(2), rest: 0.1)}, traits: {"greed": 0.2, "humour": -0.5}"#;
    assert_eq!(text, PROJECT.replace(r#"extends: "thief""#, &format!(r#"extends: "thief"{added}"#)));
}

#[test]
fn every_tunable_reads_back_as_it_was_set() {
    let definitions = Definitions::from_text(PROJECT).unwrap();
    let tunables = definitions.tunables();
    let changes: Vec<_> = tunables.iter().map(|tunable| (tunable, tunable.range.0.midpoint(tunable.range.1))).collect();
    let text = definitions.retune(changes.iter().copied()).unwrap().remove(0).after;
    let again = Definitions::from_text(&text).unwrap().tunables();
    assert_eq!(again.len(), tunables.len());
    for (tunable, value) in changes {
        assert_eq!((find(&again, &tunable.id).value, find(&again, &tunable.id).is_written()), (value, true));
    }
}

#[test]
fn tunables_know_their_values_ranges_and_places() {
    let tunables = Definitions::from_text(PROJECT).unwrap().tunables();
    let inherited = find(&tunables, "characters/heir/traits/greed");
    assert_eq!((inherited.value, inherited.is_written()), (0.9, false));
    assert_eq!(find(&tunables, "characters/plain/traits/humour").range, (-1.0, 1.0));
    let in_formula = find(&tunables, "curves/urgent/Logistic/middle#2");
    assert_eq!(in_formula.formula, Some(("0.7 - ".to_owned(), " * greed".to_owned())));
    assert_eq!((&PROJECT[in_formula.location.range.clone()], in_formula.location.line), ("0.4", 5));
    assert!(tunables.iter().all(|tunable| tunable.location.path == "project.ron" && tunable.section != "scenarios"));
}

#[test]
fn foreign_repeated_and_infinite_changes_are_refused() {
    let definitions = Definitions::from_text(PROJECT).unwrap();
    let (own, foreign) = (definitions.tunables(), Definitions::from_text(&format!("\n{PROJECT}")).unwrap().tunables());
    assert!(definitions.retune([(&foreign[0], 0.5)]).is_err());
    assert!(definitions.retune([(&own[0], 0.5), (&own[0], 0.6)]).is_err());
    assert!(definitions.retune([(&own[0], f32::NAN)]).is_err());
}

#[test]
fn an_edited_text_stands_in_for_its_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("traits.ron"), r#"(traits: {"greed": (default: 0.1)})"#).unwrap();
    std::fs::write(folder.path().join("people.ron"), r#"(characters: {"thief": ()})"#).unwrap();
    let loader = Loader::new().edited(folder.path().join("traits.ron"), r#"(traits: {"greed": (default: 0.7)})"#);
    let definitions = loader.load(folder.path()).unwrap();
    let mut crowd = Crowd::new(definitions.clone(), 0);
    let thief = crowd.spawn("thief").unwrap();
    assert_eq!(crowd.get(thief, definitions.key("greed").unwrap()), Ok(Value::Number(0.7)));
}

#[test]
fn named_curves_are_sampled_for_the_character() {
    let definitions = Definitions::from_text(PROJECT).unwrap();
    let thief = Planner::new(&definitions, definitions.character("thief").ok()).unwrap();
    assert_eq!(thief.sample_curve("ramp", 3).unwrap(), [0.0, 0.25, 0.5]);
    // The thief's greed of 0.9 puts the middle at 0.34.
    assert!((thief.sample_curve("urgent", 101).unwrap()[34] - 0.5).abs() < 1e-4);
    assert!(thief.sample_curve("urgnt", 3).unwrap_err().to_string().contains("did you mean `urgent`"));
}

#[test]
fn the_example_projects_load_with_every_number_written_out() {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../trees")).unwrap();
    for folder in folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let definitions = Definitions::load(&folder).unwrap();
        let tunables = definitions.tunables();
        let rewrites = definitions.retune(tunables.iter().map(|tunable| (tunable, tunable.value))).unwrap();
        let loader = rewrites.iter().fold(Loader::new(), |loader, file| loader.edited(&file.path, &file.after));
        let again = loader.load(&folder).unwrap().tunables();
        assert!(!tunables.is_empty() && again.len() == tunables.len(), "{}", folder.display());
        tunables
            .iter()
            .for_each(|tunable| assert_eq!(find(&again, &tunable.id).value, tunable.value, "{}", tunable.id));
    }
}

#[test]
fn limits_and_whole_numbers_follow_the_schema() {
    let text = r#"(
        traits: {"humour": (default: 0.2, range: (-1, 1))},
        actions: {"go": (max_targets: 4, cost: 30)},
        characters: {"x": (brain: Chance(odds: "0.5", node: Repeat(times: "2", node: Wait("0.5 * humour + 1"))))},
    )"#;
    let tunables = Definitions::from_text(text).unwrap().tunables();
    for (id, limits, is_whole) in [
        ("traits/humour/default", (-1.0, 1.0), false),
        ("actions/go/max_targets", (1.0, 40.0), true),
        ("actions/go/cost", (0.0, 300.0), false),
        ("characters/x/brain/Chance/odds", (0.0, 1.0), false),
        ("characters/x/brain/Chance/node/Repeat/times", (0.0, 20.0), true),
        ("characters/x/brain/Chance/node/Repeat/node/Wait", (0.0, 10.0), false),
    ] {
        assert_eq!((find(&tunables, id).limits, find(&tunables, id).is_whole), (limits, is_whole), "{id}");
    }
}

#[test]
fn a_measure_says_how_far_each_step_is_from_holding() {
    let text = r#"(
        traits: {"greed": (default: 0.4)},
        values: {"price": "20 * 4"},
        actions: {"steal": (), "beg": (), "sigh": (instant: true)},
        tactics: {
            "rob": (weight: "greed", node: Do("steal")),
            "ask": (weight: 0.6, node: Sequence([Wait(3), Do("sigh"), Do("beg")])),
        },
        characters: {"thief": (brain: Choose(tactics: ["rob", "ask"], momentum: 1))},
        scenarios: {"s": (length: 8, step: 1, agents: {"tom": (character: "thief")}, script: [
            (1, Expect("tom", "greed > 0.5 and not greed > 0.45")),
            (1, Expect("tom", "price >= 100")),
            (1, Doing("tom", "steal")),
            (1, Did("tom", "sigh")),
            (1, Share(of: Doing("tom", "rob"), at_least: 0.5)),
            (1, Doing("tom", "ask")),
        ])},
    )"#;
    let measures = temperament::Measure::take(&Definitions::from_text(text).unwrap(), "s", 0).unwrap();
    let rounded = |number: &f32| (number * 100.0).round() as i32;
    let seen: Vec<_> = measures.iter().map(|one| (one.met, one.margins.iter().map(rounded).collect())).collect();
    let wanted = [vec![-10, 5], vec![-20], vec![-20], vec![20], vec![-60, 100], vec![20]];
    assert_eq!(seen, [false, false, false, false, false, true].into_iter().zip(wanted).collect::<Vec<_>>());
    // The sigh comes two seconds late. A step is added to the gap, and two to the length.
    assert_eq!(rounded(&measures[3].time_gap), 30);
    assert!(measures.iter().all(|measure| measure.met == (measure.shortfall == 0.0)));
}

#[test]
fn an_added_number_leaves_each_comment_with_what_it_was_about() {
    for (before, after) in [
        ("{\n  \"a\": 1, // why\n}", "{\n  \"a\": 1, // why\n  \"b\": 0.25,\n}"),
        ("{\r\n\t\"a\": 1 // why\r\n}", "{\r\n\t\"a\": 1, // why\r\n\t\"b\": 0.25,\r\n}"),
        ("{\n  \"a\": 1,\n  // the end\n}", "{\n  \"a\": 1,\n  \"b\": 0.25,\n  // the end\n}"),
        ("{\"a\": 1}, // why\n", "{\"b\": 0.25, \"a\": 1}, // why\n"),
        ("{\"a\": 1 /* why */}", "{\"b\": 0.25, \"a\": 1 /* why */}"),
        ("{ // none yet\n}", "{ // none yet\n    \"b\": 0.25,\n}"),
        ("{\"a\": 1}", "{\"a\": 1, \"b\": 0.25}"),
    ] {
        let project = |traits| format!(r#"(traits: {{"a": (), "b": ()}}, characters: {{"x": (traits: {traits})}})"#);
        let definitions = Definitions::from_text(&project(before)).unwrap();
        let rewrites = definitions.retune([(find(&definitions.tunables(), "characters/x/traits/b"), 0.25)]).unwrap();
        assert_eq!(rewrites[0].after, project(after));
        assert_eq!(
            find(&Definitions::from_text(&project(after)).unwrap().tunables(), "characters/x/traits/b").value,
            0.25
        );
    }
}

const GUARD: &str = r#"(
    traits: {"greed": (default: 0.5), "nerve": ()},
    blackboard: {"n": Number(0), "m": Number(0)},
    actions: {"go": (), "look": ()},
    values: {"soon": "n < 30 and m > greed * (0.5 + nerve)"},
    trees: {"rest": Sequence([Wait(1), When(test: "n > m and soon", node: Wait(8)), Wait(2)])},
    tactics: {"attack": (
        weight: "0.5 * greed + 0.25",
        consider: [(input: "nerve", curve: Linear(from: 0.2, to: 1)), (input: "greed", curve: Linear(from: 0.2, to: 1))],
        node: Sequence([Wait(3), Do("go"), Sequence([Do("look"), Wait(4)]), Set("n", 7)]),
    )},
    characters: {"guard": (brain: Choose(tactics: ["attack"])), "idler": (extends: "guard", traits: {"nerve": 0.1})},
)"#;

#[test]
fn a_number_is_followed_by_what_it_is_and_lost_if_that_is_in_doubt() {
    const TO: &str = "tactics/attack/consider/2/curve/Linear/to";
    const WAIT: &str = "tactics/attack/node/Sequence/1/Wait";
    const INNER: &str = "tactics/attack/node/Sequence/3/Sequence/2/Wait";
    const WEIGHT: &str = "tactics/attack/weight";
    let greed = r#"(input: "greed", curve: Linear(from: 0.2, to: 1))"#;
    let (inserted, twice) =
        (format!(r#"(input: "n", curve: Linear(from: 0.2, to: 1)), {greed}"#), format!("{greed}, {greed}"));
    let renamed = r#"renamed: {"idler": "loafer"}, characters: {"loafer": (extends: "guard"), "#;
    for (id, edits, expected) in [
        (TO, &[(greed, &*inserted)][..], Some("tactics/attack/consider/3/curve/Linear/to")),
        (
            TO,
            &[(r#"(input: "nerve", curve: Linear(from: 0.2, to: 1)),"#, "")],
            Some("tactics/attack/consider/1/curve/Linear/to"),
        ),
        (
            TO,
            &[(greed, &inserted), (r#""greed", curve"#, r#""greed * m", curve"#)],
            Some("tactics/attack/consider/3/curve/Linear/to"),
        ),
        (TO, &[(greed, &twice)], None),
        (TO, &[(greed, "")], None),
        ("tactics/attack/consider/1/curve/Linear/to", &[(r#""nerve", curve"#, r#""n", curve"#)], None),
        ("values/soon", &[("n < 30", "n < 60 and m < 30")], None),
        ("values/soon", &[("n < 30", "m < 30 and n < 30")], Some("values/soon#2")),
        ("values/soon#2", &[("(0.5 + nerve)", "(0.5 + greed) * (nerve + 0.5)")], None),
        ("trees/rest/Sequence/3/Wait", &[("Wait(2)])", "Wait(5)])"), ("[Wait(1)", "[Wait(2)")], None),
        ("trees/rest/Sequence/3/Wait", &[("[Wait(1)", "[Wait(6)")], Some("trees/rest/Sequence/3/Wait")),
        ("trees/rest/Sequence/2/When/node/Wait", &[(r#""n > m and soon""#, r#""soon""#)], None),
        (TO, &[(r#""greed", curve"#, r#""n", curve"#)], None),
        (WAIT, &[("[Wait(3)", r#"[Wait(9), Do("look"), Wait(3)"#)], Some("tactics/attack/node/Sequence/3/Wait")),
        (WAIT, &[("[Wait(3)", "[Wait(3), Wait(3)")], None),
        (WAIT, &[("[Wait(3)", "[Wait(5), Wait(6)")], None),
        (WAIT, &[("Wait(3)", "Succeed(Wait(3))")], None),
        (
            INNER,
            &[(r#"Do("look")"#, r#"Do("look"), Do("go")"#)],
            Some("tactics/attack/node/Sequence/3/Sequence/3/Wait"),
        ),
        ("tactics/attack/node/Sequence/4/Set", &[(r#"Set("n""#, r#"Set("m""#)], None),
        (WEIGHT, &[("0.5 * greed", "0.5 * nerve + 0.5 * greed")], Some("tactics/attack/weight#2")),
        (WEIGHT, &[("0.5 * greed", "0.5 * nerve")], None),
        (WEIGHT, &[("0.5 * greed + ", "")], None),
        ("tactics/attack/weight#2", &[("+ 0.25", "- 2 * n + 0.25 + m")], Some("tactics/attack/weight#3")),
        (TO, &[("to: 1))]", r#"to: "1 - 0.1 * n"))]"#)], Some(TO)),
        ("characters/idler/traits/greed", &[("default: 0.5", "default: 0.6")], Some("characters/idler/traits/greed")),
        (
            "characters/idler/traits/nerve",
            &[(r#", traits: {"nerve": 0.1}"#, "")],
            Some("characters/idler/traits/nerve"),
        ),
        ("characters/idler/traits/greed", &[("idler", "loafer")], Some("characters/loafer/traits/greed")),
        ("characters/idler/traits/greed", &[("idler", "zealot"), ("0.1}", "0.9}")], None),
        (
            "characters/idler/traits/greed",
            &[("idler", "zealot"), ("characters: {", renamed)],
            Some("characters/loafer/traits/greed"),
        ),
    ] {
        let edited = edits.iter().fold(GUARD.to_owned(), |text, (from, to)| text.replacen(from, to, 1));
        assert_ne!(edited, GUARD);
        let [before, after] = [GUARD, &edited].map(|text| Tuner::new(&Definitions::from_text(text).unwrap()));
        let position = before.tunables().iter().position(|tunable| tunable.id == id).unwrap();
        let found = match before.follow([position], &after).remove(0) {
            Followed::Same(position) | Followed::Untouched(position) => Some(&*after.tunables()[position].id),
            Followed::Lost(_) => None,
        };
        assert_eq!(found, expected, "{id} after {edits:?}");
    }
}

fn example_projects() -> impl Iterator<Item = (String, Tuner)> {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../trees")).unwrap();
    let folders = folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    folders.map(|folder| (folder.display().to_string(), Tuner::new(&Definitions::load(&folder).unwrap())))
}

#[test]
fn every_number_of_the_examples_is_found_again_once_all_are_written_out() {
    for (name, tuner) in example_projects() {
        let all: Vec<_> = tuner.tunables().iter().map(|tunable| tunable.value).enumerate().collect();
        let later = Tuner::new(&tuner.load(&all).unwrap());
        for (tunable, followed) in tuner.tunables().iter().zip(tuner.follow(0..all.len(), &later)) {
            assert!(
                matches!(followed, Followed::Same(at) | Followed::Untouched(at) if later.tunables()[at].id == tunable.id),
                "{name}: {}",
                tunable.id
            );
        }
    }
}

#[test]
fn the_examples_load_with_each_kind_of_slider_at_either_end() {
    let mut kinds = HashSet::new();
    for (name, tuner) in example_projects() {
        for (position, tunable) in tuner.tunables().iter().enumerate() {
            let field: Vec<_> = tunable.label.rsplit(" › ").take(2).map(str::to_owned).collect();
            let call =
                tunable.formula.as_ref().map(|(before, _)| before.rsplit_once('(').map(|_| before.contains("random")));
            let is_new = kinds.insert((tunable.section.clone(), field, call, tunable.id.ends_with("#2")));
            for end in [tunable.range.0, tunable.range.1].into_iter().filter(|_| is_new) {
                let loaded = tuner.load(&[(position, if tunable.is_whole { end.trunc() } else { end })]);
                assert_eq!(loaded.err().map(|faults| faults.to_string()), None, "{name}: {}", tunable.id);
            }
        }
    }
    assert!(kinds.len() > 100);
}

#[test]
fn the_range_of_a_sense_can_be_tuned_but_not_that_of_a_trait() {
    let text = r#"(traits: {"age": (range: (0, 80))}, senses: {"ears": Hearing(range: 9)})"#;
    let tunables = Definitions::from_text(text).unwrap().tunables();
    assert_eq!(find(&tunables, "senses/ears/Hearing/range").value, 9.0);
    assert!(tunables.iter().all(|tunable| !tunable.id.starts_with("traits/age/range")));
}
