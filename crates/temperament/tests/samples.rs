//! The sample projects behave as their comments say.

use temperament::{Cell, Command, Definitions, Happening, HappeningKind, PlanOutcome, Planner, Playback, Value};

fn load(name: &str) -> Definitions {
    Definitions::load(format!("{}/tests/samples/{name}.ron", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// What happened to one agent, in a run in which every expectation was met.
fn play(definitions: &Definitions, scenario: &str, who: &str) -> Vec<Happening> {
    let mut playback = Playback::new(definitions, scenario).unwrap();
    let mut happenings = Vec::new();
    while playback.tick(&mut happenings) {}
    for happening in &happenings {
        assert!(!matches!(happening.kind, HappeningKind::Expectation { met: false, .. }), "{happening:?}");
    }
    let agent = playback.agents().find(|(name, _)| *name == who).unwrap().1;
    happenings.into_iter().filter(|happening| happening.agent == Some(agent)).collect()
}

fn steps(definitions: &Definitions, planner: &Planner) -> String {
    let steps = planner
        .steps()
        .map(|step| format!("{} {}", definitions.action_name(step.action).unwrap(), Value::Number(step.cost)));
    steps.collect::<Vec<_>>().join(", ")
}

#[test]
fn two_thieves_with_one_brain_make_different_plans() {
    let definitions = load("heist");
    for (character, expected) in
        [("bold", "travel 13.1, blow_door 3, take_gold 1"), ("wary", "travel 18, pick_lock 5, take_gold 1")]
    {
        let mut planner = Planner::new(&definitions, Some(definitions.character(character).unwrap())).unwrap();
        planner.set_start(definitions.map("bank").unwrap(), Cell::new(1, 4)).unwrap();
        planner.plan(definitions.goal("rich").unwrap()).unwrap();
        assert_eq!(steps(&definitions, &planner), expected);
    }
}

#[test]
fn the_alarm_scares_off_only_the_wary_thief() {
    let happenings = play(&load("heist"), "alarm", "wren");
    assert_eq!(
        happenings.iter().filter(|happening| matches!(happening.kind, HappeningKind::Expectation { .. })).count(),
        4
    );
}

#[test]
fn the_guard_gives_the_commands_in_its_comment() {
    let definitions = load("guard");
    let name = |action| definitions.action_name(action).unwrap();
    let lines: Vec<String> = play(&definitions, "insult", "meg")
        .iter()
        .filter_map(|happening| match &happening.kind {
            HappeningKind::Command(Command::Start { action, .. }) => {
                Some(format!("{} start {}", happening.time.as_secs(), name(*action)))
            }
            HappeningKind::Command(Command::Stop { action, .. }) => {
                Some(format!("{} stop {}", happening.time.as_secs(), name(*action)))
            }
            HappeningKind::Values { values, .. } => Some(format!("{} and {}", values[0].1, values[1].1)),
            _ => None,
        })
        .collect();
    assert_eq!(
        lines.join(", "),
        "0 start patrol, 1 stop patrol, 1 start negotiate, 0.8 and 0.9, 2 stop negotiate, 2 start attack, \
         4 start negotiate, 5 stop negotiate, 5 start attack"
    );
}

#[test]
fn the_innkeeper_tests_again_only_on_new_evidence() {
    let definitions = load("innkeeper");
    let tactics: Vec<&str> = play(&definitions, "stranger", "oda")
        .iter()
        .filter_map(|happening| match happening.kind {
            HappeningKind::Command(Command::Tactic { tactic, .. }) => definitions.tactic_name(tactic),
            _ => None,
        })
        .collect();
    assert_eq!(tactics, ["test", "reveal", "test", "reveal"]);
}

#[test]
fn the_planning_samples_have_their_stated_costs() {
    for (sample, goal, cost, length) in [("soldier", "win", 4.0, 4), ("crafting", "armed", 32.0, 13)] {
        let definitions = load(sample);
        let mut planner = Planner::new(&definitions, None).unwrap();
        assert_eq!(planner.plan(definitions.goal(goal).unwrap()).unwrap(), PlanOutcome::Found { cost });
        assert_eq!(planner.steps().count(), length);
    }
}

#[test]
fn an_enchanted_sword_is_unreachable_for_want_of_a_gem() {
    let definitions = load("crafting");
    let mut planner = Planner::new(&definitions, None).unwrap();
    assert_eq!(planner.plan(definitions.goal("enchanted").unwrap()).unwrap(), PlanOutcome::Unreachable);
    assert_eq!((planner.missing(), planner.expanded()), (vec!["gem"], 0));
}
