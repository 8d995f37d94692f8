//! A crowd whose routes come from the game's own navigation. The well is nearer than the spring as the crow flies,
//! but it is over the river, and the villager changes its plan when the game says what the walk really costs.
//!
//! ```text
//! frame 0: walk to (8, 0)
//! frame 0: (0, 0) to (8, 0) costs 61
//! frame 1: walk to (-20, 0)
//! frame 1: (0, 0) to (-20, 0) costs 20
//! frame 7: fill_at_spring
//! ```

use std::time::Duration;

use temperament::{ActionId, Command, Crowd, Definitions, Outcome, Position, Value};

const PROJECT: &str = r#"(
    blackboard: {"well": Position, "spring": Position, "has_water": Bool(false)},
    actions: {
        "draw_from_well": (effects: {"has_water": true}, at: "well"),
        "fill_at_spring": (effects: {"has_water": true}, at: "spring"),
    },
    goals: {"water": "has_water"},
    characters: {"villager": (brain: Plan("water"))},
)"#;

/// Stands in for a navmesh: a river runs along x = 5, with one bridge.
fn navigate(from: Position, to: Position) -> Vec<Position> {
    if (from.x < 5.0) == (to.x < 5.0) { vec![from, to] } else { vec![from, Position::new(5.0, 30.0), to] }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Definitions::from_text(PROJECT)?;
    let mut crowd = Crowd::new(definitions.clone(), 1);
    let villager = crowd.spawn("villager")?;
    crowd.set_game_routes(villager, true)?;
    crowd.set_position(villager, Position::new(0.0, 0.0))?;
    crowd.set(villager, definitions.key("well")?, Position::new(8.0, 0.0))?;
    crowd.set(villager, definitions.key("spring")?, Position::new(-20.0, 0.0))?;

    let (mut commands, mut running) = (Vec::new(), None);
    for frame in 0..20 {
        crowd.tick(Duration::from_millis(100));
        crowd.take_commands(&mut commands);
        for command in commands.drain(..) {
            match command {
                // The answer may also come many frames later. Until then the straight line stands in.
                Command::RouteRequest { agent, from, to, .. } => {
                    let points = navigate(from, to);
                    let cost: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
                    println!("frame {frame}: {} to {} costs {cost:.0}", Value::from(from), Value::from(to));
                    crowd.answer_route(agent, from, to, Some((cost, &points)))?;
                }
                Command::Start { action, ticket, arguments, .. } => {
                    match arguments.route().last() {
                        Some(&end) if action == ActionId::TRAVEL => {
                            println!("frame {frame}: walk to {}", Value::from(end))
                        }
                        _ => println!("frame {frame}: {}", definitions.action_name(action).unwrap_or_default()),
                    }
                    running = Some((ticket, frame + 5));
                }
                Command::Stop { .. } => running = None,
                _ => {}
            }
        }
        // In this game everything takes five frames.
        if let Some((ticket, _)) = running.take_if(|(_, ends)| *ends == frame) {
            crowd.finish(ticket, Outcome::Success);
        }
    }
    Ok(())
}
