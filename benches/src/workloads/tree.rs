//! The `tree` workloads against `bhv`, `emergent` and `bonsai-bt`.
//!
//! Each agent has a tree of its own, which holds its progress, as those libraries intend. Their conditions are
//! compiled Rust, and their actions count down in place, with no commands to exchange. With `WALKED`, the timers
//! are compiled into those conditions and actions, which is faster than a decorator for each.

use std::sync::LazyLock;

use bhv::Bhv;
use bonsai_bt::{ActionArgs, BT, Behavior, Event};
use emergent::prelude::{Condition, Selector, SelectorState, Task};

use crate::game::asleep_percent;
use crate::measure::{Effort, Row, in_turns};
use crate::tree_scene::{
    AGENTS, ARGUMENT, BRANCHES, COOLDOWN, COOLING_BRANCH, Digest, Extras, Scene, Script, TIMEOUT, first_action,
};

const TICKS_PER_ROUND: usize = 50;
/// In place of a branch, while none runs.
const NO_BRANCH: usize = BRANCHES.len();

pub(super) fn tree<const WALKED: bool>(effort: Effort) -> Row {
    let rounds = effort.pick(24, 2);
    let script = Script::new(rounds * TICKS_PER_ROUND);
    let mut scene = Scene::new(&script, if WALKED { Extras::WALKED } else { Extras::default() });
    let mut bhv = peer(&script, bhv_tree::<WALKED>, |tree, body| _ = tree.update(body));
    let mut emergent = peer(&script, emergent_tree::<WALKED>, |tree, body| _ = tree.process(body));
    let mut bonsai = peer(&script, bonsai_tree, tick_bonsai::<WALKED>);
    let ticks = |round: usize| script.redraws[round * TICKS_PER_ROUND..][..TICKS_PER_ROUND].iter();
    let mut digests = [Digest::default(); 4];
    let [of_ours, of_bhv, of_emergent, of_bonsai] = &mut digests;
    let times = in_turns(
        rounds,
        AGENTS * TICKS_PER_ROUND,
        [
            &mut |round| ticks(round).for_each(|redraws| *of_ours = scene.tick(redraws)),
            &mut |round| ticks(round).for_each(|redraws| *of_bhv = bhv(redraws)),
            &mut |round| ticks(round).for_each(|redraws| *of_emergent = emergent(redraws)),
            &mut |round| ticks(round).for_each(|redraws| *of_bonsai = bonsai(redraws)),
        ],
    );
    let row = Row::new(times[0]).figure("asleep_percent", asleep_percent(&scene.crowd));
    let peers = ["bhv", "emergent", "bonsai-bt"].into_iter().zip(1..);
    peers.fold(row, |row, (name, side)| row.peer(name, times[side], digests[side] == digests[0]))
}

/// What each ordinary node adds to the plain tree, with sleep on. Our time is that of the dearest tree.
pub(super) fn cliffs(effort: Effort) -> Row {
    let (rounds, plain) = (effort.pick(24, 2), Extras::default());
    let script = Script::new(rounds * TICKS_PER_ROUND);
    let trees = [
        ("plain_ns", plain),
        ("travel_ns", Extras { travel: true, ..plain }),
        ("timeouts_ns", Extras { timeouts: true, ..plain }),
        ("cooldown_ns", Extras { cooldown: true, ..plain }),
        ("arguments_ns", Extras { arguments: true, ..plain }),
    ];
    let play = |scene: &mut Scene, round: usize| {
        let ticks = script.redraws[round * TICKS_PER_ROUND..][..TICKS_PER_ROUND].iter();
        ticks.fold(Digest::default(), |_, redraws| scene.tick(redraws))
    };
    let mut digests = [Digest::default(); 5];
    let mut places = trees.iter();
    let mut sides = digests.each_mut().map(|digest| {
        let mut scene = Scene::new(&script, places.next().expect("each tree has a digest").1);
        move |round| *digest = play(&mut scene, round)
    });
    let times = in_turns(rounds, AGENTS * TICKS_PER_ROUND, sides.each_mut().map(|side| side as &mut dyn FnMut(usize)));
    drop(sides);
    let agree = trees.iter().zip(digests).all(|(&(_, extras), digest)| {
        let mut sleepless = Scene::new(&script, Extras { is_sleepless: true, ..extras });
        (0..rounds).fold(Digest::default(), |_, round| play(&mut sleepless, round)) == digest
    });
    let row = Row { agree, ..Row::new(times.into_iter().fold(0.0, f64::max)) };
    trees.iter().zip(times).fold(row, |row, ((name, _), time)| row.figure(name, time))
}

/// What a peer's tree reads and drives.
struct Body<const WALKED: bool> {
    numbers: [f32; 8],
    /// The running action, and the ticks that it has left.
    action: Option<(u8, u8)>,
    started: bool,
    /// The branch that runs, which only the timers need.
    branch: u8,
    argument: f32,
    now: u32,
    deadline: u32,
    cooled_at: u32,
}

impl<const WALKED: bool> Body<WALKED> {
    fn new(numbers: [f32; 8]) -> Self {
        let branch = NO_BRANCH as u8;
        Self { numbers, action: None, started: false, branch, argument: 0.0, now: 0, deadline: 0, cooled_at: 0 }
    }

    #[inline(always)]
    fn wants(&self, branch: usize) -> bool {
        let is_allowed = match usize::from(self.branch) == branch {
            true => self.now < self.deadline,
            false => branch != COOLING_BRANCH || self.now >= self.cooled_at,
        };
        (!WALKED || is_allowed)
            && BRANCHES[branch].0.iter().all(|&(number, below, limit)| (self.numbers[number] < limit) == below)
    }

    #[inline(always)]
    fn leader(&self) -> usize {
        (0..NO_BRANCH).find(|&branch| self.wants(branch)).unwrap_or(NO_BRANCH)
    }

    /// Starts or continues an action. Gives whether it has ended.
    #[inline(always)]
    fn perform(&mut self, Step { branch, action, length, is_last }: Step) -> bool {
        match self.action {
            Some((running, left)) if running == action => self.action = (left > 1).then(|| (action, left - 1)),
            _ => (self.action, self.started) = (Some((action, length)), true),
        }
        if WALKED {
            self.argument = self.numbers[ARGUMENT];
            if self.branch != branch {
                self.leave(branch < self.branch);
                (self.branch, self.deadline) = (branch, self.now + TIMEOUT as u32);
            } else if is_last && self.action.is_none() {
                self.leave(true);
            }
        }
        self.action.is_none()
    }

    /// A branch cools after it has succeeded or been halted, and not after it has failed.
    #[inline(always)]
    fn leave(&mut self, cools: bool) {
        if usize::from(std::mem::replace(&mut self.branch, NO_BRANCH as u8)) == COOLING_BRANCH && cools {
            self.cooled_at = self.now + COOLDOWN as u32;
        }
    }

    /// For a tick in which no branch runs.
    fn rest(&mut self) {
        self.leave(false);
        self.action = None;
    }
}

/// An action in its place.
#[derive(Clone, Copy, Debug)]
struct Step {
    branch: u8,
    action: u8,
    length: u8,
    is_last: bool,
}

fn steps(branch: usize) -> impl Iterator<Item = Step> {
    let lengths = BRANCHES[branch].1;
    lengths.iter().enumerate().map(move |(step, &length)| Step {
        branch: branch as u8,
        action: (first_action(branch) + step) as u8,
        length: length as u8,
        is_last: step + 1 == lengths.len(),
    })
}

/// One tick of a peer, which gives the digest of all starts so far.
fn peer<T, const WALKED: bool>(
    script: &Script,
    make: impl Fn() -> T,
    tick: impl Fn(&mut T, &mut Body<WALKED>),
) -> impl FnMut(&[(usize, usize, f32)]) -> Digest {
    let mut agents: Vec<_> = script.numbers.iter().map(|&numbers| (make(), Body::new(numbers))).collect();
    let (mut digest, mut now) = (Digest::default(), 0);
    move |redraws| {
        redraws.iter().for_each(|&(agent, number, value)| agents[agent].1.numbers[number] = value);
        for (index, (tree, body)) in agents.iter_mut().enumerate() {
            if WALKED {
                body.now = now as u32;
            }
            tick(tree, body);
            if let (true, Some((action, _))) = (std::mem::take(&mut body.started), body.action) {
                digest.note(index, action.into(), now);
                if WALKED {
                    digest.note_argument(index, body.argument);
                }
            }
        }
        now += 1;
        digest
    }
}

/// `bhv` has no reactive nodes. This one does the work of the fallback and its five guards without a box.
struct Reactive<const WALKED: bool> {
    branches: [bhv::Seq<Body<WALKED>>; NO_BRANCH],
    running: usize,
}

impl<const WALKED: bool> Bhv for Reactive<WALKED> {
    type Context = Body<WALKED>;

    fn update(&mut self, body: &mut Body<WALKED>) -> bhv::Status {
        let branch = body.leader();
        if branch != self.running
            && let Some(left) = self.branches.get_mut(std::mem::replace(&mut self.running, branch))
        {
            left.reset(bhv::Status::Failure);
        }
        let Some(branch) = self.branches.get_mut(branch) else {
            body.rest();
            return bhv::Status::Failure;
        };
        branch.update(body)
    }
}

fn bhv_tree<const WALKED: bool>() -> Reactive<WALKED> {
    let leaf = |step| -> Box<dyn Bhv<Context = Body<WALKED>>> {
        Box::new(bhv::async_action(
            move |body: &mut Body<WALKED>| {
                if body.perform(step) { bhv::Status::Success } else { bhv::Status::Running }
            },
        ))
    };
    let branches = std::array::from_fn(|branch| bhv::Seq::with_nodes(steps(branch).map(leaf).collect()));
    Reactive { branches, running: NO_BRANCH }
}

struct Wants<const BRANCH: usize>;

impl<const BRANCH: usize, const WALKED: bool> Condition<Body<WALKED>> for Wants<BRANCH> {
    fn validate(&self, body: &Body<WALKED>) -> bool {
        body.wants(BRANCH)
    }
}

/// A branch's actions as one task, which is faster than a `Sequencer` of them. With none, it rests.
#[derive(Default)]
struct Steps {
    all: &'static [Step],
    step: usize,
}

impl<const WALKED: bool> Task<Body<WALKED>> for Steps {
    fn on_enter(&mut self, body: &mut Body<WALKED>) {
        self.step = 0;
        if self.all.is_empty() { body.rest() } else { _ = self.on_process(body) }
    }

    fn on_process(&mut self, body: &mut Body<WALKED>) -> bool {
        while self.all.get(self.step).is_some_and(|&step| body.perform(step)) {
            self.step += 1;
        }
        self.step = if self.step == self.all.len() { 0 } else { self.step };
        false
    }
}

fn emergent_tree<const WALKED: bool>() -> Selector<Body<WALKED>> {
    static STEPS: LazyLock<[Vec<Step>; NO_BRANCH]> = LazyLock::new(|| std::array::from_fn(|at| steps(at).collect()));
    let task = |branch: usize| Steps { all: &STEPS[branch], step: 0 };
    let mut states = vec![
        SelectorState::new(Wants::<0>, task(0)),
        SelectorState::new(Wants::<1>, task(1)),
        SelectorState::new(Wants::<2>, task(2)),
        SelectorState::new(Wants::<3>, task(3)),
        SelectorState::new(Wants::<4>, task(4)),
    ];
    states.extend(WALKED.then(|| SelectorState::new(true, Steps::default())));
    Selector::new(states)
}

#[derive(Clone, Debug)]
enum Leaf {
    /// Runs for as long as this branch is the first that wants to.
    Leads(usize),
    Perform(Step),
    End,
}

/// Its reactive nodes rebuild their children on every tick, which is slower and loses their progress. So each
/// branch is a `While`, and the tree is reset when an earlier branch takes over.
fn bonsai_tree() -> BT<Leaf, ()> {
    let branch = |branch| {
        let body = steps(branch).map(Leaf::Perform).chain([Leaf::End]);
        Behavior::While(Box::new(Behavior::Action(Leaf::Leads(branch))), body.map(Behavior::Action).collect())
    };
    BT::new(Behavior::Select((0..NO_BRANCH).map(branch).collect()), ())
}

fn tick_bonsai<const WALKED: bool>(tree: &mut BT<Leaf, ()>, body: &mut Body<WALKED>) {
    use bonsai_bt::Status::{Failure, Running, Success};
    let (leader, mut has_acted) = (body.leader(), false);
    if leader == NO_BRANCH {
        body.rest();
        return tree.reset_bt();
    }
    while !has_acted {
        tree.tick(&Event::zero_dt_args(), &mut |leaf: ActionArgs<Event, Leaf>, _| {
            has_acted |= !matches!(leaf.action, Leaf::Leads(_));
            let status = match *leaf.action {
                Leaf::Leads(branch) if branch == leader => Running,
                Leaf::Perform(step) if body.perform(step) => Success,
                Leaf::Perform(_) => Running,
                Leaf::Leads(_) | Leaf::End => Failure,
            };
            (status, 0.0)
        });
        if tree.is_finished() {
            tree.reset_bt();
        }
    }
}
