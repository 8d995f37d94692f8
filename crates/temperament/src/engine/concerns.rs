//! Whom a change to an entity's fields wakes: the sleeping agents that have read a field, and can name that entity.
//!
//! An agent names an entity through a key that its last think read, as the target of something that runs, or through
//! a field of an entity that it names in one of these ways.

use smallvec::SmallVec;

use super::state::Engine;
use crate::definitions::{Key, Project, Scope};
use crate::formula::DirtyMask;
use crate::scheduler::Hold;
use crate::store::{Block, Board, Marks, World, lanes, lanes_where};
use crate::value::{EntityId, ValueType};

/// Where a change still spreads after so many steps from field to field, it wakes all who read any field.
const MOST_LINKS: usize = 4;

type Keys<'p> = SmallVec<[&'p Key; 16]>;

pub(super) fn wake_the_concerned(engine: &mut Engine) {
    if engine.world.touched.is_empty() {
        return;
    }
    let (project, mut touched) = (&*engine.definitions.project, std::mem::take(&mut engine.world.touched));
    if !engine.world.changed.overlaps(DirtyMask::ENTITIES) && engine.blocks.iter().any(|block| readers(block) != 0) {
        if spread_to_holders(project, &engine.world, &mut touched) {
            wake_readers(engine, &touched);
        } else {
            engine.world.changed |= DirtyMask::ENTITIES;
        }
    }
    touched.clear();
    engine.world.touched = touched;
}

/// The agents that rest on something that they have read of an entity.
fn readers(block: &Block) -> u64 {
    let resting = block.occupied & (!block.awake | block.settled);
    if resting == 0 { 0 } else { resting & lanes_where(|lane| block.masks[lane].overlaps(DirtyMask::ENTITIES)) }
}

fn holders(keys: &[Key], scope: Scope) -> Keys<'_> {
    let holds_entities = |key: &&Key| matches!(key.value_type, ValueType::Entity | ValueType::Entities);
    keys.iter().filter(|key| key.scope == scope && key.is_stored()).filter(holds_entities).collect()
}

/// The masks of those of these keys that hold a touched entity on this board.
fn holding(board: &Board, keys: &[&Key], touched: &Marks) -> DirtyMask {
    let holds = |key: &&&Key| match key.list {
        Some(list) => board.lists[list as usize].iter().any(|&handle| touched.contains(handle)),
        None => touched.contains(board.numbers[key.column as usize] as u32),
    };
    keys.iter().filter(holds).fold(DirtyMask::NOTHING, |mask, key| mask | key.mask)
}

/// Adds each entity whose fields lead to a touched one. False if that has not come to an end.
fn spread_to_holders(project: &Project, world: &World, touched: &mut Marks) -> bool {
    let fields = holders(project.fields.items(), Scope::Entity);
    fields.is_empty()
        || (0..MOST_LINKS).any(|_| {
            let mut is_complete = true;
            for (entity, handle) in world.entities.by_handle.iter().zip(0..) {
                let Some(entity) = entity.as_ref().filter(|_| !touched.contains(handle)) else { continue };
                if holding(&entity.fields, &fields, touched) != DirtyMask::NOTHING {
                    touched.insert(handle);
                    is_complete = false;
                }
            }
            is_complete
        })
}

fn wake_readers(engine: &mut Engine, touched: &Marks) {
    let (project, world, of_groups) = (&*engine.definitions.project, &engine.world, &mut engine.schedule.concerns);
    let [own, group_keys, world_keys] =
        [Scope::Agent, Scope::Group, Scope::World].map(|scope| holders(project.keys.items(), scope));
    let of_world = holding(&world.board, &world_keys, touched);
    of_groups.clear();
    for block in &mut engine.blocks {
        for lane in lanes(readers(block)) {
            let (view, read) = (block.view(project, world, lane), block.masks[lane]);
            let group = view.profile().group;
            let mut of_group = || {
                let board = &world.groups[group as usize].board;
                *of_groups.entry(group.into()).or_insert_with(|| holding(board, &group_keys, touched))
            };
            let holds = |key: &&Key| {
                read.overlaps(key.mask)
                    && (0..).map_while(|index| view.handle_at(key, index)).any(|handle| touched.contains(handle))
            };
            let is_touched = |entity| touched.contains(world.entities.handle_or_none(Some(entity)));
            if read.overlaps(of_world)
                || own.iter().any(holds)
                || (!group_keys.is_empty() && read.overlaps(of_group()))
                || any_target(project, block, lane, is_touched)
            {
                block.wake_for(lane, DirtyMask::ENTITIES);
            }
        }
    }
}

/// Whether it holds for any target that the agent keeps outside its keys.
fn any_target(project: &Project, block: &Block, lane: usize, holds: impl Fn(EntityId) -> bool) -> bool {
    let brain = &project.character(block.data.character).program.brain;
    let (statuses, memory) = (block.stored_statuses(project, lane), block.memory_of(project, lane));
    let mut running = brain.target_words.iter().filter(|(node, _)| statuses[*node].is_running());
    running.any(|&(node, word)| holds(EntityId(memory[brain.words(node)][word])))
        || block.data.profiles[lane].extras.as_ref().is_some_and(|extras| {
            let guarded = extras.guards.waits.iter().map(|(used, _)| used).chain(&extras.guards.forced);
            let queries = extras.searches.results.iter().map(|result| &result.query);
            let asked = queries.flat_map(|query| query.targets.iter().chain([&query.target]).copied());
            let steps = extras.searches.results.iter().flat_map(|result| &result.bound).flat_map(|plan| &plan.steps);
            let bound = steps.flat_map(|step| step.picks.into_iter().chain([step.target]));
            let held = extras
                .reservations
                .iter()
                .map(|(_, hold)| if let Hold::Share(share) = hold { Some(share.thing) } else { None });
            guarded.map(|used| used.target).chain(asked).chain(bound).chain(held).flatten().any(holds)
        })
}
