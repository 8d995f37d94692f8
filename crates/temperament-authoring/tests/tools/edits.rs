//! Each operation of the tree editor makes the least change to the text.

use proptest::prelude::*;
use serde_json::{Value, json};
use temperament::{Definitions, SyntaxTree};
use temperament_authoring::Project;

use crate::common::{GUARD, files_in, seeded};

const CURVE: [usize; 3] = [0, 2, 0];
const FIGHT: [usize; 3] = [0, 4, 0];
const STEPS: [usize; 4] = [0, 5, 0, 0];

fn step(position: usize) -> Vec<usize> {
    [&STEPS[..], &[position]].concat()
}

fn edit(text: &str, operation: Value) -> Result<String, String> {
    let edited = Project::new([("a.ron", text)]).edit(&serde_json::from_value(operation).unwrap())?;
    Ok(edited.texts.into_iter().next().map_or(text.to_owned(), |(_, text)| text))
}

/// Holds it with both kinds of line end.
#[track_caller]
fn assert_changes(operation: Value, old: &str, new: &str) {
    assert!(GUARD.contains(old));
    for end in ["\n", "\r\n"] {
        let edited = edit(&GUARD.replace('\n', end), operation.clone()).unwrap();
        assert_eq!(edited, GUARD.replacen(old, new, 1).replace('\n', end));
    }
}

fn sheet(text: &str, section: &str, name: &str) -> Value {
    let faults = Definitions::from_text(text).map_or_else(|faults| faults, |sound| sound.warnings().clone());
    let path = faults.iter().next().map_or("a.ron", |fault| &fault.location().path);
    json!(Project::new([(path, text)]).sheet(section, name, &faults))
}

fn forms<'s>(form: &'s Value, found: &mut Vec<&'s Value>) {
    found.push(form);
    form["children"].as_array().unwrap().iter().for_each(|child| forms(child, found));
}

fn forms_in(sheet: &Value) -> Vec<&Value> {
    let mut found = Vec::new();
    sheet["definitions"].as_array().unwrap().iter().for_each(|shown| forms(&shown["form"], &mut found));
    found
}

#[test]
fn nodes_are_added_wrapped_moved_and_removed_with_their_comments() {
    let (gate, rest) =
        ("            // First the gate.\n            Do(\"patrol\"),\n", "            Wait(2), // a rest\n");
    let add = |position| json!({"add": {"at": STEPS, "position": position, "value": {"chosen": "Wait"}}});
    assert_changes(add(0), gate, &format!("            Wait(1),\n{gate}"));
    assert_changes(add(2), rest, &format!("{rest}            Wait(1),\n"));
    assert_changes(json!({"wrap": {"at": step(1), "node": "Invert"}}), "Wait(2)", "Invert(Wait(2))");
    assert_changes(json!({"swap": {"at": step(0), "with": 1}}), &[gate, rest].concat(), &[rest, gate].concat());
    assert_changes(json!({"remove": {"at": step(0)}}), gate, "");
    assert_changes(json!({"put": {"at": [0, 5, 0], "value": {"chosen": "Fallback"}}}), "Sequence", "Fallback");
    let moved = json!({"add": {"at": STEPS, "value": {"moved": step(0)}}});
    assert_changes(moved, &[gate, rest].concat(), &[rest, gate].concat());
}

#[test]
fn a_moved_node_takes_its_comments_into_any_place_and_leaves_no_weight_behind() {
    let into_line = json!({"add": {"at": [0, 4, 1, 1, 0], "value": {"moved": step(1)}}});
    let moved = edit(&GUARD.replace("Do(\"run_away\")", "Random([])"), into_line).unwrap();
    assert!(
        moved.contains("Random([// a rest\n            (1, Wait(2))])") && moved.matches("a rest").count() == 1,
        "{moved}"
    );
    let back = edit(&moved, json!({"add": {"at": STEPS, "value": {"moved": [0, 4, 1, 1, 0, 0, 1]}}})).unwrap();
    assert!(
        !back.contains("(1, ") && back.contains("Do(\"patrol\"),\n            Wait(2),\n") && back.contains("a rest"),
        "{back}"
    );
}

#[test]
fn comments_stay_through_a_copy_a_replacement_and_a_swap() {
    let shown = sheet(GUARD, "trees", "round");
    let copy = &forms_in(&shown).into_iter().find(|form| form["at"] == json!(step(1))).unwrap()["source"];
    let rest = "            Wait(2), // a rest\n";
    assert_changes(json!({"add": {"at": STEPS, "value": {"source": copy}}}), rest, &rest.repeat(2));

    let timed = GUARD.replace("Wait(2)", "Timeout(seconds: 3, /* long */ node: Wait(2))");
    let replaced = |name| edit(&timed, json!({"put": {"at": step(1), "value": {"chosen": name}}})).unwrap();
    assert_eq!(replaced("Sequence"), GUARD.replace("Wait(2)", "/* long */\n            Sequence([Wait(2)])"));

    let marked = GUARD.replace("Wait(2),", "/* b */ Wait(2), /* c */");
    let swapped = edit(&marked, json!({"swap": {"at": step(0), "with": 1}})).unwrap();
    assert!(swapped.contains("/* b */ Wait(2), /* c */ // a rest\n            // First the gate.\n            Do("));
}

#[test]
fn a_file_that_is_indented_with_tabs_gets_tabs() {
    let long = format!("Sequence([{}])", ["Do(\"patrol\")"; 9].join(", "));
    for operation in [
        json!({"put": {"at": step(1), "value": {"source": long}}}),
        json!({"define": {"section": "events", "name": "shot"}}),
    ] {
        let with_spaces = edit(GUARD, operation.clone()).unwrap();
        assert_eq!(edit(&GUARD.replace("    ", "\t"), operation).unwrap(), with_spaces.replace("    ", "\t"));
    }
}

#[test]
fn an_interaction_that_stands_as_a_tactic_is_on_the_sheet() {
    let files = files_in("trees/colony");
    let (project, faults) = (Project::new(files.iter().map(|(path, text)| (&**path, &**text))), Default::default());
    let sheet = json!(project.sheet("characters", "colonist", &faults));
    let shown = |one: &Value| one["section"] == "interactions" && one["form"]["label"] == "chat";
    assert!(sheet["definitions"].as_array().unwrap().iter().any(shown));
}

#[test]
fn fields_are_typed_added_and_removed_in_place() {
    let typed = |text: &str| json!({"add": {"at": FIGHT, "key": "weight", "value": {"typed": text}}});
    assert_changes(typed("0.5"), "\"1 - neuroticism\"", "0.5");
    assert_changes(typed("a\"), b: (\\"), "1 - neuroticism", r#"a\"), b: (\\"#);
    assert_changes(json!({"remove": {"at": [0, 4, 0, 0]}}), "when: \"intruder\", ", "");
    assert_changes(json!({"add": {"at": CURVE, "key": "middle", "value": {"typed": "0.25"}}}), "0.5", "0.25");
    assert_changes(
        json!({"put": {"at": CURVE, "value": {"chosen": "Bell"}}}),
        "Logistic(middle: 0.5, steepness: 10)",
        "Bell(middle: 0.5)",
    );
    let considered = edit(GUARD, json!({"add": {"at": FIGHT, "key": "consider"}})).unwrap();
    assert!(considered.contains("consider: [(input: ") && Definitions::from_text(&considered).is_ok(), "{considered}");
}

#[test]
fn definitions_are_added_to_their_section_or_to_a_new_one() {
    assert_changes(
        json!({"define": {"section": "actions", "name": "hide"}}),
        "\"run_away\": ()",
        "\"run_away\": (), \"hide\": ()",
    );
    assert_changes(
        json!({"define": {"section": "events", "name": "shot"}}),
        "},\n)",
        "},\n    events: {\n        \"shot\": (),\n    },\n)",
    );
}

#[test]
fn what_cannot_be_done_is_refused_in_a_designers_words() {
    for (operation, reason) in [
        (json!({"define": {"section": "tactics", "name": "flee"}}), "The tactic `flee` is there already."),
        (json!({"wrap": {"at": step(1), "node": "Wait"}}), "`Wait` cannot hold a node."),
        (
            json!({"put": {"at": step(1), "value": {"source": "Wait(1), x: ("}}}),
            "What was pasted is not a value in RON.",
        ),
        (json!({"add": {"at": STEPS, "value": {"moved": [0, 5, 0]}}}), "A node cannot be moved into itself."),
        (json!({"remove": {"at": step(9)}}), "That part of the project is gone."),
        (
            json!({"remove": {"at": [1, 0, 0]}}),
            "That belongs to the preset `std/ocean`. Extend it, or amend it in a file.",
        ),
    ] {
        assert_eq!(edit(GUARD, operation).unwrap_err(), reason);
    }
}

#[test]
fn a_sheet_holds_what_a_brain_uses_with_each_fault_at_its_field() {
    let sheet = sheet(&GUARD.replace("(fear)", "(feer)"), "characters", "guard");
    let mut names =
        Vec::from_iter(sheet["definitions"].as_array().unwrap().iter().map(|one| one["form"]["label"].to_string()));
    names.sort();
    assert_eq!(names.concat(), r#""fight""flee""guard""round""#);
    let faulty = Vec::from_iter(forms_in(&sheet).into_iter().filter(|form| form["faults"] != json!([])));
    assert_eq!((faulty.len(), &faulty[0]["label"], &faulty[0]["text"]), (1, &json!("weight"), &json!("panic(feer)")));
}

#[test]
fn every_node_of_the_palette_can_be_added_and_shows_as_that_node() {
    for offer in sheet(GUARD, "trees", "round")["palette"].as_array().unwrap() {
        let added = edit(GUARD, json!({"add": {"at": STEPS, "value": {"chosen": offer["name"]}}})).unwrap();
        let sheet = sheet(&added, "trees", "round");
        let form = forms_in(&sheet).into_iter().find(|form| form["at"] == json!(step(2))).unwrap();
        assert_eq!((&form["kind"], &form["choice"]), (&json!("node"), &offer["name"]));
        let wrapped = edit(GUARD, json!({"wrap": {"at": step(0), "node": offer["name"]}}));
        assert_eq!(wrapped.is_ok_and(|text| text.contains("Do(\"patrol\")")), offer["can_wrap"], "{offer}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn whatever_the_forms_offer_leaves_sound_ron(choices in prop::collection::vec(any::<[usize; 3]>(), 12)) {
        let mut text = GUARD.to_owned();
        for [place, kind, option] in choices {
            let sheet = sheet(&text, "characters", "guard");
            let forms = forms_in(&sheet);
            let form = forms[place % forms.len()];
            let one_of = |list: &Value| list[option % list.as_array().unwrap().len().max(1)].clone();
            let operation = match kind % 5 {
                0 if form["choices"] != json!([]) => json!({"put": {"at": form["at"], "value": {"chosen": one_of(&form["choices"])}}}),
                1 | 2 if form["unset"] != json!([]) => json!({"add": {"at": form["inside"], "key": one_of(&form["unset"])["name"]}}),
                _ if form["kind"] == "list" => json!({"add": {"at": form["inside"], "position": option % 3}}),
                _ if form["kind"] == "node" => json!({"wrap": {"at": form["at"], "node": "Sequence"}}),
                _ if form["is_required"] == false && place % forms.len() > 0 => json!({"remove": {"at": form["at"]}}),
                _ => continue,
            };
            text = edit(&text, operation.clone()).unwrap_or_else(|reason| panic!("{operation}: {reason}\n{text}"));
            prop_assert!(SyntaxTree::new(&*text).faults("a.ron").is_empty() && text.starts_with("// The watch.\n"));
        }
    }
}

#[test]
fn a_move_is_refused_if_it_would_bring_a_faulty_comment_along() {
    let moved = json!({"add": {"at": STEPS, "position": 0, "value": {"moved": step(1)}}});
    assert_eq!(edit(&GUARD.replace("// a rest", "# a rest"), moved).unwrap_err(), "That cannot be written here.");
}
