//! The `tree` workload against `bhv`, `emergent` and `bonsai-bt`.
//!
//! Each agent has a tree of its own, which holds its progress, as those libraries intend. Their conditions are
//! compiled Rust, and their actions count down in place, with no commands to exchange.

use bhv::Bhv;
use bonsai_bt::{ActionArgs, BT, Behavior, Event};
use emergent::prelude::{Condition, Selector, SelectorState, Task};

use crate::measure::{Row, in_turns};
use crate::tree_scene::{AGENTS, BRANCHES, Digest, Scene, Script, first_action};

const ROUNDS: usize = 24;
const TICKS_PER_ROUND: usize = 50;

pub(super) fn tree() -> Row {
    let script = Script::new(ROUNDS * TICKS_PER_ROUND);
    let mut scene = Scene::new(&script);
    let mut bhv = peer(&script, bhv_tree, |tree, body| _ = tree.update(body));
    let mut emergent = peer(&script, emergent_tree, |tree, body| _ = tree.process(body));
    let mut bonsai = peer(&script, bonsai_tree, tick_bonsai);
    let ticks = |round: usize| script.redraws[round * TICKS_PER_ROUND..][..TICKS_PER_ROUND].iter();
    let mut digests = [Digest::default(); 4];
    let [of_ours, of_bhv, of_emergent, of_bonsai] = &mut digests;
    let times = in_turns(
        ROUNDS,
        AGENTS * TICKS_PER_ROUND,
        [
            &mut |round| ticks(round).for_each(|redraws| *of_ours = scene.tick(redraws)),
            &mut |round| ticks(round).for_each(|redraws| *of_bhv = bhv(redraws)),
            &mut |round| ticks(round).for_each(|redraws| *of_emergent = emergent(redraws)),
            &mut |round| ticks(round).for_each(|redraws| *of_bonsai = bonsai(redraws)),
        ],
    );
    let peers = ["bhv", "emergent", "bonsai-bt"].into_iter().zip(1..);
    peers.fold(Row::new(times[0]), |row, (name, side)| row.peer(name, times[side], digests[side] == digests[0]))
}

/// What a peer's tree reads and drives.
struct Body {
    numbers: [f32; 8],
    /// The running action, and the ticks that it has left.
    action: Option<(u8, u8)>,
    started: bool,
}

impl Body {
    #[inline(always)]
    fn wants(&self, branch: usize) -> bool {
        BRANCHES[branch].0.iter().all(|&(number, below, limit)| (self.numbers[number] < limit) == below)
    }

    /// Starts or continues an action. Gives whether it has ended.
    #[inline(always)]
    fn perform(&mut self, action: u8, length: u8) -> bool {
        match self.action {
            Some((running, left)) if running == action => self.action = (left > 1).then(|| (action, left - 1)),
            _ => (self.action, self.started) = (Some((action, length)), true),
        }
        self.action.is_none()
    }
}

fn actions(branch: usize) -> impl Iterator<Item = (u8, u8)> {
    (first_action(branch) as u8..).zip(BRANCHES[branch].1.iter().map(|&length| length as u8))
}

/// One tick of a peer, which gives the digest of all starts so far.
fn peer<T>(
    script: &Script,
    make: impl Fn() -> T,
    tick: impl Fn(&mut T, &mut Body),
) -> impl FnMut(&[(usize, usize, f32)]) -> Digest {
    let mut agents: Vec<_> =
        script.numbers.iter().map(|&numbers| (make(), Body { numbers, action: None, started: false })).collect();
    let (mut digest, mut now) = (Digest::default(), 0);
    move |redraws| {
        redraws.iter().for_each(|&(agent, number, value)| agents[agent].1.numbers[number] = value);
        for (index, (tree, body)) in agents.iter_mut().enumerate() {
            tick(tree, body);
            if let (true, Some((action, _))) = (std::mem::take(&mut body.started), body.action) {
                digest.note(index, action.into(), now);
            }
        }
        now += 1;
        digest
    }
}

/// `bhv` has no reactive nodes. This one does the work of the fallback and its five guards without a box.
struct Reactive {
    branches: [bhv::Seq<Body>; 5],
    running: usize,
}

impl Bhv for Reactive {
    type Context = Body;

    fn update(&mut self, body: &mut Body) -> bhv::Status {
        let branch = (0..4).find(|&branch| body.wants(branch)).unwrap_or(4);
        if branch != self.running {
            self.branches[std::mem::replace(&mut self.running, branch)].reset(bhv::Status::Failure);
        }
        self.branches[branch].update(body)
    }
}

fn bhv_tree() -> Reactive {
    let leaf = |(action, length)| -> Box<dyn Bhv<Context = Body>> {
        Box::new(bhv::async_action(move |body: &mut Body| {
            if body.perform(action, length) { bhv::Status::Success } else { bhv::Status::Running }
        }))
    };
    Reactive {
        branches: std::array::from_fn(|branch| bhv::Seq::with_nodes(actions(branch).map(leaf).collect())),
        running: 4,
    }
}

struct Wants<const BRANCH: usize>;

impl<const BRANCH: usize> Condition<Body> for Wants<BRANCH> {
    fn validate(&self, body: &Body) -> bool {
        body.wants(BRANCH)
    }
}

/// A branch's actions as one task, which is faster than a `Sequencer` of them.
struct Steps {
    first: u8,
    lengths: &'static [usize],
    step: usize,
}

impl Task<Body> for Steps {
    fn on_enter(&mut self, body: &mut Body) {
        self.step = 0;
        self.on_process(body);
    }

    fn on_process(&mut self, body: &mut Body) -> bool {
        while self.step < self.lengths.len()
            && body.perform(self.first + self.step as u8, self.lengths[self.step] as u8)
        {
            self.step += 1;
        }
        self.step %= self.lengths.len();
        false
    }
}

fn emergent_tree() -> Selector<Body> {
    fn state<const BRANCH: usize>() -> SelectorState<Body> {
        SelectorState::new(
            Wants::<BRANCH>,
            Steps { first: first_action(BRANCH) as u8, lengths: BRANCHES[BRANCH].1, step: 0 },
        )
    }
    Selector::new(vec![state::<0>(), state::<1>(), state::<2>(), state::<3>(), state::<4>()])
}

#[derive(Clone, Debug)]
enum Leaf {
    /// Runs for as long as this branch is the first that wants to.
    Leads(usize),
    Perform(u8, u8),
    End,
}

/// Its reactive nodes rebuild their children on every tick, which is slower and loses their progress. So each
/// branch is a `While`, and the tree is reset when an earlier branch takes over.
fn bonsai_tree() -> BT<Leaf, ()> {
    let branch = |branch| {
        let body = actions(branch).map(|(action, length)| Leaf::Perform(action, length)).chain([Leaf::End]);
        Behavior::While(Box::new(Behavior::Action(Leaf::Leads(branch))), body.map(Behavior::Action).collect())
    };
    BT::new(Behavior::Select((0..BRANCHES.len()).map(branch).collect()), ())
}

fn tick_bonsai(tree: &mut BT<Leaf, ()>, body: &mut Body) {
    use bonsai_bt::Status::{Failure, Running, Success};
    let (leader, mut has_acted) = ((0..4).find(|&branch| body.wants(branch)).unwrap_or(4), false);
    while !has_acted {
        tree.tick(&Event::zero_dt_args(), &mut |leaf: ActionArgs<Event, Leaf>, _| {
            has_acted |= !matches!(leaf.action, Leaf::Leads(_));
            let status = match *leaf.action {
                Leaf::Leads(branch) if branch == leader => Running,
                Leaf::Perform(action, length) => {
                    if body.perform(action, length) {
                        Success
                    } else {
                        Running
                    }
                }
                Leaf::Leads(_) | Leaf::End => Failure,
            };
            (status, 0.0)
        });
        if tree.is_finished() {
            tree.reset_bt();
        }
    }
}
