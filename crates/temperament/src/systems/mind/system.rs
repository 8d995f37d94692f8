//! Where minds join the engine.

use super::clock::move_clock_to;
use super::compile::{
    MindDraft, SECTIONS, added_fields, base_nature, check_entry_events, compile_rules, declare_keys, extend_nature,
    read_computed, read_included, read_is_leader, read_regard,
};
use super::definition::{Mind, MindDefinition, MindInput, Nature};
use super::experience::react;
use super::feedback::feed_back;
use super::feelings::{Shift, feel_because, traits_set_tunings};
use super::leaders::{set_leading, step_down};
use super::mass_reaction::add_impulse_sheets;
use super::moods::mood_sheet;
use super::notices::give_notices;
use super::pause::{postpone_mind, unpause_mind};
use super::report::{MindReport, input_name, mind_report};
use super::rest::find_influences;
use super::saving::{
    SavedMind, restore_emotions, restore_leader, restore_mind, restore_prospects, restore_scene, save_mind,
};
use super::scratch::MindScratch;
use super::sightings::{SavedSightings, Sightings};
use super::slow::trait_was_set;
use super::spawning::{begin_at_rest, vary_traits};
use super::state::{MindBlock, MindState, is_leader, read_input};
use super::witnesses::{close_tick, tell_waiting, tell_witnesses, witnesses_of};
use crate::compile::{Compiler, Context, Given, Loading, Phase, Typed, hash_sequence};
use crate::definitions::{Anatomy, Character, Project};
use crate::engine::{Engine, TickHooks};
use crate::formula::Slot;
use crate::persist::{Matcher, SavedFeelings};
use crate::schema::{Field, Host, Section};
use crate::source::Span;
use crate::store::{AgentHooks, AgentSlot, Editor, FeatureInput, Reader, View, World};
use crate::syntax::Name;
use crate::systems::system::System;
use crate::value::{EventIndex, KeyIndex, Parts, TableIndex, Time, ValueType, name_hash};

impl System for Mind {
    type Definition = MindDefinition;
    type Character = Nature;
    type Draft = MindDraft;
    type AgentState = Option<Box<MindState>>;
    type BlockState = MindBlock;
    type SharedState = Sightings;
    type Scratch = MindScratch;
    type Saved = SavedMind;
    type SavedShared = SavedSightings;
    type Report = MindReport;

    fn block_state(project: &Project) -> MindBlock {
        MindBlock::new(project)
    }

    fn save(engine: &Engine, slot: AgentSlot) -> SavedMind {
        save_mind(engine, slot)
    }

    fn restore(editor: &mut Editor, matcher: &mut Matcher, saved: &SavedMind) {
        restore_scene(editor, matcher, saved);
        restore_prospects(editor, matcher, saved);
    }

    fn resume(engine: &mut Engine, slot: AgentSlot, matcher: &mut Matcher, saved: &SavedMind, feelings: SavedFeelings) {
        let editor = &mut engine.editor_at(slot);
        restore_emotions(editor, matcher, feelings);
        restore_mind(editor, matcher, saved, feelings);
        restore_leader(engine, matcher, slot, saved);
    }

    fn save_shared(project: &Project, world: &World) -> SavedSightings {
        world.systems[Mind].save(project)
    }

    fn restore_shared(world: &mut World, matcher: &mut Matcher, saved: &SavedSightings) {
        world.systems[Mind] = Sightings::restore(world, matcher, saved);
    }

    fn report(engine: &Engine, view: View) -> MindReport {
        mind_report(engine, view)
    }
}

impl Loading for Mind {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        match phase {
            Phase::Keys => declare_keys(compiler),
            Phase::Rules => compile_rules(compiler),
            Phase::Last if !compiler.has_errors() => {
                check_entry_events(compiler);
                compiler.project.systems[Mind].influences = find_influences(&compiler.project);
                compiler.project.systems[Mind].mood_sheet = mood_sheet(&compiler.project);
                add_impulse_sheets(compiler);
                compiler.project.systems[Mind].traits_set_tunings = traits_set_tunings(&compiler.project);
            }
            Phase::Names | Phase::Tactics | Phase::Characters | Phase::Last => {}
        }
    }

    fn sections() -> Vec<Section> {
        SECTIONS.to_vec()
    }

    fn fields(host: Host) -> Vec<Field> {
        added_fields(host).to_vec()
    }

    fn base_character(compiler: &mut Compiler, character: &mut Character) {
        character.systems[Mind] = base_nature(compiler);
    }

    fn extend_character<'a>(compiler: &mut Compiler<'a>, character: &mut Character, fields: Given<'a>) {
        extend_nature(compiler, &mut character.systems[Mind], fields);
    }

    fn side_effects(compiler: &Compiler) -> Vec<u64> {
        let project = &compiler.project;
        let directed =
            project.emotions.iter().zip(&project.systems[Mind].emotions).filter(|(_, own)| own.is_read_directed);
        directed.map(|(emotion, _)| hash_sequence("directed", [name_hash(project.keys.name(emotion.key)), 0])).collect()
    }

    fn read_name(compiler: &mut Compiler, name: &Name, _: &Context) -> Option<Option<Typed>> {
        match name.text.strip_prefix("included.") {
            Some(member) => read_included(compiler, member, name.span),
            None => (name.text == "is_leader").then(|| Some(read_is_leader(compiler, name.span))),
        }
    }

    fn read_key(compiler: &mut Compiler, key: KeyIndex, span: Span) -> Option<Typed> {
        compiler.drafts[Mind].recipes.contains_key(&key).then(|| read_computed(compiler, key, span))?
    }

    fn read_member(compiler: &mut Compiler, holder: Slot, name: &Name, span: Span) -> Option<Typed> {
        read_regard(compiler, holder, name, span)
    }
}

impl AgentHooks for Mind {
    fn placed(editor: &mut Editor) {
        begin_at_rest(editor);
    }

    fn spawned(editor: &mut Editor, seed: u64) {
        vary_traits(editor, seed);
    }

    fn leaving(editor: &mut Editor) {
        step_down(editor);
    }

    fn identified(editor: &mut Editor) {
        if is_leader(editor.view()) {
            set_leading(editor, true);
        }
    }

    fn postpone(editor: &mut Editor, by: Time) {
        postpone_mind(editor, by);
    }

    fn unpaused(editor: &mut Editor) {
        unpause_mind(editor);
    }

    fn trait_set(editor: &mut Editor, key: KeyIndex) {
        trait_was_set(editor, key);
    }

    fn set_emotion(editor: &mut Editor, emotion: u32, level: f32) {
        feel_because(editor, editor.project.systems[Mind].set_by_game, &[(emotion, Shift::To(level))]);
    }

    #[inline(always)]
    fn receive(editor: &mut Editor, event: EventIndex, source: u32, arguments: &[Parts]) -> bool {
        react(editor, event, source, arguments);
        true
    }

    #[inline(always)]
    fn is_private(project: &Project, event: EventIndex) -> bool {
        let effects = project.systems[Mind].events[event.index()].effects.as_ref();
        effects.is_none_or(|effects| effects.witnesses.is_none() && effects.heat.is_empty())
    }

    #[inline(always)]
    fn receive_privately(editor: &mut Editor<&World>, event: EventIndex, source: u32, arguments: &[Parts]) {
        react(editor, event, source, arguments);
    }
}

impl TickHooks for Mind {
    fn pass_time(engine: &mut Engine, until: Time) {
        move_clock_to(engine, until);
    }

    fn before_think(engine: &mut Engine) {
        tell_waiting(engine);
        give_notices(engine);
    }

    fn after_think(engine: &mut Engine, first: usize) {
        feed_back(engine, first);
        close_tick(engine);
    }

    #[inline(always)]
    fn after_event(engine: &mut Engine, slot: AgentSlot, event: EventIndex, source: u32, arguments: &[Parts]) {
        if witnesses_of(&engine.definitions.project, event).is_some() {
            tell_witnesses(engine, slot, event, source, arguments);
        }
    }
}

impl FeatureInput for MindInput {
    fn anatomy(&mut self) -> Anatomy<'_> {
        match self {
            Self::Liking(holder) | Self::Directed(holder, _) => Anatomy::Member(holder),
            Self::Spike(_) | Self::IsLeader => Anatomy::Leaf,
        }
    }

    #[inline]
    fn read(self, reader: &mut Reader) -> f32 {
        read_input(reader, self)
    }

    fn describe(self, view: View) -> Option<(String, ValueType)> {
        Some((input_name(view, self)?, ValueType::Number))
    }
}
