//! The `tree` workloads: a reactive fallback of five branches over eight numbers.

use temperament::{AgentId, Crowd, Definitions, KeyId};

use crate::dice::Dice;
pub use crate::game::Digest;
use crate::game::{FRAME, Game, configure};

/// The number of agents.
pub const AGENTS: usize = 10_000;
const REDRAWN_PER_TICK: usize = 500;

/// A number, whether it must be below the limit or else at least it, and the limit.
pub type Test = (usize, bool, f32);

/// Each branch's conditions, and the lengths in ticks of its actions.
pub const BRANCHES: [(&[Test], &[usize]); 5] = [
    (&[(0, true, 0.25), (1, false, 0.5)], &[2, 20, 10]),
    (&[(2, true, 0.15), (3, false, 0.2)], &[5, 3, 4]),
    (&[(2, true, 0.35), (4, false, 0.4)], &[2, 15]),
    (&[(5, false, 0.7), (6, false, 0.3)], &[3, 12, 8]),
    (&[], &[25, 10]),
];

/// The ticks after which a `Timeout` ends its branch. The first branch and the last take longer than that.
pub const TIMEOUT: usize = 30;
/// The branch that is under a `Cooldown`.
pub const COOLING_BRANCH: usize = 1;
/// The ticks for which it cools.
pub const COOLDOWN: usize = 25;
/// The number that each action takes as its argument.
pub const ARGUMENT: usize = 7;

/// What the tree has beside its conditions and actions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// A `Timeout` round each branch.
    pub timeouts: bool,
    /// A `Cooldown` round one.
    pub cooldown: bool,
    /// An argument on each action.
    pub arguments: bool,
    /// A last branch with a `Travel`, which is never reached.
    pub travel: bool,
    /// Whether sleep is off.
    pub is_sleepless: bool,
}

impl Extras {
    /// Those of `tree_walked`.
    pub const WALKED: Self =
        Self { timeouts: true, cooldown: true, arguments: true, travel: false, is_sleepless: true };
}

/// The number of a branch's first action.
pub fn first_action(branch: usize) -> usize {
    BRANCHES[..branch].iter().map(|(_, lengths)| lengths.len()).sum()
}

/// The inputs of a run, drawn ahead so that drawing them is not timed.
pub struct Script {
    /// Each agent's numbers at the start.
    pub numbers: Vec<[f32; 8]>,
    /// For each tick: an agent, one of its numbers, and its new value.
    pub redraws: Vec<Vec<(usize, usize, f32)>>,
}

impl Script {
    /// A script of this many ticks.
    pub fn new(ticks: usize) -> Self {
        let mut dice = Dice::new(1);
        let numbers = (0..AGENTS).map(|_| [(); 8].map(|()| dice.unit())).collect();
        let mut tick = |_| (0..REDRAWN_PER_TICK).map(|_| (dice.below(AGENTS), dice.below(8), dice.unit())).collect();
        Self { numbers, redraws: (0..ticks).map(&mut tick).collect() }
    }
}

fn branch_in_ron(branch: usize, extras: Extras) -> String {
    let (tests, lengths) = BRANCHES[branch];
    let seconds = |ticks: usize| ticks as f64 / (1.0 / FRAME.as_secs_f64());
    let argument = if extras.arguments { format!(", {{\"effort\": \"b{ARGUMENT}\"}}") } else { String::new() };
    let check =
        |(number, below, limit): &Test| format!("Check(\"b{number} {} {limit}\"), ", if *below { "<" } else { ">=" });
    let action = |step| format!("Do(\"a{}\"{argument}), ", first_action(branch) + step);
    let (checks, actions): (String, String) =
        (tests.iter().map(check).collect(), (0..lengths.len()).map(action).collect());
    let mut node = format!("ReactiveSequence([{checks}Sequence([{actions}])])");
    if extras.timeouts {
        node = format!("Timeout(seconds: {}, node: {node})", seconds(TIMEOUT));
    }
    if extras.cooldown && branch == COOLING_BRANCH {
        node = format!("Cooldown(seconds: {}, node: {node})", seconds(COOLDOWN));
    }
    node + ", "
}

fn project(extras: Extras) -> String {
    let parameters = if extras.arguments { "params: {\"effort\": Number(0)}" } else { "" };
    format!(
        "(blackboard: {{{}{}}}, actions: {{{}}}, characters: {{\"npc\": (brain: ReactiveFallback([{}{}]))}})",
        (0..8).map(|number| format!("\"b{number}\": Number(0), ")).collect::<String>(),
        if extras.travel { "\"home\": Position" } else { "" },
        (0..first_action(BRANCHES.len())).map(|action| format!("\"a{action}\": ({parameters}), ")).collect::<String>(),
        (0..BRANCHES.len()).map(|branch| branch_in_ron(branch, extras)).collect::<String>(),
        if extras.travel { "Travel(\"home\")" } else { "" },
    )
}

/// Our side of the workload.
pub struct Scene {
    /// The crowd.
    pub crowd: Crowd,
    agents: Vec<AgentId>,
    keys: [KeyId; 8],
    game: Game,
}

impl Scene {
    /// Spawns the agents.
    pub fn new(script: &Script, extras: Extras) -> Self {
        let mut crowd = Crowd::new(Definitions::from_text(&project(extras)).expect("the project loads"), 1);
        configure(&mut crowd, !extras.is_sleepless, true);
        let keys = std::array::from_fn(|number| KeyId::named(&format!("b{number}")));
        let spawn = |numbers: &[f32; 8]| {
            let agent = crowd.spawn("npc").expect("the character exists");
            keys.iter().zip(numbers).for_each(|(key, number)| crowd.set(agent, *key, *number).expect("the key exists"));
            agent
        };
        let agents = script.numbers.iter().map(spawn).collect();
        Self { crowd, agents, keys, game: Game::new(BRANCHES.iter().flat_map(|(_, lengths)| lengths.iter().copied())) }
    }

    /// One tick, with the game's side. Gives the digest of all starts so far.
    pub fn tick(&mut self, redraws: &[(usize, usize, f32)]) -> Digest {
        self.crowd.advance(FRAME);
        for &(agent, number, value) in redraws {
            self.crowd.set(self.agents[agent], self.keys[number], value).expect("the key exists");
        }
        self.game.think(&mut self.crowd);
        self.game.digest
    }
}
