//! Where maps join the engine.

use std::collections::HashSet;

use super::compile::{MAPS, compile_maps};
use super::links::{LINK_KINDS, compile_link_rules};
use super::saving::{SavedMap, restore_map, save_maps};
use crate::compile::{Compiler, Loading, Phase};
use crate::definitions::Project;
use crate::engine::{Engine, TickHooks};
use crate::persist::{HIGHEST_COUNT, Matcher};
use crate::schema::Section;
use crate::store::{AgentHooks, AgentSlot, Editor, View, World};
use crate::systems::system::System;

/// The system of maps: loading them, changing them while a game runs, and saving those changes.
pub(crate) struct Navigation;

/// Formulas and searches read maps, so the project and the world hold them themselves.
impl System for Navigation {
    type Definition = ();
    type Character = ();
    type Draft = ();
    type AgentState = ();
    type BlockState = ();
    type SharedState = ();
    type Scratch = ();
    type Saved = ();
    type SavedShared = Vec<SavedMap>;
    type Report = ();

    fn block_state(_: &Project) {}

    fn save(_: &Engine, _: AgentSlot) {}

    fn restore(_: &mut Editor, _: &mut Matcher, (): &()) {}

    fn save_shared(project: &Project, world: &World) -> Vec<SavedMap> {
        save_maps(project, world)
    }

    fn restore_shared(world: &mut World, matcher: &mut Matcher, saved: &Vec<SavedMap>) {
        saved.iter().for_each(|map| restore_map(matcher, world, map));
    }

    fn flaw(saved: &Vec<SavedMap>) -> Option<&'static str> {
        let mut names = HashSet::new();
        if saved.iter().any(|map| map.revision > HIGHEST_COUNT) {
            return Some("one of its counts is out of range");
        }
        (!saved.iter().all(|map| names.insert(&map.name))).then_some("it holds a map twice")
    }

    fn report(_: &Engine, _: View) {}
}

impl Loading for Navigation {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        match phase {
            Phase::Names => compile_maps(compiler),
            Phase::Rules => compile_link_rules(compiler),
            Phase::Keys | Phase::Tactics | Phase::Characters | Phase::Last => {}
        }
    }

    fn sections() -> Vec<Section> {
        vec![MAPS, LINK_KINDS]
    }
}

impl AgentHooks for Navigation {}

impl TickHooks for Navigation {}
