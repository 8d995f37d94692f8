//! Where interactions join the engine.

use super::compile::{INTERACTIONS, compile_interactions, declare_lists, generate_sides};
use super::definition::{History, Interaction, Interactions, Meeting};
use super::meetings::move_meetings_on;
use super::report::{InteractionReport, report_interactions};
use crate::compile::{Compiler, Generated, Loading, Phase, Sections};
use crate::definitions::Project;
use crate::engine::{Engine, TickHooks};
use crate::nodes::Cue;
use crate::persist::{Matcher, SavedName};
use crate::schema::Section;
use crate::store::{AgentHooks, AgentSlot, Editor, View, World};
use crate::systems::system::System;
use crate::value::Table;

impl System for Interactions {
    type Definition = Table<Interaction>;
    type Character = ();
    type Draft = ();
    type AgentState = Option<Box<History>>;
    type BlockState = ();
    /// In the order in which they were proposed.
    type SharedState = Vec<Meeting>;
    type Scratch = ();
    type Saved = Option<Box<History>>;
    type SavedShared = Vec<Meeting<SavedName>>;
    type Report = Vec<InteractionReport>;

    fn block_state(_: &Project) {}

    fn save(engine: &Engine, slot: AgentSlot) -> Self::Saved {
        engine.view_at(slot).extras()?.systems[Interactions].clone()
    }

    fn restore(editor: &mut Editor, matcher: &mut Matcher, saved: &Self::Saved) {
        if let Some(mut history) = saved.clone() {
            history.0.iter_mut().for_each(|past| past.time = (matcher.moment(past.time) as i64).max(0) as u64);
            editor.profile().extras_mut().systems[Interactions] = Some(history);
        }
    }

    fn save_shared(project: &Project, world: &World) -> Self::SavedShared {
        let name = |meeting: &Meeting| project.systems[Interactions].name(meeting.interaction).clone();
        world.systems[Interactions].iter().map(|meeting| meeting.of(name(meeting))).collect()
    }

    fn restore_shared(world: &mut World, matcher: &mut Matcher, saved: &Self::SavedShared) {
        let interactions = &matcher.project.systems[Interactions];
        let found =
            saved.iter().filter_map(|one| Some(one.of(matcher.find("interaction", interactions, &one.interaction)?)));
        world.systems[Interactions] = found.collect();
    }

    fn flaw(saved: &Self::SavedShared) -> Option<&'static str> {
        saved
            .iter()
            .any(|one| !(Cue::WAIT..Cue::WITHDRAW).contains(&one.cue))
            .then_some("an interaction is out of range")
    }

    fn report(_: &Engine, view: View) -> Self::Report {
        report_interactions(view)
    }
}

impl Loading for Interactions {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        match phase {
            Phase::Keys => declare_lists(compiler),
            Phase::Tactics => compile_interactions(compiler),
            Phase::Names | Phase::Rules | Phase::Characters | Phase::Last => {}
        }
    }

    fn sections() -> Vec<Section> {
        vec![INTERACTIONS]
    }

    fn generate(sections: &Sections, add: &mut dyn FnMut(Generated)) {
        generate_sides(sections, add);
    }
}

impl AgentHooks for Interactions {}

impl TickHooks for Interactions {
    fn after_think(engine: &mut Engine, first: usize) {
        if engine.definitions.project.systems[Interactions].len() > 0 {
            move_meetings_on(engine, &engine.definitions.project.clone(), first);
        }
    }
}
