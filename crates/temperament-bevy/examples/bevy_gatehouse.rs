//! The gatehouse scene in a headless Bevy app.
//!
//! `cargo run -p temperament-bevy --example bevy_gatehouse`

use std::collections::HashMap;
use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin, Startup, TaskPoolPlugin, Update};
use bevy_asset::{AssetLoadFailedEvent, AssetPlugin};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use temperament::{Arguments, Command, EntityId, EventId, KeyId, Outcome, Position, Ticket, Value};
use temperament_bevy::TemperamentSystems::{Act, Sense};
use temperament_bevy::{Agent, AgentCommand, Character, Known, Minds, Project, ProjectChanged, TemperamentPlugin};

const STRANGER: EntityId = EntityId(100);
const FRAMES_PER_ACTION: u32 = 6;

#[derive(Resource, Default)]
struct Scene {
    frame: u32,
    guards: Vec<Entity>,
    names: HashMap<Entity, &'static str>,
    /// Each running action, and the frame in which it ends.
    running: Vec<(Ticket, u32)>,
}

fn main() -> AppExit {
    let trees = concat!(env!("CARGO_MANIFEST_DIR"), "/../../trees").to_owned();
    App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, ScheduleRunnerPlugin::run_loop(Duration::from_millis(1))))
        .add_plugins(AssetPlugin { file_path: trees, ..Default::default() })
        .add_plugins(TemperamentPlugin::new("gatehouse/gatehouse.ron").with_seed(7))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)))
        .init_resource::<Scene>()
        .add_systems(Startup, spawn)
        .add_systems(Update, ((equip, play).chain().in_set(Sense), carry_out.in_set(Act), quit_on_faults))
        .run()
}

fn spawn(mut commands: Commands, mut scene: ResMut<Scene>) {
    commands.spawn(Known(STRANGER));
    for (name, character) in [("ada", "veteran"), ("bo", "recruit")] {
        let guard = commands.spawn(Character::new(character)).id();
        scene.guards.push(guard);
        scene.names.insert(guard, name);
    }
}

fn equip(new: Query<&Agent, Added<Agent>>, mut minds: ResMut<Minds>) -> Result {
    for agent in &new {
        minds.set_position(agent.id(), Position::new(0.0, 0.0))?;
        minds.set(agent.id(), KeyId::named("winch"), Position::new(6.0, 2.0))?;
        minds.set_game_routes(agent.id(), true)?;
        minds.watch_emotions(agent.id(), 0.3)?;
    }
    Ok(())
}

fn play(mut scene: ResMut<Scene>, agents: Query<&Agent>, mut minds: ResMut<Minds>, mut commands: Commands) -> Result {
    scene.frame += 1;
    let frame = scene.frame;
    scene
        .running
        .extract_if(.., |(_, ends)| *ends == frame)
        .for_each(|(ticket, _)| minds.finish(ticket, Outcome::Success));
    for guard in &scene.guards {
        let Ok(agent) = agents.get(*guard).map(Agent::id) else { continue };
        match frame {
            4 => minds.notify_from(agent, EventId::named("spotted"), STRANGER, &[])?,
            12 => minds.notify(agent, EventId::named("threatened"), &[0.8.into()])?,
            16 => println!(
                "{frame} {} shakes {:.3}",
                scene.names[guard],
                minds.number(agent, KeyId::named("hand_shake"))?
            ),
            _ => {}
        }
    }
    match frame {
        44 => commands.entity(scene.guards[1]).despawn(),
        48 => _ = commands.write_message(AppExit::Success),
        _ => {}
    }
    Ok(())
}

fn carry_out(mut orders: MessageReader<AgentCommand>, mut scene: ResMut<Scene>, mut minds: ResMut<Minds>) -> Result {
    let (definitions, frame) = (minds.definitions().clone(), scene.frame);
    let name = |action| definitions.action_name(action).unwrap_or_default();
    for AgentCommand { entity, command, .. } in orders.read() {
        let who = format!("{frame} {}", scene.names[entity]);
        match command.clone() {
            Command::Start { action, ticket, arguments, .. } => {
                println!("{who} start {}{}", name(action), describe(&arguments));
                scene.running.push((ticket, frame + FRAMES_PER_ACTION));
            }
            Command::Stop { action, ticket, reason, .. } => {
                println!("{who} stop {} {reason}", name(action));
                scene.running.retain(|(other, _)| *other != ticket);
            }
            Command::Update { action, arguments, .. } => {
                println!("{who} update {}{}", name(action), describe(&arguments))
            }
            Command::Instant { action, arguments, .. } => println!("{who} do {}{}", name(action), describe(&arguments)),
            Command::Tactic { tactic, .. } => {
                println!("{who} tactic {}", definitions.tactic_name(tactic).unwrap_or_default())
            }
            Command::Changed { key, previous, value, .. } => {
                println!("{who} feels {} {previous:.2} to {value:.2}", definitions.key_name(key).unwrap_or_default());
            }
            Command::RouteRequest { agent, from, to, .. } => {
                println!("{who} asks the way to {},{}", to.x, to.y);
                // This game's navmesh goes round one corner.
                minds.answer_route(agent, from, to, Some((8.0, &[from, Position::new(to.x, from.y), to])))?;
            }
            _ => {}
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

/// This app has no log to show them in.
fn quit_on_faults(
    mut changes: MessageReader<ProjectChanged>,
    mut failures: MessageReader<AssetLoadFailedEvent<Project>>,
    mut exit: MessageWriter<AppExit>,
) {
    let refusals = changes.read().filter_map(|change| match change {
        ProjectChanged::Refused(faults) => Some(faults.to_string()),
        _ => None,
    });
    for reason in refusals.chain(failures.read().map(|failure| failure.error.to_string())) {
        eprintln!("{reason}");
        exit.write(AppExit::error());
    }
}
