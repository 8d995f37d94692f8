//! Where objects join the engine.

use super::offers::{OBJECTS, compile_offers, generate_offers, list_name};
use crate::compile::{Compiler, Generated, Loading, Phase, Sections, warn_if_never_offered};
use crate::definitions::{Error, Project, Scope, TacticKind};
use crate::engine::{Engine, TickHooks};
use crate::persist::Matcher;
use crate::schema::Section;
use crate::store::{AgentHooks, AgentSlot, Edit, Editor, NO_GROUP, View, World};
use crate::systems::system::System;
use crate::value::{EntityId, KeyIndex, Table, ValueType};

pub(crate) struct Objects;

pub(crate) fn set_object(engine: &mut Engine, entity: EntityId, kind: &str) -> Result<(), Error> {
    let (project, world) = (&*engine.definitions.project, &mut engine.world);
    let (kinds, handle) = (&project.systems[Objects], world.entities.handle(entity)?);
    if !kind.is_empty() && kinds.find(kind).is_none() {
        return Err(Error::unknown("kind of object", kind, kinds.names()));
    }
    for (_, name, &list) in kinds.iter() {
        let is_listed = project.keys[list].list.is_some_and(|list| world.board.lists[list as usize].contains(&handle));
        if is_listed != (name == kind) {
            world.apply(project, NO_GROUP, list, if is_listed { Edit::Remove(handle) } else { Edit::Add(handle) });
        }
    }
    Ok(())
}

/// All its state is in a list of the world for each kind, which is saved like any other key.
impl System for Objects {
    type Definition = Table<KeyIndex>;
    type Character = ();
    type Draft = ();
    type AgentState = ();
    type BlockState = ();
    type SharedState = ();
    type Scratch = ();
    type Saved = ();
    type SavedShared = ();
    type Report = ();

    fn block_state(_: &Project) {}

    fn save(_: &Engine, _: AgentSlot) {}

    fn restore(_: &mut Editor, _: &mut Matcher, (): &()) {}

    fn save_shared(_: &Project, _: &World) {}

    fn restore_shared(_: &mut World, _: &mut Matcher, (): &()) {}

    fn report(_: &Engine, _: View) {}
}

impl Loading for Objects {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        match phase {
            Phase::Keys => {
                for entry in compiler.entries("objects") {
                    let list =
                        compiler.supplied_key(&list_name(entry.name), Scope::World, ValueType::Entities, entry.span);
                    compiler.project.systems[Objects].push(entry.name, list);
                }
            }
            Phase::Tactics => compile_offers(compiler),
            Phase::Characters if !compiler.entries("objects").is_empty() => {
                let tactics = compiler.project.tactics.iter();
                let offers: Vec<_> = tactics
                    .filter(|(.., one)| matches!(one.kind, TacticKind::Offer(_)))
                    .map(|(index, ..)| index)
                    .collect();
                warn_if_never_offered(
                    compiler,
                    offers,
                    "give a `Choose` the field `objects: true`, or plan for a goal that it bears on",
                );
            }
            Phase::Names | Phase::Rules | Phase::Characters | Phase::Last => {}
        }
    }

    fn sections() -> Vec<Section> {
        vec![OBJECTS]
    }

    fn generate(sections: &Sections, add: &mut dyn FnMut(Generated)) {
        generate_offers(sections, add);
    }

    fn renamable(project: &Project) -> Vec<String> {
        let offers = project.tactics.iter().filter(|(.., tactic)| matches!(tactic.kind, TacticKind::Offer(_)));
        offers.filter_map(|(_, name, _)| Some(name.split_once('.')?.1.to_owned())).collect()
    }
}

impl AgentHooks for Objects {}

impl TickHooks for Objects {}
