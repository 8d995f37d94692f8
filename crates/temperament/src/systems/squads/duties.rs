//! Following what members do with their roles, and giving the leader's `Assign` its result.

use smallvec::SmallVec;

use super::definition::{Duty, RoleKeys, SquadState, Squads, Standing};
use super::staffing::{Order, fill_posts, forget_refusals};
use crate::definitions::Project;
use crate::engine::{Engine, has_considered, why_unwilling};
use crate::nodes::{Assign, AssignVerdict, AssignWord, NodeSet, RoleWord};
use crate::store::{AgentSlot, Edit, Editor};
use crate::value::{EntityId, Position, TacticId, TacticIndex, Time, time};

/// The `Assign` that a group's leader runs, with where its words begin in the block's memory.
fn running_assign<'p>(engine: &Engine, project: &'p Project, group: u32) -> Option<(AgentSlot, &'p Assign, usize)> {
    let slot = engine.slot(engine.world.groups[group as usize].leader?).ok()?;
    let block = &engine.blocks[slot.block()];
    let (brain, statuses) =
        (&project.character(block.data.character).program.brain, block.stored_statuses(project, slot.lane()));
    let mut node = 1;
    while matches!(brain.nodes.first()?.kind, NodeSet::Member(_)) && node < brain.end(1) {
        match &brain.nodes[node].kind {
            _ if !statuses[node].is_running() => node = brain.end(node),
            NodeSet::Assign(assign) => {
                return Some((slot, assign, slot.lane() * brain.memory_words + brain.words(node).start));
            }
            _ => node += 1,
        }
    }
    None
}

pub(super) fn follow_duties(engine: &mut Engine, project: &Project, group: u32, state: &mut SquadState) {
    let Some(keys) = project.systems[Squads].keys else { return };
    let is_member =
        |engine: &Engine, duty: &Duty| engine.view(duty.agent).is_ok_and(|view| view.profile().group == group);
    state.duties.retain(|duty| is_member(engine, duty) || duty.standing == Standing::Done);
    let before: SmallVec<[_; 16]> = state.duties.iter().filter(|duty| duty.is_open()).map(|duty| duty.agent).collect();
    let orders = running_assign(engine, project, group).and_then(|running| run(engine, project, group, running, state));
    if orders.is_none() {
        state.duties.retain(|duty| !duty.counts());
        state.forgiven.clear();
    }
    for agent in
        before.into_iter().filter(|&agent| !state.duties.iter().any(|duty| duty.agent == agent && duty.is_open()))
    {
        engine.editor(agent).into_iter().for_each(|mut editor| take_order(&mut editor, keys));
    }
    for duty in state.duties.iter().filter(|duty| duty.is_open()) {
        orders.iter().for_each(|orders| give_order(engine, project, keys, (duty, &orders[duty.post]), &state.duties));
    }
}

/// Gives what each entry orders, unless the node has come to its end.
fn run<'p>(
    engine: &mut Engine,
    project: &Project,
    group: u32,
    (leader, assign, words): (AgentSlot, &'p Assign, usize),
    SquadState { duties, forgiven, unfilled, .. }: &mut SquadState,
) -> Option<SmallVec<[Order<'p>; 4]>> {
    let word = |word: AssignWord| engine.blocks[leader.block()].memory[words + word as usize];
    let target = (word(AssignWord::HasTarget) != 0).then(|| EntityId(word(AssignWord::Target)));
    match word(AssignWord::Verdict) {
        AssignVerdict::NONE => {
            duties.clear();
            forgiven.clear();
        }
        AssignVerdict::RUNNING => {}
        _ => return None,
    }
    let (orders, [patience, retry_after]) = engine.editor_at(leader).read(&[], |reader| {
        reader.aim(target);
        let orders: SmallVec<[_; 4]> = assign.posts.iter().map(|post| Order::read(post, reader)).collect();
        (orders, [&assign.patience, &assign.retry_after].map(|seconds| time::from_formula(reader.number(seconds))))
    });
    duties.retain(|duty| {
        orders.get(duty.post).is_some_and(|order| TacticId(project.tactics.id(order.post.role.1)) == duty.role)
    });
    for duty in duties.iter_mut().filter(|duty| duty.is_open()) {
        duty.standing = judge(engine, project, duty, orders[duty.post].post.role.1, patience);
    }
    forgiven.retain(|&(agent, _)| engine.slot(agent).is_ok());
    forget_refusals(&orders, duties, forgiven, engine.world.now.checked_sub(retry_after));
    *unfilled = fill_posts(engine, project, group, &orders, duties)
        .map(|post| TacticId(project.tactics.id(orders[post].post.role.1)));
    let leads = |duty: &&Duty| duty.counts() && !orders[duty.post].post.supports;
    let is_done =
        orders.iter().any(|order| !order.post.supports) && duties.iter().filter(leads).all(|duty| !duty.is_open());
    let verdict = match (unfilled.is_none(), is_done) {
        (false, _) => AssignVerdict::FAILED,
        (true, true) => AssignVerdict::SUCCEEDED,
        (true, false) => AssignVerdict::RUNNING,
    };
    let block = &mut engine.blocks[leader.block()];
    block.memory[words + AssignWord::Verdict as usize] = verdict;
    if verdict != AssignVerdict::RUNNING {
        block.attend(leader.lane());
    }
    (verdict == AssignVerdict::RUNNING).then_some(orders)
}

/// Takes the result of the member's last run of a role, and gives it with whether the role runs now.
fn take_result(engine: &mut Engine, project: &Project, slot: AgentSlot, role: TacticIndex) -> (u64, bool) {
    let (block, mut found) = (&mut engine.blocks[slot.block()], (0, false));
    let brain = &project.character(block.data.character).program.brain;
    for node in brain.offers.iter().filter(|offer| offer.tactic == role).map(|offer| offer.node + 1) {
        let word =
            &mut block.memory[slot.lane() * brain.memory_words + brain.words(node).start + RoleWord::Result as usize];
        found.0 = found.0.max(std::mem::take(word));
        found.1 |= block.stored_statuses(project, slot.lane())[node].is_running();
    }
    found
}

fn judge(engine: &mut Engine, project: &Project, duty: &Duty, role: TacticIndex, patience: Time) -> Standing {
    let (Ok(slot), now) = (engine.slot(duty.agent), engine.world.now) else { return duty.standing.clone() };
    let (result, is_running) = take_result(engine, project, slot, role);
    let exit = project.tactics[role].exit.as_ref().filter(|_| !is_running);
    let has_exited = exit.is_some_and(|exit| engine.editor_at(slot).read(&[], |reader| reader.number(exit)) != 0.0);
    let block = &engine.blocks[slot.block()];
    let (has_thought, is_paused) = (has_considered(engine, slot), block.paused >> slot.lane() & 1 == 1);
    match duty.standing {
        _ if result == RoleWord::SUCCEEDED || has_exited => Standing::Done,
        _ if result == RoleWord::FAILED => Standing::Refused { reason: "it tried, and failed".to_owned(), since: now },
        _ if is_running && !is_paused => Standing::Obeying,
        // It is asked afresh, so that its next think shows whether it still waits.
        _ if result == RoleWord::TURNED_AWAY => Standing::Asked { since: now, is_heard: false },
        Standing::Asked { since, is_heard } if (is_heard || has_thought) && now >= since.saturating_add(patience) => {
            Standing::Refused { reason: why_unwilling(engine, slot, role, None), since: now }
        }
        Standing::Asked { since, is_heard } => Standing::Asked { since, is_heard: is_heard || has_thought },
        _ => Standing::Asked { since: now, is_heard: true },
    }
}

pub(super) fn take_order(editor: &mut Editor, keys: RoleKeys) {
    keys.all().into_iter().for_each(|key| editor.apply(key, Edit::Clear));
}

fn give_order(engine: &mut Engine, project: &Project, keys: RoleKeys, (duty, order): (&Duty, &Order), all: &[Duty]) {
    let (Ok(slot), size) = (engine.slot(duty.agent), order.post.team_size) else { return };
    let is_beside = |other: &&Duty| other.is_open() && (other.post, other.seat / size) == (duty.post, duty.seat / size);
    let team = all.iter().filter(is_beside).filter(|other| size > 1 && other.agent != duty.agent);
    let number = 1 + team.clone().filter(|other| other.seat < duty.seat).count();
    let partner = team
        .min_by_key(|other| other.seat)
        .and_then(|other| engine.view(other.agent).ok())
        .map_or(0, |view| view.handle());
    let name = project.systems[Squads].roles[order.post.role.0 as usize].name;
    if matches!(duty.standing, Standing::Asked { is_heard: false, .. }) {
        take_result(engine, project, slot, order.post.role.1);
        engine.blocks[slot.block()].attend(slot.lane());
    }
    let numbers = [(keys.name, name), (keys.target, order.target as f32), (keys.partner, partner as f32)];
    let numbers = numbers.into_iter().chain([(keys.team, (duty.seat / size + 1) as f32), (keys.number, number as f32)]);
    let mut editor = engine.editor_at(slot);
    for (key, parts) in numbers
        .map(|(key, number)| (key, [number; 4]))
        .chain([(keys.at, order.at.map_or([0.0; 4], Position::to_parts))])
    {
        let stored = &project.keys[key];
        // Setting a key again would reset its `age`.
        if stored.columns().zip(parts).any(|(column, part)| editor.view().column(column) != part) {
            editor.apply(key, Edit::Set(parts));
        }
    }
}
