//! Bevy's side of `benches/bindings.sh`, which describes the work. Arguments: project, agents.

use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use temperament::{Command, Crowd, Definitions, KeyId, Outcome};
use temperament_bevy::TemperamentSystems::{Act, Sense};
use temperament_bevy::{ActionAppExt, Agent, AgentCommand, Character, Minds, TemperamentPlugin};

const DANGER: KeyId = KeyId::named("danger");
const ALERTNESS: KeyId = KeyId::named("alertness");

#[derive(Component)]
struct Index(usize);

#[derive(Resource, Default)]
struct Tally {
    frame: usize,
    checksum: u64,
}

struct Watch;
struct Shoot;
struct Flee;

fn main() -> Result {
    let [_, project, count] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bevy_cost PROJECT AGENTS".into());
    };
    let count: usize = count.parse()?;
    for (name, components) in [("Bevy, messages", false), ("Bevy, with Doing components", true)] {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default(), TemperamentPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .insert_resource(Minds::new(Crowd::new(Definitions::load(project)?, 0)))
            .init_resource::<Tally>()
            .add_systems(Update, (sense.in_set(Sense), act.in_set(Act)));
        if components {
            app.add_action::<Watch>("watch").add_action::<Shoot>("shoot").add_action::<Flee>("flee");
        }
        for index in 0..count {
            app.world_mut().spawn((Character::new("sentry"), Index(index)));
        }
        let mut frame = || {
            let start = Instant::now();
            app.update();
            start.elapsed()
        };
        let mut times: Vec<_> = (0..256).map(|_| frame()).collect();
        times.sort();
        let nanoseconds = times[times.len() / 10].as_secs_f64() * 1e9 / count as f64;
        println!("{name}\t{nanoseconds:.1}\t{}", app.world().resource::<Tally>().checksum);
    }
    Ok(())
}

fn sense(agents: Query<(&Agent, &Index)>, tally: Res<Tally>, mut minds: ResMut<Minds>) -> Result {
    let danger = |index: usize| ((index * 7 + tally.frame) % 64) as f32 / 64.0;
    Ok(minds.set_many(DANGER, agents.iter().map(|(agent, index)| (agent.id(), danger(index.0))))?)
}

fn act(
    mut orders: MessageReader<AgentCommand>,
    agents: Query<&Agent>,
    mut tally: ResMut<Tally>,
    mut minds: ResMut<Minds>,
) -> Result {
    let mut checksum = tally.checksum;
    for order in orders.read() {
        if let Command::Start { action, ticket, .. } = order.command {
            checksum = checksum.wrapping_mul(31).wrapping_add(action.to_bits() ^ ticket.agent().to_bits());
            if ticket.serial() % 2 == 0 {
                minds.finish(ticket, Outcome::Success);
            }
        }
    }
    for agent in &agents {
        checksum = checksum.wrapping_add(u64::from(minds.number(agent.id(), ALERTNESS)? > 0.5));
    }
    *tally = Tally { frame: tally.frame + 1, checksum };
    Ok(())
}
