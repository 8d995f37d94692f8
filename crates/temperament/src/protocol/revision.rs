//! The revisions of the engine's rules, by which a replay explains why an earlier recording differs.

use serde::{Deserialize, Serialize};

/// Each change to the engine that can make the same calls give other commands, oldest first: the revision that
/// brought it, and what holds since, in words that can follow "since the recording was made, ".
///
/// A new row takes a revision above that of the latest release. A change to a preset needs no row.
const CORRECTIONS: &[(u32, &str)] = &[
    (1, "an outcome that is in counts even if its branch is halted in that think"),
    (1, "a step whose success is in has succeeded, even if a guard in it closes in that think"),
    (1, "an action that was never announced, or that failed, arms no cooldown"),
    (1, "unnamed group cooldowns of different characters are apart"),
    (1, "a change to a map voids only the routes and plans that it can affect"),
    (1, "a place that is walled off is known without a search"),
    (1, "the cells that `FindCell` scores count against the budget"),
    (1, "heat on a large map fades band by band"),
    (1, "a plan notices what changed during a step that failed"),
    (1, "a plan that stops working during a travel is given up at once"),
    (1, "short searches pass long ones, and a halted node's search is cancelled"),
    (1, "an agent that waits for a search or a reservation sleeps, and leaves its think to others"),
    (1, "requests for the game's routes have a cap for each tick"),
    (1, "a trait that a patch adds is varied by its `spread`"),
    (1, "`nearby` counts exactly in a crush, and contagion samples only those within reach"),
    (1, "witnesses beyond `witnesses_per_tick` are told in later ticks"),
    (1, "a group is forgotten once 256 others have been deserted after it"),
    (1, "an agent is not its own candidate in a list of `targets`"),
    (1, "a change to an entity wakes only the agents that it concerns"),
    (1, "`FindCell` also works without a map"),
    (1, "an agent can leave a cell that has closed under it"),
    (1, "a route over cells keeps the heights of its ends"),
    (1, "the game's route is asked for again after a travel on it has failed, or an end has changed floors"),
    (1, "a skip of more than 30,000 steps lengthens them sooner in a large, restless crowd"),
    (1, "a plan foresees the entities, places, lists and fields that its steps change"),
    (1, "`max_targets` counts only targets that can serve, and more are tried if those give no plan"),
    (1, "a reservation of an entity's place holds the entity, and follows it"),
    (1, "an event's `if_leader` reaches the whole group, however far away"),
    (1, "a long search over numbers counts its actions, and may end sooner with another of the cheapest plans"),
    (1, "the larger or smaller of two numbers is never -0, and a bid of -0 equals one of 0"),
    (1, "a line end in a text is one character, also in a file with Windows line ends"),
    (1, "an agent that is as near to two links between waypoints takes the first"),
    (2, "a route is searched for again if the map or an end of the trip has changed during the search"),
    (2, "a link's `length` counts for a part of it, and one who is beside a waypoint can take all its links"),
    (2, "a point query does not walk against a one-way link between waypoints"),
    (2, "searches on meshes and waypoints, and those of wide agents, count all their memory"),
    (2, "a long search over numbers leaves out states that others outdo, and counts for longer"),
];

/// The default, 0, is that of release 0.1.0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Revision(u32);

impl Revision {
    pub(crate) fn current() -> Self {
        Self(CORRECTIONS.iter().map(|&(revision, _)| revision).max().unwrap_or(0))
    }

    /// Whether it has corrections that this engine lacks.
    pub(crate) fn is_later(self) -> bool {
        self > Self::current()
    }

    pub(crate) fn corrections_since(self) -> impl Iterator<Item = &'static str> {
        self.later_rows(CORRECTIONS)
    }

    fn later_rows(self, table: &'static [(u32, &'static str)]) -> impl Iterator<Item = &'static str> {
        table.iter().filter(move |&&(revision, _)| revision > self.0).map(|&(_, words)| words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_later_corrections_are_named() {
        let since = |revision| Revision(revision).later_rows(&[(1, "a"), (1, "b"), (2, "c")]).collect::<String>();
        assert_eq!([0, 1, 2, 3].map(since), ["abc", "c", "", ""]);
    }
}
