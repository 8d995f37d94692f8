//! Columns, checks, flowcharts and routines change no result.

use std::fmt::Write;
use std::time::Duration;

use crate::common::Dice;
use temperament::{
    AgentId, Command, Crowd, Definitions, EntityId, EventId, FieldId, KeyId, Outcome, Position, StopReason, Ticket,
};

const AGENTS: usize = 40;
const SEEDS: u64 = 60;
const FRAME: Duration = Duration::from_millis(100);

fn pick<'a>(dice: &mut Dice, options: &[&'a str]) -> &'a str {
    options[dice.below(options.len())]
}

fn condition(dice: &mut Dice) -> &'static str {
    pick(
        dice,
        &["a > 0.5", "b < 0.4", "a > b", "fear > 0.3", "caution > a", "a < 0.2 or b > 0.8", "fear < 0.1 and b > 0.3"],
    )
}

/// Past a depth of 2 it holds no `Choose`, so that a tactic can have it.
fn node(dice: &mut Dice, depth: usize, travels: bool) -> String {
    let child = |dice: &mut Dice| node(dice, depth + 1, travels);
    match dice.below(if depth >= 4 { 3 } else { 14 }) {
        0 => format!("Do(\"{}\")", pick(dice, &["walk", "rest"])),
        1 => format!("Do(\"say\", {{\"how\": \"{}\"}})", pick(dice, &["a", "b", "1", "fear"])),
        2 if travels && dice.below(2) == 0 => {
            pick(dice, &["Travel(\"home\")", "Reserve(at: \"home\", node: Do(\"rest\"))"]).into()
        }
        2 => "Wait(0.4)".into(),
        3 => format!("Timeout(seconds: 0.6, node: {})", child(dice)),
        4 => format!("Cooldown(seconds: 0.5, node: {})", child(dice)),
        5 | 6 => format!("When(test: \"{}\", node: {})", condition(dice), child(dice)),
        7 => format!("ReactiveSequence([Check(\"{}\"), {}])", condition(dice), child(dice)),
        8 | 9 if depth <= 2 => {
            let tactics = pick(dice, &[r#""t0", "t1""#, r#""t0", "t1", "t2""#, r#""t0", "t1", "t2", "t3""#]);
            format!("Choose(tactics: [{tactics}]{})", pick(dice, &["", ", otherwise: Do(\"rest\")", ", momentum: 1"]))
        }
        _ => {
            let kind = pick(dice, &["Sequence", "Fallback", "ReactiveFallback", "ReactiveFallback"]);
            format!("{kind}([{}, {}])", child(dice), child(dice))
        }
    }
}

fn project(dice: &mut Dice) -> Definitions {
    let (travels, mut tactics) = (dice.below(2) == 0, String::new());
    for number in 0..4 {
        let weight = pick(dice, &["a", "b", "fear", "0.4", "caution", "mood.pleasure + 0.5"]);
        let plain =
            ["".to_owned(), format!("when: \"{}\",", condition(dice)), format!("exit: \"{}\",", condition(dice))];
        let guard = match number {
            0 | 1 => "",
            2 => pick(
                dice,
                &["rank: 1,", "cooldown: 0.7,", "min_duration: 0.5,", "again_after: [\"b\"],", "timeout: 0.5,"],
            ),
            _ if travels => pick(dice, &["cooldown: 0.5, cooldown_scope: Group,", "targets: \"world.things\","]),
            _ => "targets: \"world.things\", consider: [(input: \"target.worth\")],",
        };
        let (test, node) = (&plain[dice.below(3)], node(dice, 3, travels));
        write!(tactics, "\"t{number}\": (weight: \"{weight}\", {test} {guard} node: {node}),").unwrap();
    }
    let loners: String = (0..AGENTS).map(|number| format!("\"loner{number}\": (extends: \"npc\"),")).collect();
    let text = format!(
        r#"(include: ["std/ocean", "std/plutchik", "std/mood"],
            blackboard: {{"a": Number(0), "b": Number(0), "home": Position}},
            world_blackboard: {{"things": Entities}}, fields: {{"worth": Number(0)}},
            events: {{"bang": (emotions: {{"fear": "caution"}})}},
            actions: {{"walk": (), "rest": (), "say": (params: {{"how": Number(0)}})}},
            tactics: {{{tactics}}}, characters: {{"npc": (brain: {}), {loners}}})"#,
        node(dice, 0, travels)
    );
    Definitions::from_text(&text).unwrap_or_else(|faults| panic!("{faults}"))
}

struct Game {
    crowd: Crowd,
    agents: Vec<AgentId>,
    running: Vec<Ticket>,
    dice: Dice,
}

impl Game {
    /// Agents of different characters share no block, so nothing goes by column for them.
    fn new(definitions: &Definitions, are_alike: bool, sleep: bool) -> Self {
        let mut crowd = Crowd::new(definitions.clone(), 1);
        let mut settings = crowd.settings();
        settings.sleep = sleep;
        crowd.configure(settings);
        let things = [1, 2, 3].map(EntityId);
        things.iter().for_each(|&thing| crowd.add_entity(thing, "").unwrap());
        crowd.set_world(KeyId::named("world.things"), &things[..]).unwrap();
        let mut spawn = |number: usize| {
            let agent = crowd.spawn(&if are_alike { "npc".to_owned() } else { format!("loner{number}") }).unwrap();
            crowd.set(agent, KeyId::named("home"), Position::new((number % 7) as f32, 5.0)).unwrap();
            crowd.set_position(agent, Position::new(0.0, 0.0)).unwrap();
            agent
        };
        let agents = (0..AGENTS).map(&mut spawn).collect();
        Self { crowd, agents, running: Vec::new(), dice: Dice::new(7) }
    }

    fn tick(&mut self) -> Vec<Command> {
        let Self { crowd, agents, running, dice } = self;
        for &agent in agents.iter() {
            match (dice.below(40), dice.below(11) as f32 / 10.0) {
                (0..3, value) => crowd.set(agent, KeyId::named("a"), value).unwrap(),
                (3..5, value) => crowd.set(agent, KeyId::named("b"), value).unwrap(),
                (5, value) => crowd.set(agent, KeyId::named("neuroticism"), value).unwrap(),
                (6, _) => crowd.notify(agent, EventId::named("bang"), &[]).unwrap(),
                (7, value @ 0.9..) => crowd
                    .set_field(
                        EntityId(1 + dice.below(3) as u64),
                        FieldId::named("worth"),
                        value * dice.below(2) as f32,
                    )
                    .unwrap(),
                _ => {}
            }
        }
        for ticket in running.extract_if(.., |_| dice.below(8) == 0).collect::<Vec<_>>() {
            crowd.finish(ticket, if dice.below(4) == 0 { Outcome::Failure } else { Outcome::Success });
        }
        let mut commands = Vec::new();
        crowd.tick(FRAME);
        crowd.take_commands(&mut commands);
        for command in &commands {
            match *command {
                Command::Start { ticket, .. } => running.push(ticket),
                Command::Stop { ticket, .. } => running.retain(|&other| other != ticket),
                _ => {}
            }
        }
        commands
    }
}

#[test]
fn agents_who_share_blocks_decide_as_those_who_think_alone_and_never_sleep() {
    let mut starts = 0;
    for seed in 0..SEEDS {
        let definitions = project(&mut Dice::new(seed));
        let mut games =
            [(false, false), (true, false), (true, true)].map(|(alike, sleep)| Game::new(&definitions, alike, sleep));
        for tick in 0..40 {
            let [plain, sleepless, sleeping] = games.each_mut().map(Game::tick);
            assert_eq!(sleepless, plain, "seed {seed}, tick {tick}, without sleep");
            assert_eq!(sleeping, plain, "seed {seed}, tick {tick}");
            starts += plain.len();
        }
        let mood = |game: &Game| {
            game.agents
                .iter()
                .map(|&agent| game.crowd.number(agent, KeyId::named("mood.pleasure")).unwrap().to_bits())
                .collect::<Vec<_>>()
        };
        assert_eq!(mood(&games[2]), mood(&games[0]), "seed {seed}");
    }
    assert!(starts > 100 * SEEDS as usize, "{starts}");
}

/// A loaded agent is not settled, so it thinks where the other is only checked.
#[test]
fn a_check_wakes_and_saves_the_same_agents_as_a_think() {
    for seed in 0..SEEDS / 2 {
        let definitions = project(&mut Dice::new(1000 + seed));
        let [mut steady, mut reloaded] = [(); 2].map(|()| Game::new(&definitions, true, seed % 4 != 0));
        for tick in 0..30 {
            assert_eq!(reloaded.tick(), steady.tick(), "seed {seed}, tick {tick}");
            assert_eq!(reloaded.crowd.counters(), steady.crowd.counters(), "seed {seed}, tick {tick}");
            reloaded.crowd.restore(&reloaded.crowd.save()).unwrap();
        }
        let [reloaded, steady] = [reloaded, steady].map(|game| game.crowd.save().to_ron());
        assert!(reloaded == steady, "seed {seed}");
    }
}

/// A tree of only those nodes that a flowchart follows.
fn plain_node(dice: &mut Dice, depth: usize) -> String {
    let child = |dice: &mut Dice| plain_node(dice, depth + 1);
    match if depth >= 5 { dice.below(3) } else { dice.below(13).max(depth.abs_diff(3)) } {
        0 | 1 => format!("Do(\"{}\")", pick(dice, &["walk", "rest", "climb"])),
        2 => format!("Do(\"say\", {{\"how\": \"{}\"}})", pick(dice, &["a", "b", "1", "fear"])),
        3 | 4 => format!("Timeout(seconds: {}, node: {})", pick(dice, &["0.3", "0.6"]), child(dice)),
        5 | 6 => format!("Cooldown(seconds: 0.5, {} node: {})", pick(dice, &["", "", "name: \"all\","]), child(dice)),
        7 => {
            let until = pick(dice, &["", "until: \"b > 0.7\","]);
            format!("When(test: \"{}\", {until} node: {})", condition(dice), child(dice))
        }
        8 => format!("ReactiveSequence([Check(\"{}\"), {}])", condition(dice), child(dice)),
        9 => format!("{}({})", pick(dice, &["Invert", "Succeed"]), child(dice)),
        _ => {
            let kind = pick(dice, &["Sequence", "Fallback", "ReactiveFallback"]);
            format!("{kind}([{}, {}])", child(dice), child(dice))
        }
    }
}

#[test]
fn a_flowchart_wakes_and_commands_the_same_agents_as_a_walk() {
    let mut timeouts = 0;
    for seed in 0..2 * SEEDS {
        let dice = &mut Dice::new(2000 + seed);
        let branches = [(); 2].map(|()| plain_node(dice, 1)).join(", ");
        // The second brain has too many nodes for a flowchart.
        let [mut charted, mut walked] = [0, 256].map(|padding| {
            let text = format!(
                r#"(include: ["std/ocean", "std/plutchik"], blackboard: {{"a": Number(0), "b": Number(0), "home": Position}},
                    world_blackboard: {{"things": Entities}}, fields: {{"worth": Number(0)}},
                    events: {{"bang": (emotions: {{"fear": "caution"}})}},
                    actions: {{"walk": (), "rest": (), "climb": (needs: "a < 0.7"), "say": (params: {{"how": Number(0)}})}},
                    characters: {{"npc": (brain: ReactiveFallback([{branches}, Sequence([Check("false"), {}])]))}})"#,
                r#"Check("true"),"#.repeat(padding)
            );
            Game::new(&Definitions::from_text(&text).unwrap_or_else(|faults| panic!("{faults}")), true, seed % 2 == 0)
        });
        for tick in 0..30 {
            let commands = walked.tick();
            assert_eq!(charted.tick(), commands, "seed {seed}, tick {tick}: {branches}");
            assert_eq!(charted.crowd.counters(), walked.crowd.counters(), "seed {seed}, tick {tick}: {branches}");
            timeouts += commands
                .iter()
                .filter(|command| matches!(command, Command::Stop { reason: StopReason::Timeout, .. }))
                .count();
        }
    }
    assert!(timeouts > 1000, "{timeouts}");
}

/// A crowd of one, with `count` things whose worths are whole numbers from 0 to 9.
fn picker(fields: &str, count: u64, dice: &mut Dice) -> (Crowd, AgentId, Vec<(Position, f32)>) {
    let text = format!(
        r#"(world_blackboard: {{"things": Entities}}, fields: {{"worth": Number(0)}}, actions: {{"fetch": ()}},
            values: {{"bargain": "1 / target.worth"}}, tactics: {{"fetch": ({fields}, node: Do("fetch"))}},
            characters: {{"picker": (brain: Choose(tactics: ["fetch"]))}})"#
    );
    let mut crowd = Crowd::new(Definitions::from_text(&text).unwrap(), 1);
    let mut coordinate = |most: usize| dice.below(most) as f32;
    let things: Vec<_> = (0..count).map(|_| (Position::new(coordinate(30), coordinate(30)), coordinate(10))).collect();
    let ids: Vec<_> = (0..count).map(EntityId).collect();
    for (&id, &(at, worth)) in ids.iter().zip(&things) {
        crowd.add_entity(id, "").unwrap();
        crowd.set_field(id, FieldId::POSITION, at).unwrap();
        crowd.set_field(id, FieldId::named("worth"), worth).unwrap();
    }
    crowd.set_world(KeyId::named("world.things"), &ids[..]).unwrap();
    let agent = crowd.spawn("picker").unwrap();
    crowd.set_position(agent, Position::new(0.0, 0.0)).unwrap();
    (crowd, agent, things)
}

fn chosen(crowd: &mut Crowd, agent: AgentId) -> Option<usize> {
    crowd.tick(FRAME);
    Some(crowd.running_tactics(agent).unwrap().next()?.1?.0 as usize)
}

fn length(at: Position) -> f32 {
    at.distance(Position::new(0.0, 0.0))
}

#[test]
fn the_first_best_of_any_number_of_targets_is_chosen_and_never_the_agent_itself() {
    for (count, seed) in [1, 11, 12, 63, 64, 65, 128, 200].into_iter().cycle().zip(0..40) {
        let fields = r#"targets: "world.things", when: "distance(target) < 25", weight: "target.worth", threshold: 2"#;
        let (mut crowd, agent, things) = picker(fields, count, &mut Dice::new(seed));
        let own = seed % count;
        crowd.identify(agent, EntityId(own)).unwrap();
        crowd.set_field(EntityId(own), FieldId::named("worth"), 20.0).unwrap();
        crowd.set_position(agent, Position::new(0.0, 0.0)).unwrap();
        let open = things
            .iter()
            .enumerate()
            .filter(|&(id, &(at, worth))| id as u64 != own && length(at) < 25.0 && worth > 2.0);
        let best = open.min_by(|a, b| b.1.1.total_cmp(&a.1.1)).map(|(id, _)| id);
        assert_eq!(chosen(&mut crowd, agent), best, "{count} things, seed {seed}");
    }
}

#[test]
fn among_many_targets_a_value_that_is_not_finite_counts_as_zero_and_warns_only_if_it_is_read() {
    for (when, warnings) in [("true", 1), ("target.worth > 0", 0)] {
        let fields = format!(r#"targets: "world.things", when: "{when}", weight: "1 + bargain""#);
        let (mut crowd, agent, things) = picker(&fields, 100, &mut Dice::new(1));
        assert_eq!(chosen(&mut crowd, agent), things.iter().position(|&(_, worth)| worth == 1.0));
        assert_eq!(crowd.take_warnings().iter().count(), warnings, "{when}");
    }
}

#[test]
fn a_filter_keeps_the_nearest_that_pass_whether_it_keeps_few_or_many() {
    for (nearest, seed) in [1, 3, 16, 17, 40].into_iter().cycle().zip(0..30) {
        let fields = format!(
            r#"targets: (from: "world.things", when: "it.worth > 3", nearest: {nearest}), weight: "1 + distance(target)""#
        );
        let (mut crowd, agent, things) = picker(&fields, 100, &mut Dice::new(seed));
        let mut passing: Vec<_> = things.iter().filter(|(_, worth)| *worth > 3.0).map(|&(at, _)| length(at)).collect();
        passing.sort_by(f32::total_cmp);
        let (at, worth) = things[chosen(&mut crowd, agent).unwrap()];
        assert_eq!((length(at), worth > 3.0), (passing[nearest - 1], true), "the nearest {nearest}, seed {seed}");
    }
}

#[test]
fn a_named_value_within_a_formula_follows_each_change_and_counts_as_zero_when_it_is_not_finite() {
    let text = r#"(traits: {"x": (), "y": ()}, characters: {"npc": (spread: 0.3)},
        values: {"blend": "(x + y) * (x - y) + (x + 1) * (y + 1) / x", "twice": "2 * blend + 0 * x"})"#;
    let mut crowd = Crowd::new(Definitions::from_text(text).unwrap(), 1);
    let (agent, [x, y, twice]) = (crowd.spawn("npc").unwrap(), ["x", "y", "twice"].map(KeyId::named));
    for value in [None, Some(0.25), Some(0.0), Some(1.0)] {
        value.into_iter().for_each(|value| crowd.set(agent, x, value).unwrap());
        let [x, y] = [x, y].map(|key| crowd.number(agent, key).unwrap());
        let expected = if x == 0.0 { 0.0 } else { 2.0 * ((x + y) * (x - y) + (x + 1.0) * (y + 1.0) / x) };
        assert_eq!(crowd.number(agent, twice), Ok(expected));
        crowd.tick(FRAME);
        assert_eq!(crowd.number(agent, twice), Ok(expected));
    }
    assert_eq!(crowd.take_warnings().iter().count(), 0);
}

#[test]
fn a_filter_warns_of_a_target_that_is_too_far_to_be_kept() {
    let fields = r#"targets: (from: "world.things", when: "bargain < 5", nearest: 1)"#;
    let (mut crowd, agent, _) = picker(fields, 2, &mut Dice::new(1));
    for (id, x, worth) in [(0, 1.0, 1.0), (1, 9.0, 0.0)] {
        crowd.set_field(EntityId(id), FieldId::POSITION, Position::new(x, 0.0)).unwrap();
        crowd.set_field(EntityId(id), FieldId::named("worth"), worth).unwrap();
    }
    assert_eq!(chosen(&mut crowd, agent), Some(0));
    assert_eq!(crowd.take_warnings().iter().count(), 1);
}

#[test]
fn what_a_failed_try_read_wakes_nobody_once_its_tactic_has_closed() {
    let text = r#"(blackboard: {"a": Number(0), "b": Number(0)}, actions: {"act": (), "idle": ()},
        tactics: {"try": (when: "age(b) < 0.3", node: When(test: "a > 0.9", node: Do("act")))},
        characters: {"npc": (brain: Choose(tactics: ["try"], otherwise: Do("idle")))})"#;
    let mut crowd = Crowd::new(Definitions::from_text(text).unwrap(), 1);
    let agents: Vec<_> = (0..AGENTS).map(|_| crowd.spawn("npc").unwrap()).collect();
    let mut thinks_after = |key: &str, value: f32, ticks: usize| {
        agents.iter().for_each(|&agent| crowd.set(agent, KeyId::named(key), value).unwrap());
        (0..ticks).for_each(|_| crowd.tick(FRAME));
        crowd.counters().thinks
    };
    assert_eq!([thinks_after("b", 1.0, 10), thinks_after("a", 0.1, 1)], [0, 0]);
}

#[test]
fn many_witnesses_feel_what_each_would_if_told_alone() {
    let project = r#"(
        traits: {"nerve": (default: 0.5)},
        emotions: {"fear": (decay: Linear(0.1)), "rage": (), "awe": (), "gloom": ()},
        values: {"frailty": "1 - nerve"},
        events: {
            "fell": (params: ["height"], witnesses: (radius: 50, event: "saw")),
            "saw": (params: ["height"], emotions: {
                "fear": "0.3 * frailty + 0.2 * fear", "rage": "0.01 / nerve", "awe": "0.1 * height * nerve", "gloom": 0.1,
            }),
        },
        characters: {"npc": (), "touchy": (emotions: {"fear": (reactivity: "1 + nerve")})},
    )"#;
    let felt = [true, false].map(|as_witnesses| {
        let mut crowd = Crowd::new(Definitions::from_text(project).unwrap(), 1);
        let agents = Vec::from_iter((0..150_u8).map(|number| {
            let agent = crowd.spawn(if number % 3 == 0 { "touchy" } else { "npc" }).unwrap();
            crowd.set(agent, KeyId::named("nerve"), f32::from(number % 50) / 50.0).unwrap();
            crowd.set_position(agent, Position::new(f32::from(number % 13), f32::from(number / 13))).unwrap();
            agent
        }));
        let (event, told) = if as_witnesses { ("fell", &agents[..1]) } else { ("saw", &agents[1..]) };
        for height in [1.0, 2.0] {
            told.iter().for_each(|&agent| crowd.notify(agent, EventId::named(event), &[height.into()]).unwrap());
            crowd.tick(FRAME);
        }
        let of = |&agent| ["fear", "rage", "awe", "gloom"].map(|name| crowd.number(agent, KeyId::named(name)).unwrap());
        (Vec::from_iter(agents.iter().map(of)), crowd.take_warnings().to_string())
    });
    assert_eq!(felt[0], felt[1]);
    assert!(felt[0].0[1].iter().all(|&level| level > 0.0) && felt[0].1.contains("0.01 / nerve"), "{:?}", felt[0]);
}
