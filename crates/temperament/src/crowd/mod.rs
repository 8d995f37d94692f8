//! Agents and the world they share: the clock, scheduling, commands and explanations.

mod actions;
mod agents;
mod block;
mod board;
mod checks;
mod columns;
mod commons;
mod control;
mod editor;
mod entities;
mod events;
mod explain;
mod feelings;
mod inner;
mod mail;
mod places;
mod planner;
mod reader;
mod record;
mod save;
mod schedule;
mod search;
mod settings;
mod shortcut;
mod sleep;
mod social;
mod standing;
mod team;
mod texts;
mod thinker;
mod values;
mod warnings;
mod worker;
mod world;

use std::time::Duration;

use slotmap::SlotMap;

pub use actions::RunningAction;
pub use explain::{
    ChoiceReport, ConditionReport, ConsiderationReport, Explanation, FormulaReport, NamedValue, PlanReport,
    PlanStepReport, TacticReport, TacticVerdict,
};
pub use explain::{Suggestion, WhyNot};
pub use inner::{DriftCause, DriftReport, FeelingReport, MindReport};
pub use planner::{PlanOutcome, PlannedStep, Planner};
pub(crate) use record::Call;
pub use record::Recording;
pub use save::{LoadMismatch, LoadReport, Save, SaveError, SaveFault, SavedAgent};
pub use settings::{Counters, Settings};
pub use social::{
    AgentSummary, ClaimVerdict, Hearsay, KnownFact, MemoryReport, Promise, Relationship, StanceCause, StanceShift,
};

use self::block::{Block, Seat};
use self::commons::Commons;
use self::editor::Editor;
use self::reader::View;
use self::schedule::Schedule;
use self::warnings::Warnings;
use self::world::World;
use crate::decide::Command;
use crate::definitions::{Definitions, Error};
use crate::value::{AgentId, AgentKey, Time, time};

/// The clock stops here, a little over 290 years in, so that differences of times always fit a signed number.
const END_OF_TIME: Time = i64::MAX as Time;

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
    definitions: Definitions,
    seed: u64,
    settings: Settings,
    world: World,
    commons: Commons,
    seats: SlotMap<AgentKey, Seat>,
    blocks: Vec<Block>,
    /// For each character, its blocks that have room.
    vacancies: Vec<Vec<u32>>,
    /// How many agents have ever been spawned. An agent's number is its place in agent order.
    spawned: u64,
    schedule: Schedule,
    team: team::Team,
    inner: inner::InnerScratch,
    commands: Vec<Command>,
    warnings: Warnings,
    recorder: Option<Box<record::Tape>>,
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Crowd").field("agents", &self.len()).field("now", &self.now()).finish_non_exhaustive()
    }
}

impl Crowd {
    /// An empty crowd at time 0. The same seed and the same calls always give the same commands.
    pub fn new(definitions: Definitions, seed: u64) -> Self {
        Self {
            seed,
            settings: Settings::default(),
            world: World::new(&definitions.project),
            commons: Commons::default(),
            seats: SlotMap::default(),
            blocks: Vec::new(),
            vacancies: vec![Vec::new(); definitions.project.characters.len() + 1],
            spawned: 0,
            schedule: Schedule::default(),
            team: Default::default(),
            inner: Default::default(),
            commands: Vec::new(),
            warnings: Warnings::default(),
            recorder: None,
            definitions,
        }
    }

    /// The definitions that the crowd runs.
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// The game time that has passed.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.world.now)
    }

    /// [`advance`](Self::advance), then [`think`](Self::think).
    pub fn tick(&mut self, elapsed: Duration) {
        self.advance(elapsed);
        self.think();
    }

    /// Moves the clock, and with it emotions, waits and cooldowns. To pause, do not call it.
    pub fn advance(&mut self, elapsed: Duration) {
        self.record(|| Call::Advance(time::from_duration(elapsed)));
        let end = self.world.now.saturating_add(time::from_duration(elapsed)).min(END_OF_TIME);
        let mut moved_to = None;
        while let Some(time) = self.next_review(end) {
            // Many reviews fall on one moment, and moving the clock visits the whole crowd.
            if moved_to.replace(time) != Some(time) {
                self.move_clock_to(time);
            }
            self.review();
        }
        self.move_clock_to(end);
    }

    /// Moves the waiting commands to the end of `buffer`. Those of one think come in the order of spawning.
    pub fn take_commands(&mut self, buffer: &mut Vec<Command>) {
        buffer.append(&mut self.commands);
    }

    #[inline]
    fn seat(&self, agent: AgentId) -> Result<Seat, Error> {
        match self.seats.get(agent.0) {
            Some(seat) => Ok(*seat),
            None => Err(Error::StaleAgent),
        }
    }

    #[inline]
    fn view(&self, agent: AgentId) -> Result<View<'_>, Error> {
        Ok(self.view_at(self.seat(agent)?))
    }

    #[inline]
    fn view_at(&self, seat: Seat) -> View<'_> {
        self.blocks[seat.block()].view(&self.definitions.project, &self.world, seat.lane())
    }

    #[inline]
    fn editor(&mut self, agent: AgentId) -> Result<Editor<'_>, Error> {
        let seat = self.seat(agent)?;
        Ok(self.editor_at(seat))
    }

    #[inline]
    fn editor_at(&mut self, seat: Seat) -> Editor<'_> {
        Editor {
            project: &self.definitions.project,
            world: &mut self.world,
            block: &mut self.blocks[seat.block()],
            lane: seat.lane(),
            warnings: &mut self.warnings,
        }
    }
}
