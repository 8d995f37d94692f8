//! Running a tactic that has begun, and arming its guards when it ends.

use super::contest::Current;
use super::definition::Word;
use crate::commands::StopReason;
use crate::definitions::{NodeId, NodeStatus, Warning};
use crate::exec::{Executor, Status, Tracer};
use crate::value::time::SECOND;

/// One tactic taking over from another this often within a second is dithering.
const DITHERING_SWAPS: u64 = 5;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn run_tactic(executor: &mut Executor<impl Tracer>, node: NodeId, current: Current) -> Status {
    let status = executor.tick(current.child);
    follow_tactic(executor, node, current, status)
}

/// Ends the tactic if its node has finished or its time is up.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn follow_tactic(
    executor: &mut Executor<impl Tracer>,
    node: NodeId,
    current: Current,
    status: Status,
) -> Status {
    if status == Status::Failure && executor.was_turned_away(current.child) {
        let cooldown = &executor.project.tactics[current.choice.tactic].cooldown;
        cooldown.iter().for_each(|cooldown| executor.release_cooldown(cooldown));
        executor.stay_awake();
        return executor.settle(node, status, NodeStatus::RUNNING);
    }
    if status != Status::Running {
        return end_tactic(executor, node, current, status);
    }
    if executor.project.tactics[current.choice.tactic].timeout.is_some() {
        let deadline = *executor.word(node, Word::Deadline as usize);
        if deadline != 0 && !executor.is_before(deadline) && !executor.is_locked(node) {
            executor.halt(current.child, StopReason::Timeout);
            return end_tactic(executor, node, current, Status::Failure);
        }
    }
    status
}

/// Ends a tactic that has come to its own end.
pub(crate) fn end_tactic(
    executor: &mut Executor<impl Tracer>,
    node: NodeId,
    current: Current,
    status: Status,
) -> Status {
    arm_guards(executor, node, current);
    executor.settle(node, status, NodeStatus::RUNNING)
}

/// Stops a tactic from outside. One whose result is already in has come to its own end all the same.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn halt_tactic(
    executor: &mut Executor<impl Tracer>,
    node: NodeId,
    current: Current,
    reason: StopReason,
) -> Status {
    let outer = executor.thinker.target();
    executor.thinker.aim(current.target.or(outer));
    let result = executor.halt(current.child, reason);
    match &executor.project.tactics[current.choice.tactic].cooldown {
        _ if result != Status::Running => arm_guards(executor, node, current),
        Some(cooldown) if executor.take_unannounced(current.child) => executor.release_cooldown(cooldown),
        Some(_) => cool_tactic(executor, node, current),
        None => {}
    }
    executor.thinker.aim(outer);
    result
}

fn arm_guards(executor: &mut Executor<impl Tracer>, node: NodeId, current: Current) {
    let used = current.used();
    let tactic = &executor.project.tactics[used.what];
    cool_tactic(executor, node, current);
    if !tactic.again_after.is_empty() {
        let values = executor.values(&tactic.again_after);
        executor.thinker.guards_mut().wait_for_change(used, values);
    }
    if executor.rules.before.iter().any(|&(_, first)| first == used.what) {
        executor.thinker.guards_mut().note_run(used);
    }
    if executor.thinker.guards().is_some_and(|guards| guards.forced.is_some_and(|forced| forced.what == used.what)) {
        executor.thinker.guards_mut().forced = None;
    }
    executor.stay_awake();
}

fn cool_tactic(executor: &mut Executor<impl Tracer>, node: NodeId, current: Current) {
    if let Some(cooldown) = &executor.project.tactics[current.choice.tactic].cooldown {
        let length = *executor.word(node, Word::CooldownLength as usize);
        executor.start_cooling(cooldown, current.target, length);
    }
}

pub(crate) fn note_swap(executor: &mut Executor<impl Tracer>, node: NodeId) {
    let (now, swaps) = (executor.now, executor.word(node, Word::Swaps as usize));
    let (since, count) = (*swaps & !0xff, *swaps & 0xff);
    *swaps = if now.saturating_sub(since) < SECOND { since | (count + 1).min(0xff) } else { now & !0xff | 1 };
    if *swaps & 0xff == DITHERING_SWAPS {
        executor.thinker.warn(Warning::Dithering(executor.brain.info[node].span));
    }
}
