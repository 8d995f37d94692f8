//! The groups of a crowd. They come and go without end, so only so many of those that everyone has left are kept.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Index, IndexMut};

use super::board::Board;
use crate::definitions::Layout;
use crate::value::{AgentId, GroupId, IdMap};

/// The number of the group of every agent that has joined no other. Its members are strangers to each other.
pub(crate) const NO_GROUP: u32 = 0;

/// Past this many deserted groups, the one that has stood empty longest is forgotten.
const MOST_DESERTED: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub id: GroupId,
    /// How many groups the crowd had met before it. A group's number may change in a load, and this does not.
    pub order: u64,
    pub board: Board,
    pub leader: Option<AgentId>,
    /// By their places in agent order. Empty for the default group.
    pub members: BTreeMap<u64, AgentId>,
}

/// By number. A forgotten group's number goes to a later one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    by_number: Vec<Group>,
    numbers: IdMap<u32>,
    free: Vec<u32>,
    /// The groups without members that may be forgotten, oldest first.
    deserted: VecDeque<u32>,
    /// How many groups the crowd has ever met.
    pub met: u64,
}

impl Groups {
    pub(crate) fn find(&self, id: GroupId) -> Option<u32> {
        self.numbers.get(&id.0).copied()
    }

    /// The number of a group, which now exists.
    pub(crate) fn find_or_add(&mut self, id: GroupId, layout: &Layout) -> u32 {
        *self.numbers.entry(id.0).or_insert_with(|| {
            let group =
                Group { id, order: self.met, board: Board::new(layout), leader: None, members: BTreeMap::new() };
            self.met = self.met.saturating_add(1);
            if let Some(number) = self.free.pop() {
                self.by_number[number as usize] = group;
                return number;
            }
            self.by_number.push(group);
            self.by_number.len() as u32 - 1
        })
    }

    /// Each group that is known, with its number.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &Group)> {
        (0..).zip(&self.by_number).filter(|(number, group)| self.find(group.id) == Some(*number))
    }

    /// This includes the boards of forgotten groups, which nothing reads.
    pub(crate) fn boards_mut(&mut self) -> impl Iterator<Item = &mut Board> {
        self.by_number.iter_mut().map(|group| &mut group.board)
    }

    pub(crate) fn add_member(&mut self, number: u32, order: u64, agent: AgentId) {
        if number != NO_GROUP {
            self.keep(number);
            self[number as usize].members.insert(order, agent);
        }
    }

    pub(crate) fn remove_member(&mut self, number: u32, order: u64) {
        self[number as usize].members.remove(&order);
    }

    fn is_empty(&self, number: u32) -> bool {
        number != NO_GROUP && self[number as usize].members.is_empty()
    }

    /// Keeps a group without members for as long as it stays so.
    pub(crate) fn keep(&mut self, number: u32) {
        if self.is_empty(number) {
            self.deserted.retain(|&other| other != number);
        }
    }

    /// Makes a group the newest of the deserted, if it has no members. Gives the group that this pushes out.
    pub(crate) fn desert(&mut self, number: u32) -> Option<GroupId> {
        self.keep(number);
        self.deserted.extend(self.is_empty(number).then_some(number));
        let forgotten = (self.deserted.len() > MOST_DESERTED).then(|| self.deserted.pop_front())??;
        let id = self[forgotten as usize].id;
        self.numbers.remove(&id.0);
        self.free.push(forgotten);
        Some(id)
    }

    pub(crate) fn deserted(&self) -> impl Iterator<Item = GroupId> {
        self.deserted.iter().map(|&number| self[number as usize].id)
    }
}

impl Index<usize> for Groups {
    type Output = Group;

    #[inline(always)]
    fn index(&self, number: usize) -> &Group {
        &self.by_number[number]
    }
}

impl IndexMut<usize> for Groups {
    #[inline(always)]
    fn index_mut(&mut self, number: usize) -> &mut Group {
        &mut self.by_number[number]
    }
}
