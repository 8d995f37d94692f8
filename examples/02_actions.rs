//! Actions that take time. The game keeps each ticket while it plays the action, and then reports how it ended.
//!
//! ```text
//! 0 s: casts for 2 s
//! 2 s: success, with 1 fish in the basket
//! 3 s: casts for 2 s
//! 5 s: failure, with 1 fish in the basket
//! 5 s: says "It got away!"
//! 6 s: casts for 2 s
//! 7 s: reels in (preempted)
//! ```

use std::time::Duration;

use temperament::{ActionId, Command, Crowd, Definitions, Outcome, Ticket};

const PROJECT: &str = r#"(
    blackboard: {"fish": Number(0), "raining": Bool(false)},
    actions: {
        "cast": (params: {"seconds": Number(1)}, effects: {"fish": "fish + 1"}),
        "say": (instant: true),
        "shelter": (),
    },
    characters: {"angler": (brain: ReactiveFallback([
        When(test: "raining", node: Do("shelter")),
        Fallback([Do("cast", {"seconds": 2}), Do("say", {"line": "'It got away!'"})]),
    ]))},
)"#;

// An id depends on its name alone, so it can be a constant.
const CAST: ActionId = ActionId::named("cast");
const SAY: ActionId = ActionId::named("say");

/// The game's side of a running `cast`.
struct Cast {
    ticket: Ticket,
    seconds_left: f32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Definitions::from_text(PROJECT)?;
    let (fish, raining) = (definitions.key("fish")?, definitions.key("raining")?);
    let mut crowd = Crowd::new(definitions, 1);
    let angler = crowd.spawn("angler")?;
    let (mut commands, mut casts) = (Vec::new(), Vec::<Cast>::new());

    for second in 0..9 {
        // First tell the crowd what has happened.
        crowd.set(angler, raining, second >= 7)?;
        casts.iter_mut().for_each(|cast| cast.seconds_left -= 1.0);
        for cast in casts.extract_if(.., |cast| cast.seconds_left <= 0.0) {
            let outcome = if second == 2 { Outcome::Success } else { Outcome::Failure };
            crowd.finish(cast.ticket, outcome);
            println!("{second} s: {outcome}, with {} fish in the basket", crowd.number(angler, fish)?);
        }

        // Then let it think, and do as it says.
        crowd.tick(Duration::from_secs(1));
        crowd.take_commands(&mut commands);
        for command in commands.drain(..) {
            match command {
                Command::Start { action: CAST, ticket, arguments, .. } => {
                    let seconds_left = arguments.get("seconds").and_then(|value| value.as_number()).unwrap_or(1.0);
                    println!("{second} s: casts for {seconds_left} s");
                    casts.push(Cast { ticket, seconds_left });
                }
                Command::Stop { ticket, reason, .. } => {
                    println!("{second} s: reels in ({reason})");
                    casts.retain(|cast| cast.ticket != ticket);
                }
                Command::Instant { action: SAY, arguments, .. } => {
                    println!("{second} s: says {}", arguments.get("line").ok_or("no line")?);
                }
                _ => {}
            }
        }
    }
    Ok(())
}
