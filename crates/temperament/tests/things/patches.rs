//! Reloads that change needs, objects, interactions and squads in a running crowd.

use temperament::{Definitions, Playback};

use crate::cases::{agent, play_to, played, source};

fn patch(playback: &mut Playback, case: &str, changes: &[(&str, &str)]) {
    let mut text = source(case);
    for (old, new) in changes {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    playback.reload(Definitions::from_text(&text).unwrap()).unwrap();
}

fn number(playback: &Playback, name: &str, key: &str) -> f32 {
    playback.crowd().number(agent(playback, name), playback.crowd().definitions().key(key).unwrap()).unwrap()
}

fn tactics(playback: &Playback, name: &str) -> Vec<String> {
    let (crowd, agent) = (playback.crowd(), agent(playback, name));
    crowd
        .running_tactics(agent)
        .unwrap()
        .map(|(tactic, _)| crowd.definitions().tactic_name(tactic).unwrap().to_owned())
        .collect()
}

#[test]
fn a_new_need_starts_in_its_range_and_an_old_one_keeps_its_level() {
    let mut playback = played("needs", "a_day", 5.0);
    patch(&mut playback, "needs", &[("needs: {", r#"needs: {"thirst": (rate: 0.01, start: (0.3, 0.6)), "#)]);
    let [first, second] = ["ada", "bo"].map(|name| number(&playback, name, "thirst"));
    assert!(first != second && [first, second].iter().all(|level| (0.3..=0.6).contains(level)), "{first} {second}");
    assert!((number(&playback, "bo", "hunger") - 0.5).abs() < 0.001);
}

#[test]
fn a_new_offer_is_used_and_a_lost_one_frees_its_slot() {
    let mut playback = played("objects", "two_beds_for_three", 2.0);
    patch(&mut playback, "objects", &[(r#""nap": (meets"#, r#""doze": (slots: 3, meets"#)]);
    play_to(&mut playback, 2.5);
    for name in ["ada", "bo", "cy"] {
        assert_eq!(tactics(&playback, name), ["bed.doze"]);
        assert_eq!(playback.crowd().explain(agent(&playback, name)).unwrap().reservations.len(), 1);
    }
}

#[test]
fn an_interaction_that_is_taken_away_releases_both() {
    let mut playback = played("interactions", "one_flees", 0.5);
    assert_eq!([tactics(&playback, "ada"), tactics(&playback, "bo")], [["chat"], ["chat.accept"]]);
    patch(&mut playback, "interactions", &[(r#""chat""#, r#""quarrel""#), ("gossip: 1,", "when: false,")]);
    play_to(&mut playback, 0.8);
    assert!(tactics(&playback, "ada").is_empty() && tactics(&playback, "bo").is_empty());
}

#[test]
fn a_squad_that_loses_its_brain_takes_its_roles_back() {
    let mut playback = played("squads", "a_bold_leader", 0.5);
    assert_eq!(tactics(&playback, "bo"), ["flank"]);
    patch(&mut playback, "squads", &[(r#"brain: Choose(tactics: ["pincer", "sweep"]), "#, "")]);
    play_to(&mut playback, 0.9);
    assert!(tactics(&playback, "bo").is_empty() && tactics(&playback, "cy").is_empty());
}
