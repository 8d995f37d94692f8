//! Pausing one agent. Whenever the clock moves, each time that a paused agent keeps moves with it, so that all that is
//! worked out from the time stands still.

use super::state::Engine;
use crate::definitions::{Catalog, Error};
use crate::scheduler::Verdict;
use crate::store::{AgentHooks, AgentSlot, Editor, assign, lanes};
use crate::value::time::postpone;
use crate::value::{AgentId, Time};

pub(crate) fn set_paused(engine: &mut Engine, agent: AgentId, paused: bool) -> Result<(), Error> {
    let slot = engine.slot(agent)?;
    if is_paused(engine, agent)? == paused {
        return Ok(());
    }
    assign(&mut engine.blocks[slot.block()].paused, slot.lane(), paused);
    if paused {
        engine.schedule.may_have_paused = true;
        // Its answers would be stale by the end of the pause.
        let profile = &mut engine.blocks[slot.block()].data.profiles[slot.lane()];
        if let Some(extras) = &mut profile.extras {
            engine.scheduler.cancel_jobs(profile.order, &mut extras.searches);
        }
        // It could not take up a token, so it must keep none waiting.
        engine.scheduler.claims.tokens.set_bids(profile.order, agent, &[]);
        Catalog::paused(&mut engine.editor_at(slot));
    } else {
        engine.blocks[slot.block()].attend(slot.lane());
        Catalog::unpaused(&mut engine.editor_at(slot));
    }
    Ok(())
}

pub(crate) fn is_paused(engine: &Engine, agent: AgentId) -> Result<bool, Error> {
    let slot = engine.slot(agent)?;
    Ok(engine.blocks[slot.block()].paused >> slot.lane() & 1 == 1)
}

/// The only way in which the clock may move. Gives the time before.
#[inline]
pub(crate) fn set_clock(engine: &mut Engine, time: Time) -> Time {
    let before = std::mem::replace(&mut engine.world.now, time);
    if engine.schedule.may_have_paused && time > before {
        postpone_paused(engine, time - before);
    }
    before
}

fn postpone_paused(engine: &mut Engine, by: Time) {
    engine.schedule.may_have_paused = false;
    for index in 0..engine.blocks.len() {
        for lane in lanes(engine.blocks[index].paused) {
            engine.schedule.may_have_paused = true;
            let editor = &mut engine.editor_at(AgentSlot::new(index, lane));
            postpone_agent(editor, by);
            postpone_nodes(editor, by);
            Catalog::postpone(editor, by);
        }
    }
}

fn postpone_agent(editor: &mut Editor, by: Time) {
    let (data, lane) = (&mut editor.block.data, editor.lane);
    for times in data.stamps.iter_mut().chain([&mut data.felt_at, &mut data.calm_at]) {
        postpone(&mut times[lane], by);
    }
    let Some(extras) = &mut data.profiles[lane].extras else { return };
    extras.guards.timers.iter_mut().for_each(|(_, until)| postpone(until, by));
    for result in &mut extras.searches.results {
        if let Verdict::StepFailed(until) = &mut result.verdict {
            *until = until.saturating_add(by);
        }
    }
}

fn postpone_nodes(editor: &mut Editor, by: Time) {
    editor.block.unfold(editor.project, editor.lane);
    let brain = &editor.project.character(editor.block.data.character).program.brain;
    let (statuses, memory) = (editor.lane * brain.nodes.len(), editor.lane * brain.memory_words);
    for (node, info) in brain.info.iter().enumerate() {
        if editor.block.statuses[statuses + node].is_running() {
            for word in info.shape.deadlines {
                let deadline = &mut editor.block.memory[memory + brain.nodes[node].memory as usize + word];
                *deadline = if *deadline == 0 { 0 } else { deadline.saturating_add(by) };
            }
        }
    }
}
