//! Making one change to a copy of an agent, and letting it think.

use super::lever::Lever;
use super::sandbox::Sandbox;
use crate::commands::Command;
use crate::definitions::{NodeId, Project};
use crate::exec::{Note, SharedWrite, Tracer};
use crate::formula::DirtyMask;
use crate::value::{EntityId, TacticId};

/// A tactic that ends takes a think to do so, and so may each `Choose` above it.
const THINKS: usize = 3;

/// The ways in which a trial departs from a real think.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms<'a> {
    /// What every roll comes to, in place of the agent's own generator.
    pub roll: Option<f32>,
    /// The only targets that get a try.
    pub targets: Option<&'a [EntityId]>,
}

/// Hears no notes, so a trial is as quick as a game's think.
struct Referee<'a> {
    terms: Terms<'a>,
    has_rolled: bool,
}

impl Tracer for Referee<'_> {
    const IS_ON: bool = false;

    fn note(&mut self, _: NodeId, _: Note) {}

    fn fixed_roll(&mut self) -> Option<f32> {
        self.has_rolled = true;
        self.terms.roll
    }

    fn leaves_out(&self, target: EntityId) -> bool {
        self.terms.targets.is_some_and(|targets| !targets.contains(&target))
    }
}

pub(crate) struct Trials<'e> {
    project: &'e Project,
    sandbox: Sandbox<'e>,
    wanted: TacticId,
    /// Whether a trial is lost once another tactic has begun without the wanted one.
    pub must_be_first: bool,
    /// All that the thinks of the trials have read.
    pub read: DirtyMask,
    /// Whether chance has had a part in any of them.
    pub has_rolled: bool,
    pub count: u32,
}

impl<'e> Trials<'e> {
    pub(crate) fn new(project: &'e Project, sandbox: Sandbox<'e>, wanted: TacticId) -> Self {
        Self { project, sandbox, wanted, must_be_first: false, read: DirtyMask::NOTHING, has_rolled: false, count: 0 }
    }

    pub(crate) fn sandbox(&self) -> &Sandbox<'e> {
        &self.sandbox
    }

    /// Whether the tactic starts within a few thinks of this change. The world is put back afterwards.
    pub(crate) fn starts(&mut self, change: Option<(Lever, f32)>, terms: Terms) -> bool {
        self.count += 1;
        self.sandbox.reset();
        let (world, group) = (&self.sandbox.world, self.sandbox.view().profile().group as usize);
        let boards = (world.board.clone(), world.groups[group].board.clone());
        let handle = world.entities.handle_or_none(change.and_then(|(lever, _)| lever.entity)) as usize;
        let entity = world.entities.by_handle[handle].clone();

        let is_set = change.is_none_or(|(lever, to)| self.sandbox.edit(|editor| lever.set(editor, to)).is_ok());
        let starts = is_set && self.think(terms);

        let world = self.sandbox.world.to_mut();
        (world.board, world.groups[group].board) = boards;
        world.entities.by_handle[handle] = entity;
        starts
    }

    fn think(&mut self, terms: Terms) -> bool {
        for _ in 0..THINKS {
            let referee = Referee { terms, has_rolled: false };
            let (referee, dependencies) = self.sandbox.run(referee, |executor| executor.think(false));
            self.read |= dependencies.mask;
            self.has_rolled |= referee.has_rolled;
            let Sandbox { scratch, world, .. } = &mut self.sandbox;
            let begun = || {
                let commands = scratch.executor.commands.iter();
                commands.filter_map(
                    |command| if let Command::Tactic { tactic, .. } = command { Some(*tactic) } else { None },
                )
            };
            let has_won = begun().any(|tactic| tactic == self.wanted);
            if has_won || (self.must_be_first && begun().next().is_some()) {
                return has_won;
            }
            scratch.executor.commands.clear();
            for SharedWrite { group, holder, key, edit, .. } in scratch.thinker.writes.drain(..) {
                match holder {
                    Some(holder) => world.to_mut().edit_field(self.project, holder, key, edit),
                    None => world.to_mut().apply(self.project, group, key, edit),
                }
            }
            if !dependencies.restless && !dependencies.is_unconfirmed {
                break;
            }
        }
        false
    }
}
