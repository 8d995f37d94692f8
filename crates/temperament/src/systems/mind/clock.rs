//! Moving the clock by way of a fixed grid of game time, so that the frame rate changes no result.

use super::definition::Mind;
use super::heat::{fade_heat, fade_later_bands};
use super::moods::step_moods;
use super::neighbours::step_shift;
use super::notices::give_notices;
use super::prospects::step_prospects;
use super::rest::stir_readers_of_shared_keys;
use super::shifts::work_shifts;
use super::slow::step_drift;
use super::states::review_states;
use super::time_grid::{ClockStep, TimeGrid};
use super::witnesses::{is_skipping, step_entries, tell_waiting};
use crate::engine::{Engine, set_clock};
use crate::value::Time;

/// One advance takes this many steps one by one. Each further step is twice as long as the last.
const EXACT_STEPS: u64 = 3000;

/// An advance of more steps than this also lengthens them once it has done [`MOST_AGENT_STEPS`] of work. It outlasts
/// the feelings whose course that blurs.
const LONG_SKIP: u64 = 10 * EXACT_STEPS;
const MOST_AGENT_STEPS: u64 = 600_000;

/// About this many states are reviewed for the work of one agent's neighbours.
const STATES_PER_AGENT_STEP: u64 = 4;

pub(crate) fn move_clock_to(engine: &mut Engine, until: Time) {
    if is_skipping(engine) {
        tell_waiting(engine);
    }
    stir_readers_of_shared_keys(engine);
    engine.scratch[Mind].agent_steps = 0;
    give_notices(engine);
    let mind = &engine.definitions.project.systems[Mind];
    if mind.takes_steps() {
        let grid = TimeGrid { step: mind.step };
        let (first, last) = (grid.steps_by(engine.world.now), grid.steps_by(until));
        let (mut done, mut stride) = (first, 1_u64);
        while done < last {
            let is_overworked = last - first > LONG_SKIP && engine.scratch[Mind].agent_steps >= MOST_AGENT_STEPS;
            if done - first >= EXACT_STEPS || is_overworked {
                stride = stride.saturating_mul(2);
            }
            let (from, to) = (done, done.saturating_add(stride).min(last));
            pass_time_to(engine, grid.time_of(to));
            take_step(engine, ClockStep { from, to, length: (to - from) * grid.step });
            done = to;
        }
    }
    pass_time_to(engine, until);
}

fn take_step(engine: &mut Engine, step: ClockStep) {
    let mind = &engine.definitions.project.systems[Mind];
    let (has_mood, has_drift) = (!mind.mood.is_empty(), !mind.drift.is_empty());
    if mind.influences.time_moves_states {
        engine.scratch[Mind].agent_steps += engine.len() as u64 / STATES_PER_AGENT_STEP;
    }
    let rounds = step.slow_rounds(0);
    if rounds > 0 {
        fade_heat(engine, rounds);
    }
    step_prospects(engine);
    step_entries(engine);
    step_shift(engine, 0, step.length);
    if has_mood {
        step_moods(engine, step);
    }
    if has_drift {
        step_drift(engine, step);
    }
}

fn pass_time_to(engine: &mut Engine, time: Time) {
    work_shifts(engine, time);
    let before = set_clock(engine, time);
    if time > before {
        fade_later_bands(engine, before);
        review_states(engine, before);
    }
}
