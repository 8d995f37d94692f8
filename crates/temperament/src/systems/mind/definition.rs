//! What a project says about minds. Each layer is empty where it is not used.

use std::sync::Arc;

use super::rules::MoodSheet;
use super::rules::{CausePacking, DriftRule, MoodAxis, PlainState, Reaction, Stakes};
use crate::definitions::{Column, Sheet};
use crate::formula::{Expr, Slot};
use crate::value::{EventIndex, GroupId, KeyIndex, Table, TacticIndex, Time};

/// The system of feelings: how events move emotions, and states, mood, drift, appraisal and what groups share.
pub(crate) struct Mind;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub key: KeyIndex,
    /// The handle of its name, which is how an agent's column holds it.
    pub name: f32,
    /// The event that releases it, if it is locked.
    pub locked_until: Option<EventIndex>,
    /// The event that an agent is told at the next step after it enters.
    pub on_enter: Option<EventIndex>,
}

#[derive(Clone, Debug)]
pub(crate) struct States {
    pub list: Vec<State>,
    /// The key that holds the state as it was last worked out.
    pub held: KeyIndex,
    /// The column with the state that the game was last told of.
    pub told: usize,
    /// The column with the state as of the last step, if any state has `on_enter`.
    pub entered: Option<usize>,
    pub next: Expr,
    /// The states again, if all their conditions are thresholds on emotions and the agent's own keys.
    pub plain: Option<Vec<PlainState>>,
    /// Evaluates `next` by column, in its last step.
    pub sheet: Sheet,
    /// Where the sheet leaves `next`.
    pub next_column: Column,
    /// Whether the conditions read more than the agent's traits and emotions. Formulas then read `next`, not `held`.
    pub reads_the_world: bool,
}

impl States {
    /// The name of the key that holds an agent's state.
    pub(crate) const HELD: &str = "mind.held_state";

    pub(crate) fn named(&self, name: f32) -> Option<&State> {
        self.list.iter().find(|state| state.name == name)
    }
}

/// How much an emotion has lately risen.
#[derive(Clone, Debug)]
pub(crate) struct Spike {
    pub emotion: u32,
    /// Holds the rise as it stood at the agent's last change of feeling.
    pub column: usize,
    /// Per second.
    pub fade: f32,
}

impl Spike {
    #[inline(always)]
    pub(crate) fn after(&self, rise: f32, seconds: f32) -> f32 {
        crate::formula::maths::unit(rise - self.fade * seconds)
    }
}

/// An input that the mind answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MindInput {
    Spike(u32),
    IsLeader,
    /// For the entity that this slot holds.
    Liking(Slot),
    /// An emotion, as it is directed at the entity that this slot holds.
    Directed(Slot, u32),
}

/// What an emotion has besides its tuning.
#[derive(Clone, Debug, Default)]
pub(crate) struct EmotionTraits {
    pub opposite: Option<u32>,
    /// The key that gives the name for its present intensity.
    pub intensity: Option<KeyIndex>,
    /// Whether a formula reads it as directed at someone. Only then are an event's plain impulses directed.
    pub is_read_directed: bool,
}

/// Whom something reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Circle {
    /// The agent's group, unless that is the default one.
    Group,
    Leader,
    /// Everyone but the agent's group.
    Others,
    Everyone,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub radius: f32,
    pub among: Circle,
}

impl Reach {
    pub(crate) fn is_within_group(self) -> bool {
        matches!(self.among, Circle::Group | Circle::Leader)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Witnesses {
    pub reach: Reach,
    /// What they are told. Without it they appraise the event itself, as happening to someone else.
    pub event: Option<EventIndex>,
    /// What its group is told instead, if it happens to their leader.
    pub if_leader: Option<EventIndex>,
}

/// All that an event does to a mind besides its plain impulses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub stakes: Stakes,
    pub habituates: bool,
    /// The seconds after which a prospect that it opens passes. Always there if it has stakes.
    pub stands_for: Option<Expr>,
    /// The events whose prospects it settles. Without it, that goes by concern.
    pub ends: Option<Vec<EventIndex>>,
    /// The change in the liking for its source.
    pub liking: Option<Expr>,
    /// By position among the drifting traits.
    pub pushes: Vec<(u32, Expr)>,
    /// By position among the heatmaps.
    pub heat: Vec<(u32, Expr)>,
    pub witnesses: Option<Witnesses>,
}

/// A count of the agents round each agent, and what their being there does to it.
#[derive(Clone, Debug)]
pub(crate) struct Nearby {
    /// Holds the count.
    pub key: KeyIndex,
    pub reach: Reach,
    /// Read for the neighbour.
    pub when: Option<Expr>,
    pub per_second: Vec<(u32, Expr)>,
    pub cause: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Contagion {
    pub emotion: u32,
    pub reach: Reach,
    /// Read for the sender.
    pub expressiveness: Expr,
    /// This and the rest are read for the receiver.
    pub openness: Expr,
    pub rate: Expr,
    pub amplify: Expr,
    pub cause: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Heatmap {
    pub layer: usize,
    pub half_life: f32,
    pub radius: f32,
    /// The only group whose events write to it.
    pub group: Option<GroupId>,
}

/// What one character has of these layers.
#[derive(Clone, Debug)]
pub(crate) struct Nature {
    /// The traits that vary between agents, each with how far either way.
    pub spreads: Arc<Vec<(KeyIndex, f32)>>,
    /// The importance of each of the project's concerns.
    pub concerns: Arc<Vec<Expr>>,
    /// How many stimuli it takes in at once.
    pub attention: Expr,
    /// The share of its force that an event loses with each repeat.
    pub habituation: Expr,
    /// The half-life of that loss.
    pub recovery: Expr,
    /// Scales the pushes on its traits.
    pub sensitivity: Expr,
    /// How much it cares about what it does to someone whom it neither likes nor dislikes.
    pub conscience: Expr,
    /// The share of an impulse that is taken from the opposite emotion. `None` is 0.
    pub damping: Option<Expr>,
}

/// What the states, `nearby` and `contagion` read, as far as it bears on when they can be left alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Influences {
    /// Each on the bit of its position modulo 64.
    pub emotions: u64,
    pub reads_shared_keys: bool,
    /// Whether `nearby` or `contagion` reads something else that time moves, such as an age or the mood.
    pub time_moves_rules: bool,
    pub time_moves_states: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MindDefinition {
    /// The spacing of the grid of game time on which coupled processes step.
    pub step: Time,
    pub emotions: Vec<EmotionTraits>,
    pub states: Option<States>,
    pub spikes: Vec<Spike>,
    pub mood: Vec<MoodAxis>,
    pub mood_sheet: Option<MoodSheet>,
    /// Whether the rest and the decay of every emotion of every character read nothing but traits.
    pub traits_set_tunings: bool,
    /// Each trait that can drift.
    pub drift: Vec<(KeyIndex, DriftRule)>,

    /// The default of each variable of an appraisal.
    pub variables: Vec<Expr>,
    pub reactions: Vec<Reaction>,
    pub concerns: Table<()>,
    /// The cause of what is felt when a prospect's time runs out. There only if a reaction `stands`.
    pub time_ran_out: Option<u32>,
    /// For each of the project's events.
    pub events: Vec<EventRules>,
    /// Each stressful tactic, and how much so.
    pub stressful: Vec<(TacticIndex, Expr)>,

    pub nearby: Vec<Nearby>,
    pub contagion: Vec<Contagion>,
    pub heatmaps: Vec<Heatmap>,
    pub influences: Influences,
    /// The key of the groups' blackboard that holds the leader's entity.
    pub leader: Option<KeyIndex>,

    /// Whatever can move an emotion. The events come first, in their order.
    pub causes: Table<()>,
    pub packing: CausePacking,
    /// The cause of an emotion that the game has set.
    pub set_by_game: u32,
}

impl MindDefinition {
    /// Those of the rules of `nearby` and `contagion`.
    pub(crate) fn reaches(&self) -> impl Iterator<Item = Reach> {
        self.nearby.iter().map(|rule| rule.reach).chain(self.contagion.iter().map(|rule| rule.reach))
    }

    /// Whether anything steps on the grid of game time.
    pub(crate) fn takes_steps(&self) -> bool {
        let counts = [self.mood.len(), self.drift.len(), self.nearby.len(), self.contagion.len(), self.heatmaps.len()];
        self.states.is_some() || self.time_ran_out.is_some() || counts != [0; 5]
    }
}

/// What minds keep about one of the project's events.
#[derive(Clone, Debug, Default)]
pub(crate) struct EventRules {
    /// The agent's columns that it is sure to touch.
    pub columns: Vec<u32>,
    pub effects: Option<Box<Effects>>,
    pub sheet: Option<Box<ImpulseSheet>>,
}

/// An event's impulses, for a whole block of witnesses.
#[derive(Clone, Debug)]
pub(crate) struct ImpulseSheet {
    pub sheet: Sheet,
    /// One for each impulse.
    pub columns: Vec<Column>,
}

/// Only a placeholder: loading gives each setting its declared default.
impl Default for Nature {
    fn default() -> Self {
        Self {
            spreads: Arc::default(),
            concerns: Arc::default(),
            attention: Expr::constant(0.0),
            habituation: Expr::constant(0.0),
            recovery: Expr::constant(0.0),
            sensitivity: Expr::constant(0.0),
            conscience: Expr::constant(0.0),
            damping: None,
        }
    }
}
