//! An explanation names what keeps a branch or a tactic out, with the values behind it.

use crate::common::{Dice, Input, RandomProject, STEP, Variety, crowd_of};
use crate::game::Game;

#[track_caller]
fn assert_explains(game: &Game, words: &str) {
    assert!(game.explain().contains(words), "{}", game.explain());
}

#[test]
fn a_condition_shows_the_ages_and_route_costs_that_it_read() {
    let mut game = Game::with(
        r#"group_blackboard: {"alarm": Bool(false)}, blackboard: {"spot": Position}"#,
        r#"ReactiveFallback([When(test: "age(p) < 1 or age(group.alarm) < route_cost(spot) - 1e9", node: Do("a")), Do("b")])"#,
    );
    assert_explains(
        game.set("p", true).after(2.0).says("start b"),
        "age(p) 2, age(group.alarm) never set, route_cost no way",
    );
}

#[test]
fn a_tactic_that_waits_for_an_uninterruptible_one_says_so() {
    let tactics = r#"tactics: {"x": (node: Uninterruptible(Do("a"))), "y": (when: "p", rank: 1, node: Do("b"))}"#;
    let mut game = Game::with(tactics, r#"Choose(tactics: ["x", "y"])"#);
    assert_explains(
        game.says("[x], start a").set("p", true).says(""),
        "y: score 1, rank 1; x cannot be interrupted yet",
    );
}

#[test]
fn any_agent_can_be_explained_at_any_tick_with_its_running_tactics() {
    for seed in 0..150 {
        let definitions = RandomProject::new(seed, Variety::Everything).definitions();
        let ((mut crowd, agents), mut dice) = (crowd_of(&definitions, seed, 1), Dice::new(seed));
        for _ in 0..20 {
            Input::for_tick(&mut dice).iter().for_each(|input| input.apply(&mut crowd, agents[0]));
            crowd.tick(STEP);
            let choices = crowd.explain(agents[0]).unwrap().choices;
            let reports = choices.iter().flat_map(|choice| &choice.tactics);
            let explained = reports.filter(|tactic| tactic.verdict == temperament::TacticVerdict::Running);
            let running = crowd.running_tactics(agents[0]).unwrap();
            assert_eq!(
                explained.map(|tactic| (tactic.name.as_str(), tactic.target)).collect::<Vec<_>>(),
                running.map(|(tactic, target)| (definitions.tactic_name(tactic).unwrap(), target)).collect::<Vec<_>>(),
                "seed {seed}"
            );
        }
    }
}
