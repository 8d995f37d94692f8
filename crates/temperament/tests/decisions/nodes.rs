//! Each node's behavior, and the one rule for stopping actions.

use crate::game::{Game, project};

/// Runs `node`, and then `c` if it succeeded or `d` if it failed.
fn judged(node: &str) -> String {
    format!(r#"Fallback([Sequence([{node}, Do("c")]), Do("d")])"#)
}

/// Runs `node` unless `p` holds, and then `d`.
fn below_p(node: &str) -> String {
    format!(r#"ReactiveFallback([When(test: "p", node: Do("d")), {node}])"#)
}

#[test]
fn running_out_of_ammo_stops_the_shot_once_and_starts_it_afresh() {
    let mut game = Game::with(
        r#"blackboard: {"ammo": Number(1)}, actions: {"shoot": (), "reload": (effects: {"ammo": 6})}"#,
        r#"ReactiveSequence([Fallback([Check("ammo > 0"), Do("reload")]), Do("shoot")])"#,
    );
    game.says("start shoot").set("ammo", 0.0).says("preempted shoot, start reload").is_quiet_for(3);
    game.finish("reload").says("start shoot").is_quiet_for(3);
}

#[test]
fn a_halt_under_any_decorator_stops_only_the_running_action() {
    let decorators = [
        "Invert(",
        "Succeed(",
        "Fail(",
        r#"When(test: "not q", node: "#,
        "Retry(attempts: 3, node: ",
        "Repeat(node: ",
        "Timeout(seconds: 9, node: ",
        "Cooldown(seconds: 9, node: ",
        "Chance(odds: 1, node: ",
        "Limit(times: 1, node: ",
        "Reserve(at: (1, 1), node: ",
    ];
    for decorator in decorators {
        let mut game = Game::new(&below_p(&format!(r#"{decorator}Sequence([Do("a"), Do("b")]))"#)));
        game.says("start a").finish("a").says("start b").set("p", true).says("preempted b, start d");
    }
}

#[test]
fn a_halted_retry_gets_all_its_attempts_again() {
    let mut game = Game::new(&below_p(r#"Fallback([Retry(attempts: 3, node: Do("a")), Do("b")])"#));
    game.says("start a").fail("a").says("").says("start a").fail("a").says("").says("start a");
    game.set("p", true).says("preempted a, start d").set("p", false).says("exit d, start a");
    game.fail("a").says("").says("start a").fail("a").says("").says("start a").fail("a").says("start b");
}

#[test]
fn an_endless_retry_of_an_instant_failure_runs_once_a_think() {
    let mut game = Game::new(r#"Retry(node: Fail(Set("n", "n + 1")))"#);
    assert_eq!(game.is_quiet_for(10).get("n"), 10.0.into());
}

#[test]
fn a_repeat_counts_all_runs_and_ends_at_a_failure() {
    let brain = judged(r#"Repeat(times: 2, node: Do("a"))"#);
    Game::new(&brain).says("start a").finish("a").says("").says("start a").finish("a").says("start c");
    Game::new(&brain).says("start a").fail("a").says("start d");
}

#[test]
fn two_of_three_is_decided_as_soon_as_it_is_certain() {
    let started = |need: &str| {
        let mut game = Game::new(&judged(&format!(r#"Parallel(need: {need}, nodes: [Do("a"), Do("b"), Do("d")])"#)));
        game.says("start a, start b, start d");
        game
    };
    started("AtLeast(2)").finish("a").finish("d").says("preempted b, start c");
    started("AtLeast(2)").fail("a").fail("b").says("preempted d, start d");
    started("AtLeast(2)").finish("a").fail("b").is_quiet_for(3).finish("d").says("start c");
    started("Any").fail("a").says("").finish("b").says("preempted d, start c");
    started("All").finish("a").finish("b").says("").fail("d").says("start d");
}

#[test]
fn the_first_to_finish_decides_a_race() {
    let brain = judged(r#"Race([Do("a"), Wait(1)])"#);
    Game::new(&brain).says("start a").after(1.0).says("preempted a, start c");
    Game::new(&brain).says("start a").fail("a").says("start d");
}

#[test]
fn an_action_that_is_started_and_halted_in_one_think_is_never_announced() {
    Game::new(&judged(r#"Race([Do("a"), Check("true")])"#)).says("start c");
}

#[test]
fn an_action_whose_outcome_is_in_gets_no_stop() {
    Game::new(&below_p(r#"Do("a")"#)).says("start a").finish("a").set("p", true).says("start d");
}

#[test]
fn a_cooldown_runs_on_game_time_in_a_branch_that_is_not_visited() {
    let mut game = Game::new(&below_p(r#"ReactiveFallback([Cooldown(seconds: 1, node: Do("a")), Do("b")])"#));
    game.says("start a").set("p", true).says("preempted a, start d");
    game.after(0.9).set("p", false).says("exit d, start b").after(0.1).says("preempted b, start a");
}

#[test]
fn a_cooldown_runs_on_game_time_in_an_agent_that_thinks_every_20th_frame() {
    let mut game = Game::new(r#"Cooldown(seconds: 1, node: Do("ping"))"#);
    let pinged = (0..=120).filter(|frame| {
        let said = if frame % 20 == 0 { game.think() } else { String::new() };
        game.after(0.016_666_667);
        said == "ping"
    });
    assert_eq!(pinged.collect::<Vec<_>>(), [0, 60, 120]);
}

#[test]
fn a_failure_does_not_start_a_cooldown() {
    Game::new(r#"Cooldown(seconds: 9, node: Do("a"))"#).says("start a").fail("a").says("").says("start a");
}

#[test]
fn cooldowns_of_one_name_cool_together_until_the_later_one_ends() {
    let mut game = Game::new(
        r#"Parallel(nodes: [
            Cooldown(seconds: 5, name: "bark", node: Do("a")),
            Cooldown(seconds: 1, name: "bark", node: Do("b")),
        ])"#,
    );
    game.says("start a, start b").finish("a").says("").finish("b").says("");
    game.after(4.9).says("").after(0.1).says("start a, start b");
}

#[test]
fn a_group_cooldown_lets_one_member_act_at_a_time() {
    let mut game = Game::new(r#"Cooldown(seconds: 2, scope: Group, node: Do("a"))"#);
    game.spawn().spawn();
    game.crowd.join(game.agent, temperament::GroupId::named("other")).unwrap();
    game.says("0: start a, 2: start a").after(5.0).agent(0).finish("a").says("");
    game.after(1.9).says("").after(0.1).says("0: start a");
    game.crowd.remove(game.agent).unwrap();
    game.says("0: removed a").after(2.0).says("1: start a");
}

#[test]
fn a_higher_branch_waits_for_an_uninterruptible_vault() {
    let brain = below_p(r#"Sequence([Uninterruptible(Do("a")), Do("b")])"#);
    Game::new(&brain).says("start a").set("p", true).is_quiet_for(4).finish("a").says("start d");
    Game::new(&brain).says("start a").set("p", true).says("").set("p", false).finish("a").says("start b");
}

#[test]
fn only_removal_cuts_an_uninterruptible_action_short() {
    let mut game = Game::new(r#"Timeout(seconds: 1, node: Uninterruptible(Do("a")))"#);
    game.says("start a").after(2.0).says("");
    game.crowd.remove(game.agent).unwrap();
    game.says("removed a");
}

#[test]
fn a_subtree_s_arguments_do_not_leak_between_uses() {
    let trees = r#"trees: {
        "outer": Sequence([Tree("middle", {"word": "$word", "times": "$times + 1"}), Do("a", {"word": "$word"})]),
        "middle": Tree("inner", {"times": "$times * 2", "word": "if($times > 2, $word, 'quiet')"}),
        "inner": Do("ping", {"word": "$word", "times": "$times"}),
    }"#;
    let brain = r#"Parallel(nodes: [
        Tree("outer", {"word": "'one'", "times": 1}), Tree("outer", {"word": "'two'", "times": "n + 2"}),
    ])"#;
    Game::with(trees, brain).says(r#"ping "quiet" 4, start a "one", ping "two" 6, start a "two""#);
}

#[test]
fn a_subtree_can_be_given_the_key_to_write() {
    let mut game = Game::with(
        r#"trees: {"count": Limit(times: 1, node: Set("$key", "$key + $by"))}"#,
        r#"Sequence([Tree("count", {"key": "n", "by": 2}), Tree("count", {"key": "m", "by": 3})])"#,
    );
    game.is_quiet_for(3);
    assert_eq!((game.get("n"), game.get("m")), (2.0.into(), 3.0.into()));
}

#[test]
fn a_pause_leaves_waits_cooldowns_and_emotions_as_they_were() {
    let mut game = Game::with(
        r#"emotions: {"fear": (decay: HalfLife(1))}"#,
        r#"Parallel(nodes: [Sequence([Wait(3), Do("a")]), Repeat(node: Succeed(Cooldown(seconds: 2, node: Do("ping"))))])"#,
    );
    game.set("fear", 0.8).says("ping").after(1.0);
    (0..3600).for_each(|_| _ = game.says(""));
    assert_eq!(game.get("fear").to_string(), "0.4");
    game.is_quiet_for(9).after(0.1).says("ping").is_quiet_for(9).after(0.1).says("start a");
}

#[test]
fn a_sequence_with_memory_keeps_its_place_until_it_succeeds() {
    let mut game = Game::new(&below_p(r#"SequenceWithMemory([Do("a"), Do("b")])"#));
    game.says("start a").finish("a").says("start b").fail("b").says("").says("start b");
    game.set("p", true).says("preempted b, start d").set("p", false).says("exit d, start b");
    game.finish("b").says("").says("start a");
}

#[test]
fn when_holds_on_until_its_until() {
    let mut game = Game::new(r#"When(test: "n > 6", until: "n < 3", node: Do("a"))"#);
    game.set("n", 5.0).says("").set("n", 7.0).says("start a").set("n", 4.0).says("").set("n", 2.0).says("exit a");
}

#[test]
fn a_timeout_ticks_its_child_first() {
    let brain = judged(r#"Timeout(seconds: 1, node: Do("a"))"#);
    Game::new(&brain).says("start a").after(1.0).finish("a").says("start c");
    Game::new(&brain).says("start a").is_quiet_for(9).after(0.1).says("timeout a, start d");
}

#[test]
fn a_limit_counts_entries_for_life_and_by_name() {
    let mut game = Game::new(
        r#"Sequence([Limit(times: 3, name: "gift", node: Do("ping")), Limit(times: 3, name: "gift", node: Do("a"))])"#,
    );
    game.says("ping, start a").finish("a").says("").says("ping").is_quiet_for(5);
}

#[test]
fn durations_and_counts_are_formulas_read_on_entry() {
    let sections = r#"traits: {"patience": (default: 0.5)}, emotions: {"anger": (decay: Linear(0))}"#;
    let mut game = Game::with(sections, r#"Sequence([Wait("4 * patience - 2 * anger"), Do("a")])"#);
    game.set("anger", 0.5).says("").set("anger", 1.0).is_quiet_for(9).after(0.1).says("start a");

    let mut game = Game::with(sections, r#"Sequence([Repeat(times: "1 + 4 * patience", node: Do("ping")), Do("a")])"#);
    game.says("ping").set("patience", 0.0).says("ping").says("ping, start a");

    let brain = r#"Parallel(need: AtLeast("2 * patience"), nodes: [Do("a"), Do("b")])"#;
    Game::with(sections, brain).says("start a, start b").set("patience", 1.0).finish("a").says("preempted b");
}

/// The share of 2,000 agents that run `a` after this many thinks, 0.01 s apart.
fn share_doing_a(brain: &str, thinks: usize) -> f32 {
    let mut game = Game::with(r#"traits: {"openness": (default: 0.1)}"#, brain);
    (1..2000).for_each(|_| _ = game.spawn());
    (0..thinks).for_each(|_| game.after(0.01).crowd.think());
    let a = temperament::ActionId::named("a");
    let doing_a = |agent: &&_| game.crowd.running_actions(**agent).unwrap().any(|run| run.action == a);
    game.agents.iter().filter(doing_a).count() as f32 / 2000.0
}

#[test]
fn a_failed_roll_stands_so_that_a_high_frame_rate_does_not_raise_the_odds() {
    let brain = r#"ReactiveFallback([Chance(odds: "openness", node: Do("a")), Do("b")])"#;
    assert!((share_doing_a(brain, 99) - 0.1).abs() < 0.025);
    assert!((share_doing_a(brain, 101) - 0.19).abs() < 0.03);
}

#[test]
fn random_draws_once_by_weight() {
    let brain = r#"Random([(0, Do("c")), ("30 * openness", Do("a")), (1, Do("b"))])"#;
    assert!((share_doing_a(brain, 5) - 0.75).abs() < 0.03);
    Game::new(&judged(r#"Random([("n", Do("a"))])"#)).says("start d");
}

#[test]
fn the_seed_alone_decides_the_draws() {
    let definitions = project("", r#"brain: Random([(1, Do("ping")), (1, Check("p"))])"#);
    let draws = |seed| {
        let mut game = Game::of(definitions.clone(), seed);
        (0..40).map(|_| game.think()).collect::<Vec<_>>()
    };
    assert_eq!(draws(1), draws(1));
    assert_ne!(draws(1), draws(2));
}
