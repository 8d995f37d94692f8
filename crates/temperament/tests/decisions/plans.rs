//! `Plan`: taking steps, checking them, replanning, backing off, and sharing the budget.

use temperament::{Definitions, EntityId, GoalId, MapId, PlanOutcome, Planner, Position};

use crate::game::{Game, project};

const HUNT: &str = r#"
    blackboard: {"armed": Bool(false), "down": Bool(false)},
    actions: {
        "arm": (effects: {"armed": true}),
        "shoot": (needs: "armed", expects: {"down": true}, cost: "4 + n"),
        "stab": (needs: "armed", expects: {"down": true}, cost: "5 + m"),
    },
    goals: {"win": "down"},"#;

/// Follows the plan, and then does `c` if it succeeded or `d` if it failed.
const JUDGED: &str = r#"Fallback([Sequence([Plan("win"), Do("c")]), Do("d")])"#;

const PERSISTENT: &str = r#"ReactiveFallback([Plan("win"), Do("d")])"#;

fn win_by(actions: &str) -> String {
    format!(r#"actions: {{{actions}}}, goals: {{"win": "p"}},"#)
}

#[test]
fn a_plan_that_goes_as_expected_needs_one_search() {
    let mut game = Game::with(HUNT, JUDGED);
    game.says("start arm").finish("arm").says("start shoot").set("down", true).says("exit shoot, start c");
    assert_eq!(game.searches, 1);
}

#[test]
fn what_an_action_expects_is_for_the_game_to_confirm() {
    let mut game = Game::with(HUNT, JUDGED);
    game.set("armed", true).says("start shoot").finish("shoot").says("start shoot");
    assert_eq!(game.get("down"), false.into());
    game.finish("shoot").set("down", true).says("start c");
}

#[test]
fn an_instant_step_that_is_not_confirmed_is_taken_once_a_think() {
    let mut game = Game::with(&win_by(r#""beg": (instant: true, expects: {"p": true})"#), JUDGED);
    game.says("beg").says("beg").set("p", true).says("start c");
    let mut game = Game::with(&win_by(r#""beg": (body: Do("ping"), expects: {"p": true})"#), JUDGED);
    game.says("ping").says("ping").set("p", true).says("start c");
}

#[test]
fn a_step_that_writes_a_shared_key_is_not_taken_twice() {
    let sections = |how: &str| {
        format!(
            r#"group_blackboard: {{"alarms": Number(0)}}, goals: {{"win": "group.alarms >= 1"}},
            actions: {{"ring": ({how}, effects: {{"group.alarms": "group.alarms + 1"}})}}"#
        )
    };
    Game::with(&sections("instant: true"), JUDGED).says("ring").says("start c");
    Game::with(&sections(r#"body: Do("a")"#), JUDGED).says("start a").finish("a").says("").says("start c");
}

#[test]
fn the_remaining_steps_are_checked_before_each_one() {
    let sections = win_by(
        r#""first": (effects: {"n": 1}), "second": (needs: "n == 1 and not q", effects: {"p": true}),
        "long_way": (needs: "m == 0", effects: {"p": true}, cost: 9)"#,
    );
    let spoiled = || {
        let mut game = Game::with(&sections, JUDGED);
        game.says("start first").set("q", true).says("").finish("first");
        game
    };
    spoiled().says("start long_way");
    spoiled().set("m", 1.0).says("start d");
}

#[test]
fn a_working_plan_is_only_left_for_one_that_is_a_fifth_cheaper() {
    for (surcharge, next) in [(0.2, "shoot"), (2.2, "shoot"), (2.3, "stab")] {
        let mut game = Game::with(HUNT, JUDGED);
        game.says("start arm").set("n", surcharge).says("").finish("arm").says(&format!("start {next}"));
    }
}

#[test]
fn after_a_failed_step_a_plan_waits_for_something_that_it_reads_to_change() {
    let mut game = Game::with(HUNT, PERSISTENT);
    game.configure(|settings| settings.sleep = false).says("start arm").fail("arm").says("start d");
    assert_eq!(game.set("q", true).is_quiet_for(50).searches, 1);
    assert!(game.explain().contains("a step failed, and nothing that the plan reads has changed"));
    game.set("armed", true).says("preempted d, start shoot");
}

#[test]
fn retry_after_ends_the_back_off() {
    let mut game = Game::with(HUNT, r#"Plan(goal: "win", retry_after: 1)"#);
    game.says("start arm").fail("arm").says("").is_quiet_for(9).after(0.1).says("start arm");
}

#[test]
fn a_goal_that_holds_gives_way_to_the_next_in_the_same_think() {
    let sections = r#"actions: {"eat": (effects: {"p": true}), "rest": (effects: {"q": true})},
        goals: {"fed": "p", "rested": "q"},
        tactics: {"feed": (weight: 2, cooldown: 9, node: Plan("fed")), "sleep": (node: Plan("rested"))}"#;
    let mut game = Game::with(sections, r#"Choose(tactics: ["feed", "sleep"])"#);
    game.set("p", true).says("[sleep], start rest").is_quiet_for(3);
    game.set("p", false).says("[feed], preempted rest, start eat");
}

#[test]
fn a_hopeless_goal_is_searched_once_and_planned_as_soon_as_it_can_be() {
    let mut game = Game::with(&win_by(r#""eat": (needs: "n > 0", effects: {"p": true})"#), PERSISTENT);
    game.configure(|settings| settings.sleep = false).says("start d").is_quiet_for(50);
    assert!(game.explain().contains("no plan reaches it for want of n"), "{}", game.explain());
    assert_eq!(game.searches, 1);
    game.set("n", 1.0).says("preempted d, start eat");
}

#[test]
fn a_plan_that_fails_for_want_of_a_position_says_so() {
    let sections = win_by(r#""eat": (targets: "foes", at: "target", effects: {"p": true})"#);
    let mut game = Game::with(&sections, PERSISTENT);
    game.says("start d");
    assert!(!game.explain().contains("gives no position"), "{}", game.explain());
    game.foes(&[(7, 1.0)]).says("");
    assert!(game.explain().contains("; the `at` of eat on entity 7 gives no position"), "{}", game.explain());

    let sections = r#"blackboard: {"home": Position}, actions: {"nap": (at: "home", effects: {"p": true})},
        goals: {"win": "p"}"#;
    let explanation = Game::with(sections, PERSISTENT).says("start d").explain();
    assert!(explanation.contains("for want of p; the `at` of nap gives no position"), "{explanation}");
}

#[test]
fn a_hopeless_plan_with_its_own_budget_shares_the_search_of_plan_cost() {
    let sections = win_by(r#""eat": (needs: "n > 0", effects: {"p": true})"#);
    let brain = r#"Fallback([Check("plan_cost('win') < 5"), Plan(goal: "win", budget: 50, weight: 2)])"#;
    let mut game = Game::with(&sections, brain);
    assert_eq!(game.configure(|settings| settings.sleep = false).is_quiet_for(50).searches, 1);
}

#[test]
fn the_nearer_of_two_equal_apples_is_eaten_with_the_travel_in_the_cost() {
    let sections = win_by(r#""eat": (targets: "foes", at: "target", effects: {"p": true})"#);
    let mut game = Game::with(&format!(r#"{sections} values: {{"cost": "plan_cost('win')"}}"#), JUDGED);
    game.field(1, "position", Position::new(20.0, 0.0)).field(2, "position", Position::new(0.0, 2.0));
    game.foes(&[(1, 0.0), (2, 0.0)]).set("position", Position::new(0.0, 0.0));
    assert_eq!(game.get("cost"), 3.0.into());
    game.says("start travel@2 (0, 2)").finish("travel").says("start eat@2").finish("eat").says("start c");
}

#[test]
fn a_target_that_goes_while_the_agent_travels_is_given_up() {
    let sections = win_by(r#""eat": (targets: "foes", at: "target", effects: {"p": true})"#);
    let takings: [fn(&mut Game); 2] =
        [|game| game.crowd.remove_entity(EntityId(2)).unwrap(), |game| _ = game.foes(&[(1, 0.0)])];
    for take in takings {
        let mut game = Game::with(&sections, JUDGED);
        game.field(1, "position", Position::new(20.0, 0.0)).field(2, "position", Position::new(0.0, 2.0));
        game.foes(&[(1, 0.0), (2, 0.0)]).set("position", Position::new(0.0, 0.0)).says("start travel@2 (0, 2)");
        take(game.is_quiet_for(2));
        game.says("preempted travel, start travel@1 (20, 0)");
    }
}

#[test]
fn a_plan_buys_the_cheapest_item_that_it_can_afford() {
    let sections = r#"fields: {"price": Number(0), "damage": Number(0)}, goals: {"win": "m >= 5"}, actions: {
        "work": (effects: {"n": "n + 2"}),
        "buy": (targets: "foes", needs: "n >= target.price", effects: {"n": "n - target.price", "m": "target.damage"}),
    }"#;
    let mut game = Game::with(sections, JUDGED);
    for (item, price, damage) in [(1, 1.0, 2.0), (2, 9.0, 8.0), (3, 3.0, 5.0)] {
        game.field(item, "price", price).field(item, "damage", damage);
    }
    game.foes(&[(1, 0.0), (2, 0.0), (3, 0.0)]).says("start work").finish("work").says("start work").finish("work");
    assert_eq!(game.says("start buy@3").finish("buy").says("start c").get("n"), 1.0.into());
}

/// The goal can be won by the tactic `x`, with these fields, or more dearly by a subtree.
fn with_bodies(x: &str, npc: &str) -> Game {
    let actions = win_by(
        r#""talk": (body: Tactic("x"), effects: {"p": true}),
        "force": (body: Sequence([Do("b"), Do("ping")]), effects: {"p": true}, cost: 5)"#,
    );
    Game::of(project(&format!(r#"{actions} tactics: {{"x": (node: Do("a"), {x})}}"#), npc), 0)
}

#[test]
fn a_step_runs_under_its_tactic_s_exit_and_timeout() {
    let started = || {
        let mut game = with_bodies(r#"exit: "q", timeout: 1"#, &format!("brain: {JUDGED}"));
        game.says("[x], start a");
        game
    };
    assert_eq!(started().set("q", true).says("exit a, start c").get("p"), true.into());
    assert_eq!(started().after(1.0).says("timeout a, start d").get("p"), false.into());
    started().finish("a").says("start c");
}

#[test]
fn the_planner_leaves_out_a_tactic_that_a_guard_blocks() {
    with_bodies("", &format!(r#"never: ["x"], brain: {JUDGED}"#)).says("start b").finish("b").says("ping, start c");
    for guard in ["cooldown: 5", r#"again_after: ["n"]"#] {
        let mut game = with_bodies(guard, r#"brain: Plan("win")"#);
        game.says("[x], start a").fail("a").says("").says("start b");
        game.finish("b").says("ping").set("p", false).set("n", 1.0).after(5.0).says("[x], start a");
    }
}

#[test]
fn a_character_plans_only_with_its_own_actions() {
    Game::of(project(HUNT, r#"actions: ["arm", "stab"], brain: Plan("win")"#), 0).set("armed", true).says("start stab");
}

#[test]
fn plan_cost_searches_again_only_when_its_answer_may_have_changed() {
    let tactics = r#"tactics: {"x": (when: "plan_cost('win') < 4.5", node: Do("a"))}"#;
    let mut game = Game::with(&format!("{HUNT} {tactics}"), r#"Choose(tactics: ["x"])"#);
    (0..100).for_each(|think| _ = game.set("n", think as f32 / 1000.0).says(""));
    assert_eq!(game.searches, 1);
    assert_eq!(game.set("armed", true).says("[x], start a").set("n", 2.0).says("exit a").searches, 3);
}

/// A goal that takes many expansions, because no heuristic sees through these effects.
const LONG_SEARCH: &str = r#"
    actions: {
        "double": (effects: {"n": "2 * n"}, cost: 1.5), "add": (effects: {"n": "n + 1"}),
        "square": (effects: {"n": "n * n - 1"}, cost: 2.25),
    },
    goals: {"win": "n == 101"},"#;

/// The actions of the plan, and the ticks until it began.
fn follow(game: &mut Game, most_per_tick: u64) -> (Vec<String>, u64) {
    let (mut steps, mut waited) = (Vec::new(), 0);
    while steps.last().is_none_or(|step| step != "c") {
        match game.think().strip_prefix("start ") {
            Some(step) => steps.push(step.to_owned()),
            None => waited += 1,
        }
        assert!(game.crowd.counters().expansions <= most_per_tick && waited < 1000);
        steps.last().into_iter().for_each(|step| _ = game.finish(step));
    }
    (steps, waited)
}

#[test]
fn a_search_in_slices_finds_the_plan_of_a_whole_one() {
    let (whole, waited) = follow(&mut Game::with(LONG_SEARCH, JUDGED), u64::MAX);
    assert_eq!(waited, 0);
    let by_agent = follow(Game::with(LONG_SEARCH, JUDGED).configure(|settings| settings.expansions_per_agent = 7), 7);
    let by_tick = follow(Game::with(LONG_SEARCH, JUDGED).configure(|settings| settings.expansions_per_tick = 7), 7);
    assert!(by_agent.1 > 5, "the search took only {} ticks", by_agent.1);
    assert_eq!((&by_agent.0, &by_tick), (&whole, &by_agent));
}

#[test]
fn a_search_that_outruns_its_own_budget_fails_and_is_not_repeated() {
    let mut game = Game::with(LONG_SEARCH, r#"ReactiveFallback([Plan(goal: "win", budget: 10), Do("d")])"#);
    game.configure(|settings| settings.sleep = false).says("start d").is_quiet_for(20);
    assert_eq!(game.searches, 1);
    assert!(game.explain().contains("the search ran out of budget"));
}

#[test]
fn a_thousand_agents_are_all_served_within_the_tick_s_budget() {
    let mut alone = Game::with(LONG_SEARCH, JUDGED);
    let (first_step, needed) = (alone.think(), alone.crowd.counters().expansions);
    let mut game = Game::with(LONG_SEARCH, JUDGED);
    (1..1000).for_each(|_| _ = game.spawn());
    game.configure(|settings| {
        (settings.expansions_per_tick, settings.expansions_per_agent) = (10 * needed, needed - 1)
    });
    let mut served = 0;
    for _ in 0..160 {
        served += game.think().matches(&first_step).count();
        assert!(game.crowd.counters().expansions <= 10 * needed);
    }
    assert_eq!((served, game.searches), (1000, 1000));
}

#[test]
fn agents_that_search_all_the_time_do_not_starve_the_last_in_line() {
    let mut game =
        Game::with(LONG_SEARCH, r#"Sequence([Check("plan_cost('win') < 99"), Limit(times: 1, node: Do("ping"))])"#);
    (1..40).for_each(|_| _ = game.spawn());
    game.configure(|settings| (settings.expansions_per_tick, settings.expansions_per_agent) = (400, 100));
    let mut served = 0;
    for tick in 0..300 {
        (0..40).for_each(|agent| _ = game.agent(agent).set("n", (tick % 2) as f32));
        served += game.think().matches("ping").count();
    }
    assert_eq!(served, 40);
}

#[test]
fn a_tactic_whose_plan_is_still_being_searched_can_be_halted_and_its_agent_removed() {
    let mut game = Game::with(LONG_SEARCH, r#"ReactiveFallback([When(test: "q", node: Do("d")), Plan("win")])"#);
    game.configure(|settings| settings.expansions_per_agent = 5);
    for _ in 0..40 {
        game.says("");
        game.crowd.remove(game.agent).unwrap();
        game.spawn();
    }
    game.says("").set("q", true).says("40: start d").is_quiet_for(200);
    let searches = game.searches;
    game.set("q", false).says("40: exit d");
    assert!((0..200).any(|_| game.think().starts_with("40: start ")));
    assert_eq!(game.searches, searches + 1);
}

#[test]
fn a_plan_is_taken_although_its_list_of_targets_changes_on_every_tick() {
    let sections = LONG_SEARCH.replace(r#""win": "n == 101""#, r#""win": "p""#).replace(
        "actions: {",
        r#"actions: {"eat": (targets: "foes", at: "target", needs: "n == 101 and target.threat > 0", effects: {"p": true}),"#,
    );
    let mut game = Game::with(&sections, JUDGED);
    game.configure(|settings| settings.expansions_per_agent = 20)
        .set("n", 25.0)
        .set("position", Position::new(0.0, 0.0));
    game.field(1, "position", Position::new(5.0, 0.0));
    let mut last = String::new();
    for tick in 2..400 {
        let mut foes = [(1, 1.0), (tick, 0.0), (tick + 1000, 0.0)];
        foes.rotate_left(tick as usize % 3);
        if let Some(step) = game.foes(&foes).think().strip_prefix("start ").filter(|&step| step != "c") {
            game.finish(step.split('@').next().unwrap());
            last = step.to_owned();
        }
    }
    assert_eq!((&*last, game.get("p")), ("eat@1", true.into()));
}

#[test]
fn a_place_is_free_again_while_the_next_step_is_searched_for() {
    let sections = LONG_SEARCH
        .replace(r#""win": "n == 101""#, r#""win": "n == 101 and p""#)
        .replace("actions: {", r#"actions: {"dig": (at: (0, 0), reserve: true, effects: {"p": true}),"#);
    let brain = r#"Fallback([When(test: "q", node: Reserve(at: (0, 0), node: Do("a"))), Plan("win")])"#;
    let mut game = Game::with(&sections, brain);
    game.set("position", Position::new(0.0, 0.0)).set("n", 101.0).says("start dig");
    game.configure(|settings| settings.expansions_per_agent = 2).set("n", 0.0).finish("dig").says("");
    game.spawn().set("q", true).says("1: start a");
}

#[test]
fn a_step_carries_the_character_s_limits_on_manner() {
    let sections = win_by(r#""beg": (manner: true, effects: {"p": true})"#) + r#"manner: {"max_words": Number(40)}"#;
    let mut game = Game::of(project(&sections, r#"manner: {"max_words": 6}, brain: Plan("win")"#), 0);
    assert_eq!(game.says("start beg 6").is_quiet_for(2).running("beg").1.get("max_words"), Some(&6.0.into()));
}

#[test]
fn the_budget_is_for_the_whole_search_however_often_routes_correct_it() {
    let text = r#"(
        blackboard: {"n": Number(0)},
        maps: {"yard": (rows: [".@...", ".@...", "....."])},
        actions: {
            "a": (at: (2, 0), effects: {"n": "n + 1"}), "b": (at: (3, 0), effects: {"n": "n + 1"}),
            "c": (at: (4, 0), effects: {"n": "n + 1"}),
        },
        goals: {"win": "n >= 5"},
    )"#;
    let mut planner = Planner::new(&Definitions::from_text(text).unwrap(), None).unwrap();
    planner.set_start(MapId::named("yard"), Position::new(0.0, 0.0)).unwrap();
    let found = planner.plan(GoalId::named("win")).unwrap();
    let needed = planner.expanded();
    assert_eq!(found, PlanOutcome::Found { cost: 11.0 });
    for (budget, outcome) in [(needed, found), (needed - 1, PlanOutcome::OutOfBudget)] {
        planner.set_budget(budget);
        assert_eq!((planner.plan(GoalId::named("win")).unwrap(), planner.expanded()), (outcome, budget));
    }
}

/// A goal that is never reached, over states of about 1,000 bytes with 250 successors each.
fn endless(budget: u64) -> Game {
    let each = |entry: fn(usize) -> String| (0..250).map(entry).collect::<Vec<_>>().join(", ");
    let keys = each(|key| format!(r#""k{key}": Number(0)"#));
    let actions = each(|key| format!(r#""a{key}": (effects: {{"k{key}": "2 * k{key} + 1"}})"#));
    let goal = each(|key| format!("k{key}"));
    let sections =
        format!(r#"blackboard: {{{keys}}}, actions: {{{actions}}}, goals: {{"win": "max({goal}) == 1000000"}}"#);
    let mut game = Game::with(&sections, &format!(r#"Fallback([Plan(goal: "win", budget: {budget}), Do("d")])"#));
    game.configure(|settings| (settings.expansions_per_tick, settings.expansions_per_agent) = (u64::MAX, u64::MAX));
    game
}

#[test]
fn a_crowd_does_not_keep_the_memory_of_a_huge_search() {
    let mut game = endless(1500);
    let used = allocation_counter::measure(|| _ = game.says("start d"));
    assert!(used.bytes_max > 20 << 20 && used.bytes_current < 1 << 20, "{used:?}");
}

#[test]
#[ignore = "fills 512 MiB; CI runs it in release"]
fn a_search_gives_up_at_its_bound_on_memory() {
    let mut game = endless(1_000_000_000);
    let used = allocation_counter::measure(|| _ = game.says("start d"));
    // Doubling a buffer holds the old one and the new one for a moment.
    assert!((500 << 20..1600 << 20).contains(&used.bytes_max), "{used:?}");
    assert!(game.crowd.counters().expansions < 1_000_000 && game.explain().contains("ran out of budget"));
}

#[test]
fn answers_about_entities_that_have_gone_are_not_kept() {
    let tactics = r#"tactics: {"x": (targets: "foes", when: "route_cost(target.position) < 0", node: Do("a"))}"#;
    let mut game = Game::with(tactics, r#"Choose(tactics: ["x"])"#);
    let mut meet = |foe| {
        game.foes(&[(foe, 0.0)]).says("").crowd.remove_entity(EntityId(foe)).unwrap();
        game.crowd.save().to_ron().len()
    };
    let sizes: Vec<usize> = (10..50).map(&mut meet).collect();
    assert_eq!(sizes[39], sizes[1]);
}
