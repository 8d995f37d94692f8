//! What a player types, under the built-in reader and the engine's search for topics.
//!
//! What follows the first line break is the line that the player answers.
#![no_main]

use std::sync::LazyLock;

use temperament::{Crowd, Definitions, TacticId};
use temperament_dialogue::{BuiltinReader, Context, Reader};
use temperament_fuzz::kit::{Format, texts};

temperament_fuzz::target!(Format { samples, damage: texts::damage, open });

static READER: LazyLock<BuiltinReader> = LazyLock::new(BuiltinReader::new);
static INN: LazyLock<Definitions> = LazyLock::new(|| {
    let text = r#"(
        actions: {"say": ()},
        tactics: {"answer": (node: Do("say"))},
        characters: {"host": (
            brain: Choose(tactics: ["answer"]),
            lines: {"answer": [(topics: ["ale", "your name", "i will"], say: ["Aye."]), "Eh?"]},
        )},
    )"#;
    Definitions::from_text(text).unwrap()
});

fn samples() -> Vec<Vec<u8>> {
    let read = |name| std::fs::read_to_string(format!("../temperament-dialogue/data/{name}.txt")).unwrap();
    let text = ["held-out", "held-out-hard", "held-out-context"].map(read).concat();
    let rows = text.lines().filter(|row| !row.is_empty() && !row.starts_with(['#', '[']));
    rows.map(|row| Vec::from_iter(row.rsplit(" | ").take(2)).join("\n").into()).collect()
}

fn open(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let (line, previous) = text.split_once('\n').unwrap_or((&text, ""));
    let context = Context::new()
        .after(previous)
        .with_warmth([-1.0, 0.0, 0.5][text.len() % 3])
        .with_quarrel(text.len().is_multiple_of(2));
    for reading in [READER.read(&text), READER.read_in(line, &context)] {
        let mut shares = reading.emotions().map(|(_, share)| share).chain([reading.confidence()]);
        assert!(shares.all(|share| (0.0..=1.0).contains(&share)), "{reading:?}");
    }

    let mut crowd = Crowd::new(INN.clone(), 0);
    let agent = crowd.spawn("host").unwrap();
    assert_eq!(crowd.lines(agent, TacticId::named("answer"), None, line).unwrap().len(), 1);
    true
}
