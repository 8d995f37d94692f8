//! The `utility` workloads: eight options with three considerations each, rescored on every tick.

use temperament::{ActionId, AgentId, Command, Crowd, Definitions, KeyId};

use crate::dice::Dice;
use crate::game::{FRAME, configure, number_of};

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

/// An agent, one of its inputs, and the new value.
pub type Redraw = (usize, usize, f32);

/// For each tick, a fifth of all inputs, agent by agent as a game goes through them.
pub fn redraws(ticks: usize) -> Vec<Vec<Redraw>> {
    let mut dice = Dice::new(4);
    let mut redraw = |input: usize| (dice.below(5) == 0).then(|| (input / 12, input % 12, dice.unit()));
    (0..ticks).map(|_| (0..12 * AGENTS).filter_map(&mut redraw).collect()).collect()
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
    keys: [KeyId; 12],
    commands: Vec<Command>,
    /// What each body is carrying out.
    running: Vec<Option<ActionId>>,
}

impl Scene {
    /// Spawns the agents.
    pub fn new(inputs: &[Inputs], wide_vectors: bool) -> Self {
        let mut crowd = Crowd::new(Definitions::from_text(&project()).expect("the project loads"), 1);
        configure(&mut crowd, false, wide_vectors);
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
        let keys = std::array::from_fn(|number| KeyId::named(&format!("i{number}")));
        Self { crowd, agents, keys, commands: Vec::new(), running: vec![None; inputs.len()] }
    }

    /// One tick, with the game's side.
    pub fn tick(&mut self, redraws: &[Redraw]) {
        for &(agent, input, value) in redraws {
            self.crowd.set(self.agents[agent], self.keys[input], value).expect("the key exists");
        }
        self.crowd.tick(FRAME);
        self.crowd.take_commands(&mut self.commands);
        for command in self.commands.drain(..) {
            match command {
                Command::Stop { agent, .. } => self.running[number_of(agent)] = None,
                Command::Start { agent, action, .. } => self.running[number_of(agent)] = Some(action),
                _ => {}
            }
        }
    }

    /// The option that each body is carrying out.
    pub fn choices(&self) -> Vec<Option<usize>> {
        let actions: Vec<_> = (0..OPTIONS).map(|option| Some(ActionId::named(&format!("a{option}")))).collect();
        self.running.iter().map(|running| actions.iter().position(|action| action == running)).collect()
    }
}
