//! What a game might say to an agent of a random project.

use std::time::Duration;

use temperament::{AgentId, Crowd, Definitions, EntityId, EventId, FieldId, KeyId, Outcome};

use super::Dice;

/// The time between ticks.
pub const STEP: Duration = Duration::from_millis(250);

/// The threat of the entities 0, 1 and 2.
pub const THREATS: [f32; 3] = [0.5, 1.0, 2.0];

/// A crowd that knows the three entities, and its agents.
pub fn crowd_of(definitions: &Definitions, seed: u64, agents: usize) -> (Crowd, Vec<AgentId>) {
    let mut crowd = Crowd::new(definitions.clone(), seed);
    for (id, threat) in (0..).map(EntityId).zip(THREATS) {
        crowd.add_entity(id, "").unwrap();
        crowd.set_field(id, FieldId::named("threat"), threat).unwrap();
    }
    let agents = (0..agents).map(|_| crowd.spawn("npc").unwrap()).collect();
    (crowd, agents)
}

#[derive(Clone, Debug)]
pub enum Input {
    Flag(usize, bool),
    Level(usize, u8),
    Scare,
    Foes(Vec<EntityId>),
    /// Ends the running action at this position, counted round and round, if any runs.
    Finish(usize, Outcome),
    Suspend(bool),
}

impl Input {
    /// The inputs before one tick. There are often none, so that agents get to sleep.
    pub fn for_tick(dice: &mut Dice) -> Vec<Self> {
        let count = [0, 0, 0, 1, 1, 1, 2, 3][dice.below(8)];
        (0..count).map(|_| Self::random(dice)).collect()
    }

    fn random(dice: &mut Dice) -> Self {
        match dice.below(20) {
            0..=4 => Self::Flag(dice.below(4), dice.one_in(2)),
            5..=7 => Self::Level(dice.below(2), dice.below(4) as u8),
            8 => Self::Scare,
            9..=11 => Self::Foes((0..3).filter(|_| !dice.one_in(3)).map(EntityId).collect()),
            12 => Self::Suspend(dice.one_in(6)),
            _ => Self::Finish(dice.below(6), if dice.one_in(3) { Outcome::Failure } else { Outcome::Success }),
        }
    }

    pub fn apply(&self, crowd: &mut Crowd, agent: AgentId) {
        match *self {
            Self::Flag(flag, holds) => crowd.set(agent, KeyId::named(&format!("flag{flag}")), holds),
            Self::Level(level, number) => crowd.set(agent, KeyId::named(&format!("level{level}")), f32::from(number)),
            Self::Scare => crowd.notify(agent, EventId::named("scare"), &[]),
            Self::Foes(ref foes) => crowd.set_entities(agent, KeyId::named("foes"), foes),
            Self::Suspend(suspended) => crowd.set_suspended(agent, suspended),
            Self::Finish(position, outcome) => {
                let running: Vec<_> = crowd.running_actions(agent).unwrap().collect();
                running.iter().cycle().skip(position).take(1).for_each(|run| crowd.finish(run.ticket, outcome));
                Ok(())
            }
        }
        .unwrap();
    }
}
