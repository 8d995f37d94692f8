//! The game's side of the exchange: it times each action and reports its success.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::time::Duration;

use temperament::{ActionId, AgentId, Command, Crowd, Outcome, Ticket, Value};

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

    /// Adds the argument that an agent's action was started with.
    #[inline]
    pub fn note_argument(&mut self, agent: usize, argument: f32) {
        self.0 = self.0.wrapping_add(u64::from(argument.to_bits()).wrapping_mul(2 * agent as u64 + 1));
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
            if let Command::Start { agent, action, ticket, arguments, .. } = command {
                let (number, length) = self.actions[&action];
                self.wheel[(self.tick + length) % WHEEL].push(ticket);
                let agent = number_of(agent);
                self.digest.note(agent, number, self.tick);
                if let Some((_, &Value::Number(argument))) = arguments.iter().next() {
                    self.digest.note_argument(agent, argument);
                }
            }
        }
        self.tick += 1;
    }
}

/// No agent is ever removed here, so ids count from 1 in the order of spawning.
#[inline]
pub fn number_of(agent: AgentId) -> usize {
    agent.to_bits() as u32 as usize - 1
}

/// Turns sleep and wide vectors on or off.
pub fn configure(crowd: &mut Crowd, sleep: bool, wide_vectors: bool) {
    let mut settings = crowd.settings();
    (settings.sleep, settings.wide_vectors) = (sleep, wide_vectors);
    crowd.configure(settings);
}

/// Gives the crowd this many threads.
#[cfg(feature = "peers")]
pub fn set_threads(crowd: &mut Crowd, threads: usize) {
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started");
    crowd.set_thread_pool((threads > 1).then(|| std::sync::Arc::new(pool())));
}

/// The share of agents that slept through the last tick.
#[cfg(feature = "peers")]
pub fn asleep_percent(crowd: &Crowd) -> f64 {
    100.0 * crowd.counters().sleeps as f64 / crowd.len() as f64
}
