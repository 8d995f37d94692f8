//! No slip of the keyboard makes loading or running panic.

use temperament::{Crowd, Definitions, Playback};

use crate::common::{Dice, RandomProject, STEP, Variety};

const SAMPLES: [&str; 3] = [
    include_str!("../samples/heist.ron"),
    include_str!("../samples/guard.ron"),
    include_str!("../samples/innkeeper.ron"),
];

const ODDITIES: [&str; 16] = [
    "0",
    "-1",
    "1e38",
    "4294967296",
    "0.0001",
    "\"\"",
    "()",
    "[]",
    "None",
    "\"0 / 0\"",
    "é",
    "\\",
    "$",
    "/*",
    "'",
    "\0",
];

/// Words, numbers and the single characters between them.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
        let (piece, after) = rest.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

fn mutate(text: &str, dice: &mut Dice) -> String {
    let mut pieces = pieces(text);
    for _ in 0..=dice.below(2) {
        let words: Vec<usize> = (0..pieces.len()).filter(|&at| pieces[at].starts_with(char::is_alphanumeric)).collect();
        let [word, other] = [(); 2].map(|()| words[dice.below(words.len())]);
        match dice.below(6) {
            0 => _ = pieces.remove(dice.below(pieces.len())),
            1 => pieces.insert(word, pieces[dice.below(pieces.len())]),
            2 | 3 => pieces[word] = pieces[other],
            _ => pieces[word] = ODDITIES[dice.below(ODDITIES.len())],
        }
    }
    pieces.concat()
}

fn run(definitions: &Definitions) {
    let mut crowd = Crowd::new(definitions.clone(), 0);
    let agents: Vec<_> = definitions.characters().map(|character| crowd.spawn(character).unwrap()).collect();
    (0..3).for_each(|_| crowd.tick(STEP));
    agents.iter().for_each(|&agent| assert!(!crowd.explain(agent).unwrap().to_string().is_empty()));
    for mut playback in definitions.scenarios().filter_map(|name| Playback::new(definitions, name).ok()) {
        (0..60).for_each(|_| _ = playback.tick(&mut Vec::new()));
    }
}

#[test]
fn a_mutated_project_runs_or_is_refused_at_a_place_in_its_text() {
    let (mut loaded, factor) = (0, std::env::var("TEMPERAMENT_SEEDS").map_or(1, |factor| factor.parse().unwrap()));
    for seed in 0..1500 * factor {
        let sample = SAMPLES.get(seed as usize % 5).map(|sample| sample.to_string());
        let original = sample.unwrap_or_else(|| RandomProject::new(seed, Variety::Everything).text());
        let text = mutate(&original, &mut Dice::new(seed));
        let outcome = std::panic::catch_unwind(|| match Definitions::from_text(&text) {
            Ok(definitions) => {
                run(&definitions);
                1
            }
            Err(diagnostics) => {
                assert!(diagnostics.to_string().contains("error"));
                assert!(diagnostics.iter().all(|fault| text.get(fault.location().range.clone()).is_some()));
                0
            }
        });
        loaded += outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{text}"));
    }
    assert!(loaded > 100, "only {loaded} projects were run");
}
