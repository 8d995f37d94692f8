//! Where senses join the engine.

use std::collections::VecDeque;

use super::compile::{OF_CHARACTER, SENSES, compile_senses, set_own_senses};
use super::definition::{OwnSenses, Senses, SensesDefinition};
use super::facing::show_facing;
use super::hearing::{Acoustics, Sound, add_own_sound, carry_sounds};
use super::inputs::{FUNCTIONS, read_facing, read_name};
use super::line::Line;
use super::news::News;
use super::noticing::{Outlook, forget_entity};
use super::rays::send_point_rays;
use super::report::SensesReport;
use super::reporting::report_senses;
use super::rounds::{Rounds, join_line, let_agents_look};
use super::saving::{SavedPerception, SavedSenses, restore_perception, restore_senses, save_perception, save_senses};
use super::sharing::{Reports, publish};
use super::state::{Perception, perception, perception_mut};
use crate::compile::{Compiler, Context, FunctionEntry, Given, Loading, Phase, Typed};
use crate::definitions::{Character, Project};
use crate::engine::{Engine, TickHooks};
use crate::formula::Slot;
use crate::persist::Matcher;
use crate::schema::{Field, Host, Section};
use crate::source::Span;
use crate::store::{AgentHooks, AgentSlot, Editor, View, World};
use crate::syntax::Name;
use crate::systems::system::System;
use crate::value::time::postpone;
use crate::value::{AgentId, EventIndex, Parts, Time};

#[derive(Clone, Debug, Default)]
pub(crate) struct SharedSenses {
    pub line: Line,
    pub looks_made: u64,
    pub reports: Reports,
    /// Oldest first.
    pub sounds: VecDeque<Sound>,
    /// The agents whose point queries have rays to send, oldest first.
    pub askers: VecDeque<AgentId>,
}

#[derive(Debug, Default)]
pub(crate) struct SensesScratch {
    pub rounds: Rounds,
    pub acoustics: Acoustics,
    /// For a look that the game has answered.
    pub answered: Outlook,
    /// How many more rays this tick may ask for.
    pub rays_left: u64,
    /// `None` in a game.
    pub news: Option<Vec<News>>,
}

impl System for Senses {
    type Definition = SensesDefinition;
    type Character = OwnSenses;
    type Draft = ();
    type AgentState = Option<Box<Perception>>;
    type BlockState = ();
    type SharedState = SharedSenses;
    type Scratch = SensesScratch;
    type Saved = Option<Box<SavedPerception>>;
    type SavedShared = SavedSenses;
    type Report = SensesReport;

    fn block_state(_: &Project) {}

    fn save(engine: &Engine, slot: AgentSlot) -> Self::Saved {
        save_perception(engine.view_at(slot)).map(Box::new)
    }

    fn restore(editor: &mut Editor, matcher: &mut Matcher, saved: &Self::Saved) {
        saved.iter().for_each(|saved| restore_perception(editor, matcher, saved));
    }

    fn save_shared(project: &Project, world: &World) -> SavedSenses {
        save_senses(project, world)
    }

    fn restore_shared(world: &mut World, matcher: &mut Matcher, saved: &SavedSenses) {
        restore_senses(world, matcher, saved);
    }

    fn report(engine: &Engine, view: View) -> SensesReport {
        report_senses(engine, view)
    }
}

impl Loading for Senses {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        if phase == Phase::Rules {
            compile_senses(compiler);
        }
    }

    fn sections() -> Vec<Section> {
        vec![SENSES]
    }

    fn functions() -> impl Iterator<Item = &'static FunctionEntry> {
        FUNCTIONS.iter()
    }

    fn fields(host: Host) -> Vec<Field> {
        Vec::from_iter((host == Host::Character).then_some(OF_CHARACTER))
    }

    fn extend_character<'a>(compiler: &mut Compiler<'a>, character: &mut Character, fields: Given<'a>) {
        set_own_senses(compiler, &mut character.systems[Senses], fields);
    }

    fn read_name(compiler: &mut Compiler, name: &Name, _: &Context) -> Option<Option<Typed>> {
        read_name(compiler, name).map(Some)
    }

    fn read_member(compiler: &mut Compiler, holder: Slot, name: &Name, span: Span) -> Option<Typed> {
        (name.text == "facing").then(|| read_facing(compiler, holder, span))?
    }
}

impl AgentHooks for Senses {
    fn placed(editor: &mut Editor) {
        join_line(editor);
    }

    fn leaving(editor: &mut Editor) {
        publish(editor, &[]);
    }

    fn identified(editor: &mut Editor) {
        show_facing(editor);
    }

    fn postpone(editor: &mut Editor, by: Time) {
        if perception(editor.view()).is_some() {
            let own = perception_mut(editor);
            let times = own.sightings.iter_mut().map(|one| &mut one.seen_at).chain([&mut own.looked_at]);
            times.chain(own.heard.as_mut().map(|heard| &mut heard.time)).for_each(|time| postpone(time, by));
        }
    }

    fn paused(editor: &mut Editor) {
        publish(editor, &[]);
    }

    fn unpaused(editor: &mut Editor) {
        if perception(editor.view()).is_some() {
            // An answer would be of how things stood before the pause.
            perception_mut(editor).pending = None;
        }
        join_line(editor);
    }
}

impl TickHooks for Senses {
    fn before_think(engine: &mut Engine) {
        let rays = engine.settings.rays_per_tick;
        engine.scratch[Senses].rays_left = rays;
        send_point_rays(engine, rays / 2);
        carry_sounds(engine);
        if !engine.definitions.project.systems[Senses].sights.items().is_empty() {
            let_agents_look(engine);
        }
    }

    fn after_think(engine: &mut Engine, _: usize) {
        engine.world.systems[Senses].askers.extend(engine.schedule.ray_askers.drain(..));
        send_point_rays(engine, 0);
    }

    fn entity_removed(engine: &mut Engine, handle: u32) {
        forget_entity(engine, handle);
    }

    fn sound(engine: &mut Engine, maker: AgentSlot, event: EventIndex, loudness: f32, arguments: &[Parts]) {
        add_own_sound(engine, maker, event, loudness, arguments);
    }
}
