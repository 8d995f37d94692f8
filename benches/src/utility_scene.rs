//! The `utility` workload: eight options with three considerations each, rescored on every tick.

use temperament::{AgentId, Command, Crowd, Definitions, KeyId, TacticId};

use crate::dice::Dice;
use crate::game::FRAME;

/// The number of agents.
pub const AGENTS: usize = 10_000;
/// The number of options.
pub const OPTIONS: usize = 8;

/// What one agent's scores are made from.
#[derive(Clone, Copy, Debug)]
pub struct Inputs {
    /// What the considerations read.
    pub inputs: [f32; 12],
    /// What the weights read.
    pub traits: [f32; 4],
}

/// A response curve.
#[derive(Clone, Copy, Debug)]
pub enum Curve {
    /// From and to.
    Linear(f32, f32),
    /// The exponent.
    Power(f32),
    /// The middle and the steepness.
    Logistic(f32, f32),
}

/// The input and the curve of an option's consideration.
pub const fn consideration(option: usize, index: usize) -> (usize, Curve) {
    let (o, is_even) = (option as f32, option.is_multiple_of(2));
    let curve = match (option + index) % 3 {
        0 if is_even => Curve::Linear(0.2, 1.0),
        0 => Curve::Linear(1.0, 0.2),
        1 => Curve::Power(0.6 + 0.25 * o),
        _ => Curve::Logistic(0.3 + 0.05 * o, if is_even { 6.0 + o } else { -6.0 - o }),
    };
    ((option + 4 * index + option / 4 * index) % 12, curve)
}

/// An option's `consider` list, given the names of the twelve inputs.
pub fn considerations_in_ron(option: usize, input: impl Fn(usize) -> String) -> String {
    let written = |index| {
        let (number, curve) = consideration(option, index);
        let curve = match curve {
            Curve::Linear(from, to) => format!("Linear(from: {from}, to: {to})"),
            Curve::Power(exponent) => format!("Power(exponent: {exponent})"),
            Curve::Logistic(middle, steepness) => format!("Logistic(middle: {middle}, steepness: {steepness})"),
        };
        format!("(input: \"{}\", curve: {curve}), ", input(number))
    };
    format!("[{}]", (0..3).map(written).collect::<String>())
}

impl Inputs {
    /// Every agent's inputs.
    pub fn drawn() -> Vec<Self> {
        let mut dice = Dice::new(2);
        (0..AGENTS)
            .map(|_| Self { inputs: [(); 12].map(|()| dice.unit()), traits: [(); 4].map(|()| dice.unit()) })
            .collect()
    }

    /// An option's score in plain Rust. With a constant option, the compiler folds its curves in.
    #[inline(always)]
    pub fn score(&self, option: usize) -> f32 {
        let factor = |index| {
            let (input, curve) = consideration(option, index);
            let x = self.inputs[input];
            let output = match curve {
                Curve::Linear(from, to) => from + (to - from) * x,
                Curve::Power(exponent) => x.powf(exponent),
                Curve::Logistic(middle, steepness) => 1.0 / (1.0 + (-steepness * (x - middle)).exp()),
            };
            output + (1.0 - output) * (2.0 / 3.0) * output
        };
        (0.5 + 0.5 * self.traits[option % 4]) * factor(0) * factor(1) * factor(2)
    }
}

fn project() -> String {
    let each = |count: usize, entry: &dyn Fn(usize) -> String| (0..count).map(entry).collect::<String>();
    let tactic = |option: usize| {
        let consider = considerations_in_ron(option, |input| format!("i{input}"));
        format!(
            "\"o{option}\": (weight: \"0.5 + 0.5 * t{}\", consider: {consider}, node: Do(\"a{option}\")), ",
            option % 4
        )
    };
    format!(
        "(traits: {{{}}}, blackboard: {{{}}}, actions: {{{}}}, tactics: {{{}}}, \
         characters: {{\"npc\": (brain: Choose(tactics: [{}], momentum: 1))}})",
        each(4, &|number| format!("\"t{number}\": (), ")),
        each(12, &|number| format!("\"i{number}\": Number(0), ")),
        each(OPTIONS, &|option| format!("\"a{option}\": (), ")),
        each(OPTIONS, &tactic),
        each(OPTIONS, &|option| format!("\"o{option}\", ")),
    )
}

/// Our side of the workload. Sleeping is off, so that every agent is rescored.
pub struct Scene {
    crowd: Crowd,
    agents: Vec<AgentId>,
    commands: Vec<Command>,
}

impl Scene {
    /// Spawns the agents.
    pub fn new(inputs: &[Inputs]) -> Self {
        let mut crowd = Crowd::new(Definitions::from_text(&project()).expect("the project loads"), 1);
        let mut settings = crowd.settings();
        settings.sleep = false;
        crowd.configure(settings);
        let spawn = |Inputs { inputs, traits }: &Inputs| {
            let agent = crowd.spawn("npc").expect("the character exists");
            for (prefix, values) in [("i", &inputs[..]), ("t", traits)] {
                for (number, value) in values.iter().enumerate() {
                    crowd.set(agent, KeyId::named(&format!("{prefix}{number}")), *value).expect("the key exists");
                }
            }
            agent
        };
        let agents = inputs.iter().map(spawn).collect();
        Self { crowd, agents, commands: Vec::new() }
    }

    /// One tick.
    pub fn tick(&mut self) {
        self.crowd.tick(FRAME);
        self.commands.clear();
        self.crowd.take_commands(&mut self.commands);
    }

    /// The option that each agent has chosen.
    pub fn choices(&self) -> Vec<Option<usize>> {
        running_options(&self.crowd, &self.agents)
    }
}

/// Which of the tactics `o0`, `o1` and so on each agent runs.
pub(crate) fn running_options(crowd: &Crowd, agents: &[AgentId]) -> Vec<Option<usize>> {
    let options: Vec<_> = (0..OPTIONS).map(|option| TacticId::named(&format!("o{option}"))).collect();
    let chosen = |&agent| {
        let (tactic, _) = crowd.running_tactics(agent).ok()?.next()?;
        options.iter().position(|option| *option == tactic)
    };
    agents.iter().map(chosen).collect()
}
