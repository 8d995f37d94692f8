//! Loads that many agents put on the scheduler: routes that queue, workers without jobs, and rivals on threads.

use std::time::{Duration, Instant};

use temperament::{
    AgentId, Cell, Command, Crowd, Definitions, EntityId, FieldId, KeyId, MapId, Outcome, Position, Ticket,
};

use crate::dice::Dice;
use crate::game::set_threads;
use crate::measure::{Effort, Row, in_turns, quantile};

const FRAME: Duration = Duration::from_micros(16_667);
const FIELD: MapId = MapId::named("field");
const TO: KeyId = KeyId::named("to");

/// A crowd on a square of rooms, 32 cells a side, with a door in the middle of each wall.
fn crowd_in_rooms(side: usize, sections: &str) -> Crowd {
    let is_wall = |along: usize, across: usize| across % 32 == 31 && along % 32 != 15;
    let row = |y| (0..side).map(|x| if is_wall(x, y) || is_wall(y, x) { '@' } else { '.' }).collect::<String>();
    let text = format!(r#"(maps: {{"field": (rows: {:?})}}, {sections})"#, (0..side).map(row).collect::<Vec<_>>());
    Crowd::new(Definitions::from_text(&text).expect("the project loads"), 1)
}

fn open_cell(dice: &mut Dice, side: usize) -> Position {
    let [x, y] = [(); 2].map(|()| (32 * dice.below(side / 32) + dice.below(31)) as u16);
    Cell::new(x, y).into()
}

fn place(crowd: &mut Crowd, character: &str, at: Position) -> AgentId {
    let agent = crowd.spawn(character).expect("the character exists");
    crowd.set_map(agent, FIELD).and_then(|()| crowd.set_position(agent, at)).expect("the map exists");
    agent
}

fn add_jobs(crowd: &mut Crowd, places: impl Iterator<Item = Position>) {
    let add = |(at, job): (Position, EntityId)| {
        crowd.add_entity(job, "").and_then(|()| crowd.set_field(job, FieldId::named("position"), at)).map(|()| job)
    };
    let jobs: Vec<_> = places.zip((1..).map(EntityId)).map(add).collect::<Result<_, _>>().expect("the jobs are new");
    crowd.set_world(KeyId::named("world.jobs"), &jobs[..]).expect("the key exists");
}

/// The nanoseconds of one tick, and the actions that it started, each with the end of its route.
fn frame(crowd: &mut Crowd) -> (f64, Vec<(AgentId, Ticket, Option<Position>)>) {
    let (start, mut commands) = (Instant::now(), Vec::new());
    crowd.tick(FRAME);
    crowd.take_commands(&mut commands);
    let took = start.elapsed().as_secs_f64() * 1e9;
    let started = |command| match command {
        Command::Start { agent, ticket, arguments, .. } => Some((agent, ticket, arguments.route().last().copied())),
        _ => None,
    };
    (took, commands.into_iter().filter_map(started).collect())
}

/// Walkers keep asking for routes, and one more asks for a short one now and then. A cell is edited on every frame.
fn walk(side: usize, walkers: usize, effort: Effort) -> Row {
    let sections = r#"blackboard: {"to": Position}, characters: {"walker": (brain: Travel("to"))}"#;
    let (mut crowd, mut dice) = (crowd_in_rooms(side, sections), Dice::new(1));
    for _ in 0..walkers {
        let agent = place(&mut crowd, "walker", open_cell(&mut dice, side));
        crowd.set(agent, TO, open_cell(&mut dice, side)).expect("the key exists");
    }
    let (first, _) = frame(&mut crowd);
    let (mut times, mut near, mut longest, mut routes) = (Vec::new(), None, 0, 0);
    for tick in 0..effort.pick(1000, 400) {
        let (short, asked) = *near.get_or_insert_with(|| (place(&mut crowd, "walker", Position::new(3.0, 3.0)), tick));
        crowd.set(short, TO, Position::new(5.0, 3.0)).expect("the key exists");
        let start = Instant::now();
        crowd.set_open(FIELD, Cell::new(31, 40), tick % 2 == 0).expect("the cell exists");
        let (editing, (took, started)) = (start.elapsed().as_secs_f64() * 1e9, frame(&mut crowd));
        times.push(editing + took);
        longest = longest.max(tick + 1 - asked);
        for (agent, ticket, end) in started {
            if agent == short {
                near = None;
                crowd.remove(agent).expect("the agent exists");
                continue;
            }
            routes += 1;
            crowd.finish(ticket, Outcome::Success);
            end.into_iter().for_each(|end| crowd.set_position(agent, end).expect("the agent exists"));
            crowd.set(agent, TO, open_cell(&mut dice, side)).expect("the key exists");
        }
    }
    let (median, slow) = (quantile(&times, 0.5), quantile(&times, 0.99));
    Row { agree: longest <= 3 && routes > 0, ..Row::new(slow) }
        .figure("median_tick_ms", median / 1e6)
        .figure("first_tick_ms", first / 1e6)
        .figure("short_route_ticks", longest as f64)
        .figure("long_routes_found", routes as f64)
}

/// 5,000 walkers on a map of 512 a side. Our time is that of the tick at the 99th percentile.
pub(super) fn route_queue(effort: Effort) -> Row {
    walk(512, 5000, effort)
}

/// The same with 100 walkers on a map of 2,048 a side.
pub(super) fn route_large_map(effort: Effort) -> Row {
    walk(2048, 100, effort)
}

/// 5,000 workers and 500 jobs, all taken. Our time is that of a tick in which nothing changes.
pub(super) fn idle_workers(_: Effort) -> Row {
    let mut crowd = crowd_in_rooms(
        32,
        r#"blackboard: {"done": Bool(false)}, world_blackboard: {"jobs": Entities},
        actions: {"work": (effects: {"done": true})},
        tactics: {"job": (targets: "world.jobs", node: Reserve(at: "target", node: Do("work")))},
        characters: {"worker": (brain: Choose(tactics: ["job"]))}"#,
    );
    add_jobs(&mut crowd, (0..500).map(|job| Cell::new(job % 25, job / 25).into()));
    (0..5000).for_each(|_| _ = place(&mut crowd, "worker", Position::new(0.0, 0.0)));
    let (first, mut busy) = frame(&mut crowd);
    (0..5).for_each(|_| _ = frame(&mut crowd));
    let still = quantile(&Vec::from_iter((0..100).map(|_| frame(&mut crowd).0)), 0.5);
    let mut agree = busy.len() == 500 && crowd.counters().thinks == 0;
    let handovers = busy.drain(..100).map(|(agent, ..)| {
        crowd.remove(agent).expect("the agent exists");
        let (took, started) = frame(&mut crowd);
        agree &= started.len() == 1;
        took
    });
    let handover = quantile(&Vec::from_iter(handovers), 0.5);
    Row { agree, ..Row::new(still) }
        .figure("tick_with_a_free_job_ms", handover / 1e6)
        .figure("first_tick_ms", first / 1e6)
}

/// Haulers who plan, travel and reserve, and a game that ends each action some ticks later.
struct Colony {
    crowd: Crowd,
    wheel: [Vec<(AgentId, Ticket, Option<Position>)>; 8],
    ticks: usize,
}

impl Colony {
    const AGENTS: usize = 2000;

    fn new(threads: usize) -> Self {
        let mut crowd = crowd_in_rooms(
            256,
            r#"blackboard: {"home": Position, "log": Bool(false), "stored": Bool(false), "trees": Entities},
            world_blackboard: {"jobs": Entities},
            actions: {
                "chop": (targets: "trees", at: "target", reserve: true, effects: {"log": true}),
                "store": (at: "home", needs: "log", effects: {"log": false, "stored": true}),
            },
            goals: {"stocked": "stored"},
            characters: {"hauler": (brain: Sequence([Plan("stocked"), Set("stored", false)]))}"#,
        );
        let mut settings = crowd.settings();
        settings.expansions_per_tick = 200_000;
        crowd.configure(settings);
        set_threads(&mut crowd, threads);
        let mut dice = Dice::new(2);
        let trees: Vec<_> = (0..2 * Self::AGENTS).map(|_| open_cell(&mut dice, 256)).collect();
        add_jobs(&mut crowd, trees.iter().copied());
        for _ in 0..Self::AGENTS {
            let home = open_cell(&mut dice, 256);
            let mut near: Vec<_> = (1..).map(EntityId).zip(&trees).collect();
            near.select_nth_unstable_by(8, |a, b| a.1.distance(home).total_cmp(&b.1.distance(home)));
            let (agent, near) = (place(&mut crowd, "hauler", home), near[..8].iter().map(|(tree, _)| *tree));
            crowd.set(agent, KeyId::named("trees"), &near.collect::<Vec<_>>()[..]).expect("the key exists");
            crowd.set(agent, KeyId::named("home"), home).expect("the key exists");
        }
        Self { crowd, wheel: Default::default(), ticks: 0 }
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            for (agent, ticket, end) in self.wheel[self.ticks % 8].drain(..) {
                end.into_iter().for_each(|end| self.crowd.set_position(agent, end).expect("the agent exists"));
                self.crowd.finish(ticket, Outcome::Success);
            }
            for (number, started) in frame(&mut self.crowd).1.into_iter().enumerate() {
                self.wheel[(self.ticks + 4 + number % 4) % 8].push(started);
            }
            self.ticks += 1;
        }
    }
}

/// Our time is that of one hauler and one tick, on two threads.
pub(super) fn rivals_threads(effort: Effort) -> Row {
    let [mut with_two, mut with_one] = [2, 1].map(Colony::new);
    let [two, one] =
        in_turns(effort.pick(20, 2), 16 * Colony::AGENTS, [&mut |_| with_two.run(16), &mut |_| with_one.run(16)]);
    let agree = with_two.crowd.save().to_bytes() == with_one.crowd.save().to_bytes();
    Row::new(two).peer("temperament_one_thread", one, agree)
}
