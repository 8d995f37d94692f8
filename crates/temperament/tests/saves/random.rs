//! Cases 23 and 24 over random trees.

use std::collections::BTreeSet;

use temperament::{AgentId, Command, Crowd, Ticket};

use crate::common::{Dice, Input, RandomProject, STEP, Variety, crowd_of};
use crate::through_bytes;

fn step(crowd: &mut Crowd, agents: &[AgentId], inputs: &[Vec<Input>]) -> Vec<Command> {
    agents.iter().zip(inputs).for_each(|(&agent, inputs)| inputs.iter().for_each(|input| input.apply(crowd, agent)));
    crowd.tick(STEP);
    let mut commands = Vec::new();
    crowd.take_commands(&mut commands);
    commands
}

#[test]
fn random_trees_go_on_the_same_after_a_save_at_each_tick() {
    for seed in 0..100 {
        let definitions =
            RandomProject::new(seed, if seed < 60 { Variety::Everything } else { Variety::Plain }).definitions();
        // Enough agents for the path by column, and now and then too few thinks for them.
        let (mut whole, agents) = crowd_of(&definitions, seed, if seed % 4 == 0 { 8 } else { 2 });
        let mut settings = whole.settings();
        settings.thinks_per_tick = if seed % 8 == 0 { 7 } else { u64::MAX };
        whole.configure(settings);
        let (mut dice, mut save) = (Dice::new(seed), whole.save());
        for tick in 0..if seed == 1 { 500 } else { 40 } {
            let (mut broken, report) = Crowd::load(definitions.clone(), &through_bytes(&save)).unwrap();
            let inputs: Vec<_> = agents.iter().map(|_| Input::for_tick(&mut dice)).collect();
            assert_eq!(
                step(&mut broken, &agents, &inputs),
                step(&mut whole, &agents, &inputs),
                "seed {seed}, tick {tick}"
            );
            assert_eq!(broken.counters(), whole.counters(), "seed {seed}, tick {tick}");
            assert!(report.is_empty(), "seed {seed}: {report}");
            save = broken.save();
        }
    }
}

#[test]
fn every_start_ends_once_through_reloads_into_other_random_trees() {
    let mut stops_by_reload = 0;
    for seed in 0..150 {
        let variety = if seed < 100 { Variety::Everything } else { Variety::Plain };
        let versions = [seed, seed + 1000].map(|seed| RandomProject::new(seed, variety).definitions());
        let ((mut crowd, agents), mut dice) = (crowd_of(&versions[0], seed, 2), Dice::new(seed));
        let running = |crowd: &Crowd| -> BTreeSet<Ticket> {
            agents
                .iter()
                .flat_map(|&agent| crowd.running_actions(agent).unwrap())
                .map(|running| running.ticket)
                .collect()
        };
        for tick in 0..40 {
            let inputs: Vec<_> = agents.iter().map(|_| Input::for_tick(&mut dice)).collect();
            step(&mut crowd, &agents, &inputs);
            let (mut open, mut commands) = (running(&crowd), Vec::new());
            crowd.reload(versions[tick / 5 % 2].clone());
            crowd.take_commands(&mut commands);
            stops_by_reload += commands.len();
            commands.extend(step(&mut crowd, &[], &[]));
            for command in commands {
                match command {
                    Command::Start { ticket, .. } => assert!(open.insert(ticket), "seed {seed}: started twice"),
                    Command::Stop { ticket, .. } => assert!(open.remove(&ticket), "seed {seed}: stopped twice"),
                    _ => {}
                }
            }
            assert_eq!(open, running(&crowd), "seed {seed}, tick {tick}");
        }
    }
    assert!(stops_by_reload > 200, "{stops_by_reload}");
}
