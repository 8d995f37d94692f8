//! An agent's squad, for explanations.

use std::fmt::{Display, Formatter, Result};

use serde::Serialize;

use super::definition::{Duty, Squads, Standing};
use crate::engine::Engine;
use crate::store::{NO_GROUP, View};
use crate::value::{AgentId, Value};

/// Who leads an agent's group, what it has decided, and who has been given what.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SquadReport {
    /// The leader's name, while there is one. Its own explanation has the scores of the squad's tactics.
    pub leader: Option<String>,
    /// The tactics that run in the squad's brain, outermost first.
    pub tactics: Vec<String>,
    /// The roles that are handed out, and those that were last refused.
    pub orders: Vec<OrderReport>,
    /// What keeps the squad from giving orders, where something is known to.
    pub problem: Option<String>,
}

/// A role that one member has been given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OrderReport {
    /// The member.
    #[serde(serialize_with = "crate::value::plain::agent")]
    pub agent: AgentId,
    /// Its name.
    pub name: String,
    /// The role's name.
    pub role: String,
    /// How fit for it the member was when it was given.
    pub fitness: f32,
    /// What the member has made of it.
    pub state: OrderState,
    /// Why it refused.
    pub reason: String,
}

/// What a member has made of its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OrderState {
    /// It is doing something else, and still has time to turn to the role.
    Asked,
    /// The role runs.
    Obeying,
    /// The role has succeeded.
    Done,
    /// It did not take the role up in time, gave it up or failed in it.
    Refused,
}

pub(super) fn report_squad(engine: &Engine, view: View) -> Option<SquadReport> {
    let (project, world) = (view.project, view.world);
    if view.profile().group == NO_GROUP {
        let problem = Some("the agent has joined no group".to_owned());
        return view.character().systems[Squads].map(|_| SquadReport {
            leader: None,
            tactics: Vec::new(),
            orders: Vec::new(),
            problem,
        });
    }
    let (state, leader) =
        (world.systems[Squads].groups.get(&view.group_id())?, world.groups[view.profile().group as usize].leader);
    let name =
        |agent| engine.entity_of(agent).ok().flatten().map_or_else(|| "a member".to_owned(), |own| world.describe(own));
    let order = |duty: &Duty| {
        let (state, reason) = match &duty.standing {
            Standing::Asked { .. } => (OrderState::Asked, ""),
            Standing::Obeying => (OrderState::Obeying, ""),
            Standing::Done => (OrderState::Done, ""),
            Standing::Refused { reason, .. } => (OrderState::Refused, reason.as_str()),
        };
        let role = engine.definitions.tactic_name(duty.role).unwrap_or_default().to_owned();
        OrderReport {
            agent: duty.agent,
            name: name(duty.agent),
            role,
            fitness: duty.fitness,
            state,
            reason: reason.to_owned(),
        }
    };
    let mut tactics = Vec::new();
    if let Some(slot) = leader.and_then(|leader| engine.slot(leader).ok()) {
        let (block, brain) = (&engine.blocks[slot.block()], &engine.view_at(slot).character().program.brain);
        let running =
            brain.running_offers(block.stored_statuses(project, slot.lane()), block.memory_of(project, slot.lane()));
        let of_the_squad = running.filter(|(offer, _)| brain.is_for_the_squad(offer.node));
        tactics.extend(of_the_squad.map(|(offer, _)| project.tactics.name(offer.tactic).to_string()));
    }
    let unfilled = state.unfilled.and_then(|role| engine.definitions.tactic_name(role));
    let problem = match leader.and_then(|leader| engine.view(leader).ok()) {
        Some(leader) if leader.character().systems[Squads].is_none() => {
            Some("the leader's character has no `squad`".to_owned())
        }
        _ => unfilled.map(|role| format!("too few could take {role}")),
    };
    Some(SquadReport { leader: leader.map(name), tactics, orders: state.duties.iter().map(order).collect(), problem })
}

/// One line for the squad, and one for each order.
impl Display for SquadReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        match (&self.leader, &self.tactics[..]) {
            (None, _) => write!(formatter, "squad: it has no leader"),
            (Some(leader), []) => write!(formatter, "squad: {leader} leads"),
            (Some(leader), tactics) => {
                write!(formatter, "squad: {leader} leads, and has chosen {}", tactics.join(", "))
            }
        }?;
        self.problem.iter().try_for_each(|problem| write!(formatter, "; {problem}"))?;
        self.orders.iter().try_for_each(|order| write!(formatter, "\n      {order}"))
    }
}

impl Display for OrderReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let verb = match self.state {
            OrderState::Asked => "is asked to take",
            OrderState::Obeying => "has",
            OrderState::Done => "has done",
            OrderState::Refused => "refused",
        };
        write!(formatter, "{} {verb} {} (fitness {})", self.name, self.role, Value::Number(self.fitness))?;
        if self.reason.is_empty() { Ok(()) } else { write!(formatter, ": {}", self.reason) }
    }
}
