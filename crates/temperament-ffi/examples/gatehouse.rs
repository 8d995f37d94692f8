//! The gatehouse scene through the Rust API. The loops for Bevy, C++ and C# must print the same lines.
//!
//! `cargo run -p temperament-ffi --example gatehouse`

use std::collections::HashMap;
use std::time::Duration;

use temperament::{Arguments, Command, Crowd, Definitions, EntityId, Outcome, Position, Value};

const STRANGER: EntityId = EntityId(100);
const FRAMES_PER_ACTION: u32 = 6;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Definitions::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../trees/gatehouse"))?;
    let mut crowd = Crowd::new(definitions.clone(), 7);
    crowd.add_entity(STRANGER, "stranger")?;
    let guards = [crowd.spawn("veteran")?, crowd.spawn("recruit")?];
    let names = HashMap::from([(guards[0], "ada"), (guards[1], "bo")]);
    for guard in guards {
        crowd.set_position(guard, Position::new(0.0, 0.0))?;
        crowd.set(guard, definitions.key("winch")?, Position::new(6.0, 2.0))?;
        crowd.set_game_routes(guard, true)?;
        crowd.watch_emotions(guard, 0.3)?;
    }

    let (mut commands, mut running) = (Vec::new(), Vec::new());
    for frame in 1..=48 {
        crowd.advance(Duration::from_millis(250));
        running
            .extract_if(.., |(_, ends)| *ends == frame)
            .for_each(|(ticket, _)| crowd.finish(ticket, Outcome::Success));
        for guard in guards {
            match frame {
                4 => crowd.notify_from(guard, definitions.event("spotted")?, STRANGER, &[])?,
                12 => crowd.notify(guard, definitions.event("threatened")?, &[0.8.into()])?,
                16 => println!(
                    "{frame} {} shakes {:.3}",
                    names[&guard],
                    crowd.number(guard, definitions.key("hand_shake")?)?
                ),
                _ => {}
            }
        }
        if frame == 44 {
            crowd.remove(guards[1])?;
        }
        crowd.think();

        crowd.take_commands(&mut commands);
        for command in commands.drain(..) {
            let who = format!("{frame} {}", names[&command.agent()]);
            let name = |action| definitions.action_name(action).unwrap_or_default();
            match command {
                Command::Start { action, ticket, arguments, .. } => {
                    println!("{who} start {}{}", name(action), describe(&arguments));
                    running.push((ticket, frame + FRAMES_PER_ACTION));
                }
                Command::Stop { action, ticket, reason, .. } => {
                    println!("{who} stop {} {reason}", name(action));
                    running.retain(|(other, _)| *other != ticket);
                }
                Command::Update { action, arguments, .. } => {
                    println!("{who} update {}{}", name(action), describe(&arguments))
                }
                Command::Instant { action, arguments, .. } => {
                    println!("{who} do {}{}", name(action), describe(&arguments))
                }
                Command::Tactic { tactic, .. } => {
                    println!("{who} tactic {}", definitions.tactic_name(tactic).unwrap_or_default())
                }
                Command::Changed { key, previous, value, .. } => {
                    println!(
                        "{who} feels {} {previous:.2} to {value:.2}",
                        definitions.key_name(key).unwrap_or_default()
                    );
                }
                Command::RouteRequest { agent, from, to, .. } => {
                    println!("{who} asks the way to {},{}", to.x, to.y);
                    // This game's navmesh goes round one corner.
                    let points = [from, Position::new(to.x, from.y), to];
                    crowd.answer_route(agent, from, to, Some((8.0, &points)))?;
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn describe(arguments: &Arguments) -> String {
    let values = arguments.iter().map(|(name, value)| match value {
        Value::Number(number) => format!(" {name}={number:.2}"),
        Value::Text(text) => format!(" {name}={text}"),
        Value::Entity(entity) => format!(" {name}=#{}", entity.0),
        _ => String::new(),
    });
    values.chain(arguments.route().iter().map(|point| format!(" >{},{}", point.x, point.y))).collect()
}
