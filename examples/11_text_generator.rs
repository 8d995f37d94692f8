//! A game's own text generator speaks for a character: the summary goes in, and each claim is checked on the way out.
//!
//! ```text
//! Ann: How much is the ale?
//! Oda: The price of the ale is 3. [contradicted by the lore, which says 3]
//! Ann: Who haunts the mill?
//! Oda: I couldn't tell you. [unknown]
//! Ann: Who owns the mill?
//! Oda: The owner of the mill is Hob. [supported by the lore]
//! ```

use std::error::Error;
use std::time::Duration;

use temperament::{ClaimVerdict, Command, Crowd, Definitions, EntityId, Outcome};
use temperament_dialogue::{BuiltinReader, Reader};

const PROJECT: &str = r#"(
    include: ["std/conversation", "std/mood"],
    lore: {"ale": {"price": 3}, "mill": {"owner": "Hob"}},
    characters: {"innkeeper": (extends: "talker", relations: (trust: 0.7), never: ["reveal"], manner: {"max_words": 12})},
)"#;

/// Stands in for a language model that is asked for its specific as a subject, a relation and a value.
/// Like a real one, it gets some wrong and makes some up.
fn generate(prompt: &str) -> [&'static str; 3] {
    match prompt.lines().last().unwrap_or_default() {
        question if question.contains("ale") => ["ale", "price", "5"],
        question if question.contains("haunts") => ["mill", "ghost", "Old Meg"],
        _ => ["mill", "owner", "Hob"],
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let definitions = Definitions::from_text(PROJECT)?;
    let mut crowd = Crowd::new(definitions.clone(), 1);
    let (oda, ann) = (crowd.spawn("innkeeper")?, EntityId(1));
    crowd.add_entity(ann, "Ann")?;
    let (reader, mut commands) = (BuiltinReader::new(), Vec::new());

    for words in ["How much is the ale?", "Who haunts the mill?", "Who owns the mill?"] {
        println!("Ann: {words}");
        let reading = reader.read(words);
        let act = definitions.event(reading.act().name())?;
        crowd.notify_from(oda, act, ann, &[reading.confidence().into(), words.into()])?;
        crowd.tick(Duration::from_secs(1));
        crowd.take_commands(&mut commands);

        for command in commands.drain(..) {
            let Command::Start { ticket, .. } = command else { continue };
            let prompt = crowd.summary(oda, ann)?.answering(words).to_string();
            let [subject, relation, value] = generate(&prompt);
            let verdict = crowd.check_claim(oda, subject, relation, value)?;
            let line = match &verdict {
                ClaimVerdict::Supported { .. } => format!("The {relation} of the {subject} is {value}."),
                ClaimVerdict::Contradicted { truth, .. } => format!("The {relation} of the {subject} is {}.", truth[0]),
                _ => "I couldn't tell you.".to_owned(),
            };
            println!("Oda: {line} [{verdict}]");
            crowd.finish(ticket, Outcome::Success);
        }
        crowd.tick(Duration::from_secs(1));
    }
    Ok(())
}
