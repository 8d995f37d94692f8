//! Working space for the steps of minds.

use crate::commands::Command;
use crate::formula::Lanes;
use crate::store::{AgentSlot, LaneSet, Neighbourhood, Square};
use crate::value::EventIndex;

/// What an agent shows to its neighbours under one rule, as the rule's step began.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shown {
    /// How expressive it is. At 0 nobody heeds it.
    pub weight: f32,
    pub level: f32,
}

/// Working space for one rule of `nearby` or `contagion`.
#[derive(Debug, Default)]
pub(crate) struct Survey {
    /// For each block, the agents for whom the rule has yet to step.
    pub left: Vec<LaneSet>,
    /// By the number of each agent's slot. It is stale for those for whom the rule does not step.
    pub shown: Vec<Shown>,
    pub neighbourhood: Neighbourhood,
    /// The agents who share the neighbourhood.
    pub centres: Vec<AgentSlot>,
}

/// Working space, which is never saved.
#[derive(Debug, Default)]
pub(crate) struct MindScratch {
    /// Each with its agent's place in agent order, and its own among the notices.
    pub notices: Vec<(u64, usize, Command)>,
    pub survey: Survey,
    /// For each block, the agents for whom the rules within a group step now.
    pub on_shift: Vec<LaneSet>,
    /// By number, whether a group needs this step.
    pub restless_groups: Vec<bool>,
    /// The `on_enter` events that are due, each with its agent's place in agent order.
    pub entries: Vec<(EventIndex, u64, AgentSlot)>,
    /// The witnesses of one event, each with its square and its place in agent order.
    pub witnesses: Vec<(Square, u64, AgentSlot)>,
    /// Those of them who are being told.
    pub told: Vec<AgentSlot>,
    /// The work of the steps in this move of the clock, in steps of one agent's neighbours.
    pub agent_steps: u64,
    /// For each emotion that moves in a block, how far it is above its rest in each agent.
    pub excesses: Vec<(u32, Lanes)>,
    /// This and the next are the counters of the tick so far.
    pub witnesses_told: u64,
    pub neighbours_checked: u64,
}
