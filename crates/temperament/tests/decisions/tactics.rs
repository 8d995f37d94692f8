//! `Choose`: scores, ranks, commitment, targets and guards.

use temperament::{Command, EntityId, Error, TacticId, TacticVerdict};

use crate::game::{Game, project};

/// `x` does `a` and `y` does `b`, each with these further fields.
fn two_tactics(x: &str, y: &str) -> String {
    format!(r#"tactics: {{"x": (node: Do("a"), {x}), "y": (node: Do("b"), {y})}}"#)
}

fn contest(x: &str, y: &str, choose: &str) -> Game {
    Game::with(&two_tactics(x, y), &format!(r#"Choose(tactics: ["x", "y"], {choose})"#))
}

fn verdicts(game: &Game) -> Vec<TacticVerdict> {
    game.crowd.explain(game.agent).unwrap().choices[0].tactics.iter().map(|tactic| tactic.verdict).collect()
}

fn force(game: &mut Game, tactic: &str, target: Option<u64>) {
    game.crowd.force_tactic(game.agent, TacticId::named(tactic), target.map(EntityId)).unwrap();
}

#[test]
fn considerations_are_made_up_so_that_detail_is_not_punished() {
    let three = r#"consider: [(input: 0.9), (input: 0.9), (input: "n")]"#;
    let mut game = contest(three, r#"weight: 2, consider: [(input: 0.3)]"#, "");
    let scores = |game: &Game| {
        let tactics = &game.crowd.explain(game.agent).unwrap().choices[0].tactics;
        format!("{:.4} {:.4}", tactics[0].score, tactics[1].score)
    };
    assert_eq!(scores(&game), "0.0000 0.6000");
    assert_eq!(scores(game.set("n", 0.9).says("[x], start a")), "0.8847 0.6000");
}

#[test]
fn close_scores_do_not_switch_but_a_clear_lead_does() {
    let mut game = contest(r#"weight: "n""#, r#"weight: "m""#, "");
    game.set("n", 0.51).set("m", 0.5).says("[x], start a");
    for think in 0..1000 {
        let (n, m) = if think % 2 == 0 { (0.5, 0.51) } else { (0.51, 0.5) };
        game.set("n", n).set("m", m).is_quiet_for(1);
    }
    game.set("m", 0.7).says("[y], preempted a, start b");
    assert!(game.warnings().is_empty());
}

#[test]
fn the_first_listed_wins_a_tie_unless_the_other_runs() {
    let mut game = contest(r#"weight: "n""#, "", "momentum: 1");
    game.says("[y], start b").set("n", 1.0).says("").finish("b").says("").says("[x], start a");
}

#[test]
fn rank_comes_before_score_while_the_score_is_above_0() {
    let mut game = contest("rank: 1", r#"rank: 2, weight: "n""#, "");
    game.set("n", 0.2).says("[y], start b").set("n", 0.0).says("[x], preempted b, start a");
}

#[test]
fn a_threshold_only_guards_the_start() {
    let mut game = contest(r#"weight: "n", threshold: "0.5 + m""#, r#"when: "p""#, r#"otherwise: Do("c")"#);
    game.set("n", 0.5).says("start c").set("n", 0.6).set("m", 0.2).says("");
    game.set("m", 0.0).says("[x], preempted c, start a").set("n", 0.1).says("");
    game.set("n", 0.0).says("preempted a, start c");
}

#[test]
fn each_target_is_scored_and_a_removed_one_is_given_up() {
    let mut game = contest(r#"targets: "foes", weight: "target.threat""#, r#"when: "p""#, "");
    game.foes(&[(1, 0.4), (2, 0.6)]).says("[x@2], start a@2");
    game.foes(&[(1, 0.4), (2, 0.6), (3, 0.9)]).says("[x@3], preempted a, start a@3");
    game.crowd.remove_entity(EntityId(3)).unwrap();
    game.says("[x@2], preempted a, start a@2").field(1, "threat", 0.7).says("");
    game.field(1, "threat", 0.8).says("[x@1], preempted a, start a@1").foes(&[]).says("preempted a");
    assert_eq!(verdicts(&game), [TacticVerdict::NoTarget, TacticVerdict::When]);
}

#[test]
fn a_sequence_with_memory_has_one_place_for_all_targets() {
    let tactics = r#"tactics: {"x": (
        targets: "foes", weight: "target.threat", node: SequenceWithMemory([Do("a"), Do("b"), Do("c")]),
    )}"#;
    let mut game = Game::with(tactics, r#"Choose(tactics: ["x"])"#);
    game.foes(&[(1, 1.0)]).says("[x@1], start a@1").finish("a").says("start b@1");
    game.foes(&[(2, 1.0)]).says("[x@2], preempted b, start b@2").finish("b").says("start c@2");
    game.foes(&[(3, 1.0)]).says("[x@3], preempted c, start c@3");
}

#[test]
fn zero_over_zero_scores_0_with_one_warning_in_any_order() {
    let tactics = two_tactics(r#"consider: [(input: "n / m", curve: Linear(from: 1, to: 0))]"#, "weight: 0.1");
    for (order, agents) in [(r#"["x", "y"]"#, 1), (r#"["y", "x"]"#, 1), (r#"["x", "y"]"#, 64)] {
        let mut game = Game::with(&tactics, &format!("Choose(tactics: {order})"));
        (1..agents).for_each(|_| _ = game.spawn());
        assert_eq!(game.configure(|settings| settings.sleep = false).think().matches("start b").count(), agents);
        game.is_quiet_for(5);
        assert_eq!(game.warnings(), ["`n / m` did not give a finite number, so it counts as 0"]);
        assert!(game.is_quiet_for(5).warnings().is_empty());
    }
}

#[test]
fn removal_at_any_tick_balances_starts_and_ends() {
    for last_tick in 0..8 {
        let tactics = r#"tactics: {"x": (node: Sequence([Do("a"), Do("b"), Do("c")]))}"#;
        let (mut game, mut open) = (Game::with(tactics, r#"Choose(tactics: ["x"])"#), Vec::new());
        for tick in 0..=last_tick {
            if tick == last_tick {
                game.crowd.remove(game.agent).unwrap();
            } else if tick % 2 == 0 {
                open.drain(..).for_each(|ticket| game.crowd.finish(ticket, temperament::Outcome::Success));
            }
            game.think();
            for command in &game.commands {
                match command {
                    Command::Start { ticket, .. } => open.push(*ticket),
                    Command::Stop { ticket, .. } => assert_eq!(open.pop(), Some(*ticket)),
                    _ => {}
                }
            }
        }
        assert_eq!((open, game.crowd.remove(game.agent)), (Vec::new(), Err(Error::StaleAgent)));
    }
}

#[test]
fn a_tactic_ends_by_exit_when_or_timeout_and_gives_choose_its_result() {
    let judged = |x: &str| {
        let brain = r#"Fallback([Sequence([Choose(tactics: ["x"]), Do("c")]), Do("d")])"#;
        let mut game = Game::with(&two_tactics(x, ""), brain);
        game.says("[x], start a");
        game
    };
    judged(r#"when: "not q", exit: "p""#).set("q", true).says("").set("p", true).says("exit a, start c");
    judged(r#"when: "not q""#).set("q", true).says("exit a, start d");
    judged(r#"timeout: "n + 1""#).is_quiet_for(9).after(0.1).says("timeout a, start d");
    judged("").finish("a").says("start c");
    judged("").fail("a").says("start d");
}

#[test]
fn a_tactic_that_fails_at_once_never_began() {
    let tactics = r#"tactics: {
        "x": (node: Do("a"), weight: 0.1),
        "y": (when: "p", cooldown: 9, node: Sequence([Check("q"), Do("b")])),
    }"#;
    let mut game = Game::with(tactics, r#"Choose(tactics: ["x", "y"])"#);
    game.says("[x], start a").set("p", true).is_quiet_for(3).set("q", true).says("[y], preempted a, start b");
}

#[test]
fn a_minimum_duration_holds_against_scores_but_not_against_rank_or_exit() {
    let started = |y: &str| {
        let mut game = contest(r#"min_duration: 1, exit: "q""#, y, "");
        game.says("[x], start a").set("p", true);
        game
    };
    started(r#"when: "p", weight: 9"#).is_quiet_for(9).after(0.1).says("[y], preempted a, start b");
    started(r#"when: "p", rank: 1"#).says("[y], preempted a, start b");
    started(r#"when: "p", weight: 9"#).set("q", true).says("exit a").says("[y], start b");
}

#[test]
fn among_draws_by_score_from_the_best_and_stays_with_the_draw() {
    let tactics = r#"tactics: {
        "x": (node: Do("a"), weight: 0.9), "y": (node: Do("b"), weight: 0.6), "z": (node: Do("c"), weight: 0.4),
    }"#;
    let mut game = Game::with(tactics, r#"Choose(tactics: ["x", "y", "z"], among: 0.5)"#);
    (1..1000).for_each(|_| _ = game.spawn());
    let said = game.think();
    assert!((550..650).contains(&said.matches("[x]").count()));
    assert_eq!(said.matches("[x]").count() + said.matches("[y]").count(), 1000);
    game.is_quiet_for(3);
}

#[test]
fn a_cooldown_starts_however_the_tactic_ends() {
    let ends: [fn(&mut Game) -> &mut Game; 3] = [
        |game| game.finish("a").says("").says("[y], start b"),
        |game| game.fail("a").says("").says("[y], start b"),
        |game| game.set("n", 9.0).says("[y], preempted a, start b").set("n", 0.0),
    ];
    for end in ends {
        let mut game = contest("cooldown: 1", r#"weight: "0.1 + n""#, "");
        end(game.says("[x], start a"));
        assert_eq!(verdicts(&game), [TacticVerdict::Cooldown, TacticVerdict::Running]);
        game.is_quiet_for(9).after(0.1).says("[x], preempted b, start a");
    }
}

#[test]
fn each_target_cools_apart_unless_the_cooldown_has_a_name() {
    let started = |name: &str| {
        let mut game = contest(&format!(r#"targets: "foes", cooldown: 1, {name}"#), r#"when: "p""#, "");
        game.foes(&[(1, 0.0), (2, 0.0)]).says("[x@1], start a@1").finish("a").says("");
        game
    };
    started("").says("[x@2], start a@2");
    started(r#"cooldown_name: "taunt""#).says("").after(1.0).says("[x@1], start a@1");
}

#[test]
fn tactics_share_a_cooldown_by_name() {
    let shared = r#"cooldown: 1, cooldown_name: "bark""#;
    let mut game = contest(shared, shared, "");
    game.says("[x], start a").finish("a").says("").is_quiet_for(9).after(0.1).says("[x], start a");
}

#[test]
fn a_group_shares_a_tactic_s_cooldown() {
    let mut game = contest("cooldown: 1, cooldown_scope: Group", "weight: 0.1", "");
    game.spawn().says("0: [x], 0: start a, 1: [y], 1: start b").agent(0).finish("a").says("");
    game.set("p", true).says("0: [y], 0: start b").after(1.0).says("0: [x], 0: preempted b, 0: start a");
}

#[test]
fn a_second_test_waits_for_new_evidence() {
    let mut game = contest(r#"again_after: ["n"]"#, r#"weight: 0.5, again_after: ["n"]"#, "");
    game.says("[x], start a").finish("a").says("").says("[y], start b").finish("b").is_quiet_for(20);
    assert!(game.explain().contains("blocked by `again_after` until n changes"));
    game.set("n", 0.0).says("").set("n", 1.0).says("[x], start a");
}

#[test]
fn being_outscored_does_not_arm_again_after() {
    let mut game = contest(r#"again_after: ["n"]"#, r#"when: "p", rank: 1"#, "");
    game.says("[x], start a").set("p", true).says("[y], preempted a, start b");
    game.set("p", false).says("exit b").says("[x], start a");
}

#[test]
fn progress_blocks_a_third_round_of_any_cycle_until_something_changes() {
    for length in 1..=4 {
        let tactic = |at| format!(r#""t{at}": (when: "n == {at}", node: Set("n", {})),"#, (at + 1) % length);
        let tactics = format!("tactics: {{{}}}", (0..length).map(tactic).collect::<String>());
        let names: Vec<_> = (0..length).map(|at| format!("t{at}")).collect();
        let mut game = Game::with(&tactics, &format!(r#"Choose(tactics: {names:?}, progress: ["m"])"#));
        for clues in [1.0, 2.0] {
            game.set("m", clues);
            (0..2 * length).for_each(|think| _ = game.says(&format!("[t{}]", think % length)));
            assert_eq!(verdicts(game.is_quiet_for(5))[0], TacticVerdict::Cycle);
        }
    }
}

#[test]
fn a_character_s_rules_forbid_and_order_tactics() {
    let ruled = |rule: &str| {
        let npc = format!(r#"{rule}, brain: Choose(tactics: ["x", "y"])"#);
        let mut game =
            Game::of(project(&two_tactics(r#"targets: "foes""#, r#"weight: 0.1, targets: "foes""#), &npc), 0);
        game.foes(&[(1, 0.0)]).says("[y@1], start b@1");
        game
    };
    ruled(r#"never: ["x"]"#).finish("b").says("").says("[y@1], start b@1");
    let mut game = ruled(r#"before: {"y": "x"}"#);
    assert_eq!(verdicts(&game), [TacticVerdict::Before, TacticVerdict::Running]);
    game.finish("b").says("").says("[x@1], start a@1").foes(&[(2, 0.0)]).says("[y@2], preempted a, start b@2");
}

#[test]
fn a_forced_tactic_runs_whatever_its_score_until_it_ends_or_is_released() {
    let mut game = contest("rank: 1", r#"when: "p", weight: 0"#, "");
    force(game.says("[x], start a"), "y", None);
    assert_eq!(verdicts(game.says("[y], preempted a, start b")), [TacticVerdict::Outscored, TacticVerdict::Forced]);
    force(game.is_quiet_for(5).finish("b").says("").says("[x], start a"), "y", None);
    game.says("[y], preempted a, start b");
    game.crowd.release_tactic(game.agent).unwrap();
    game.says("exit b").says("[x], start a");
}

#[test]
fn forcing_reaches_a_nested_choose_and_refuses_a_tactic_that_is_not_offered() {
    let tactics = r#"tactics: {
        "x": (node: Do("a")), "y": (node: Do("b")), "z": (node: Do("c")),
        "outer": (weight: 0, node: Choose(tactics: ["y"])),
    }"#;
    let mut game = Game::with(tactics, r#"Choose(tactics: ["x", "outer"])"#);
    force(game.says("[x], start a"), "y", None);
    game.says("[outer], [y], preempted a, start b").finish("b").says("").says("[x], start a");
    assert!(game.crowd.force_tactic(game.agent, TacticId::named("z"), None).is_err());
}

#[test]
fn a_forced_tactic_is_given_up_with_its_target() {
    let mut game = contest(r#"targets: "foes", weight: 0"#, "", "");
    force(game.field(7, "threat", 0.0), "x", Some(7));
    game.says("[x@7], start a@7").is_quiet_for(3);
    game.crowd.remove_entity(EntityId(7)).unwrap();
    game.says("[y], preempted a, start b");
}

#[test]
fn tactics_that_swap_many_times_a_second_are_reported_once() {
    let warnings_at = |interval: f64| {
        let mut game = contest(r#"weight: "n""#, "", "");
        (0..40).for_each(|think| _ = game.set("n", 9.0 * (think % 2) as f32).after(interval).think());
        game.warnings()
    };
    assert_eq!(warnings_at(0.1), ["these tactics take over from one another many times a second"]);
    assert!(warnings_at(0.5).is_empty());
}
