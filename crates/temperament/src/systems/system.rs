//! What every system declares: its data, and how that is saved and explained.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::compile::Loading;
use crate::definitions::Project;
use crate::engine::{Engine, TickHooks};
use crate::persist::{Blank, Matcher, SavedFeelings};
use crate::store::{AgentHooks, AgentSlot, Editor, View, World};

/// A layer of behavior with sections and state of its own. It is a unit struct, which also indexes its part of each
/// kind of data, as in `block.systems[Mind]`. A system uses `()` for a kind that it does not need.
pub(crate) trait System: Loading + AgentHooks + TickHooks {
    /// What loading makes of its sections, in `project.systems`.
    type Definition: Clone + Debug + Default;
    /// Its part of each character, in `character.systems`.
    type Character: Clone + Debug + Default;
    /// What it needs only while a project loads, in `compiler.drafts`.
    type Draft: Default;
    /// Its state for each agent, in `extras.systems`. Box it in an `Option`, so that agents without it pay little.
    type AgentState: Clone + Debug + Default;
    /// Its state for each block of 64 agents, in `block.systems`.
    type BlockState: Debug;
    /// Its state for the whole crowd, in `world.systems`.
    type SharedState: Clone + Debug + Default;
    /// Working space that is never saved, in `engine.scratch`.
    type Scratch: Default;
    /// One agent's state in a save, by name.
    type Saved: Blank + Clone + Debug + Default + Serialize + DeserializeOwned;
    /// The crowd's state in a save, by name.
    type SavedShared: Clone + Debug + Default + Serialize + DeserializeOwned;
    /// Its part of an explanation.
    type Report;

    fn block_state(project: &Project) -> Self::BlockState;

    fn save(engine: &Engine, slot: AgentSlot) -> Self::Saved;

    /// Restores an agent whose keys are in place. Nothing that depends on another system can be worked out yet.
    fn restore(editor: &mut Editor, matcher: &mut Matcher, saved: &Self::Saved);

    /// Restores what depends on other systems, once each has had its turn at [`restore`](Self::restore).
    fn resume(_engine: &mut Engine, _slot: AgentSlot, _: &mut Matcher, _: &Self::Saved, _feelings: SavedFeelings) {}

    fn save_shared(project: &Project, world: &World) -> Self::SavedShared;

    /// Comes after the shared blackboards, and before any agent.
    fn restore_shared(world: &mut World, matcher: &mut Matcher, saved: &Self::SavedShared);

    /// Why no crowd can have saved this, if none can. A save that has been edited may hold anything.
    fn flaw(_saved: &Self::SavedShared) -> Option<&'static str> {
        None
    }

    fn report(engine: &Engine, view: View) -> Self::Report;
}
