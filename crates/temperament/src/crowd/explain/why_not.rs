//! For a tactic that lost, the smallest changes that would have made it win.

use std::fmt;

use serde::Serialize;

use super::build::Inquiry;
use super::contest::{Contest, Entry, Obstacle};
use super::lever::Lever;
use super::tactics::MAY_START;
use crate::crowd::{Crowd, Settings};
use crate::decide::{Command, Kind, NodeIndex};
use crate::definitions::{Error, Lookup, Project};
use crate::value::{AgentId, EntityId, TacticId, Value, ValueType};

/// A tactic that ends takes a think to do so, and so may each `Choose` above it.
const THINKS: usize = 3;

/// Why a tactic does not run, and what would make it. Printing it gives a text for people.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WhyNot {
    /// The tactic's name.
    pub tactic: String,
    /// Whether it runs after all.
    pub is_running: bool,
    /// What stands in its way.
    pub reason: String,
    /// Changes that are each enough on their own, smallest first. Empty if there are none.
    pub suggestions: Vec<Suggestion>,
}

/// The smallest change to one trait, emotion or input that makes a tactic win.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The name of the key, or of the field if there is an `entity`.
    pub name: String,
    /// The entity whose field it is.
    pub entity: Option<EntityId>,
    /// Its value now.
    #[serde(serialize_with = "crate::value::plain::one")]
    pub from: Value,
    /// The nearest value that wins, to three decimals.
    #[serde(serialize_with = "crate::value::plain::one")]
    pub to: Value,
    /// The change as a share of the key's range. Without a range, as a share of its value or of 1, whichever is larger.
    pub size: f32,
    /// The change in words.
    pub text: String,
}

impl fmt::Display for WhyNot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "why not {}? {}", self.tactic, self.reason)?;
        if self.suggestions.is_empty() && !self.is_running {
            write!(formatter, "\n  no change to one trait, emotion or input would make it win")?;
        }
        self.suggestions.iter().try_for_each(|suggestion| write!(formatter, "\n  it wins with {}", suggestion.text))
    }
}

/// A tactic in one agent's brain.
struct Question {
    /// Wherever a `Choose` lists it.
    nodes: Vec<NodeIndex>,
    stalled: Vec<Entry>,
}

impl Crowd {
    /// For a tactic that does not run, finds the smallest change to each single trait, emotion, blackboard key or
    /// field of a target that would make it win as things stand now. Each is tried on a copy of the crowd, so this
    /// is for tools and debugging.
    ///
    /// ```
    /// use temperament::{Crowd, Definitions, Value};
    ///
    /// let definitions = Definitions::from_text(r#"(
    ///     traits: {"bravery": (default: 0.2)},
    ///     actions: {"charge": (), "run": ()},
    ///     tactics: {"fight": (weight: "bravery", node: Do("charge")), "flee": (weight: 0.5, node: Do("run"))},
    ///     characters: {"recruit": (brain: Choose(tactics: ["fight", "flee"], momentum: 1.25))},
    /// )"#)?;
    /// let fight = definitions.tactic("fight")?;
    /// let mut crowd = Crowd::new(definitions, 1);
    /// let recruit = crowd.spawn("recruit")?;
    /// crowd.think();
    /// let smallest = &crowd.why_not(recruit, fight)?.suggestions[0];
    /// assert_eq!((smallest.name.as_str(), &smallest.to), ("bravery", &Value::Number(0.626)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why_not(&self, agent: AgentId, tactic: TacticId) -> Result<WhyNot, Error> {
        let (project, seat) = (&*self.definitions.project, self.seat(agent)?);
        let index = tactic.index_in(project)?;
        let name = project.tactics.name(index).to_string();
        let mut answer = WhyNot { tactic: name, is_running: false, reason: String::new(), suggestions: Vec::new() };
        if self.running_tactics(agent)?.any(|(running, _)| running == tactic) {
            return Ok(WhyNot { is_running: true, reason: "it is running".to_owned(), ..answer });
        }
        if self.is_suspended(agent)? {
            return Ok(WhyNot { reason: "the agent is suspended".to_owned(), ..answer });
        }
        let marks = self.marks_at(seat);
        let inquiry = self.inquiry(seat, &marks);
        let question = Question::new(inquiry, index);
        answer.reason = question.reason(inquiry);
        if question.wins(inquiry) {
            return Ok(answer);
        }
        // The search compares scores, which is quick. What it finds is then proved by thinking, on a fresh copy.
        let save = self.save();
        let copy = || Self::load(self.definitions.clone(), &save).expect("a crowd's own save is sound").0;
        let mut scratch = copy();
        let scratch_seat = scratch.seat(agent)?;
        for lever in levers(project, inquiry) {
            let from = lever.value(&mut scratch, scratch_seat);
            let wins = |to| {
                lever.trying(&mut scratch, scratch_seat, to, |crowd| {
                    question.wins(crowd.inquiry(scratch_seat, &crowd.marks_at(scratch_seat)))
                })
            };
            let proved = |&to: &f32| copy().starts_after(lever, to, agent, tactic) == Ok(true);
            answer
                .suggestions
                .extend(lever.nearest(from, wins).into_iter().find(proved).map(|to| self.suggestion(lever, from, to)));
        }
        answer.suggestions.sort_by(|a, b| a.size.total_cmp(&b.size));
        Ok(answer)
    }

    fn starts_after(mut self, lever: Lever, to: f32, agent: AgentId, wanted: TacticId) -> Result<bool, Error> {
        let (seat, unlimited) = (self.seat(agent)?, u64::MAX);
        self.configure(Settings {
            thinks_per_tick: unlimited,
            expansions_per_tick: unlimited,
            expansions_per_agent: unlimited,
            ..self.settings
        });
        lever.set(&mut self, agent, to)?;
        self.commands.clear();
        Ok((0..THINKS).any(|_| {
            self.blocks[seat.block()].attend(seat.lane());
            self.think();
            let mut own = self.commands.iter().filter(|command| command.agent() == agent);
            own.any(|command| matches!(command, Command::Tactic { tactic, .. } if *tactic == wanted))
        }))
    }

    fn suggestion(&self, lever: Lever, from: f32, to: f32) -> Suggestion {
        let (size, from, to) = (lever.size(from, to), lever.typed(from), lever.typed(to));
        let owner = lever.entity.map_or(String::new(), |entity| format!("{}.", self.world.describe(entity)));
        let text = format!("`{owner}{}` at {to} instead of {from}", lever.name);
        Suggestion { name: lever.name.to_owned(), entity: lever.entity, from, to, size, text }
    }
}

/// The agent's own keys, and the fields of whoever its keys name.
fn levers<'p>(project: &'p Project, inquiry: Inquiry) -> Vec<Lever<'p>> {
    let mut entities = Vec::new();
    for (index, _, key) in project.keys.iter() {
        if index != Project::SELF
            && matches!(key.value_type, ValueType::Entity | ValueType::Entities)
            && key.is_stored()
        {
            entities.extend(inquiry.view.candidates(index));
        }
    }
    entities.sort_unstable();
    entities.dedup();
    let keys = project.keys.iter().map(|(_, name, key)| Lever { name, key, entity: None });
    let fields = entities
        .into_iter()
        .flat_map(|entity| project.fields.iter().map(move |(_, name, key)| Lever { name, key, entity: Some(entity) }));
    keys.chain(fields).filter(|lever| Lever::can_move(lever.key)).collect()
}

impl Question {
    fn new(inquiry: Inquiry, tactic: u32) -> Self {
        let (brain, mut nodes, mut stalled) = (inquiry.brain, Vec::new(), Vec::new());
        for (node, kind) in brain.nodes.iter().map(|node| &node.kind).enumerate() {
            let Kind::Choose(choose) = kind else { continue };
            if choose.is_step {
                continue;
            }
            nodes.extend(choose.choices.iter().filter(|choice| choice.tactic == tactic).map(|choice| choice.node));
            // Whatever wins on paper in a running `Choose` and does not run has been tried, and did not start.
            let running = brain.running_choice(node, choose, inquiry.marks, inquiry.slots);
            let running = running.map(|(choice, target)| Entry { node: choice.node, target });
            while inquiry.marks[node].is_running()
                && let Some(winner) = (Contest { inquiry, stalled: &stalled }).winner(node, choose)
                && Some(winner) != running
                && !nodes.contains(&winner.node)
            {
                stalled.push(winner);
            }
        }
        Self { nodes, stalled }
    }

    fn wins(&self, inquiry: Inquiry) -> bool {
        self.nodes.iter().any(|&node| Contest { inquiry, stalled: &self.stalled }.obstacle(node).is_none())
    }

    fn reason(&self, inquiry: Inquiry) -> String {
        let contest = Contest { inquiry, stalled: &self.stalled };
        let Inquiry { brain, view, marks, .. } = contest.inquiry;
        let listed_by_running = |node: &&NodeIndex| brain.info[**node].parent.is_some_and(|up| marks[up].is_running());
        let Some(&own) = self.nodes.iter().find(listed_by_running).or(self.nodes.first()) else {
            return "no `Choose` in this character's brain lists it".to_owned();
        };
        let label = |node| view.project.label(brain, node);
        match contest.obstacle(own) {
            None => match best_report(contest, own) {
                Some(report) if report.verdict == super::TacticVerdict::Ready && report.reason != MAY_START => {
                    format!("it has the score, but {}", report.reason)
                }
                _ => "it has the score, so its node fails or ends at once, or its turn has not come".to_owned(),
            },
            Some(Obstacle::Closed(node)) => {
                format!("the `{}` on `{}` keeps it out", brain.info[node].kind, label(node))
            }
            Some(Obstacle::Busy(node)) => {
                let place = view.project.sources.locate(brain.info[node].span);
                format!("the `{}` at {place} runs instead", brain.info[node].kind)
            }
            Some(Obstacle::Loses(node)) if node == own => verdict(contest, node),
            Some(Obstacle::Loses(node)) => {
                format!("it is inside {}, which loses: {}", label(node), verdict(contest, node))
            }
        }
    }
}

/// Why a tactic loses its own `Choose`, for its best target.
fn verdict(contest: Contest, node: NodeIndex) -> String {
    let Inquiry { brain, view, .. } = contest.inquiry;
    let parent = brain.info[node].parent.unwrap_or_default();
    let Kind::Choose(choose) = &brain.nodes[parent].kind else { return String::new() };
    match (best_report(contest, node), contest.winner(parent, choose)) {
        (Some(report), Some(winner)) if report.verdict == super::TacticVerdict::Ready => {
            format!("{} would be chosen before it", view.project.label(brain, winner.node))
        }
        (report, _) => report.map(|report| report.reason).unwrap_or_default(),
    }
}

/// How a tactic stands in its own `Choose`, for its best target.
fn best_report(contest: Contest, node: NodeIndex) -> Option<super::TacticReport> {
    let Inquiry { brain, view, .. } = contest.inquiry;
    let (name, parent) = (view.project.label(brain, node), brain.info[node].parent?);
    let Kind::Choose(choose) = &brain.nodes[parent].kind else { return None };
    let reports = contest.inquiry.choice(parent, choose).tactics.into_iter().filter(|report| report.name == name);
    reports.max_by(|a, b| a.score.total_cmp(&b.score))
}
