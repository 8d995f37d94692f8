//! Moving agents who watch each other, against an R-tree and a line walk in plain Rust.

use std::f32::consts::TAU;
use std::time::Duration;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use temperament::{AgentId, Cell, Crowd, Definitions, EntityId, Grid, KeyId, MapId, Position, Value};

use crate::dice::Dice;
use crate::measure::{Effort, Row, in_turns};
use crate::route_scene::Scene;

const AGENTS: usize = 2_000;
const RANGE: f32 = 24.0;
const ANGLE: f32 = 120.0;
/// In cells for each tick.
const SPEED: f32 = 0.2;
const TICKS_PER_ROUND: usize = 10;
/// The two sides round differently at the edge of a cone and at a corner.
const LEAST_AGREEMENT: f64 = 0.9999;

#[derive(Clone, Copy)]
struct Body {
    at: [f32; 2],
    facing: [f32; 2],
}

/// Our time is for one agent and one tick: its move, its turn, its look and its list.
pub(super) fn sight(effort: Effort) -> Row {
    let rounds = effort.pick(30, 2);
    let grid = Scene::standard(0).swap_remove(0).grid;
    let frames = walk(&grid, rounds * TICKS_PER_ROUND);
    let (mut ours, mut theirs) = (Watchers::new(&grid), ByHand::new(&grid));
    let (mut pairs, mut shared) = (0, 0);
    for bodies in &frames {
        ours.tick(bodies);
        theirs.tick(bodies);
        for (index, other) in theirs.seen.iter().enumerate() {
            let own = ours.seen(index);
            pairs += own.len().max(other.len());
            shared += own.iter().filter(|entity| other.contains(&(entity.0 as u32))).count();
        }
    }
    let round = |round: usize| &frames[round * TICKS_PER_ROUND..][..TICKS_PER_ROUND];
    let [our_time, their_time] = in_turns(
        rounds,
        AGENTS * TICKS_PER_ROUND,
        [&mut |number| round(number).iter().for_each(|bodies| ours.tick(bodies)), &mut |number| {
            round(number).iter().for_each(|bodies| theirs.tick(bodies))
        }],
    );
    let agreement = shared as f64 / pairs as f64;
    (Row::new(our_time).peer("rstar", their_time, agreement >= LEAST_AGREEMENT))
        .figure("same_sightings_percent", 100.0 * agreement)
        .figure("seen_by_each", pairs as f64 / (AGENTS * frames.len()) as f64)
        .figure("checks_for_each", ours.crowd.counters().sense_checks as f64 / AGENTS as f64)
}

/// Each body drifts off its line a little, and turns anew at a wall.
fn walk(grid: &Grid, ticks: usize) -> Vec<Vec<Body>> {
    let mut dice = Dice::new(19);
    let is_open =
        |[x, y]: [f32; 2]| x >= 0.0 && y >= 0.0 && grid.is_open(Cell::new(nearest(x) as u16, nearest(y) as u16));
    let sides = [grid.width(), grid.height()].map(f32::from);
    let starts = std::iter::repeat_with(|| (sides.map(|side| side * dice.unit()), TAU * dice.unit()));
    let mut walkers: Vec<_> = starts.filter(|&(at, _)| is_open(at)).take(AGENTS).collect();
    let mut step = |(at, heading): &mut ([f32; 2], f32)| {
        let facing = [heading.cos(), heading.sin()];
        let next = [at[0] + SPEED * facing[0], at[1] + SPEED * facing[1]];
        *heading += (dice.unit() - 0.5) * if is_open(next) { 0.2 } else { TAU };
        *at = if is_open(next) { next } else { *at };
        Body { at: *at, facing }
    };
    (0..ticks).map(|_| walkers.iter_mut().map(&mut step).collect()).collect()
}

fn nearest(coordinate: f32) -> i32 {
    (coordinate + 0.5) as i32
}

struct Watchers {
    crowd: Crowd,
    agents: Vec<AgentId>,
}

impl Watchers {
    fn new(grid: &Grid) -> Self {
        let letter = |x, y| if grid.is_open(Cell::new(x, y)) { '.' } else { '@' };
        let rows: Vec<String> = (0..grid.height()).map(|y| (0..grid.width()).map(|x| letter(x, y)).collect()).collect();
        let text = format!(
            r#"(maps: {{"level": (rows: {rows:?})}}, blackboard: {{"seen": Entities}},
            senses: {{"eyes": Sight(range: {RANGE}, angle: {ANGLE}, into: "seen")}}, characters: {{"watcher": (senses: ["eyes"])}})"#
        );
        let mut crowd = Crowd::new(Definitions::from_text(&text).expect("the project loads"), 1);
        // Like the peer, everyone looks on every tick.
        let mut settings = crowd.settings();
        settings.sense_checks_per_tick = u64::MAX;
        crowd.configure(settings);
        let enlist = |number| {
            let agent = crowd.spawn("watcher")?;
            crowd.set_map(agent, MapId::named("level"))?;
            crowd.identify(agent, EntityId(number)).map(|()| agent)
        };
        let agents = (0..AGENTS as u64).map(enlist).collect::<Result<_, _>>().expect("the agents can be spawned");
        Self { crowd, agents }
    }

    fn tick(&mut self, bodies: &[Body]) {
        for (&agent, &Body { at: [x, y], facing }) in self.agents.iter().zip(bodies) {
            self.crowd.set_position(agent, Position::new(x, y)).expect("the agent is there");
            self.crowd.set_facing(agent, Position::new(facing[0], facing[1])).expect("the facing has a length");
        }
        self.crowd.tick(Duration::from_millis(20));
    }

    fn seen(&self, index: usize) -> Vec<EntityId> {
        match self.crowd.get(self.agents[index], KeyId::named("seen")) {
            Ok(Value::Entities(entities)) => entities.to_vec(),
            other => panic!("`seen` is a list, not {other:?}"),
        }
    }
}

/// It keeps no awareness and no memory. Its tree is built anew on each tick, which is faster than moving every body in it.
struct ByHand {
    open: Vec<bool>,
    width: i32,
    seen: Vec<Vec<u32>>,
}

impl ByHand {
    fn new(grid: &Grid) -> Self {
        let cells = (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| Cell::new(x, y)));
        let open = cells.map(|cell| grid.is_open(cell)).collect();
        Self { open, width: grid.width().into(), seen: vec![Vec::new(); AGENTS] }
    }

    fn tick(&mut self, bodies: &[Body]) {
        let tree =
            RTree::bulk_load(bodies.iter().zip(0_u32..).map(|(body, id)| GeomWithData::new(body.at, id)).collect());
        let (least_cosine, mut all) = ((ANGLE / 2.0).to_radians().cos(), std::mem::take(&mut self.seen));
        for ((body, seen), own) in bodies.iter().zip(&mut all).zip(0..) {
            let sees = |at: [f32; 2]| {
                let [x, y] = [at[0] - body.at[0], at[1] - body.at[1]];
                x * body.facing[0] + y * body.facing[1] >= least_cosine * (x * x + y * y).sqrt()
                    && self.is_clear(body.at, at)
            };
            let near = tree.locate_within_distance(body.at, RANGE * RANGE);
            seen.clear();
            seen.extend(near.filter(|other| other.data != own && sees(*other.geom())).map(|other| other.data));
        }
        self.seen = all;
    }

    /// Walks every cell that the line crosses.
    fn is_clear(&self, from: [f32; 2], to: [f32; 2]) -> bool {
        let [(across, columns, first_column, width), (down, rows, first_row, height)] = [0, 1].map(|axis| {
            let (start, step) = (nearest(from[axis]), if to[axis] < from[axis] { -1 } else { 1 });
            let to_edge = 0.5 + (start as f32 - from[axis]) * step as f32;
            (step, (nearest(to[axis]) - start).abs(), to_edge, (to[axis] - from[axis]).abs())
        });
        let (mut cell, mut lead) =
            (nearest(from[1]) * self.width + nearest(from[0]), first_column * height - first_row * width);
        (1..columns + rows).all(|_| {
            (cell, lead) =
                if lead < 0.0 { (cell + across, lead + height) } else { (cell + down * self.width, lead - width) };
            self.open.get(cell as usize) == Some(&true)
        })
    }
}
