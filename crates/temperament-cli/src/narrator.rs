//! What happens in a run and why, told for people.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use temperament::{
    ActionId, AgentId, Arguments, ChoiceReport, Command, ConditionReport, ConsiderationReport, Crowd, EntityId,
    Explanation, FormulaReport, Happening, HappeningKind, KeyId, KeyRole, Outcome, PlanReport, Playback, Position,
    Sensation, StopReason, TacticReport, TacticVerdict, Value,
};

use crate::console::{self, BAD, Console, FAINT, GOOD, Line, NOTABLE, STRONG};
use crate::teamwork::Teamwork;
use crate::words::{self, joined, number};

/// The tactics that lost a choice are listed up to this many.
const MOST_RIVALS: usize = 4;
/// A chaser may get a new route in every tick, which is told no more often than this.
const BETWEEN_COURSES: Duration = Duration::from_secs(1);

/// Tells a scenario tick by tick, as a table of time, agent and what happened.
pub struct Narrator {
    cast: HashMap<AgentId, Role>,
    name_width: usize,
    /// Enough to tell one tick from the next.
    time_decimals: usize,
    emotions: Vec<KeyId>,
    last_time: Option<Duration>,
    teamwork: Teamwork,
}

/// One agent, and what has been said of it, so that a reason is given only when it is new.
struct Role {
    name: String,
    position: usize,
    has_speed: bool,
    /// The last change of course that was told, unless it has set off anew since.
    turn: Option<Turn>,
    feelings: Vec<f32>,
    conditions: Vec<(usize, bool)>,
    verdicts: Vec<(String, Option<EntityId>, TacticVerdict)>,
    plans: Vec<Vec<String>>,
}

/// One route taken in place of another.
struct Turn {
    time: Duration,
    to: Option<Position>,
    /// The running nodes, and the steps of each plan.
    purpose: (Vec<usize>, Vec<Vec<String>>),
}

impl Turn {
    fn of(crowd: &Crowd, agent: AgentId, arguments: &Arguments) -> Option<Self> {
        let Explanation { running_nodes, plans, .. } = crowd.explain(agent).ok()?;
        let purpose = (running_nodes, plans.iter().map(gist).collect());
        Some(Self { time: crowd.now(), to: arguments.route().last().copied(), purpose })
    }

    /// Whether it only follows the same moving end as a turn that was told a moment ago.
    fn repeats(&self, told: &Self) -> bool {
        self.time < told.time + BETWEEN_COURSES && self.purpose == told.purpose && self.to != told.to
    }
}

impl Narrator {
    /// A narrator for a playback that has not yet run its next tick.
    pub fn new(playback: &Playback) -> Self {
        let definitions = playback.crowd().definitions();
        let is_emotion = |key: &KeyId| definitions.key_info(*key).is_ok_and(|info| info.role == KeyRole::Emotion);
        let step = playback.step().subsec_nanos();
        let mut narrator = Self {
            cast: HashMap::new(),
            name_width: words::widest(playback.cast().into_iter().map(|(name, _)| name)),
            time_decimals: (1..3).find(|&decimals| step.is_multiple_of(10_u32.pow(9 - decimals))).unwrap_or(3) as usize,
            emotions: definitions.keys().map(KeyId::named).filter(is_emotion).collect(),
            last_time: None,
            teamwork: Teamwork::default(),
        };
        narrator.meet_newcomers(playback);
        narrator.remember_feelings(playback.crowd());
        narrator
    }

    /// Learns the names of the agents that have been spawned since it last looked.
    pub fn meet_newcomers(&mut self, playback: &Playback) {
        for (position, (name, agent)) in playback.agents().enumerate().skip(self.cast.len()) {
            let feelings = self.emotions.iter().filter_map(|&key| playback.feeling_at_spawn(agent, key)).collect();
            let (conditions, verdicts, plans) = Default::default();
            let (name, has_speed, turn) = (name.to_owned(), playback.has_speed(agent), None);
            self.cast.insert(agent, Role { name, position, has_speed, turn, feelings, conditions, verdicts, plans });
        }
    }

    /// Tells what happened in the tick that has just run.
    pub fn tell(&mut self, crowd: &Crowd, happenings: &[Happening], console: &mut Console) {
        let is_decision = |happening: &Happening| {
            matches!(
                happening.kind,
                HappeningKind::Command(Command::Start { .. } | Command::Instant { .. } | Command::Tactic { .. })
            )
        };
        // An explanation holds for the end of the tick, so it follows each agent's last decision.
        let decisions = happenings.iter().enumerate().filter(|(_, happening)| is_decision(happening));
        let last_decisions: HashMap<_, _> = decisions.map(|(index, happening)| (happening.agent, index)).collect();
        let turning = self.turning(happenings);
        for (index, happening) in happenings.iter().enumerate() {
            let is_turning = happening.agent.is_some_and(|agent| turning.contains(&agent));
            let Some(text) = self.describe_in_turn(crowd, happening, is_turning) else { continue };
            console.say(self.margin(happening).then(text));
            let Some(agent) = happening.agent else { continue };
            let Some(role) = self.cast.get_mut(&agent) else { continue };
            if matches!(happening.kind, HappeningKind::Command(Command::Tactic { .. })) {
                role.verdicts
                    .retain(|(.., verdict)| !matches!(verdict, TacticVerdict::Running | TacticVerdict::Outscored));
            }
            if last_decisions.get(&happening.agent) == Some(&index)
                && let Ok(explanation) = crowd.explain(agent)
            {
                let indent = self.name_width + self.time_decimals + 13;
                for reason in role.news(&explanation).into_iter().chain(self.teamwork.news(crowd, agent, &explanation))
                {
                    console.say(Line::new().styled(FAINT, format_args!("{:indent$}{reason}", "")));
                }
            }
        }
        self.remember_feelings(crowd);
    }

    /// The agents with a speed who have only swapped one route for another in this tick.
    fn turning(&self, happenings: &[Happening]) -> HashSet<AgentId> {
        let mut commands: HashMap<_, Vec<_>> = HashMap::new();
        for happening in happenings {
            if let HappeningKind::Command(
                command @ (Command::Start { .. } | Command::Stop { .. } | Command::Tactic { .. }),
            ) = &happening.kind
                && self.cast.get(&command.agent()).is_some_and(|role| role.has_speed)
            {
                commands.entry(command.agent()).or_default().push(command);
            }
        }
        commands.retain(|_, commands| {
            matches!(
                commands[..],
                [
                    Command::Stop { action: ActionId::TRAVEL, reason: StopReason::Preempted, .. },
                    Command::Start { action: ActionId::TRAVEL, .. }
                ]
            )
        });
        commands.into_keys().collect()
    }

    /// Like `describe`, but the stop and the start of an agent who is turning are one line, or none.
    fn describe_in_turn(&mut self, crowd: &Crowd, happening: &Happening, is_turning: bool) -> Option<Line> {
        match &happening.kind {
            HappeningKind::Command(Command::Stop { .. }) if is_turning => return None,
            HappeningKind::Command(Command::Start { agent, action: ActionId::TRAVEL, arguments, .. }) => {
                if let Some(role) = self.cast.get_mut(agent) {
                    let turn = is_turning.then(|| Turn::of(crowd, *agent, arguments)).flatten();
                    if turn.as_ref().zip(role.turn.as_ref()).is_some_and(|(turn, told)| turn.repeats(told)) {
                        return None;
                    }
                    role.turn = turn;
                }
                if is_turning {
                    return Some(Line::new().plain("changes course").plain(describe_arguments(crowd, arguments)));
                }
            }
            _ => {}
        }
        self.describe(crowd, happening)
    }

    fn remember_feelings(&mut self, crowd: &Crowd) {
        for (&agent, role) in &mut self.cast {
            role.feelings.clear();
            role.feelings.extend(self.emotions.iter().filter_map(|&emotion| crowd.number(agent, emotion).ok()));
        }
    }

    fn margin(&mut self, happening: &Happening) -> Line {
        let (decimals, width) = (self.time_decimals, self.name_width);
        let time = match self.last_time.replace(happening.time) {
            Some(last) if last == happening.time => String::new(),
            _ => format!("{:.decimals$} s", happening.time.as_secs_f64()),
        };
        let role = happening.agent.and_then(|agent| self.cast.get(&agent));
        let (name, position) = role.map_or(("", 0), |role| (&role.name, role.position));
        Line::new()
            .plain(format_args!("{time:>0$}  ", decimals + 7))
            .styled(console::color(position), format_args!("{name:width$}"))
            .plain("  ")
    }

    fn describe(&self, crowd: &Crowd, happening: &Happening) -> Option<Line> {
        let (definitions, line) = (crowd.definitions(), Line::new());
        Some(match &happening.kind {
            HappeningKind::Command(command) => return describe_command(crowd, command),
            HappeningKind::Finish { action, outcome, .. } => {
                let verb = if *outcome == Outcome::Success { "finishes" } else { "fails at" };
                line.plain(format_args!("{verb} {}", words::action(definitions, *action)))
            }
            HappeningKind::Event { event, source, .. } => {
                let source = source.map_or(String::new(), |source| format!(" from {}", words::entity(crowd, source)));
                let changes = happening.agent.map(|agent| self.changed_feelings(crowd, agent)).unwrap_or_default();
                line.styled(NOTABLE, format_args!("event {}{source}", definitions.event_name(*event)?))
                    .plain(if changes.is_empty() { "" } else { ": " })
                    .plain(joined(changes, ", "))
            }
            HappeningKind::Sensed { sensation, thing, at, .. } => {
                let changes = happening.agent.map(|agent| self.changed_feelings(crowd, agent)).unwrap_or_default();
                line.styled(NOTABLE, describe_sensation(crowd, *sensation, *thing, *at)?)
                    .plain(if changes.is_empty() { "" } else { ": " })
                    .plain(joined(changes, ", "))
            }
            HappeningKind::Step { text, .. } => line.styled(NOTABLE, text),
            HappeningKind::Values { values, .. } => {
                let values =
                    values.iter().map(|(formula, value)| format!("{formula} = {}", words::value(crowd, value)));
                line.plain(joined(values, ", "))
            }
            HappeningKind::Expectation { met: true, message, .. } => line.styled(GOOD, "ok ").styled(FAINT, message),
            HappeningKind::Expectation { message, .. } => line.styled(BAD, "FAILED ").plain(message),
            _ => return None,
        })
    }

    fn changed_feelings(&self, crowd: &Crowd, agent: AgentId) -> Vec<String> {
        let before = self.cast.get(&agent).map_or(&[][..], |role| &role.feelings);
        let change = |(&emotion, &before): (&KeyId, &f32)| {
            let (name, now) = (crowd.definitions().key_name(emotion)?, crowd.number(agent, emotion).ok()?);
            ((now - before).abs() >= 0.01).then(|| format!("{name} {} → {}", number(before), number(now)))
        };
        self.emotions.iter().zip(before).filter_map(change).collect()
    }
}

impl Role {
    /// The reasons in an explanation that were not in the last one.
    fn news(&mut self, explanation: &Explanation) -> Vec<String> {
        let mut news = Vec::new();
        for condition in &explanation.conditions {
            if !self.conditions.contains(&(condition.node, condition.holds)) {
                news.push(describe_condition(condition));
            }
        }
        self.conditions = explanation.conditions.iter().map(|condition| (condition.node, condition.holds)).collect();

        let is_new = |tactic: &TacticReport| !self.verdicts.contains(&standing(tactic));
        news.extend(explanation.choices.iter().flat_map(|choice| reasons_for_choice(choice, is_new)));
        self.verdicts = explanation.choices.iter().flat_map(|choice| &choice.tactics).map(standing).collect();

        for plan in &explanation.plans {
            if !self.plans.iter().any(|known| known.ends_with(&gist(plan))) {
                news.push(plan.to_string());
            }
        }
        self.plans = explanation.plans.iter().map(gist).collect();
        news
    }
}

/// What tells one plan from another, without its costs.
fn gist(plan: &PlanReport) -> Vec<String> {
    match plan.problem {
        Some(_) => vec![plan.to_string()],
        None => plan.steps.iter().map(|step| format!("{} {}", step.action, joined(&step.picks, " "))).collect(),
    }
}

fn standing(tactic: &TacticReport) -> (String, Option<EntityId>, TacticVerdict) {
    (tactic.name.clone(), tactic.target, tactic.verdict)
}

fn describe_condition(condition: &ConditionReport) -> String {
    let (FormulaReport { formula, inputs, .. }, verdict) =
        (&condition.test, if condition.holds { "holds" } else { "does not hold" });
    match &inputs[..] {
        [only] if only.name == *formula => format!("{formula} is {}", only.text),
        [] if condition.is_refusal => formula.clone(),
        [] => format!("{formula} {verdict}"),
        _ => format!("{formula} {verdict}: {}", joined(inputs, ", ")),
    }
}

fn reasons_for_choice(choice: &ChoiceReport, is_new: impl Fn(&TacticReport) -> bool) -> Vec<String> {
    let (winners, mut rivals): (Vec<&TacticReport>, _) =
        choice.tactics.iter().filter(|tactic| is_new(tactic)).partition(|tactic| {
            matches!(tactic.verdict, TacticVerdict::Running | TacticVerdict::Forced | TacticVerdict::Finished)
        });
    rivals.sort_by(|first, second| second.score.total_cmp(&first.score));
    let name = |tactic: &TacticReport| match &tactic.target_name {
        Some(target) => format!("{} [{target}]", tactic.name),
        None => tactic.name.clone(),
    };
    let mut reasons = Vec::new();
    for winner in winners {
        let weight = Some(&winner.weight).filter(|weight| !weight.inputs.is_empty()).map(ToString::to_string);
        let considerations =
            winner.considerations.iter().map(|ConsiderationReport { input, output, .. }| match &input.inputs[..] {
                [] => format!("{} → {}", input.formula, number(*output)),
                readings => format!("{} → {}", joined(readings, ", "), number(*output)),
            });
        let forced = (winner.verdict == TacticVerdict::Forced).then(|| winner.reason.clone());
        let when = winner.when.as_ref().map(|when| format!("when {when}"));
        let parts: Vec<String> = forced.into_iter().chain(when).chain(weight).chain(considerations).collect();
        let colon = if parts.is_empty() { "" } else { ": " };
        reasons.push(format!("{} scores {}{colon}{}", name(winner), number(winner.score), parts.join("; ")));
    }
    for rival in rivals.iter().take(MOST_RIVALS) {
        let score = if rival.score > 0.0 { format!(" ({})", number(rival.score)) } else { String::new() };
        reasons.push(format!("not {}{score}: {}", name(rival), rival.reason));
    }
    if rivals.len() > MOST_RIVALS {
        reasons.push(format!("nor {} more", rivals.len() - MOST_RIVALS));
    }
    reasons
}

/// A command, as what its agent does.
pub fn describe_command(crowd: &Crowd, command: &Command) -> Option<Line> {
    let (definitions, line) = (crowd.definitions(), Line::new());
    let acting = |verb: &str, action: &ActionId, arguments: &Arguments| {
        let line = Line::new().plain(verb).styled(STRONG, words::action(definitions, *action));
        line.plain(describe_arguments(crowd, arguments))
    };
    Some(match command {
        Command::Start { action, arguments, .. } => acting("starts ", action, arguments),
        Command::Instant { action, arguments, .. } => acting("does ", action, arguments),
        Command::Update { action, arguments, .. } => acting("goes on with ", action, arguments),
        Command::Stop { action, reason, .. } => {
            let reason = match reason {
                StopReason::Preempted => "it is no longer chosen".to_owned(),
                StopReason::Exit => "its exit condition is met".to_owned(),
                StopReason::Timeout => "it has run out of time".to_owned(),
                other => other.to_string(),
            };
            line.plain(format_args!("stops {}: {reason}", words::action(definitions, *action)))
        }
        Command::Tactic { tactic, target, .. } => {
            line.plain("chooses ").styled(STRONG, definitions.tactic_name(*tactic)?).plain(aim(crowd, *target))
        }
        Command::RouteRequest { from, to, within, .. } => {
            let near = if *within == 0.0 { String::new() } else { format!("within {} of ", number(*within)) };
            line.plain(format_args!("asks for a route from {} to {near}{}", Value::from(*from), Value::from(*to)))
        }
        Command::RayRequest { rays, .. } => line.plain(format_args!("asks for {} rays", rays.len())),
        Command::State { state, previous, .. } => match definitions.key_name(*state) {
            Some(state) => line.plain("enters the state ").styled(STRONG, state),
            None => line.plain(format_args!("leaves the state {}", definitions.key_name(*previous)?)),
        },
        Command::Changed { key, previous, value, .. } => {
            line.plain(format_args!("{} {} → {}", definitions.key_name(*key)?, number(*previous), number(*value)))
        }
        Command::Crossed { key, threshold, rising, .. } => {
            let verb = if *rising { "reaches" } else { "falls below" };
            line.plain(format_args!("{} {verb} {}", definitions.key_name(*key)?, number(*threshold)))
        }
        _ => return None,
    })
}

fn describe_sensation(crowd: &Crowd, sensation: Sensation, thing: Option<EntityId>, at: Position) -> Option<String> {
    let (thing, at) = (thing.map(|thing| words::entity(crowd, thing)), Value::from(at));
    Some(match sensation {
        Sensation::Noticed => format!("notices {} at {at}", thing?),
        Sensation::Told => format!("is told of {} at {at}", thing?),
        Sensation::Lost => format!("loses sight of {} at {at}", thing?),
        Sensation::Regained => format!("sees {} again at {at}", thing?),
        Sensation::Forgotten => format!("forgets {}", thing?),
        Sensation::Heard(event) => {
            let source = thing.map_or(String::new(), |source| format!(" from {source}"));
            format!("hears {}{source} at {at}", crowd.definitions().event_name(event)?)
        }
        _ => return None,
    })
}

fn aim(crowd: &Crowd, target: Option<EntityId>) -> String {
    target.map_or(String::new(), |target| format!(" [{}]", words::entity(crowd, target)))
}

fn describe_arguments(crowd: &Crowd, arguments: &Arguments) -> String {
    let mut text = aim(crowd, arguments.target());
    if let ([from, to], Some(Value::Text(name))) = (arguments.route(), arguments.get("link")) {
        let link = if name.is_empty() { "a link".to_owned() } else { format!("the link {name}") };
        text += &format!(" over {link} from {} to {}", Value::from(*from), Value::from(*to));
    } else if let [from, .., to] = arguments.route() {
        let length: f32 = arguments.route().windows(2).map(|step| step[0].distance(step[1])).sum();
        text += &format!(" from {} to {}, a walk of {}", Value::from(*from), Value::from(*to), number(length));
    } else if arguments.iter().len() > 0 {
        let values = arguments.iter().map(|(name, value)| format!("{name}: {}", words::value(crowd, value)));
        text += &format!(" ({})", joined(values, ", "));
    }
    text
}
