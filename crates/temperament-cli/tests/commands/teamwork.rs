//! What `run` and `explain` tell of needs, reservations, interactions and squads.

use crate::common::{Answer, run};

fn camp(command: &str, rest: &str) -> Answer {
    run(&format!("{command} crates/temperament-inspector/tests/camp.ron --scenario {rest}")).exits(0)
}

#[test]
fn run_tells_who_holds_what_and_who_goes_without() {
    camp("run", "night").says("holds slot 1 of cot").says("ada has reserved cot");
    camp("run", "felling").says("starts fell (tool: axe, tree: oak)").says("holds axe");
    camp("run", "siege").says("holds the token attack").says("token: attack is taken by ada\n");
}

#[test]
fn run_tells_once_why_a_proposal_was_declined() {
    let told = camp("run", "gossip").says("chat: bo declined at").says("chat: under way with cy");
    let refusals: Vec<_> = told.output.lines().filter(|line| line.contains("declined")).collect();
    assert!(refusals.len() == 1 && refusals[0].contains("is_grumpy"), "{}", told.output);
}

#[test]
fn run_tells_of_a_squad_once_for_all_its_members() {
    let output = camp("run", "raid").output;
    for line in ["squad: ada leads", "flank (fitness 1.4)", "squad: cy refused cover"] {
        assert_eq!(output.matches(line).count(), 1, "`{line}` in:\n{output}");
    }
}

#[test]
fn run_tells_once_why_a_squad_gives_no_orders() {
    let output = run("run crates/temperament/tests/things/cases/no_group.ron").exits(0).output;
    assert_eq!(output.matches("squad: the agent has joined no group").count(), 1, "{output}");
}

#[test]
fn explain_has_needs_schedules_interactions_and_the_squad() {
    camp("explain", "night --agent ada --at 5").says("needs: tiredness 0.6").says("<i>rest</i>");
    camp("explain", "gossip --agent bo --at 3").says("chat: declined ada").says("is_grumpy true");
    camp("explain", "raid --agent bo --at 3").says("ada leads, and has chosen pincer").says("bo has cover");
    let objects = camp("explain", "raid --agent bo --at 3 --json").objects();
    assert_eq!(objects[0]["explanation"]["squad"]["orders"][0]["state"], "obeying");
}
