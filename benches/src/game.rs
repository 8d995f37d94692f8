//! The game's side of the exchange: it times each action and reports its success.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::time::Duration;

use temperament::{ActionId, Command, Crowd, Outcome, Ticket};

pub const FRAME: Duration = Duration::from_millis(20);

/// More ticks than any action lasts.
const WHEEL: usize = 64;

/// Action ids are hashes already.
#[derive(Default)]
struct Bits(u64);

impl Hasher for Bits {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |bits, &byte| bits << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, bits: u64) {
        self.0 = bits;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// A sum over every start, of who started what and when. Two runs that made the same starts have the same one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(u64);

impl Digest {
    /// Adds one start.
    #[inline]
    pub fn note(&mut self, agent: usize, action: usize, tick: usize) {
        let start = ((agent as u64) << 32 | (tick as u64) << 8 | action as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = self.0.wrapping_add(start ^ start >> 29);
    }
}

pub struct Game {
    /// Each action's number and its length in ticks.
    actions: HashMap<ActionId, (usize, usize), BuildHasherDefault<Bits>>,
    /// The tickets that end on each of the coming ticks. A stopped one stays, and the crowd ignores it.
    wheel: Vec<Vec<Ticket>>,
    commands: Vec<Command>,
    pub tick: usize,
    pub digest: Digest,
}

impl Game {
    /// For actions named `a0`, `a1` and so on.
    pub fn new(lengths: impl Iterator<Item = usize>) -> Self {
        let actions =
            lengths.enumerate().map(|(number, length)| (ActionId::named(&format!("a{number}")), (number, length)));
        Self {
            actions: actions.collect(),
            wheel: vec![Vec::new(); WHEEL],
            commands: Vec::new(),
            tick: 0,
            digest: Digest::default(),
        }
    }

    /// Reports the actions that end now, lets the crowd think, and starts what it asks for.
    pub fn think(&mut self, crowd: &mut Crowd) {
        self.wheel[self.tick % WHEEL].drain(..).for_each(|ticket| crowd.finish(ticket, Outcome::Success));
        crowd.think();
        crowd.take_commands(&mut self.commands);
        for command in self.commands.drain(..) {
            if let Command::Start { agent, action, ticket, .. } = command {
                let (number, length) = self.actions[&action];
                self.wheel[(self.tick + length) % WHEEL].push(ticket);
                // No agent is ever removed here, so ids count from 1 in the order of spawning.
                self.digest.note(agent.to_bits() as u32 as usize - 1, number, self.tick);
            }
        }
        self.tick += 1;
    }
}
