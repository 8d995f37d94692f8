//! Where dealings with people join the engine.

use super::compile::{
    SECTIONS, SocialDraft, add_manner, added_fields, base_persona, compile_impact, compile_social, declare_social,
    extend_persona, person_names, read_person, read_social_name,
};
use super::impact::{receive_about, strain_on};
use super::recall::{leak_alarm, read_recall, recalled_name};
use super::relationship::{Relationship, pressures_on, relationships_of};
use super::reviews::{book_review, break_lapsed_promises, hold_review, next_review, plan_review, sweep_reviews};
use super::rules::{Moment, Persona, Recall, Relations, Social, SocialDefinition};
use super::saving::{SavedRelations, restore_relations, save_relations};
use super::state::{Reviews, relations_mut, relations_of};
use crate::compile::{Compiler, Context, Given, Loading, Phase, Typed};
use crate::definitions::{Anatomy, Character, Project};
use crate::engine::{Engine, TickHooks};
use crate::formula::{DirtyMask, Slot, ValueExpr};
use crate::persist::Matcher;
use crate::report::NamedValue;
use crate::schema::{Field, Host, Section};
use crate::source::Span;
use crate::store::{Access, AgentHooks, AgentSlot, Editor, FeatureInput, Reader, View, World};
use crate::syntax::Name;
use crate::systems::system::System;
use crate::value::{ActionIndex, EventIndex, Parts, Time, ValueType, name_hash};

impl System for Social {
    type Definition = SocialDefinition;
    type Character = Persona;
    type Draft = SocialDraft;
    type AgentState = Option<Box<Relations>>;
    type BlockState = ();
    type SharedState = Reviews;
    type Scratch = ();
    type Saved = Option<Box<SavedRelations>>;
    type SavedShared = ();
    /// The total under each source of pressure that has any, and each relationship.
    type Report = (Vec<NamedValue>, Vec<Relationship>);

    fn block_state(_: &Project) {}

    fn save(engine: &Engine, slot: AgentSlot) -> Self::Saved {
        save_relations(engine.view_at(slot))
    }

    fn restore(editor: &mut Editor, matcher: &mut Matcher, saved: &Self::Saved) {
        saved.iter().for_each(|saved| restore_relations(editor, matcher, saved));
    }

    /// Each agent books its review again as it is restored.
    fn save_shared(_: &Project, _: &World) {}

    fn restore_shared(_: &mut World, _: &mut Matcher, (): &()) {}

    fn report(engine: &Engine, view: View) -> Self::Report {
        let agent = view.profile().id;
        let pressures = pressures_on(engine, agent).into_iter().flatten().filter(|(_, total)| *total != 0.0);
        let pressures = pressures.map(|(source, total)| NamedValue::number(source.to_owned(), total));
        (pressures.collect(), relationships_of(engine, agent).unwrap_or_default())
    }
}

impl Loading for Social {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        match phase {
            Phase::Names => declare_social(compiler),
            Phase::Characters => compile_social(compiler),
            Phase::Keys | Phase::Rules | Phase::Tactics | Phase::Last => {}
        }
    }

    fn sections() -> Vec<Section> {
        SECTIONS.to_vec()
    }

    fn fields(host: Host) -> Vec<Field> {
        added_fields(host).to_vec()
    }

    fn compile_event<'a>(compiler: &mut Compiler<'a>, fields: Given<'a>, context: &Context) {
        compile_impact(compiler, fields, context);
    }

    fn base_character(compiler: &mut Compiler, character: &mut Character) {
        character.systems[Social] = base_persona(compiler);
    }

    fn extend_character<'a>(compiler: &mut Compiler<'a>, character: &mut Character, fields: Given<'a>) {
        extend_persona(compiler, &mut character.systems[Social], fields);
    }

    fn add_arguments(compiler: &mut Compiler, action: ActionIndex, given: &[&str], arguments: &mut Vec<ValueExpr>) {
        add_manner(compiler, action, given, arguments);
    }

    fn read_name(compiler: &mut Compiler, name: &Name, context: &Context) -> Option<Option<Typed>> {
        read_social_name(compiler, name, context)
    }

    fn read_member(compiler: &mut Compiler, holder: Slot, name: &Name, span: Span) -> Option<Typed> {
        read_person(compiler, holder, name, span)
    }

    fn member_names(compiler: &Compiler) -> Vec<String> {
        person_names(compiler).map(str::to_owned).collect()
    }

    /// An event makes a project social by naming an impact, even as `None`.
    fn side_effects(compiler: &Compiler) -> Vec<u64> {
        Vec::from_iter(compiler.drafts[Social].is_used.then(|| name_hash("social")))
    }

    fn renamable(project: &Project) -> Vec<String> {
        let ladders = project.systems[Social].ladders.items();
        ladders.iter().flat_map(|ladder| ladder.rungs.names()).map(str::to_owned).collect()
    }
}

impl AgentHooks for Social {
    #[inline(always)]
    fn rest_shift(editor: &mut Editor<impl Access>, emotion: u32) -> f32 {
        strain_on(editor, emotion)
    }

    fn postpone(editor: &mut Editor, by: Time) {
        if relations_of(editor.view()).is_some() {
            relations_mut(editor).postpone(by as Moment);
        }
    }

    /// The review that it had booked has moved on.
    fn unpaused(editor: &mut Editor) {
        book_review(editor);
    }

    fn may_shift_rests(view: View) -> bool {
        relations_of(view).is_some()
    }

    #[inline(always)]
    fn receive(editor: &mut Editor, event: EventIndex, source: u32, arguments: &[Parts]) -> bool {
        let is_used = !editor.project.systems[Social].impacts.is_empty();
        if is_used {
            // A promise that lapsed while its maker was away is broken before anything else that they do.
            break_lapsed_promises(editor, source);
            receive_about(editor, event, source, arguments, None);
            plan_review(editor);
        }
        is_used
    }

    #[inline(always)]
    fn is_private(project: &Project, _: EventIndex) -> bool {
        project.systems[Social].impacts.is_empty()
    }

    #[inline(always)]
    fn alarm(view: View, mask: DirtyMask) -> Time {
        leak_alarm(view, mask)
    }
}

impl TickHooks for Social {
    #[inline(always)]
    fn next_booking(engine: &Engine, end: Time) -> Option<Time> {
        next_review(engine, end)
    }

    fn before_think(engine: &mut Engine) {
        sweep_reviews(engine);
    }

    fn keep_booking(engine: &mut Engine) {
        if next_review(engine, engine.world.now).is_some() {
            hold_review(engine);
        }
    }
}

impl FeatureInput for Recall {
    fn anatomy(&mut self) -> Anatomy<'_> {
        match self {
            Self::Person(holder, _) | Self::Share(holder, _) => Anatomy::Member(holder),
            Self::Pressure(_) | Self::Rung(_) | Self::Manner(_) => Anatomy::Leaf,
        }
    }

    fn read(self, reader: &mut Reader) -> f32 {
        read_recall(reader, self)
    }

    fn describe(self, view: View) -> Option<(String, ValueType)> {
        recalled_name(view, self)
    }
}
