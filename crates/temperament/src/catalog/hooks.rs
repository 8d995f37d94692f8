//! Each hook of the core, passed on to every system in turn.

use super::list::with_systems;
use crate::compile::{Compiler, Context, FunctionEntry, Generated, Given, Loading, Phase, Sections, Typed};
use crate::definitions::{Catalog, Character, Project};
use crate::engine::{Engine, TickHooks};
use crate::formula::{DirtyMask, Slot, ValueExpr};
use crate::schema::{Field, Host, Section};
use crate::source::Span;
use crate::store::{Access, AgentHooks, AgentSlot, Editor, View, World};
use crate::syntax::{Name, Node};
use crate::value::time::NEVER;
use crate::value::{ActionIndex, EventIndex, KeyIndex, Parts, Time};

macro_rules! loading_hooks {
    ($($name:ident: $system:ty,)*) => {
        impl Loading for Catalog {
            fn compile(compiler: &mut Compiler, phase: Phase) {
                $(<$system>::compile(compiler, phase);)*
            }

            fn sections() -> Vec<Section> {
                [$(<$system>::sections()),*].concat()
            }

            fn generate(sections: &Sections, add: &mut dyn FnMut(Generated)) {
                $(<$system>::generate(sections, add);)*
            }

            fn group_brain<'a>(compiler: &Compiler<'a>, character: &Character) -> Option<&'a Node> {
                [$(<$system>::group_brain),*].into_iter().find_map(|find| find(compiler, character))
            }

            fn functions() -> impl Iterator<Item = &'static FunctionEntry> {
                std::iter::empty()$(.chain(<$system>::functions()))*
            }

            /// Messages list a later system's fields first.
            fn fields(host: Host) -> Vec<Field> {
                [$(<$system>::fields(host)),*].into_iter().rev().flatten().collect()
            }

            fn compile_event<'a>(compiler: &mut Compiler<'a>, fields: Given<'a>, context: &Context) {
                $(<$system>::compile_event(compiler, fields, context);)*
            }

            fn base_character(compiler: &mut Compiler, character: &mut Character) {
                $(<$system>::base_character(compiler, character);)*
            }

            fn extend_character<'a>(compiler: &mut Compiler<'a>, character: &mut Character, fields: Given<'a>) {
                $(<$system>::extend_character(compiler, character, fields);)*
            }

            fn add_arguments(compiler: &mut Compiler, action: ActionIndex, given: &[&str], arguments: &mut Vec<ValueExpr>) {
                $(<$system>::add_arguments(compiler, action, given, arguments);)*
            }

            fn read_name(compiler: &mut Compiler, name: &Name, context: &Context) -> Option<Option<Typed>> {
                [$(<$system>::read_name),*].into_iter().find_map(|read| read(compiler, name, context))
            }

            fn read_key(compiler: &mut Compiler, key: KeyIndex, span: Span) -> Option<Typed> {
                [$(<$system>::read_key),*].into_iter().find_map(|read| read(compiler, key, span))
            }

            fn read_member(compiler: &mut Compiler, holder: Slot, name: &Name, span: Span) -> Option<Typed> {
                [$(<$system>::read_member),*].into_iter().find_map(|read| read(compiler, holder, name, span))
            }

            fn member_names(compiler: &Compiler) -> Vec<String> {
                [$(<$system>::member_names(compiler)),*].concat()
            }

            fn side_effects(compiler: &Compiler) -> Vec<u64> {
                [$(<$system>::side_effects(compiler)),*].concat()
            }

            fn renamable(project: &Project) -> Vec<String> {
                [$(<$system>::renamable(project)),*].concat()
            }
        }
    };
}

macro_rules! agent_hooks {
    ($($name:ident: $system:ty,)*) => {
        impl AgentHooks for Catalog {
            fn placed(editor: &mut Editor) {
                $(<$system>::placed(editor);)*
            }

            fn spawned(editor: &mut Editor, seed: u64) {
                $(<$system>::spawned(editor, seed);)*
            }

            fn leaving(editor: &mut Editor) {
                $(<$system>::leaving(editor);)*
            }

            fn joined(editor: &mut Editor) {
                $(<$system>::joined(editor);)*
            }

            fn identified(editor: &mut Editor) {
                $(<$system>::identified(editor);)*
            }

            fn postpone(editor: &mut Editor, by: Time) {
                $(<$system>::postpone(editor, by);)*
            }

            fn paused(editor: &mut Editor) {
                $(<$system>::paused(editor);)*
            }

            fn unpaused(editor: &mut Editor) {
                $(<$system>::unpaused(editor);)*
            }

            fn trait_set(editor: &mut Editor, key: KeyIndex) {
                $(<$system>::trait_set(editor, key);)*
            }

            fn set_emotion(editor: &mut Editor, emotion: u32, level: f32) {
                $(<$system>::set_emotion(editor, emotion, level);)*
            }

            #[inline(always)]
            fn rest_shift(editor: &mut Editor<impl Access>, emotion: u32) -> f32 {
                0.0 $(+ <$system>::rest_shift(editor, emotion))*
            }

            fn may_shift_rests(view: View) -> bool {
                $(<$system>::may_shift_rests(view))||*
            }

            #[inline(always)]
            fn receive(editor: &mut Editor, event: EventIndex, source: u32, arguments: &[Parts]) -> bool {
                $(<$system>::receive(editor, event, source, arguments))||*
            }

            #[inline(always)]
            fn is_private(project: &Project, event: EventIndex) -> bool {
                $(<$system>::is_private(project, event))&&*
            }

            #[inline(always)]
            fn receive_privately(editor: &mut Editor<&World>, event: EventIndex, source: u32, arguments: &[Parts]) {
                $(<$system>::receive_privately(editor, event, source, arguments);)*
            }

            #[inline(always)]
            fn alarm(view: View, mask: DirtyMask) -> Time {
                NEVER$(.min(<$system>::alarm(view, mask)))*
            }
        }
    };
}

macro_rules! tick_hooks {
    ($($name:ident: $system:ty,)*) => {
        impl TickHooks for Catalog {
            #[inline(always)]
            fn next_booking(engine: &Engine, end: Time) -> Option<Time> {
                [$(<$system>::next_booking(engine, end)),*].into_iter().flatten().min()
            }

            fn keep_booking(engine: &mut Engine) {
                $(<$system>::keep_booking(engine);)*
            }

            fn pass_time(engine: &mut Engine, until: Time) {
                $(<$system>::pass_time(engine, until);)*
            }

            fn before_think(engine: &mut Engine) {
                $(<$system>::before_think(engine);)*
            }

            fn after_think(engine: &mut Engine, first: usize) {
                $(<$system>::after_think(engine, first);)*
            }

            fn entity_removed(engine: &mut Engine, handle: u32) {
                $(<$system>::entity_removed(engine, handle);)*
            }

            fn map_replaced(engine: &mut Engine, map: u32) {
                $(<$system>::map_replaced(engine, map);)*
            }

            fn sound(engine: &mut Engine, maker: AgentSlot, event: EventIndex, loudness: f32, arguments: &[Parts]) {
                $(<$system>::sound(engine, maker, event, loudness, arguments);)*
            }

            #[inline(always)]
            fn after_event(engine: &mut Engine, slot: AgentSlot, event: EventIndex, source: u32, arguments: &[Parts]) {
                $(<$system>::after_event(engine, slot, event, source, arguments);)*
            }
        }
    };
}

with_systems!(loading_hooks);
with_systems!(agent_hooks);
with_systems!(tick_hooks);
