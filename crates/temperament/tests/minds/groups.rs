//! Leaders, neighbours, witnesses, contagion and heatmaps.

use temperament::{AgentId, Cell, Crowd, EntityId, Error, EventId, GroupId, KeyId, MapId, Position};

use crate::support::{ByName, assert_near, crowd, enlist};

const SQUAD: &str = r#"(include: ["std/squad"], maps: {"yard": (rows: [".......", "......."])})"#;

fn contagion(settings: &str) -> Crowd {
    crowd(&format!(
        r#"(emotions: {{"fear": (decay: Linear(0))}}, traits: {{"open": (default: 1), "loud": (default: 1)}},
        events: {{"bang": (params: ["size"], emotions: {{"fear": "size * size - size * size * size"}})}},
        contagion: {{"fear": (radius: 4, openness: "open", expressiveness: "loud", {settings})}},
        characters: {{"a": ()}})"#
    ))
}

/// Agents with these levels of fear, all in one place.
fn huddle(crowd: &mut Crowd, levels: &[f32]) -> Vec<AgentId> {
    let agents: Vec<_> = levels.iter().map(|_| enlist(crowd, "a", "", 0.0, 0.0)).collect();
    agents.iter().zip(levels).for_each(|(&agent, &level)| crowd.put(agent, "fear", level));
    agents
}

#[test]
fn counts_of_neighbours_agree_with_comparing_every_pair() {
    let mut crowd = crowd(
        r#"(characters: {"a": ()}, nearby: {
            "ours": (radius: 3), "theirs": (radius: 4.5, among: Others), "all": (radius: 2, among: Everyone)})"#,
    );
    let scatter = |n: u32, salt: u32| ((n * salt) % 401) as f32 / 10.0 - 20.0;
    let places: Vec<_> =
        (0..300).map(|n| (["", "red", "blue"][n as usize % 3], scatter(n, 7919), scatter(n * n, 31))).collect();
    let agents: Vec<_> = places.iter().map(|&(group, x, y)| enlist(&mut crowd, "a", group, x, y)).collect();
    crowd.pass(0.1);
    for (index, &(group, x, y)) in places.iter().enumerate() {
        let count = |radius: f32, wanted: fn(bool) -> bool| {
            let others = places.iter().enumerate().filter(|&(other, &(its, u, v))| {
                let is_near = Position::new(x, y).distance(Position::new(u, v)) <= radius;
                other != index && is_near && wanted(its == group && !group.is_empty())
            });
            others.count() as f32
        };
        let expected = [count(3.0, |ally| ally), count(4.5, |ally| !ally), count(2.0, |_| true)];
        assert_eq!(["ours", "theirs", "all"].map(|key| crowd.read(agents[index], key)), expected);
    }
}

#[test]
fn allies_steady_with_diminishing_effect_and_only_while_near() {
    let gain = |allies: usize, distance: f32| {
        let mut crowd = crowd(SQUAD);
        let agent = enlist(&mut crowd, "combatant", "red", 0.0, 0.0);
        (0..allies).for_each(|_| _ = enlist(&mut crowd, "combatant", "red", distance, 0.0));
        crowd.put(agent, "morale", 0.3);
        crowd.pass(2.0);
        crowd.read(agent, "morale") - 0.4
    };
    assert_near(gain(3, 9.0), 0.0);
    let [one, two, three] = [1, 2, 3].map(|allies| gain(allies, 2.0));
    assert!(one > two - one && two - one > three - two && three - two > 0.01, "{one} {two} {three}");
}

#[test]
fn a_death_and_a_flight_reach_each_witness_once() {
    let mut crowd = crowd(
        &SQUAD.replace("maps:", r#"nearby: {"allies_near": (radius: 1)}, contagion: {"fear": (radius: 1)}, maps:"#),
    );
    let [victim, near, far] = [0.0, 10.0, 40.0].map(|x| enlist(&mut crowd, "soldier", "red", x, 0.0));
    let enemy = enlist(&mut crowd, "soldier", "blue", 5.0, 0.0);
    crowd.tell(victim, "died", &[]);
    assert_eq!([victim, near, far, enemy].map(|agent| crowd.read(agent, "stress")), [0.0, 0.3, 0.0, 0.0]);
    crowd.pass(10.0);
    crowd.put(victim, "fear", 1.0);
    crowd.put(victim, "morale", 0.0);
    crowd.pass(1.0);
    assert_eq!(crowd.text(victim, "state"), "panicking");
    assert!((0.05..0.065).contains(&crowd.read(near, "stress")), "{}", crowd.read(near, "stress"));
    assert_eq!([far, enemy].map(|agent| crowd.read(agent, "stress")), [0.0; 2]);
}

#[test]
fn a_group_has_one_leader_until_it_leaves() {
    let (mut crowd, red) = (crowd(SQUAD), GroupId::named("red"));
    let [first, second, private] = [0.0, 1.0, 2.0].map(|x| enlist(&mut crowd, "soldier", "red", x, 0.0));
    crowd.identify(second, EntityId(2)).unwrap();
    [first, second].into_iter().for_each(|agent| crowd.set_leader(agent, true).unwrap());
    assert_eq!(crowd.leader_of(red), Some(second));
    assert_eq!(crowd.get_group(red, KeyId::named("group.leader")), Ok(EntityId(2).into()));
    crowd.tell(second, "died", &[]);
    assert_eq!(crowd.explain(private).unwrap().mind.feelings[0].causes, ["leader_died"]);
    crowd.remove(second).unwrap();
    assert_eq!(crowd.leader_of(red), None);
    crowd.set_leader(first, true).unwrap();
    crowd.join(first, GroupId::DEFAULT).unwrap();
    assert_eq!(crowd.leader_of(red), None);
    assert!(crowd.set_leader(first, true).is_err());
}

#[test]
fn the_leader_key_follows_the_leaders_entity() {
    let (mut crowd, red) = (crowd(SQUAD), GroupId::named("red"));
    let [leader, private] = [0.0, 1.0].map(|x| enlist(&mut crowd, "soldier", "red", x, 0.0));
    let named = |crowd: &temperament::Crowd| crowd.get_group(red, KeyId::named("group.leader")).unwrap().as_entity();
    crowd.set_leader(leader, true).unwrap();
    assert_eq!(named(&crowd), None);
    for entity in [1, 2].map(EntityId) {
        crowd.identify(leader, entity).unwrap();
        assert_eq!(named(&crowd), Some(entity));
    }
    crowd.identify(private, EntityId(1)).unwrap();
    assert_eq!(named(&crowd), Some(EntityId(2)));
    crowd.remove_entity(EntityId(2)).unwrap();
    assert_eq!((named(&crowd), crowd.leader_of(red)), (None, Some(leader)));
}

#[test]
fn contagion_is_weighted_by_closeness_expressiveness_and_openness() {
    for (distance, loud, open) in [(0.0, 1.0, 1.0), (2.0, 1.0, 1.0), (0.0, 0.4, 1.0), (0.0, 1.0, 0.3), (5.0, 1.0, 1.0)]
    {
        let mut crowd = contagion("rate: 0.5");
        let [sender, receiver] = [0.0, distance].map(|x| enlist(&mut crowd, "a", "", x, 0.0));
        [("fear", 0.8), ("open", 0.0), ("loud", loud)]
            .into_iter()
            .for_each(|(key, value)| crowd.put(sender, key, value));
        crowd.put(receiver, "open", open);
        crowd.pass(2.0);
        let closeness = (1.0 - distance / 4.0_f32).max(0.0);
        assert_near(crowd.read(receiver, "fear"), 0.8 * (1.0 - (-0.5 * 2.0 * open * loud * closeness).exp()));
    }
}

#[test]
fn contagion_neither_overshoots_nor_depends_on_order() {
    for size in [2, 30, 400] {
        let mut crowd = contagion("rate: 1000");
        let levels: Vec<f32> = (0..size).map(|n| if n % 2 == 0 { 0.2 } else { 0.6 }).collect();
        let agents = huddle(&mut crowd, &levels);
        crowd.pass(0.5);
        assert!(agents.iter().all(|&agent| (0.1999..=0.6001).contains(&crowd.read(agent, "fear"))));
    }
    let after = |levels: &[f32]| {
        let mut crowd = contagion("rate: 2");
        let agents = huddle(&mut crowd, levels);
        crowd.pass(0.5);
        agents.into_iter().map(|agent| crowd.read(agent, "fear")).collect::<Vec<_>>()
    };
    let (forward, backward) = (after(&[0.9, 0.3, 0.0]), after(&[0.0, 0.3, 0.9]));
    forward.iter().zip(backward.iter().rev()).for_each(|(a, b)| assert!((a - b).abs() < 1e-6));
}

#[test]
fn only_an_amplifying_share_starts_a_stampede_and_only_with_a_cause() {
    for (settings, first, end) in
        [("rate: 2", 0.8, 0.2), ("rate: 2, amplify: 0.5", 0.8, 1.0), ("rate: 2, amplify: 1", 0.0, 0.0)]
    {
        let mut crowd = contagion(settings);
        let agents = huddle(&mut crowd, &[first, 0.0, 0.0, 0.0]);
        crowd.pass(30.0);
        agents.iter().for_each(|&agent| assert_near(crowd.read(agent, "fear"), end));
    }
}

#[test]
fn a_number_that_is_not_finite_cannot_spread() {
    let mut crowd = contagion("rate: 2");
    let agents = huddle(&mut crowd, &[0.4, 0.4]);
    let refused = crowd.notify(agents[0], EventId::named("bang"), &[f32::NAN.into()]);
    assert!(matches!(refused, Err(Error::NotFinite { .. })));
    assert!(matches!(crowd.set_position(agents[0], Position::new(f32::NAN, 0.0)), Err(Error::NotFinite { .. })));
    // This is finite, but the event's formula makes infinity less infinity of it.
    crowd.tell(agents[0], "bang", &[1e30]);
    for x in [f32::MAX, f32::MIN] {
        let outlier = enlist(&mut crowd, "a", "", x, x);
        crowd.put(outlier, "fear", 1.0);
    }
    crowd.pass(5.0);
    assert_eq!([crowd.read(agents[0], "fear"), crowd.read(agents[1], "fear")], [0.4; 2]);
}

#[test]
fn heat_falls_with_distance_and_fades_by_half_life() {
    let (mut crowd, yard) = (crowd(SQUAD), MapId::named("yard"));
    let agent = enlist(&mut crowd, "soldier", "red", 1.0, 0.0);
    crowd.set_map(agent, yard).unwrap();
    crowd.tell(agent, "damage", &[0.6]);
    for (seconds, share) in [(0.0, 1.0), (30.0, 0.5), (300.0, 0.0)] {
        crowd.pass(seconds);
        for (x, heat) in [(0, 0.4), (1, 0.6), (2, 0.4), (3, 0.2), (4, 0.0)] {
            crowd.set_position(agent, Cell::new(x, 0)).unwrap();
            assert_near(crowd.grid(yard).unwrap().layer(0).unwrap()[usize::from(x)], heat * share);
        }
    }
}

/// Twelve squads of three, in each of which one is terrified.
fn squads() -> (Crowd, Vec<AgentId>) {
    let mut crowd = crowd(SQUAD);
    let agents: Vec<_> = (0..36).map(|n| enlist(&mut crowd, "coward", &format!("{}", n / 3), n as f32, 0.0)).collect();
    agents.iter().step_by(3).for_each(|&agent| crowd.tell(agent, "damage", &[2.0]));
    (crowd, agents)
}

#[test]
fn squads_share_out_a_step_among_the_frames() {
    let (mut crowd, agents) = squads();
    for frame in 1..=6 {
        crowd.pass(1.0 / 60.0);
        assert_eq!(agents.iter().filter(|&&agent| crowd.read(agent, "allies_near") > 0.0).count(), 6 * frame);
    }
}

#[test]
fn many_squads_feel_the_same_at_any_frame_rate_and_across_saves() {
    let run = |rate: u32, saves: bool| {
        let (mut crowd, agents) = squads();
        for _ in 0..2 * rate {
            crowd.pass(1.0 / f64::from(rate));
            if saves {
                crowd.restore(&crowd.save()).unwrap();
            }
        }
        agents.iter().flat_map(|&agent| ["fear", "morale"].map(|key| crowd.read(agent, key))).collect::<Vec<_>>()
    };
    let slow = run(1, false);
    assert!(slow.chunks(6).all(|squad| squad[2] > 0.1), "fear spreads in every squad: {slow:?}");
    assert_eq!(run(8, true), run(8, false));
    for rate in [8, 200] {
        slow.iter().zip(run(rate, false)).for_each(|(&slow, fast)| assert_near(fast, slow));
    }
}
