//! The `crowd` workload: combatants with varied traits, a matrix, and eight tactics, under a hail of events.

use temperament::{AgentId, Crowd, Definitions, EventId, KeyId, TacticId, Value};

use crate::dice::Dice;
use crate::game::{Digest, FRAME, Game};
use crate::utility_scene::{OPTIONS, considerations_in_ron};

/// The seconds in one tick.
pub const FRAME_SECONDS: f32 = FRAME.as_secs_f32();

/// The traits of `std/combat` that vary.
pub const TRAITS: [&str; 3] = ["bravery", "temper", "discipline"];
/// Its events. The first and the fourth take an argument.
pub const EVENTS: [&str; 5] = ["damage", "ally_died", "hit_landed", "allies_nearby", "ally_fled"];
/// What the considerations read, in the order of the `utility` workload's inputs.
pub const INPUTS: [&str; 12] = [
    "fear",
    "aggression",
    "morale",
    "stress",
    "caution",
    "boldness",
    "poise",
    "health",
    "threat",
    "fear",
    "morale",
    "caution",
];
/// What the weights read.
pub const WEIGHTS: [&str; 4] = ["caution", "boldness", "poise", "discipline"];

/// The length in ticks of an action. Tactic `o` runs the actions `2 o` and `2 o + 1`.
pub const fn length_of(action: usize) -> usize {
    15 + action * 7 % 31
}

/// One agent at the start.
#[derive(Clone, Copy, Debug)]
pub struct Recruit {
    /// Its [`TRAITS`].
    pub traits: [f32; 3],
    /// Its health and the threat that it faces.
    pub keys: [f32; 2],
}

/// An agent, one of the [`EVENTS`], and its argument if it takes one.
pub type Incident = (usize, usize, Option<f32>);

/// The inputs of a run, drawn ahead so that drawing them is not timed.
pub struct Script {
    /// The agents.
    pub recruits: Vec<Recruit>,
    /// The events of each tick, for one agent in twenty.
    pub incidents: Vec<Vec<Incident>>,
}

impl Script {
    /// A script for this many agents and ticks.
    pub fn new(agents: usize, ticks: usize) -> Self {
        let mut dice = Dice::new(3);
        let recruits = (0..agents)
            .map(|_| Recruit { traits: [(); 3].map(|()| dice.unit()), keys: [(); 2].map(|()| dice.unit()) })
            .collect();
        let mut incident = |_| {
            let (agent, event) = (dice.below(agents), dice.below(EVENTS.len()));
            (agent, event, [Some(0.3 * dice.unit()), None, None, Some(1.0 + dice.below(4) as f32), None][event])
        };
        Self { recruits, incidents: (0..ticks).map(|_| (0..agents / 20).map(&mut incident).collect()).collect() }
    }
}

fn project() -> String {
    let tactic = |option: usize| {
        let (weight, consider) = (WEIGHTS[option % 4], considerations_in_ron(option, |input| INPUTS[input].to_owned()));
        let node = format!("Sequence([Do(\"a{}\"), Do(\"a{}\")])", 2 * option, 2 * option + 1);
        format!("\"o{option}\": (weight: \"0.5 + 0.5 * {weight}\", consider: {consider}, node: {node}), ")
    };
    format!(
        r#"(
            include: ["std/combat"],
            matrix: {{
                "caution": (by: {{"bravery": -0.8, "fear": 0.4}}),
                "boldness": (by: {{"temper": 0.7, "aggression": 0.5, "fear": -0.3}}),
                "poise": (by: {{"discipline": 0.8, "stress": -0.4}}),
            }},
            blackboard: {{"health": Number(1), "threat": Number(0)}},
            actions: {{{}}},
            tactics: {{{}}},
            characters: {{"npc": (extends: "combatant", brain: Choose(tactics: [{}]))}},
        )"#,
        (0..2 * OPTIONS).map(|action| format!("\"a{action}\": (), ")).collect::<String>(),
        (0..OPTIONS).map(tactic).collect::<String>(),
        (0..OPTIONS).map(|option| format!("\"o{option}\", ")).collect::<String>(),
    )
}

struct Argument(Option<Value>);

impl AsRef<[Value]> for Argument {
    fn as_ref(&self) -> &[Value] {
        self.0.as_slice()
    }
}

/// Our side of the workload.
pub struct Scene {
    /// The crowd.
    pub crowd: Crowd,
    agents: Vec<AgentId>,
    events: [EventId; 5],
    game: Game,
}

impl Scene {
    /// The project.
    pub fn definitions() -> Definitions {
        Definitions::from_text(&project()).expect("the project loads")
    }

    /// Spawns the agents.
    pub fn new(definitions: Definitions, script: &Script) -> Self {
        let mut crowd = Crowd::new(definitions, 1);
        let spawn = |Recruit { traits, keys }: &Recruit| {
            let agent = crowd.spawn("npc").expect("the character exists");
            for (name, value) in TRAITS.iter().zip(traits).chain(["health", "threat"].iter().zip(keys)) {
                crowd.set(agent, KeyId::named(name), *value).expect("the key exists");
            }
            agent
        };
        let agents = script.recruits.iter().map(spawn).collect();
        Self { crowd, agents, events: EVENTS.map(EventId::named), game: Game::new((0..2 * OPTIONS).map(length_of)) }
    }

    /// One tick, with the game's side.
    pub fn tick(&mut self, incidents: &[Incident]) {
        self.crowd.advance(FRAME);
        let events = incidents.iter().map(|&(agent, event, argument)| {
            (self.agents[agent], self.events[event], None, Argument(argument.map(Value::Number)))
        });
        self.crowd.notify_many(events).expect("the events exist");
        self.game.think(&mut self.crowd);
    }

    /// The tactic that each agent runs.
    pub fn choices(&self) -> Vec<Option<usize>> {
        let options: Vec<_> = (0..OPTIONS).map(|option| TacticId::named(&format!("o{option}"))).collect();
        let chosen = |&agent| {
            let (tactic, _) = self.crowd.running_tactics(agent).ok()?.next()?;
            options.iter().position(|option| *option == tactic)
        };
        self.agents.iter().map(chosen).collect()
    }

    /// The digest of all starts so far.
    pub fn digest(&self) -> Digest {
        self.game.digest
    }
}
