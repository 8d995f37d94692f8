//! Where needs and schedules join the engine.

use super::growth::{NEEDS, Need, compile_needs, declare_needs, grow_needs, start_needs};
use super::schedules::{SCHEDULES, declare_schedules, read_schedule};
use crate::compile::{Compiler, Loading, Phase, Typed};
use crate::definitions::Project;
use crate::engine::{Engine, TickHooks};
use crate::exec::Describer;
use crate::persist::Matcher;
use crate::report::NamedValue;
use crate::schema::Section;
use crate::source::Span;
use crate::store::{AgentHooks, AgentSlot, Editor, View, World};
use crate::systems::system::System;
use crate::value::{KeyIndex, Time};

pub(crate) struct Needs;

#[derive(Clone, Debug, Default)]
pub(crate) struct NeedsDefinition {
    needs: Vec<Need>,
    schedules: Vec<KeyIndex>,
}

/// Needs are keys, and are saved with the others.
impl System for Needs {
    type Definition = NeedsDefinition;
    type Character = ();
    type Draft = ();
    type AgentState = ();
    type BlockState = ();
    type SharedState = ();
    type Scratch = ();
    type Saved = ();
    type SavedShared = ();
    type Report = [Vec<NamedValue>; 2];

    fn block_state(_: &Project) {}

    fn save(_: &Engine, _: AgentSlot) {}

    fn restore(_: &mut Editor, _: &mut Matcher, (): &()) {}

    fn save_shared(_: &Project, _: &World) {}

    fn restore_shared(_: &mut World, _: &mut Matcher, (): &()) {}

    /// Each need, and each schedule.
    fn report(engine: &Engine, view: View) -> Self::Report {
        let (own, describer) = (&view.project.systems[Needs], Describer::new(view, &engine.scheduler));
        let needs = own.needs.iter().map(|need| describer.key(need.key));
        [needs.collect(), own.schedules.iter().map(|&key| describer.key(key)).collect()]
    }
}

impl Loading for Needs {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        if phase == Phase::Keys {
            let (needs, schedules) = (declare_needs(compiler), declare_schedules(compiler));
            compiler.project.systems[Needs] = NeedsDefinition { needs, schedules };
        } else if phase == Phase::Rules {
            let mut needs = std::mem::take(&mut compiler.project.systems[Needs].needs);
            compile_needs(compiler, &mut needs);
            compiler.project.systems[Needs].needs = needs;
        }
    }

    fn sections() -> Vec<Section> {
        vec![NEEDS, SCHEDULES]
    }

    fn read_key(compiler: &mut Compiler, key: KeyIndex, span: Span) -> Option<Typed> {
        let position = compiler.project.systems[Needs].schedules.binary_search(&key).ok()?;
        read_schedule(compiler, key, compiler.entries("schedules")[position], span)
    }
}

impl AgentHooks for Needs {
    fn placed(editor: &mut Editor) {
        start_needs(editor, &editor.project.systems[Needs].needs);
    }
}

impl TickHooks for Needs {
    fn pass_time(engine: &mut Engine, until: Time) {
        if !engine.definitions.project.systems[Needs].needs.is_empty() {
            let project = engine.definitions.project.clone();
            grow_needs(engine, &project.systems[Needs].needs, until);
        }
    }
}
