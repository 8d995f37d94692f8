//! Two woodcutters plan their work on a map. The first reserves the nearer tree, so the second takes the other.
//! The game walks them along their routes, and changes the world when an action is done.
//!
//! ```text
//! frame 0: Ada: travel to (3, 0)
//! frame 0: Bo: travel to (3, 2)
//! frame 4: Ada: fell
//! frame 5: Ada: travel to (0, 0)
//! frame 6: Bo: fell
//! frame 7: Bo: travel to (0, 0)
//! frame 9: Ada: stack
//! frame 13: Bo: stack
//! ```

use std::collections::VecDeque;
use std::time::Duration;

use temperament::{ActionId, AgentId, Cell, Command, Crowd, Definitions, EntityId, FieldId, Outcome, Position, Ticket};

const PROJECT: &str = r#"(
    world_blackboard: {"trees": Entities},
    blackboard: {"has_log": Bool(false), "delivered": Bool(false)},
    maps: {"wood": (rows: ["......", ".@@@@.", "......"], places: {"camp": (0, 0)})},
    actions: {
        "fell": (targets: "world.trees", at: "target", reserve: true, effects: {"has_log": true}),
        "stack": (at: "camp", needs: "has_log", effects: {"has_log": false, "delivered": true}),
    },
    goals: {"done": "delivered"},
    characters: {"woodcutter": (brain: Plan("done"))},
)"#;

const FELL: ActionId = ActionId::named("fell");

/// The game's side of a running action. It takes a frame, and one more for each point of its route.
struct Job {
    agent: AgentId,
    ticket: Ticket,
    route: VecDeque<Position>,
    felled: Option<EntityId>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Definitions::from_text(PROJECT)?;
    let mut crowd = Crowd::new(definitions.clone(), 1);
    let trees = [EntityId(1), EntityId(2)];
    for (tree, position) in trees.into_iter().zip([Position::new(3.0, 0.0), Position::new(3.0, 2.0)]) {
        crowd.add_entity(tree, "tree")?;
        crowd.set_field(tree, FieldId::POSITION, position)?;
    }
    crowd.set_world(definitions.key("world.trees")?, &trees[..])?;
    let (ada, bo) = (crowd.spawn("woodcutter")?, crowd.spawn("woodcutter")?);
    for agent in [ada, bo] {
        crowd.set_map(agent, definitions.map("wood")?)?;
        crowd.set_position(agent, Cell::new(0, 0))?;
    }

    let (mut commands, mut jobs) = (Vec::new(), Vec::<Job>::new());
    for frame in 0..20 {
        for job in jobs.extract_if(.., |job| job.route.is_empty()) {
            crowd.finish(job.ticket, Outcome::Success);
            if let Some(tree) = job.felled {
                crowd.remove_entity(tree)?;
            }
        }
        for job in &mut jobs {
            // The crowd moves no one on the way. A walk that is cut short goes on from where the game says it is.
            if let Some(point) = job.route.pop_front() {
                crowd.set_position(job.agent, point)?;
            }
        }

        crowd.tick(Duration::from_millis(250));
        crowd.take_commands(&mut commands);
        for command in commands.drain(..) {
            match command {
                Command::Start { agent, action, ticket, arguments, .. } => {
                    let (who, route) = (if agent == ada { "Ada" } else { "Bo" }, arguments.route());
                    let goal = route.last().map(|end| format!(" to ({}, {})", end.x, end.y)).unwrap_or_default();
                    println!("frame {frame}: {who}: {}{goal}", definitions.action_name(action).unwrap_or_default());
                    let felled = arguments.target().filter(|_| action == FELL);
                    jobs.push(Job { agent, ticket, route: route.iter().skip(1).copied().collect(), felled });
                }
                Command::Stop { ticket, .. } => jobs.retain(|job| job.ticket != ticket),
                _ => {}
            }
        }
    }
    Ok(())
}
