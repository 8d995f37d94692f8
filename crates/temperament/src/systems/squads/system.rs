//! Where squads join the engine.

use super::compile::{OF_CHARACTER, ROLES, SQUADS, compile_squads, declare_keys, generate_roles, group_brain};
use super::definition::{SquadState, Squads, SquadsDefinition, SquadsState};
use super::duties::{follow_duties, take_order};
use super::leaders::{keep_leader, regroup};
use super::report::{SquadReport, report_squad};
use crate::compile::{Compiler, Generated, Given, Loading, Phase, Sections, warn_if_never_offered};
use crate::definitions::{Character, Project};
use crate::engine::{Engine, TickHooks};
use crate::formula::DirtyMask;
use crate::persist::Matcher;
use crate::schema::{Field, Host, Section};
use crate::store::{AgentHooks, AgentSlot, Editor, View, World};
use crate::syntax::Node;
use crate::systems::system::System;
use crate::value::GroupId;

impl System for Squads {
    type Definition = SquadsDefinition;
    /// Its entry of `squads`.
    type Character = Option<u32>;
    type Draft = ();
    type AgentState = ();
    type BlockState = ();
    type SharedState = SquadsState;
    type Scratch = ();
    type Saved = ();
    type SavedShared = Vec<(GroupId, SquadState)>;
    type Report = Option<SquadReport>;

    fn block_state(_: &Project) {}

    fn save(_: &Engine, _: AgentSlot) {}

    /// An agent from another crowd has no order here.
    fn restore(editor: &mut Editor, _: &mut Matcher, (): &()) {
        let view = editor.view();
        let mut duties =
            view.world.systems[Squads].groups.get(&view.group_id()).into_iter().flat_map(|squad| &squad.duties);
        let has_order = duties.any(|duty| duty.agent == view.profile().id && duty.is_open());
        editor.project.systems[Squads]
            .keys
            .filter(|_| !has_order)
            .into_iter()
            .for_each(|keys| take_order(editor, keys));
        note_change(editor);
    }

    fn save_shared(_: &Project, world: &World) -> Self::SavedShared {
        world.systems[Squads].groups.iter().map(|(id, state)| (*id, state.clone())).collect()
    }

    fn restore_shared(world: &mut World, matcher: &mut Matcher, saved: &Self::SavedShared) {
        let has_squads = !matcher.project.systems[Squads].squads.is_empty();
        world.systems[Squads].groups = saved.iter().filter(|_| has_squads).cloned().collect();
    }

    fn report(engine: &Engine, view: View) -> Self::Report {
        report_squad(engine, view)
    }
}

impl Loading for Squads {
    fn compile(compiler: &mut Compiler, phase: Phase) {
        match phase {
            Phase::Keys => declare_keys(compiler),
            Phase::Tactics => compile_squads(compiler),
            Phase::Characters => {
                let roles = compiler
                    .entries("roles")
                    .iter()
                    .filter_map(|entry| compiler.project.tactics.find(entry.name))
                    .collect();
                warn_if_never_offered(compiler, roles, "give the members' `Choose` the field `roles: true`");
            }
            Phase::Names | Phase::Rules | Phase::Last => {}
        }
    }

    fn sections() -> Vec<Section> {
        vec![SQUADS, ROLES]
    }

    fn generate(sections: &Sections, add: &mut dyn FnMut(Generated)) {
        generate_roles(sections, add);
    }

    fn group_brain<'a>(compiler: &Compiler<'a>, character: &Character) -> Option<&'a Node> {
        group_brain(compiler, character.systems[Squads]?)
    }

    fn fields(host: Host) -> Vec<Field> {
        Vec::from_iter((host == Host::Character).then_some(OF_CHARACTER))
    }

    fn extend_character<'a>(compiler: &mut Compiler<'a>, character: &mut Character, fields: Given<'a>) {
        character.systems[Squads] =
            compiler.reference_field(fields, OF_CHARACTER, "squads").or(character.systems[Squads]);
    }
}

fn note_change(editor: &mut Editor) {
    if !editor.project.systems[Squads].squads.is_empty() {
        let group = editor.view().group_id();
        editor.world.systems[Squads].changed.insert(group);
    }
}

impl AgentHooks for Squads {
    fn leaving(editor: &mut Editor) {
        editor.project.systems[Squads].keys.into_iter().for_each(|keys| take_order(editor, keys));
        note_change(editor);
    }

    /// The leader may now have enough members for roles that it had too few for.
    fn joined(editor: &mut Editor) {
        note_change(editor);
        if !editor.project.systems[Squads].squads.is_empty() {
            editor.world.changed |= DirtyMask::ENTITIES;
        }
    }

    fn identified(editor: &mut Editor) {
        note_change(editor);
    }
}

/// Visits each squad, and forgets those whose last member has left.
fn for_each_squad(engine: &mut Engine, visit: fn(&mut Engine, &Project, u32, &mut SquadState)) {
    if engine.world.systems[Squads].groups.is_empty() {
        return;
    }
    let (project, mut groups) =
        (engine.definitions.project.clone(), std::mem::take(&mut engine.world.systems[Squads].groups));
    groups.retain(|&id, state| {
        let group =
            engine.world.groups.find(id).filter(|&group| !engine.world.groups[group as usize].members.is_empty());
        group.inspect(|&group| visit(engine, &project, group, state)).is_some()
    });
    engine.world.systems[Squads].groups = groups;
}

impl TickHooks for Squads {
    fn before_think(engine: &mut Engine) {
        while let Some(group) = engine.world.systems[Squads].changed.pop_first() {
            regroup(engine, &engine.definitions.project.clone(), group);
        }
        for_each_squad(engine, keep_leader);
    }

    fn after_think(engine: &mut Engine, _: usize) {
        for_each_squad(engine, follow_duties);
    }
}
