//! What formulas read of agents.

use super::board::Storage;
use super::decisions::Decision;
use super::guards::GuardState;
use crate::definitions::{Catalog, FeatureTypes, NodeId};
use crate::formula::{LANES, Lanes};
use crate::scheduler::{AgentSearches, Client, Hold};
use crate::value::{AgentId, EntityId, Time};

/// State that most agents never need, kept out of line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    pub guards: GuardState,

    /// The handles in each list of entities.
    pub lists: Vec<Vec<u32>>,
    pub searches: AgentSearches,
    pub reservations: Vec<(NodeId, Hold)>,
    /// The entities that each running `ForEach` has yet to reach. A node's last one is its next.
    pub turns_to_come: Vec<(NodeId, EntityId)>,
    /// While a detail level freezes the matrix: each row's value, by its position among the derived formulas.
    pub frozen_rows: Vec<(u32, f32)>,
    /// What each `random` in the brain last gave. It counts only while the call's node runs.
    pub draws: Vec<Option<f32>>,
    /// At most one for each node, in the order of the nodes.
    pub decisions: Vec<Decision>,
    pub systems: <Catalog as FeatureTypes>::AgentStates,
}

impl Extras {
    pub(crate) fn drawn(&self, index: u32) -> Option<f32> {
        *self.draws.get(index as usize)?
    }

    pub(crate) fn keep_drawn(&mut self, index: u32, number: Option<f32>) {
        self.draws.resize(self.draws.len().max(index as usize + 1), None);
        self.draws[index as usize] = number;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub id: AgentId,
    /// Its place in agent order.
    pub order: u64,
    /// The emotions that may be away from rest, each on the bit of its position modulo 64.
    pub moving: u64,
    pub group: u32,
    pub map: Option<u32>,
    pub detail: u8,
    /// Higher ones go first when work has to wait.
    pub priority: u8,
    /// Whether the game finds its routes.
    pub game_routes: bool,
    /// Whether the game tests its lines of sight.
    pub game_rays: bool,
    pub extras: Option<Box<Extras>>,
}

impl Profile {
    pub(crate) fn client(&self) -> Client {
        Client { id: self.id, order: self.order, priority: self.priority }
    }

    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}

/// What formulas read of a block's agents.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct AgentData {
    pub columns: Vec<Lanes>,
    pub character: u32,
    pub profiles: Vec<Profile>,
    pub stamps: Vec<[Time; LANES]>,
    /// When each agent's emotions last changed other than by decay.
    pub felt_at: [Time; LANES],
    /// When every emotion that each agent's decisions read will have come to rest.
    pub calm_at: [Time; LANES],
}

/// One agent's own keys.
pub(crate) struct Own<'a>(pub &'a mut AgentData, pub usize);

impl Storage for Own<'_> {
    #[inline(always)]
    fn number(&mut self, column: usize) -> &mut f32 {
        &mut self.0.columns[column][self.1]
    }

    fn stamp(&mut self, stamp: u32) -> &mut Time {
        &mut self.0.stamps[stamp as usize][self.1]
    }

    fn list(&mut self, list: u32) -> &mut Vec<u32> {
        let lists = &mut self.0.profiles[self.1].extras_mut().lists;
        if lists.len() <= list as usize {
            lists.resize_with(list as usize + 1, Vec::new);
        }
        &mut lists[list as usize]
    }
}
