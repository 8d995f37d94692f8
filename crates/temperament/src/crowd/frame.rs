//! The crowd, and those of its methods that hand over Rust objects and so are not rows of the table.

use crate::commands::Command;
use crate::definitions::{Definitions, Error};
use crate::engine::Engine;
use crate::protocol::{Call, RecordedEngine};
use crate::route::Grid;
use crate::source::Diagnostics;
use crate::systems::mind::{MindCall, apply_mind_call};
use crate::systems::navigation::live_map;
use crate::value::{AgentId, MapId};

/// Agents that share definitions, a clock and a world.
///
/// The game says what happened, calls [`tick`](Self::tick), and carries out the commands.
///
/// ```
/// use std::time::Duration;
/// use temperament::{Command, Crowd, Definitions, Outcome};
///
/// let definitions = Definitions::from_text(r#"(
///     emotions: {"fear": ()},
///     events: {"alarm": (emotions: {"fear": 0.8})},
///     actions: {"hide": (), "work": ()},
///     characters: {"clerk": (brain: ReactiveFallback([When(test: "fear > 0.5", node: Do("hide")), Do("work")]))},
/// )"#)?;
/// let (alarm, hide) = (definitions.event("alarm")?, definitions.action("hide")?);
/// let mut crowd = Crowd::new(definitions, 42);
/// let clerk = crowd.spawn("clerk")?;
///
/// crowd.notify(clerk, alarm, &[])?;
/// crowd.tick(Duration::from_millis(16));
/// let mut commands = Vec::new();
/// crowd.take_commands(&mut commands);
/// let [Command::Start { action, ticket, .. }] = commands[..] else { panic!("expected one start") };
/// assert_eq!(action, hide);
/// crowd.finish(ticket, Outcome::Success);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Crowd {
    pub(crate) engine: RecordedEngine,
    #[cfg(feature = "unstable-link")]
    pub(super) tap: Option<std::sync::Arc<dyn Tap>>,
}

/// Is given a crowd on each side of every think.
#[cfg(feature = "unstable-link")]
pub trait Tap: Send + Sync + std::panic::RefUnwindSafe {
    /// May change the crowd as the game would.
    fn before_think(&self, crowd: &mut Crowd);
    /// May take the calls up to and including that think.
    fn after_think(&self, crowd: &mut Crowd);
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Crowd").field("agents", &self.len()).field("now", &self.now()).finish_non_exhaustive()
    }
}

impl Crowd {
    /// An empty crowd at time 0. The same seed and the same calls always give the same commands.
    pub fn new(definitions: Definitions, seed: u64) -> Self {
        Self::around(Engine::new(definitions, seed))
    }

    pub(super) fn around(engine: Engine) -> Self {
        Self {
            engine: engine.into(),
            #[cfg(feature = "unstable-link")]
            tap: None,
        }
    }

    /// The definitions that the crowd runs.
    pub fn definitions(&self) -> &Definitions {
        &self.engine.definitions
    }

    /// A map as it is now.
    pub fn grid(&self, map: MapId) -> Result<&Grid, Error> {
        Ok(&live_map(&self.engine, map)?.grid)
    }

    /// Moves the waiting commands to the end of `buffer`. Those of one think come in the order of spawning.
    pub fn take_commands(&mut self, buffer: &mut Vec<Command>) {
        self.engine.take_commands(buffer);
    }

    /// Takes the warnings that running has raised since the last call: a formula that was not finite, a cost that
    /// could not be used, tactics that keep swapping, or a promise past a character's bound. Each place in the project
    /// is reported once.
    pub fn take_warnings(&mut self) -> Diagnostics {
        self.engine.take_warnings()
    }

    /// Thinks on this pool's threads, or with `None` on the caller's alone. The results are the same either way.
    ///
    /// A think runs inside the pool from start to end. A long job of the game's in the same pool can hold it up.
    #[cfg(feature = "rayon")]
    pub fn set_thread_pool(&mut self, pool: Option<std::sync::Arc<rayon::ThreadPool>>) {
        self.engine.set_thread_pool(pool)
    }

    /// The calls on a mind share one recorded form, which is also that of a scenario's steps.
    pub(crate) fn call_mind(&mut self, agent: AgentId, call: &MindCall) -> Result<(), Error> {
        apply_mind_call(self.engine.change(|| Call::Mind(agent, call.clone())), agent, call)
    }
}
