//! The Rust API's side of `benches/bindings.sh`, which describes the work. Arguments: project, agents.

use std::time::{Duration, Instant};

use temperament::{Command, Crowd, Definitions, KeyId, Outcome};

const DANGER: KeyId = KeyId::named("danger");
const ALERTNESS: KeyId = KeyId::named("alertness");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, project, count] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: rust_cost PROJECT AGENTS".into());
    };
    let mut crowd = Crowd::new(Definitions::load(project)?, 0);
    let agents = (0..count.parse()?).map(|_: usize| crowd.spawn("sentry")).collect::<Result<Vec<_>, _>>()?;
    let (mut commands, mut times, mut checksum) = (Vec::new(), Vec::new(), 0_u64);
    for frame in 0..256 {
        let start = Instant::now();
        let danger = |index: usize| ((index * 7 + frame) % 64) as f32 / 64.0;
        crowd.set_many(DANGER, agents.iter().enumerate().map(|(index, &agent)| (agent, danger(index))))?;
        crowd.tick(Duration::from_millis(100));
        crowd.take_commands(&mut commands);
        for command in commands.drain(..) {
            if let Command::Start { action, ticket, .. } = command {
                checksum = checksum.wrapping_mul(31).wrapping_add(action.to_bits() ^ ticket.agent().to_bits());
                if ticket.serial() % 2 == 0 {
                    crowd.finish(ticket, Outcome::Success);
                }
            }
        }
        for &agent in &agents {
            checksum = checksum.wrapping_add(u64::from(crowd.number(agent, ALERTNESS)? > 0.5));
        }
        times.push(start.elapsed());
    }
    times.sort();
    println!("Rust\t{:.1}\t{checksum}", times[times.len() / 10].as_secs_f64() * 1e9 / agents.len() as f64);
    Ok(())
}
