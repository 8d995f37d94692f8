//! What keeps a tactic from starting, read from traces on the way from the root to its node.

use super::outline::node_label;
use super::visits::{Inquiry, Visit, failure_in_words, refusal_in_words};
use crate::definitions::{Brain, NodeId, Project};
use crate::exec::{Note, Status};
use crate::report::{TacticReport, TacticVerdict};
use crate::value::{EntityId, TacticIndex};

/// A character's `never` rule comes first, and the rest follow from the root down. Some `Choose` must list the tactic.
pub(crate) fn obstacles_to(inquiry: &mut Inquiry, root: &Visit, tactic: TacticIndex) -> Vec<String> {
    let brain = inquiry.brain;
    let offers =
        || brain.offers.iter().filter(|offer| offer.tactic == tactic && !offer.is_step && !brain.info[offer.node].twin);
    let offer = offers().find(|offer| inquiry.is_running(offer.parent)).or(offers().next());
    let mut path: Vec<NodeId> = offer.iter().flat_map(|offer| brain.ancestry(offer.node)).collect();
    path.pop();
    let mut found = Vec::new();
    follow_path(inquiry, root, &path, &mut found);
    found.sort_by_key(|obstacle| !obstacle.ends_with(TacticReport::NEVER));
    // The copy searches without a budget, so it gets further than the agent has.
    if found.is_empty() && inquiry.view.extras().is_some_and(|extras| !extras.searches.jobs.is_empty()) {
        found.push("the agent is still searching for a plan or a route".to_owned());
    }
    if found.is_empty() {
        found.push("it has the score, so its node fails or ends at once, or its turn has not come".to_owned());
    }
    found
}

/// `path` leads from the tactic's node up to a child of the node that was visited.
fn follow_path(inquiry: &mut Inquiry, visit: &Visit, path: &[NodeId], found: &mut Vec<String>) {
    let Some((&child, below)) = path.split_last() else { return };
    let (brain, project) = (inquiry.brain, inquiry.view.project);
    let visited = visit.children.iter().find(|other| brain.info[other.node].original == brain.info[child].original);
    if let Some(visited) = visited.filter(|_| !below.is_empty()) {
        return follow_path(inquiry, visited, below, found);
    }
    let reports = visit.choice(brain).filter(|_| brain.nodes[child].choice.is_some()).map(|choice| choice.tactics);
    let own = reports.iter().flatten().filter(|report| report.name == brain.info[child].name);
    let mut target = visit.target;
    match own.min_by(|a, b| a.nearness(b)) {
        Some(best) if below.is_empty() => {
            found.extend(why_it_loses(brain, project, visit, best));
            match visit.attempt(brain, best) {
                Some(attempt) => {
                    let later = inquiry.obstacles_after(attempt, failed_by);
                    found.extend(later.iter().filter_map(|(node, note)| match note {
                        Note::Tested { .. } => Some(keeps_it_out(brain, project, *node, note)),
                        _ => failure_in_words(brain, *node, note),
                    }));
                }
                None if best.lacks_target() || best.reason.contains(TacticReport::NOT_GIVEN) => {}
                None => found.extend(why_its_node_fails(inquiry, child, best, target)),
            }
        }
        Some(best) => {
            let inside = |reason| format!("it is inside {}, which loses: {reason}", best.name);
            found.extend(why_it_loses(brain, project, visit, best).into_iter().map(inside));
            target = best.target.or(target);
        }
        // The child of a running node that locks is ticked apart from it.
        None if brain.info[visit.node].shape.locks && inquiry.is_running(visit.node) => {}
        None => {
            found.push(why_not_reached(brain, project, visit));
            let later = inquiry.obstacles_after(visit, |visit| stopped_by(visit).filter(|_| is_short_of(visit, child)));
            found.extend(later.iter().map(|(node, note)| keeps_it_out(brain, project, *node, note)));
        }
    }
    if !below.is_empty() {
        let next = inquiry.probe_for(child, target);
        follow_path(inquiry, &next, below, found);
    }
}

/// How a tactic stands in the `Choose` that was visited.
fn why_it_loses(brain: &Brain, project: &Project, visit: &Visit, report: &TacticReport) -> Vec<String> {
    if report.verdict != TacticVerdict::Ready {
        return report.obstacles.clone();
    }
    if visit.attempt(brain, report).is_some_and(|attempt| attempt.status == Status::Success) {
        return vec![report.reason.clone()];
    }
    let failed = visit.attempt(brain, report).filter(|attempt| attempt.status == Status::Failure);
    Vec::from_iter(failed.and_then(Visit::decided_by).map(|(node, note)| match note {
        Note::Tested { .. } => keeps_it_out(brain, project, node, note),
        _ => format!("it has the score, but {}", report.reason),
    }))
}

/// What the tactic would run into if it got a try.
fn why_its_node_fails(
    inquiry: &mut Inquiry,
    node: NodeId,
    report: &TacticReport,
    outer: Option<EntityId>,
) -> Vec<String> {
    let attempt = inquiry.probe_for(node, report.target.or(outer));
    let later = inquiry.obstacles_after(&attempt, failed_by);
    let all = failed_by(&attempt).into_iter().chain(later.iter().map(|(node, note)| (*node, note)));
    // A search mostly fails for the same reason as the `when` that guards it, such as having nowhere to go.
    let is_guarded = report.when.as_ref().is_some_and(|when| when.value == 0.0);
    let own = all.filter(|(_, note)| !(is_guarded && matches!(note, Note::Failed(_))));
    own.filter_map(|(node, note)| failure_in_words(inquiry.brain, node, note)).collect()
}

fn failed_by(visit: &Visit) -> Option<(NodeId, &Note)> {
    visit.decided_by().filter(|_| visit.status == Status::Failure)
}

/// What ended a visit, unless a child of it runs.
fn stopped_by(visit: &Visit) -> Option<(NodeId, &Note)> {
    visit.decided_by().filter(|_| visit.children.last().is_none_or(|last| last.status != Status::Running))
}

/// Whether a visit ended before the turn of this child.
fn is_short_of(visit: &Visit, child: NodeId) -> bool {
    visit.children.iter().all(|other| other.node < child)
}

/// Why a visit did not get as far as one of the node's children.
fn why_not_reached(brain: &Brain, project: &Project, visit: &Visit) -> String {
    match stopped_by(visit) {
        Some((node, note)) => keeps_it_out(brain, project, node, note),
        None => {
            let other = visit.children.last().unwrap_or(visit);
            let how = match other.status {
                Status::Running => "runs instead",
                Status::Success => "succeeds, so it is not reached",
                Status::Failure => "fails, so it is not reached",
            };
            // A branch's holder is not written in the file, and its only child is.
            let place = |node: NodeId| (brain.info[node].span.file, brain.info[node].span.start);
            let is_holder = |node: NodeId| brain.end(node) > node + 1 && place(node) == place(node + 1);
            let info = &brain.info[other.node + usize::from(is_holder(other.node))];
            format!("the `{}` at {} {how}", info.kind, project.sources.locate(info.span))
        }
    }
}

fn keeps_it_out(brain: &Brain, project: &Project, node: NodeId, note: &Note) -> String {
    let (kind, label) = (brain.info[node].kind, node_label(project, brain, node));
    let on = if label.is_empty() { String::new() } else { format!(" on `{label}`") };
    match note {
        Note::Refused(why) | Note::Failed(why) => {
            format!("the `{kind}`{on} keeps it out ({})", refusal_in_words(kind, why).unwrap_or(why))
        }
        _ => format!("the `{kind}`{on} keeps it out"),
    }
}
