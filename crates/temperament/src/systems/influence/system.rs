//! Where influence maps join the engine.

use serde::{Deserialize, Serialize};

use super::compile::{INFLUENCES, compile_influences, declare_layers};
use super::definition::{Influence, Influences};
use super::spreading::{Spreading, SpreadingScratch, forget_stamps, spread_influences};
use super::stamp::Stamp;
use crate::compile::{Compiler, Loading, Phase};
use crate::definitions::Project;
use crate::engine::{Engine, TickHooks};
use crate::persist::Matcher;
use crate::schema::Section;
use crate::store::{AgentHooks, AgentSlot, Editor, MAX_ENTITIES, View, World};
use crate::systems::system::System;
use crate::value::Time;

/// Kept by position, so it fits only the very same definitions. Under others the layer is spread afresh.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedSpreading {
    due: Time,
    next: u32,
    /// Each with its entity's handle and its map.
    stamps: Vec<(u32, u32, Stamp)>,
}

impl System for Influences {
    type Definition = Vec<Influence>;
    type Character = ();
    type Draft = ();
    type AgentState = ();
    type BlockState = ();
    type SharedState = Vec<Spreading>;
    type Scratch = SpreadingScratch;
    type Saved = ();
    type SavedShared = Vec<SavedSpreading>;
    type Report = ();

    fn block_state(_: &Project) {}

    fn save(_: &Engine, _: AgentSlot) {}

    fn restore(_: &mut Editor, _: &mut Matcher, (): &()) {}

    fn save_shared(_: &Project, world: &World) -> Vec<SavedSpreading> {
        let saved = |Spreading { due, next, stamps }: &Spreading| {
            let stamps = stamps.iter().map(|(&(handle, map), stamp)| (handle, map, stamp.clone())).collect();
            SavedSpreading { due: *due, next: *next, stamps }
        };
        world.systems[Influences].iter().map(saved).collect()
    }

    fn restore_shared(world: &mut World, matcher: &mut Matcher, saved: &Vec<SavedSpreading>) {
        if !matcher.exact {
            for live in &mut world.maps {
                let cells = usize::from(live.grid.width()) * usize::from(live.grid.height());
                for layer in 0..matcher.project.kept_layers {
                    live.edit_layer(layer, std::iter::once(0..cells), true, |_, run| run.fill(0.0));
                }
            }
            return;
        }
        let maps = &world.maps;
        let restored = |SavedSpreading { due, next, stamps }: &SavedSpreading| {
            let fitting = stamps
                .iter()
                .filter(|(_, map, stamp)| maps.get(*map as usize).is_some_and(|map| stamp.fits(&map.grid)));
            let stamps = fitting.map(|(handle, map, stamp)| ((*handle, *map), stamp.clone())).collect();
            Spreading { due: *due, next: (*next).min(MAX_ENTITIES as u32), stamps }
        };
        world.systems[Influences] = saved.iter().map(restored).collect();
    }

    fn report(_: &Engine, _: View) {}
}

impl Loading for Influences {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        match phase {
            Phase::Keys => declare_layers(compiler),
            Phase::Rules => compile_influences(compiler),
            Phase::Names | Phase::Tactics | Phase::Characters | Phase::Last => {}
        }
    }

    fn sections() -> Vec<Section> {
        vec![INFLUENCES]
    }
}

impl AgentHooks for Influences {}

impl TickHooks for Influences {
    fn before_think(engine: &mut Engine) {
        spread_influences(engine);
    }

    fn map_replaced(engine: &mut Engine, map: u32) {
        forget_stamps(engine, map);
    }
}
