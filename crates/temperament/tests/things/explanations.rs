//! What a designer is told about things and about other agents.

use temperament::{InteractionState, OrderState};

use crate::cases::{agent, played};

#[track_caller]
fn assert_says((case, scenario, seconds): (&str, &str, f32), name: &str, words: &[&str]) {
    let playback = played(case, scenario, seconds);
    let text = playback.crowd().explain(agent(&playback, name)).unwrap().to_string();
    assert!(words.iter().all(|words| text.contains(words)), "wanted {words:?} in:\n{text}");
}

#[test]
fn a_holder_is_named_to_those_who_want_the_thing() {
    let beds = ("objects", "two_beds_for_three", 2.0);
    assert_says(beds, "ada", &["holds slot 1 of near (mattress)", "needs: hunger 0.9, fatigue 0.6"]);
    assert_says(beds, "cy", &["ada has reserved near", "bo has reserved far"]);
    assert_says(("amounts", "logs", 0.5), "bo", &["ada, cy have reserved pile"]);
    assert_says(("tokens", "volleys", 0.5), "a", &["attack is taken by c, d", "waits for the token attack"]);
    assert_says(("whole_plans", "one_place", 0.5), "bo", &["ada has reserved rack"]);
}

#[test]
fn a_plan_shows_its_picks() {
    assert_says(("whole_plans", "one_place", 0.1), "ada", &["take (item log)", "put (pile rack)", "holds log"]);
}

#[test]
fn both_sides_know_why_an_interaction_was_declined() {
    let playback = played("interactions", "declined", 2.0);
    for (name, other) in [("ada", "bo"), ("bo", "ada")] {
        let report = &playback.crowd().explain(agent(&playback, name)).unwrap().interactions[0];
        assert_eq!(
            (report.state, &*report.other_name, report.proposed),
            (InteractionState::Declined, other, name == "ada")
        );
        assert!(report.reason.starts_with("`when` does not hold: keen"), "{}", report.reason);
    }
    assert_says(("interactions", "in_step", 2.0), "cy", &["bo declined", "it is busy with chat [ada]"]);
    assert_says(("interactions", "one_flees", 1.5), "ada", &["broken off with bo", "bo turned to flee"]);
    assert_says(("interactions", "in_step", 6.0), "bo", &["ada told of cy: temper"]);
}

#[test]
fn every_member_sees_the_orders_and_why_one_was_refused() {
    let playback = played("squads", "a_bold_leader", 2.5);
    let (crowd, bo) = (playback.crowd(), agent(&playback, "bo"));
    let squad = crowd.explain(bo).unwrap().squad.unwrap();
    assert_eq!((squad.leader.as_deref(), &squad.tactics[..]), (Some("ada"), &["pincer".to_owned()][..]));
    let refused = squad.orders.iter().find(|order| order.state == OrderState::Refused).unwrap();
    assert_eq!((&*refused.name, &*refused.role, &*refused.reason), ("bo", "flank", "cower has a higher rank"));

    let why_not = |name, tactic| {
        crowd.why_not(agent(&playback, name), crowd.definitions().tactic(tactic).unwrap()).unwrap().to_string()
    };
    assert!(why_not("cy", "search").ends_with("its squad must ask it first"), "{}", why_not("cy", "search"));
    assert!(why_not("cy", "sweep").contains("only the leader decides"), "{}", why_not("cy", "sweep"));
    assert!(why_not("ada", "sweep").contains("`daring`"), "{}", why_not("ada", "sweep"));
}

#[test]
fn a_leader_is_not_said_to_prefer_the_tactic_of_its_squad() {
    assert_says(("a_busy_leader", "night", 2.0), "ada", &["ada refused guard", "it prefers what it was doing"]);
}

#[test]
fn a_squad_that_gives_no_orders_says_why() {
    assert_says(("scarce_skills", "skills", 1.0), "dee", &["too few could take medic"]);
    assert_says(("scarce_skills", "skills", 1.0), "eve", &["the agent has joined no group"]);
}

#[test]
fn an_order_names_its_agent_in_json_by_the_usual_number() {
    let playback = played("a_busy_leader", "night", 2.0);
    let bo = agent(&playback, "bo");
    let orders = playback.crowd().explain(bo).unwrap().squad.unwrap().orders;
    let order = orders.iter().find(|order| order.agent == bo).unwrap();
    assert_eq!(serde_json::to_value(order).unwrap()["agent"], bo.to_bits());
}

#[test]
fn a_leaders_summary_leaves_out_the_tactic_of_its_squad() {
    let playback = played("a_busy_leader", "night", 2.0);
    let tactic = |name| playback.crowd().summary(agent(&playback, name), None).unwrap().tactic;
    assert_eq!([tactic("ada"), tactic("bo")], [None, Some("guard".to_owned())]);
}
