//! Why an agent does what it does.

use std::fmt::{Display, Formatter, Result};

use serde::Serialize;

use crate::report::{ChoiceReport, ConditionReport, NamedValue, PlanReport, PointsReport, joined};
use crate::systems::interactions::InteractionReport;
use crate::systems::mind::MindReport;
use crate::systems::senses::SensesReport;
use crate::systems::social::Relationship;
use crate::systems::squads::SquadReport;
use crate::value::Value;

/// The text has room for this many relationships.
const MOST_RELATIONSHIPS: usize = 5;
/// And for so many of the latest point queries.
const MOST_POINT_QUERIES: usize = 2;

/// An agent's state of mind and how each of its choices stands. Printing it gives a text for people.
///
/// ```
/// use temperament::{Crowd, Definitions, TacticVerdict};
///
/// let definitions = Definitions::from_text(r#"(
///     traits: {"bravery": (default: 0.25)},
///     actions: {"charge": (), "run": ()},
///     tactics: {"fight": (weight: "bravery", node: Do("charge")), "flee": (weight: 0.5, node: Do("run"))},
///     characters: {"recruit": (brain: Choose(tactics: ["fight", "flee"]))},
/// )"#)?;
/// let mut crowd = Crowd::new(definitions, 1);
/// let recruit = crowd.spawn("recruit")?;
/// crowd.think();
///
/// let explanation = crowd.explain(recruit)?;
/// let fight = &explanation.choices[0].tactics[0];
/// assert_eq!((fight.score, fight.verdict), (0.25, TacticVerdict::Outscored));
/// assert_eq!(fight.weight.inputs[0].name, "bravery");
/// println!("{explanation}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The character's name.
    pub character: String,
    /// The game time, in seconds.
    pub time: f64,
    /// Whether the agent is suspended.
    pub suspended: bool,
    /// Whether the agent is paused.
    pub paused: bool,
    /// Every trait.
    pub traits: Vec<NamedValue>,
    /// Every emotion.
    pub emotions: Vec<NamedValue>,
    /// The state, the events behind each feeling, the mood and the traits that have drifted.
    pub mind: MindReport,
    /// Every row of the matrix.
    pub matrix: Vec<NamedValue>,
    /// Every named value that does not read `target`. Those that do are among the inputs of each tactic.
    pub values: Vec<NamedValue>,
    /// Every blackboard key, in all three scopes.
    pub blackboard: Vec<NamedValue>,
    /// The keys that the chosen branches changed as they began, and those changed in the same think after a tactic that
    /// ended at once, with the values that they had before. The decisions for those branches are judged with these.
    pub overwritten: Vec<NamedValue>,
    /// The names of the running actions.
    pub actions: Vec<String>,
    /// The [ids](crate::NodeOutline::id) of the running nodes.
    pub running_nodes: Vec<usize>,
    /// The conditions that let the running branches run, and those that keep earlier branches out.
    pub conditions: Vec<ConditionReport>,
    /// Each `Choose` that runs, that was passed over or whose tactic has just ended at once, outermost first.
    pub choices: Vec<ChoiceReport>,
    /// Each `Plan` that runs or that has no plan.
    pub plans: Vec<PlanReport>,
    /// The last answer of each `FindPoint` and `FindCell`, the latest first.
    pub points: Vec<PointsReport>,
    /// What it sees and hears, and why it does not see what is near.
    pub senses: SensesReport,
    /// The total under each source of pressure that has any.
    pub pressures: Vec<NamedValue>,
    /// Its stance toward each person whom it remembers, with the events behind it.
    pub relationships: Vec<Relationship>,
    /// Every need. They are among the blackboard's keys too.
    pub needs: Vec<NamedValue>,
    /// What each schedule calls for now.
    pub schedules: Vec<NamedValue>,
    /// What it keeps from other agents and the tokens that it waits for, in words.
    pub reservations: Vec<String>,
    /// The interactions that it is in, and then the last few that have ended.
    pub interactions: Vec<InteractionReport>,
    /// Its squad, if its group is one.
    pub squad: Option<SquadReport>,
}

impl Display for Explanation {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let doing = match &self.actions[..] {
            [] if self.suspended => "suspended".to_owned(),
            [] => "no action".to_owned(),
            actions => actions.join(", "),
        };
        write!(formatter, "{} at {} s: {doing}", self.character, Value::Number(self.time as f32))?;
        if self.paused {
            formatter.write_str(" (paused)")?;
        }
        if !self.overwritten.is_empty() {
            write!(formatter, "\n  decided with {}, which the agent then changed", joined(&self.overwritten, ", "))?;
        }
        self.conditions.iter().try_for_each(|condition| write!(formatter, "\n  {condition}"))?;
        self.choices.iter().try_for_each(|choice| write!(formatter, "\n  tactics:{choice}"))?;
        self.plans.iter().try_for_each(|plan| write!(formatter, "\n  {plan}"))?;
        self.reservations.iter().try_for_each(|words| write!(formatter, "\n  {words}"))?;
        self.interactions.iter().try_for_each(|interaction| write!(formatter, "\n  {interaction}"))?;
        self.squad.iter().try_for_each(|squad| write!(formatter, "\n  {squad}"))?;
        self.points.iter().take(MOST_POINT_QUERIES).try_for_each(|points| write!(formatter, "\n  {points}"))?;
        write!(formatter, "{}", self.senses)?;
        let felt: Vec<&NamedValue> =
            self.emotions.iter().filter(|emotion| emotion.value != Value::Number(0.0)).collect();
        let lists = [
            ("traits", joined(&self.traits, ", ")),
            ("emotions", joined(felt, ", ")),
            ("needs", joined(&self.needs, ", ")),
            ("schedule", joined(&self.schedules, ", ")),
            ("matrix", joined(&self.matrix, ", ")),
            ("pressure", joined(&self.pressures, ", ")),
        ];
        for (title, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
            write!(formatter, "\n  {title}: {list}")?;
        }
        write!(formatter, "{}", self.mind)?;
        self.write_relationships(formatter)
    }
}

impl Explanation {
    /// Those with the best targets come first.
    fn write_relationships(&self, formatter: &mut Formatter<'_>) -> Result {
        let mut reports: Vec<_> = self.choices.iter().flat_map(|choice| &choice.tactics).collect();
        reports.sort_by(|a, b| a.nearness(b));
        let mut people: Vec<&Relationship> = self.relationships.iter().collect();
        people.sort_by_cached_key(|one| {
            reports.iter().position(|report| report.target == Some(one.person)).unwrap_or(usize::MAX)
        });
        people.iter().take(MOST_RELATIONSHIPS).try_for_each(|relationship| write!(formatter, "\n  {relationship}"))?;
        match people.len().saturating_sub(MOST_RELATIONSHIPS) {
            0 => Ok(()),
            more => write!(formatter, "\n  and {more} more whom it knows"),
        }
    }
}
