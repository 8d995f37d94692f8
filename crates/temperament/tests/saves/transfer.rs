//! An agent moves between crowds with its state, and without its running actions.

use temperament::{Crowd, EntityId, Error, KeyId, Position, SavedAgent};

use crate::{finish_all, load, tick};

const ROVER: &str = r#"(
    emotions: {"fear": (decay: HalfLife(10))},
    blackboard: {"gold": Number(0), "rival": Entity},
    values: {"since_paid": "age(gold)"},
    actions: {"shout": (), "walk": ()},
    characters: {"rover": (brain: Fallback([Cooldown(seconds: 30, node: Do("shout")), Do("walk")]))},
)"#;

#[test]
fn an_agent_keeps_its_feelings_ages_and_cooldowns_under_another_clock() {
    let (mut west, mut east) = (Crowd::new(load(ROVER), 1), Crowd::new(load(ROVER), 2));
    tick(&mut west, 1000.0);
    let rover = west.spawn("rover").unwrap();
    west.add_entity(EntityId(5), "Ash").unwrap();
    west.add_entity(EntityId(6), "Birch").unwrap();
    west.identify(rover, EntityId(5)).unwrap();
    west.set_position(rover, Position::new(3.0, 4.0)).unwrap();
    west.set(rover, KeyId::named("gold"), 9.0).unwrap();
    west.set(rover, KeyId::named("fear"), 0.8).unwrap();
    west.set(rover, KeyId::named("rival"), EntityId(6)).unwrap();
    assert_eq!(tick(&mut west, 0.0), ["start shout"]);
    finish_all(&mut west);
    tick(&mut west, 0.0);
    assert_eq!(tick(&mut west, 10.0), ["start walk"]);

    let saved = SavedAgent::from_bytes(&west.extract_agent(rover).unwrap().to_bytes()).unwrap();
    assert_eq!(tick(&mut west, 0.0), ["stop walk removed"]);
    assert_eq!(west.position(rover), Err(Error::StaleAgent));

    let (rover, report) = east.insert_agent(&saved).unwrap();
    assert_eq!(report.to_string(), "the key `rival` held an entity that this crowd does not have, which was left out");
    assert_eq!(
        ["gold", "fear", "since_paid"].map(|key| east.number(rover, KeyId::named(key)).unwrap()),
        [9.0, 0.4, 10.0]
    );
    assert_eq!((east.agent_of(EntityId(5)), east.entity_name(EntityId(5))), (Some(rover), Some("Ash")));
    assert_eq!(east.position(rover), Ok(Some(Position::new(3.0, 4.0))));
    assert!(east.insert_agent(&saved).is_err(), "one entity cannot be two agents");

    assert_eq!(tick(&mut east, 19.0), ["start walk"]);
    finish_all(&mut east);
    tick(&mut east, 0.0);
    assert_eq!(tick(&mut east, 1.0), ["start shout"]);
}
