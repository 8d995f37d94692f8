//! A large crowd gives the same results however it is run, keeps to its budgets, and does not allocate once warm.

use std::time::Duration;

use crate::common::Dice;
use temperament::{
    AgentId, Cell, Command, Crowd, Definitions, EntityId, EventId, FieldId, KeyId, MapId, Outcome, Position, Settings,
    Ticket, Value,
};

const TOWN: &str = r#"(
    include: ["std/ocean", "std/plutchik"],
    matrix: {"caution": (by: {"neuroticism": 0.8, "fear": 0.4})},
    blackboard: {"hunger": Number(0.3), "foes": Entities, "loot": Bool(false), "tool": Bool(false), "noise": Number(0)},
    world_blackboard: {"hour": Number(0)},
    group_blackboard: {"shouts": Number(0)},
    fields: {"threat": Number(0.5)},
    events: {"bang": (params: ["size"], emotions: {"fear": "size * neuroticism", "anger": "size * 0.3"}, sets: {"noise": "size"})},
    maps: {"town": (rows: ["........", ".@@@@@@.", "........"], layers: {"light": Digits(["99999999", "00000000", "00000000"])},
                    places: {"shed": (7, 0), "vault": (7, 2)})},
    actions: {
        "eat": (effects: {"hunger": "hunger / 2"}), "run": (params: ["speed"]), "hit": (), "work": (), "rest": (), "shout": (instant: true),
        "fetch": (effects: {"tool": true}, at: "shed"),
        "rob": (needs: "tool", effects: {"loot": true, "tool": false}, cost: "1 + caution", at: "vault"),
    },
    goals: {"rich": "loot"},
    tactics: {
        "flee": (rank: 1, weight: "fear", threshold: "0.6 - 0.3 * caution", exit: "fear < 0.1",
                 node: Sequence([Do("shout"), Set("group.shouts", "group.shouts + 1"), Do("run", {"speed": "1 + fear"})])),
        "feed": (consider: [(input: "hunger", curve: Power(exponent: 1.5)), (input: "caution", curve: Bell(middle: 0.5, width: 0.4))], node: Do("eat"), cooldown: 1),
        "labour": (weight: 0.4, consider: [(input: "world.hour / 24", curve: Logistic(middle: "caution", steepness: -6))],
                   node: Random([(2, Do("work")), ("openness", Sequence([Wait(0.3), Do("rest")]))])),
        "fight": (targets: "foes", when: "anger > 0.1", weight: "anger + target.threat", node: Do("hit"), timeout: 1),
        "steal": (consider: [(input: "plan_cost('rich') / 40", curve: Linear(from: 1, to: 0))], node: Sequence([Plan("rich"), Set("loot", false)])),
    },
    characters: {
        "citizen": (brain: ReactiveFallback([When(test: "anger > 0.7", node: Do("hit")), Choose(tactics: ["flee", "feed", "labour"], otherwise: Do("rest"))]),
                    detail: [(every: 0.5), (every: 1, brain: Do("rest"), freeze_matrix: true)]),
        "guard": (brain: Fallback([When(test: "age(noise) < 0.5", node: Do("shout")), Choose(tactics: ["fight", "labour"], among: 0.7)])),
        "thief": (step_cost: "1 + caution * light", brain: Choose(tactics: ["flee", "steal"], otherwise: Do("rest"))),
    },
)"#;

/// The rows of `std/ocean`, which follow from the traits and which the town does not read.
const UNREAD_ROWS: [&str; 6] = ["ocean.caution", "curiosity", "sociability", "diligence", "aggression", "patience"];

const FRAME: Duration = Duration::from_millis(100);

/// The town, and a game that ends each action after a few ticks.
struct Town {
    crowd: Crowd,
    agents: Vec<AgentId>,
    dice: Dice,
    wheel: [Vec<Ticket>; 8],
    commands: Vec<Command>,
    ticks: usize,
}

impl Town {
    fn new(size: usize, configure: impl FnOnce(&mut Settings)) -> Self {
        let (mut crowd, mut dice) = (Crowd::new(Definitions::from_text(TOWN).unwrap(), 5), Dice::new(1));
        let mut settings = crowd.settings();
        configure(&mut settings);
        crowd.configure(settings);
        for (foe, threat) in [(1, 0.2), (2, 0.6)] {
            crowd.add_entity(EntityId(foe), "").unwrap();
            crowd.set_field(EntityId(foe), FieldId::named("threat"), threat).unwrap();
        }
        let mut spawn = |number: usize| {
            let agent = crowd
                .spawn(["citizen", "citizen", "guard", "citizen", "citizen", "guard", "citizen", "thief"][number % 8])
                .unwrap();
            crowd.set(agent, KeyId::named("neuroticism"), dice.below(100) as f32 / 100.0).unwrap();
            crowd.set_entities(agent, KeyId::named("foes"), &[EntityId(1), EntityId(2)]).unwrap();
            crowd.set_map(agent, MapId::named("town")).unwrap();
            crowd.set_position(agent, Cell::new((number % 8) as u16, 0)).unwrap();
            agent
        };
        let agents = (0..size).map(&mut spawn).collect();
        Self {
            crowd,
            agents,
            dice,
            wheel: std::array::from_fn(|_| Vec::with_capacity(4 * size)),
            commands: Vec::with_capacity(8 * size),
            ticks: 0,
        }
    }

    fn tick(&mut self) -> &[Command] {
        let Self { crowd, agents, dice, .. } = self;
        self.commands.clear();
        crowd.advance(FRAME);
        self.wheel[self.ticks % 8].drain(..).for_each(|ticket| crowd.finish(ticket, Outcome::Success));
        crowd.set_world(KeyId::named("world.hour"), (self.ticks / 10 % 24) as f32).unwrap();
        for _ in 0..agents.len() / 50 {
            let size = Value::Number(dice.below(100) as f32 / 100.0);
            crowd.notify(agents[dice.below(agents.len())], EventId::named("bang"), &[size]).unwrap();
            crowd.set(agents[dice.below(agents.len())], KeyId::named("hunger"), dice.below(10) as f32 / 10.0).unwrap();
        }
        crowd.think();
        crowd.take_commands(&mut self.commands);
        for command in &self.commands {
            if let Command::Start { ticket, .. } = command {
                self.wheel[(self.ticks + 4 + dice.below(4)) % 8].push(*ticket);
            }
        }
        self.ticks += 1;
        &self.commands
    }

    /// Of every command, and of every key of every agent at the end.
    fn hash(mut self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        (0..120).for_each(|_| hasher.update(&serde_json::to_vec(self.tick()).unwrap()));
        for key in self.crowd.definitions().keys().filter(|key| !UNREAD_ROWS.contains(key)).map(KeyId::named) {
            self.agents
                .iter()
                .for_each(|&agent| hasher.update(&serde_json::to_vec(&self.crowd.get(agent, key).unwrap()).unwrap()));
        }
        hasher.finalize()
    }
}

/// It changes only when a change to the engine is meant to change decisions.
const TOWN_HASH: u32 = 575_478_346;

#[test]
fn the_town_runs_the_same_at_each_vector_width_and_without_sleep() {
    for (wide, sleep) in [(true, true), (false, true), (true, false)] {
        let town = Town::new(500, |settings| (settings.wide_vectors, settings.sleep) = (wide, sleep));
        assert_eq!(town.hash(), TOWN_HASH, "wide {wide}, sleep {sleep}");
    }
}

#[cfg(feature = "rayon")]
#[test]
fn the_town_runs_the_same_on_any_number_of_threads() {
    for threads in 1..=3 {
        let mut town = Town::new(500, |_| {});
        town.crowd.set_thread_pool(Some(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().into()));
        assert_eq!(town.hash(), TOWN_HASH, "{threads} threads");
    }
}

#[test]
fn a_warm_tick_allocates_nothing() {
    let mut town = Town::new(200, |_| {});
    (0..960).for_each(|_| _ = town.tick());
    let (mut commands, mut searches) = (0, 0);
    let used = allocation_counter::measure(|| {
        for _ in 0..100 {
            commands += town.tick().len();
            searches += town.crowd.counters().searches;
        }
    });
    assert!(commands > 2000 && searches > 100, "{commands} commands, {searches} searches");
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_combatant_with_eight_tactics_takes_at_most_512_bytes() {
    let tactics = (0..8)
        .map(|number| format!(r#""t{number}": (weight: "fear + {number}", node: Sequence([Do("aim"), Do("fire")])),"#));
    let text = format!(
        r#"(include: ["std/combat"], blackboard: {{"health": Number(1), "threat": Number(0)}}, actions: {{"aim": (), "fire": ()}}, tactics: {{{}}},
            characters: {{"npc": (extends: "combatant", brain: Choose(tactics: ["t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7"]))}})"#,
        tactics.collect::<String>()
    );
    let (mut crowd, agents) = (Crowd::new(Definitions::from_text(&text).unwrap(), 1), 8000);
    let used = allocation_counter::measure(|| {
        for _ in 0..agents {
            let agent = crowd.spawn("npc").unwrap();
            crowd.notify(agent, EventId::named("ally_died"), &[]).unwrap();
        }
    });
    println!("{} bytes for each agent", used.bytes_current / agents);
    assert!(used.bytes_current / agents <= 512, "{} bytes", used.bytes_current / agents);
}

fn counters(size: usize, brain: &str) -> (Crowd, Vec<AgentId>) {
    let text = format!(
        r#"(blackboard: {{"thinks": Number(0)}}, characters: {{"npc": (brain: {brain}, detail: [(every: 1)])}})"#
    );
    let mut crowd = Crowd::new(Definitions::from_text(&text).unwrap(), 1);
    let agents = (0..size).map(|_| crowd.spawn("npc").unwrap()).collect();
    (crowd, agents)
}

fn thinks(crowd: &Crowd, agents: &[AgentId]) -> Vec<f32> {
    agents.iter().map(|&agent| crowd.number(agent, KeyId::named("thinks")).unwrap()).collect()
}

const COUNT: &str = r#"Set("thinks", "thinks + 1")"#;

#[test]
fn a_budget_of_thinks_goes_round_fairly() {
    let (mut crowd, agents) = counters(100, COUNT);
    let mut settings = crowd.settings();
    settings.thinks_per_tick = 30;
    crowd.configure(settings);
    for _ in 0..10 {
        crowd.tick(FRAME);
        assert_eq!((crowd.counters().thinks, crowd.counters().deferred), (30, 70));
    }
    assert_eq!(thinks(&crowd, &agents), [3.0; 100]);
}

#[test]
fn distant_agents_think_less_often_and_not_all_at_once() {
    let (mut crowd, agents) = counters(100, COUNT);
    (0..).zip(&agents).for_each(|(x, &agent)| crowd.set_position(agent, Cell::new(x, 0)).unwrap());
    crowd.set_detail_by_distance(&[Position::new(0.0, 0.0)], &[9.5]).unwrap();
    crowd.tick(Duration::ZERO);
    crowd.set_many(KeyId::named("thinks"), agents.iter().map(|&agent| (agent, 0.0))).unwrap();
    for _ in 0..30 {
        crowd.tick(FRAME);
        assert!(crowd.counters().thinks < 25);
    }
    assert_eq!(thinks(&crowd, &agents), [&[30.0; 10][..], &[3.0; 90]].concat());
}

#[test]
fn an_agent_sleeps_until_its_deadline() {
    let (mut crowd, agents) = counters(1, &format!("Sequence([Wait(1), {COUNT}])"));
    let awake: Vec<usize> = (0..15)
        .filter(|_| {
            crowd.tick(FRAME);
            crowd.counters().thinks == 1
        })
        .collect();
    assert_eq!((awake, thinks(&crowd, &agents)), (vec![0, 10, 11], vec![1.0]));
}

#[test]
fn the_lowest_detail_swaps_the_brain_and_freezes_the_matrix_but_events_still_arrive() {
    let Town { mut crowd, agents, .. } = Town::new(1, |_| {});
    let (citizen, caution) = (agents[0], KeyId::named("caution"));
    crowd.set(citizen, KeyId::named("neuroticism"), 0.5).unwrap();
    crowd.set_detail(citizen, 2).unwrap();
    crowd.notify(citizen, EventId::named("bang"), &[Value::Number(1.0)]).unwrap();
    crowd.think();
    assert_eq!(
        (crowd.explain(citizen).unwrap().actions, crowd.number(citizen, caution)),
        (vec!["rest".to_owned()], Ok(0.5))
    );
    crowd.set_detail(citizen, 0).unwrap();
    crowd.think();
    assert_eq!(
        (crowd.explain(citizen).unwrap().actions, crowd.number(citizen, caution)),
        (vec!["run".to_owned()], Ok(0.7))
    );
}
