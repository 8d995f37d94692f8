//! Random brains. Every number is a binary fraction, so that an oracle gets the same bits in any order.

use super::Dice;

/// The actions that a `Do` may name. The project's text says what is special about each.
pub const ACTIONS: [&str; 7] = ["walk", "look", "shoot", "reload", "shout", "toggle", "aim"];

/// Which nodes a random project may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variety {
    /// Only those whose result follows from the inputs alone.
    Certain,
    /// The same, but mostly sequences, fallbacks, conditions and actions that carry nothing.
    Plain,
    /// Also `Random`, `Chance`, `among` and `Plan`.
    Everything,
}

/// A condition over the four flags, the two levels and fear.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    Flag(usize, bool),
    LevelAbove(usize, u8),
    /// In sixteenths.
    FearAbove(u8),
    /// The flag was set less than this many steps ago.
    Recent(usize, u8),
    /// If the first flag holds, the second, and otherwise the third. Such a test is read by column.
    Either(usize, usize, usize),
}

/// A whole number from 0 to 4. As a duration it counts steps.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    Fixed(u8),
    Level(usize),
}

#[derive(Clone, Debug)]
pub struct Choose {
    pub tactics: Vec<usize>,
    /// The level that counts as progress.
    pub progress: Option<usize>,
    pub among: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Do(usize),
    Check(Test),
    Wait(Amount),
    SetFlag(usize, bool),
    SetLevel(usize, u8),
    Sequence,
    Fallback,
    ReactiveSequence,
    ReactiveFallback,
    SequenceWithMemory,
    Parallel(usize),
    Race,
    When(Test, Option<Test>),
    Invert,
    Succeed,
    Fail,
    Uninterruptible,
    Retry(Option<Amount>),
    Repeat(Option<Amount>),
    Timeout(Amount),
    /// With whether it has the name that others share.
    Cooldown(Amount, bool),
    Limit(Amount),
    /// Its only child, if it has one, is its `otherwise`.
    Choose(Choose),
    Random,
    Chance,
    Plan,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub children: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Tactic {
    pub node: Node,
    pub rank: usize,
    /// In quarters, plus fear if `fearful`, times the target's threat if `targeted`.
    pub weight: Amount,
    pub fearful: bool,
    pub targeted: bool,
    pub threshold: f32,
    pub when: Option<Test>,
    pub exit: Option<Test>,
    pub timeout: Option<Amount>,
    pub min_duration: Option<Amount>,
    /// With whether it has the name that others share.
    pub cooldown: Option<(Amount, bool)>,
    /// The level that must change.
    pub again_after: Option<usize>,
}

/// A project with one character, `npc`. [`text`](Self::text) gives its RON.
#[derive(Clone, Debug)]
pub struct RandomProject {
    pub brain: Node,
    pub tactics: Vec<Tactic>,
    pub never: Option<usize>,
    /// A tactic, and one that may only start after it.
    pub before: Option<(usize, usize)>,
}

impl RandomProject {
    pub fn new(seed: u64, variety: Variety) -> Self {
        let mut grower = Grower { dice: Dice::new(seed), variety, tactics: 0 };
        let tactics: Vec<Tactic> = (0..4).map(|_| grower.tactic()).collect();
        let depth = 1 + grower.dice.below(4);
        let brain = if variety != Variety::Plain && grower.dice.one_in(4) {
            grower.choose(depth)
        } else {
            grower.branch(depth)
        };
        let dice = &mut grower.dice;
        let before = dice.maybe(3, |dice| (dice.below(4), dice.below(4))).filter(|(first, later)| first != later);
        Self { brain, tactics, never: dice.maybe(8, |dice| dice.below(4)), before }
    }
}

fn test(dice: &mut Dice) -> Test {
    match dice.below(8) {
        0..=2 => Test::Flag(dice.below(4), dice.one_in(2)),
        3 | 4 => Test::LevelAbove(dice.below(2), dice.below(3) as u8),
        5 => Test::FearAbove(dice.below(8) as u8),
        6 => Test::Recent(dice.below(4), 1 + dice.below(6) as u8),
        _ => Test::Either(dice.below(4), dice.below(4), dice.below(4)),
    }
}

fn amount(dice: &mut Dice) -> Amount {
    if dice.one_in(3) { Amount::Level(dice.below(2)) } else { Amount::Fixed(dice.below(5) as u8) }
}

struct Grower {
    dice: Dice,
    variety: Variety,
    /// How many tactics there are so far. A `Choose` lists only those, so that none contains itself.
    tactics: usize,
}

impl Grower {
    fn is_wild(&mut self, one_in: usize) -> bool {
        self.variety == Variety::Everything && self.dice.one_in(one_in)
    }

    fn is_plain(&mut self) -> bool {
        self.variety == Variety::Plain && !self.dice.one_in(6)
    }

    fn node(&mut self, depth: usize) -> Node {
        if depth == 0 || self.dice.one_in(5) { self.leaf() } else { self.branch(depth) }
    }

    fn leaf(&mut self) -> Node {
        let (is_plan, is_plain, dice) = (self.is_wild(12), self.is_plain(), &mut self.dice);
        let kind = match dice.below(16) {
            _ if is_plan => Kind::Plan,
            0..=9 if is_plain => Kind::Do(dice.below(4)),
            _ if is_plain => Kind::Check(test(dice)),
            0..=9 => Kind::Do(dice.below(ACTIONS.len())),
            10 | 11 => Kind::Check(test(dice)),
            12 | 13 => Kind::Wait(amount(dice)),
            14 => Kind::SetFlag(dice.below(4), dice.one_in(2)),
            _ => Kind::SetLevel(dice.below(2), dice.below(4) as u8),
        };
        Node { kind, children: Vec::new() }
    }

    fn branch(&mut self, depth: usize) -> Node {
        let (is_wild, is_plain, dice) = (self.is_wild(6), self.is_plain(), &mut self.dice);
        let many = 2 + dice.below(2);
        let row = if is_plain { [0, 1, 2, 3, 4, 5, 6, 11, 12, 13, 14][dice.below(11)] } else { dice.below(26) };
        let (kind, count) = match row {
            0..=12 if is_wild => (Kind::Random, many),
            _ if is_wild => (Kind::Chance, 1),
            0 | 1 => (Kind::Sequence, many),
            2 => (Kind::Fallback, many),
            3 | 4 => (Kind::ReactiveSequence, many),
            5 | 6 => (Kind::ReactiveFallback, many),
            7 => (Kind::SequenceWithMemory, many),
            8 | 9 => (Kind::Parallel(1 + dice.below(many)), many),
            10 => (Kind::Race, many),
            11 | 12 => (Kind::When(test(dice), dice.maybe(2, test)), 1),
            13 => (Kind::Invert, 1),
            14 => (if dice.one_in(2) { Kind::Succeed } else { Kind::Fail }, 1),
            15..=17 => (Kind::Uninterruptible, 1),
            18 => (Kind::Retry(dice.maybe(2, amount)), 1),
            19 => (Kind::Repeat(dice.maybe(2, amount)), 1),
            20 => (Kind::Timeout(amount(dice)), 1),
            21 => (Kind::Cooldown(amount(dice), dice.one_in(3)), 1),
            22 => (Kind::Limit(amount(dice)), 1),
            _ if self.tactics == 0 => return self.leaf(),
            _ => return self.choose(depth),
        };
        Node { kind, children: (0..count).map(|_| self.node(depth - 1)).collect() }
    }

    fn choose(&mut self, depth: usize) -> Node {
        let first = self.dice.below(self.tactics);
        let others = (0..self.tactics).filter(|&tactic| tactic != first && !self.dice.one_in(3));
        let tactics = std::iter::once(first).chain(others).collect();
        let choose = Choose { tactics, progress: self.dice.maybe(4, |dice| dice.below(2)), among: self.is_wild(3) };
        let otherwise = self.dice.one_in(2).then(|| self.node(depth - 1));
        Node { kind: Kind::Choose(choose), children: otherwise.into_iter().collect() }
    }

    fn tactic(&mut self) -> Tactic {
        let depth = self.dice.below(3);
        let (node, dice) = (self.node(depth), &mut self.dice);
        self.tactics += 1;
        Tactic {
            node,
            rank: dice.below(4) / 3,
            weight: amount(dice),
            fearful: dice.one_in(3),
            targeted: dice.one_in(3),
            threshold: if dice.one_in(5) { 0.25 } else { 0.0 },
            when: dice.maybe(3, test),
            exit: dice.maybe(3, test),
            timeout: dice.maybe(4, amount),
            min_duration: dice.maybe(4, amount),
            cooldown: dice.maybe(3, |dice| (amount(dice), dice.one_in(3))),
            again_after: dice.maybe(4, |dice| dice.below(2)),
        }
    }
}
