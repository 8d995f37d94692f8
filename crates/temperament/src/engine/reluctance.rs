//! Why an agent has not taken up a tactic that another agent asked of it.

use ordered_float::OrderedFloat;

use super::state::Engine;
use crate::exec::Describer;
use crate::report::{TacticReport, joined};
use crate::store::{AgentSlot, Blocker, Use, View};
use crate::value::{EntityId, Extremes, TacticIndex, Value};

/// Whether an agent has had its chance to answer since it was woken for that. One without a brain never thinks.
pub(crate) fn has_considered(engine: &Engine, slot: AgentSlot) -> bool {
    engine.blocks[slot.block()].ready >> slot.lane() & 1 == 0
        || engine.view_at(slot).character().program.brain.nodes.is_empty()
}

/// It is put in words at the moment of the refusal, since the feelings behind that soon move on.
pub(crate) fn why_unwilling(engine: &Engine, slot: AgentSlot, what: TacticIndex, target: Option<EntityId>) -> String {
    let (view, block) = (engine.view_at(slot), &engine.blocks[slot.block()]);
    let (project, brain, is_in) =
        (view.project, &view.character().program.brain, |set: u64| set >> slot.lane() & 1 == 1);
    let tactic = &project.tactics[what];
    if is_in(block.paused | block.suspended) {
        return format!("it is {}", if is_in(block.paused) { "paused" } else { "suspended" });
    }
    if brain.nodes.is_empty() || !brain.can_choose(0, what) {
        return format!("no `Choose` of its brain offers {}", project.tactics.name(what));
    }
    // Without the scheduler no search is made, so this takes little time in a tick.
    let describer = Describer { scheduler: None, target, ..Describer::new(view, &engine.scheduler) };
    let report = describer.tactic(what, target, describer.formula(&tactic.score).value);
    let guards = view.extras().map(|extras| &extras.guards);
    match view.character().rules.blocker(guards, Use { what, target }, tactic, 0, view.world.now) {
        Some(Blocker::Never) => "this character never does that".to_owned(),
        Some(Blocker::Before(first)) => format!("{} must run first", project.tactics.name(first)),
        Some(Blocker::Cooldown(until)) => describer.cooling(until),
        Some(Blocker::AgainAfter) => "nothing in its `again_after` has changed".to_owned(),
        None => why_unfit(&report).unwrap_or_else(|| match engine.own_tactic(slot).or_else(|| favourite(view, what)) {
            Some(rival) if project.tactics[rival].rank > tactic.rank => {
                format!("{} has a higher rank", project.tactics.name(rival))
            }
            Some(rival) => format!("it prefers {}; {}", project.tactics.name(rival), score_in_words(&report)),
            None => format!("it prefers what it was doing; {}", score_in_words(&report)),
        }),
    }
}

/// The best other tactic without targets, for an agent that is between two runs of one.
fn favourite(view: View, other_than: TacticIndex) -> Option<TacticIndex> {
    let (tactics, mut reader) = (&view.project.tactics, view.reader());
    let brain = &view.character().program.brain;
    let own = brain.offers.iter().filter(|offer| !brain.is_for_the_squad(offer.node));
    let others = own.map(|offer| offer.tactic).filter(|&one| one != other_than && tactics[one].targets.is_none());
    let scored =
        others.map(|one| (one, reader.raw(&tactics[one].score.formula), reader.raw(&tactics[one].bar.formula)));
    let eligible = scored.filter(|(_, score, bar)| score > bar);
    eligible.max_by_key(|&(one, score, _)| (tactics[one].rank, OrderedFloat(score))).map(|(one, ..)| one)
}

fn why_unfit(report: &TacticReport) -> Option<String> {
    if let Some(when) = report.when.as_ref().filter(|when| when.value == 0.0) {
        return Some(format!("`when` does not hold: {when}"));
    }
    if let Some(exit) = report.exit.as_ref().filter(|exit| exit.value != 0.0) {
        return Some(format!("`exit` already holds: {exit}"));
    }
    let bar = report.threshold.value.larger(0.0);
    (report.score <= bar).then(|| format!("{}, which is not above {}", score_in_words(report), Value::from(bar)))
}

fn score_in_words(report: &TacticReport) -> String {
    let inputs = report.considerations.iter().filter(|one| one.output < 1.0).map(|one| &one.input);
    let parts =
        joined(Some(&report.weight).filter(|weight| !weight.inputs.is_empty()).into_iter().chain(inputs), " and ");
    let by = if parts.is_empty() { "" } else { " by " };
    format!("this scores {}{by}{parts}", Value::from(report.score))
}
