//! Random trees under random inputs give the commands of a plain interpreter, however the engine schedules them.

use std::collections::HashSet;

use temperament::{AgentId, Command, Crowd, Ticket};

use crate::common::{Dice, Input, RandomProject, STEP, Variety, crowd_of};
use crate::oracle::{Oracle, Said};

const TICKS: usize = 60;

/// `TEMPERAMENT_SEEDS=20` tries twenty times as many projects.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("TEMPERAMENT_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

/// A crowd whose commands are checked against the rules for starts and stops.
struct Audited {
    crowd: Crowd,
    agents: Vec<AgentId>,
    open: HashSet<Ticket>,
}

impl Audited {
    fn new(project: &RandomProject, agents: usize, sleep: bool) -> Self {
        let (mut crowd, agents) = crowd_of(&project.definitions(), 7, agents);
        let mut settings = crowd.settings();
        settings.sleep = sleep;
        crowd.configure(settings);
        Self { crowd, agents, open: HashSet::new() }
    }

    fn running(&self, agent: usize) -> Vec<Ticket> {
        self.crowd.running_actions(self.agents[agent]).unwrap().map(|run| run.ticket).collect()
    }

    fn hear(&mut self, agent: usize, input: &Input) {
        if let Input::Finish(position, _) = input
            && let Some(ticket) = self.running(agent).iter().cycle().nth(*position)
        {
            assert!(self.open.remove(ticket), "an action runs that was never started");
        }
        input.apply(&mut self.crowd, self.agents[agent]);
    }

    /// Each agent's waiting commands.
    fn take(&mut self) -> Vec<Vec<Said>> {
        let (mut commands, mut said) = (Vec::new(), vec![Vec::new(); self.agents.len()]);
        self.crowd.take_commands(&mut commands);
        assert!(commands.is_sorted_by_key(Command::agent), "commands come in agent order");
        let definitions = self.crowd.definitions();
        let name = |action| definitions.action_name(action).unwrap().to_owned();
        let level = |arguments: &temperament::Arguments| arguments.get("level").and_then(|level| level.as_number());
        for command in commands {
            let own = &mut said[self.agents.binary_search(&command.agent()).unwrap()];
            let next = match command {
                Command::Start { action, ticket, arguments, .. } => {
                    assert!(self.open.insert(ticket), "a ticket was used twice");
                    Said::Start(ticket.serial(), name(action), level(&arguments), arguments.target())
                }
                Command::Stop { ticket, reason, .. } => {
                    assert!(self.open.remove(&ticket), "an action ended twice");
                    assert!(!own.iter().any(|said| matches!(said, Said::Start(..) | Said::Instant(..))), "a late stop");
                    Said::Stop(ticket.serial(), reason)
                }
                Command::Update { ticket, arguments, .. } => {
                    assert!(self.open.contains(&ticket), "an action was updated after its end");
                    Said::Update(ticket.serial(), level(&arguments))
                }
                Command::Instant { action, arguments, .. } => Said::Instant(name(action), arguments.target()),
                Command::Tactic { tactic, target, .. } => {
                    Said::Tactic(definitions.tactic_name(tactic).unwrap().to_owned(), target)
                }
                other => panic!("unexpected {other:?}"),
            };
            own.push(next);
        }
        said
    }

    fn step(&mut self) -> Vec<Vec<Said>> {
        self.crowd.tick(STEP);
        self.take()
    }

    fn remove_all(mut self) -> Vec<Vec<Said>> {
        self.agents.iter().for_each(|&agent| self.crowd.remove(agent).unwrap());
        let said = self.take();
        assert!(self.open.is_empty(), "an action never ended");
        said
    }
}

/// Gives the number of commands, and of thinks that sleep saved.
fn hold_against_oracle(seed: u64, variety: Variety, agents: usize, sleep: bool) -> (usize, u64) {
    let project = RandomProject::new(seed, variety);
    let (mut dice, mut engine) = (Dice::new(!seed), Audited::new(&project, agents, sleep));
    let mut oracles: Vec<_> = (0..agents).map(|_| Oracle::new(&project)).collect();
    let (mut stories, mut commands, mut sleeps) = (vec![Vec::new(); agents], 0, 0);
    for _ in 0..TICKS {
        let inputs: Vec<_> = (0..agents).map(|_| Input::for_tick(&mut dice)).collect();
        for (agent, inputs) in inputs.iter().enumerate() {
            inputs.iter().for_each(|input| engine.hear(agent, input));
            inputs.iter().for_each(|input| oracles[agent].hear(input));
        }
        for (agent, (said, inputs)) in engine.step().into_iter().zip(inputs).enumerate() {
            let (expected, story) = (oracles[agent].step(), &stories[agent]);
            assert_eq!(said, expected, "seed {seed}\n{}\nafter {story:?}\nand {inputs:?}", project.text());
            commands += said.len();
            stories[agent].push((inputs, said));
        }
        sleeps += engine.crowd.counters().sleeps;
    }
    assert_eq!(engine.remove_all(), oracles.into_iter().map(Oracle::remove).collect::<Vec<_>>(), "seed {seed}");
    (commands, sleeps)
}

#[test]
fn an_agent_that_never_sleeps_does_what_the_oracle_does() {
    let commands: usize = seeds(600).map(|seed| hold_against_oracle(seed, Variety::Certain, 1, false).0).sum();
    assert!(commands > 10_000, "only {commands} commands were compared");
}

#[test]
fn agents_that_sleep_do_what_the_oracle_does() {
    let sleeps: u64 = seeds(600).map(|seed| hold_against_oracle(seed, Variety::Certain, 3, true).1).sum();
    assert!(sleeps > 10_000, "only {sleeps} thinks were skipped");
}

#[test]
fn a_block_of_64_agents_does_what_the_oracle_does() {
    let commands: usize = seeds(80).map(|seed| hold_against_oracle(seed, Variety::Certain, 64, seed % 2 == 0).0).sum();
    assert!(commands > 100_000, "only {commands} commands were compared");
}

#[test]
fn plain_trees_which_run_by_flowchart_do_what_the_oracle_does() {
    let agents = |seed: u64| if seed.is_multiple_of(10) { 24 } else { 2 };
    let commands: usize =
        seeds(800).map(|seed| hold_against_oracle(seed, Variety::Plain, agents(seed), seed % 4 != 1).0).sum();
    assert!(commands > 20_000, "only {commands} commands were compared");
}

#[test]
fn sleep_changes_nothing_in_trees_that_roll_dice_and_plan() {
    for seed in seeds(300) {
        let (project, mut dice) = (RandomProject::new(seed, Variety::Everything), Dice::new(!seed));
        let (mut sleepy, mut wakeful) = (Audited::new(&project, 8, true), Audited::new(&project, 8, false));
        for tick in 0..TICKS {
            for agent in 0..8 {
                for input in Input::for_tick(&mut dice) {
                    sleepy.hear(agent, &input);
                    wakeful.hear(agent, &input);
                }
            }
            assert_eq!(sleepy.step(), wakeful.step(), "seed {seed}, tick {tick}\n{}", project.text());
        }
        assert_eq!(sleepy.remove_all(), wakeful.remove_all());
    }
}
