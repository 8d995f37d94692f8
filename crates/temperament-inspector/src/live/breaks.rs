//! Breakpoints, which are tested on the inspector's own copy of the game.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use temperament::{AgentId, Command, Happening, HappeningKind, Probe};

use crate::Error;
use crate::run::{Run, entity_name};

const MOST_BREAKS: usize = 32;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Breakpoint {
    kind: Kind,
    /// A tactic's name, or a condition.
    text: String,
    /// By name, so that it outlasts a restart of the game. `None` is any agent.
    agent: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Tactic,
    Formula,
}

#[derive(Serialize)]
pub(super) struct Hit {
    /// Counts the hits.
    number: u64,
    time: f64,
    agent: usize,
    breakpoint: Breakpoint,
}

struct Armed {
    breakpoint: Breakpoint,
    /// A formula breaks when it comes to hold, so not again for these.
    holds_for: HashSet<AgentId>,
    /// Why it cannot be tested on the project that the game runs now.
    fault: Option<String>,
}

#[derive(Default)]
pub(super) struct Breaks {
    armed: Vec<Armed>,
    /// Of the formulas without a fault, in order. `None` if there are none, or if it has to be made anew.
    probe: Option<Probe>,
    /// No other takes its place until the designer goes on.
    pub hit: Option<Hit>,
    hits: u64,
}

impl Breaks {
    pub(super) fn all(&self, run: Option<&Run>) -> Vec<Value> {
        let is_absent =
            |name: &&String| run.is_some_and(|run| run.overview().agents.iter().all(|track| track.name != **name));
        let describe = |Armed { breakpoint, fault, .. }: &Armed| {
            let absence =
                breakpoint.agent.as_ref().filter(is_absent).map(|name| format!("No agent is named {name} yet."));
            json!({"breakpoint": breakpoint, "fault": fault.clone().or(absence)})
        };
        self.armed.iter().map(describe).collect()
    }

    pub(super) fn add(&mut self, breakpoint: Breakpoint, run: Option<&Run>) -> Result<(), Error> {
        let replay = run.and_then(|run| run.head().replay());
        let replay = replay.ok_or_else(|| Error::refused("The game has not sent a tick yet."))?;
        match breakpoint.kind {
            Kind::Tactic => _ = replay.crowd().definitions().tactic(&breakpoint.text)?,
            Kind::Formula => _ = Probe::new(replay, vec![breakpoint.text.clone()])?,
        }
        self.remove(&breakpoint);
        if self.armed.len() == MOST_BREAKS {
            return Err(Error::Refused(format!("There can be at most {MOST_BREAKS} breakpoints.")));
        }
        self.armed.push(Armed { breakpoint, holds_for: HashSet::new(), fault: None });
        Ok(())
    }

    pub(super) fn remove(&mut self, breakpoint: &Breakpoint) {
        self.armed.retain(|armed| armed.breakpoint != *breakpoint);
        self.probe = None;
    }

    /// For a new run.
    pub(super) fn begin_again(&mut self, run: &Run) {
        (self.probe, self.hit) = (None, None);
        self.armed.iter_mut().for_each(|armed| (armed.holds_for, armed.fault) = (HashSet::new(), None));
        self.review(run);
    }

    /// Agents are named afresh in each run: by their entity if they have one by then, and otherwise by a number.
    pub(super) fn follow_agents(&mut self, earlier: &Run, later: &Run) {
        for name in self.armed.iter_mut().filter_map(|armed| armed.breakpoint.agent.as_mut()) {
            let Some(was) = earlier.overview().agents.iter().position(|track| track.name == *name) else { continue };
            let (agent, character) = (earlier.agents()[was], &earlier.overview().agents[was].character);
            let Some(now) = later.agents().iter().position(|&other| other == agent) else { continue };
            // A game that has restarted may have given the id to someone else.
            let entity_in = |run: &Run| {
                let crowd = run.head().crowd();
                crowd.entity_of(agent).ok().map(|entity| entity.map(|entity| entity_name(crowd, entity)))
            };
            let track = &later.overview().agents[now];
            if entity_in(earlier) == entity_in(later) && track.character == *character {
                name.clone_from(&track.name);
            }
        }
    }

    /// A reload may mend a formula, or take a tactic away.
    fn review(&mut self, run: &Run) {
        let Some(replay) = run.head().replay() else { return };
        for Armed { breakpoint, holds_for, fault } in &mut self.armed {
            if breakpoint.kind == Kind::Tactic {
                *fault = replay.crowd().definitions().tactic(&breakpoint.text).err().map(|error| error.to_string());
            } else if fault.is_some() && Probe::new(replay, vec![breakpoint.text.clone()]).is_ok() {
                (*fault, *holds_for, self.probe) = (None, HashSet::new(), None);
            }
        }
    }

    /// Tests the run's latest tick. Gives whether that made a new hit.
    pub(super) fn check(&mut self, run: &Run, happenings: &[Happening]) -> bool {
        // Only a reload or a load concerns no agent.
        if happenings.iter().any(|happening| happening.agent.is_none()) {
            self.review(run);
        }
        self.bring_probe_to(run);
        let (definitions, mut formulas, mut first) = (run.head().crowd().definitions(), 0, None);
        for Armed { breakpoint, holds_for, .. } in self.armed.iter_mut().filter(|armed| armed.fault.is_none()) {
            let agents = run.agents().iter().copied().zip(&run.overview().agents).enumerate();
            let meant =
                agents.filter(|(_, (_, track))| breakpoint.agent.as_ref().is_none_or(|name| *name == track.name));
            let mut meant = meant.map(|(position, (agent, _))| (position, agent));
            let found = match (breakpoint.kind, &mut self.probe) {
                (Kind::Tactic, _) => {
                    let starters = happenings.iter().filter_map(|happening| match happening.kind {
                        HappeningKind::Command(Command::Tactic { agent, tactic, .. }) => {
                            (definitions.tactic_name(tactic) == Some(&breakpoint.text)).then_some(agent)
                        }
                        _ => None,
                    });
                    let starters: HashSet<_> = starters.collect();
                    meant.find(|(_, agent)| starters.contains(agent))
                }
                (Kind::Formula, Some(probe)) => {
                    let holders: Vec<_> = meant.filter(|&(_, agent)| probe.holds(formulas, agent)).collect();
                    let before = std::mem::replace(holds_for, holders.iter().map(|&(_, agent)| agent).collect());
                    formulas += 1;
                    holders.into_iter().find(|(_, agent)| !before.contains(agent))
                }
                (Kind::Formula, None) => None,
            };
            first = first.or_else(|| found.map(|(position, _)| (position, breakpoint.clone())));
        }
        let Some((agent, breakpoint)) = first.filter(|_| self.hit.is_none()) else { return false };
        self.hits += 1;
        self.hit = Some(Hit { number: self.hits, time: run.overview().end, agent, breakpoint });
        true
    }

    fn bring_probe_to(&mut self, run: &Run) {
        let Some(replay) = run.head().replay() else { return };
        if self.probe.as_mut().is_some_and(|probe| probe.follow(replay).is_ok()) {
            return;
        }
        let is_tested = |armed: &&mut Armed| armed.breakpoint.kind == Kind::Formula && armed.fault.is_none();
        let mut formulas: Vec<_> = self.armed.iter_mut().filter(is_tested).collect();
        let texts: Vec<_> = formulas.iter().map(|armed| armed.breakpoint.text.clone()).collect();
        self.probe = if texts.is_empty() { None } else { Probe::new(replay, texts).ok() };
        for armed in formulas.iter_mut().filter(|_| self.probe.is_none()) {
            armed.fault = Probe::new(replay, vec![armed.breakpoint.text.clone()]).err().map(|error| error.to_string());
        }
    }
}
