//! A readable save that was changed by hand is refused, or is put right as it loads.

use temperament::{Crowd, Definitions, Save, SaveError};

use crate::{load, tick};

const WALKER: &str = r#"(
    blackboard: {"n": Number(0)},
    values: {"since": "age(n)"},
    maps: {"yard": (rows: ["......"], places: {"gate": (5, 0)})},
    characters: {"walker": (brain: Travel("gate"))},
)"#;

/// A crowd whose first agent is in the middle of a search, on a map that has changed.
fn walkers(definitions: &Definitions) -> Crowd {
    let (mut crowd, yard) = (Crowd::new(definitions.clone(), 0), definitions.map("yard").unwrap());
    let mut settings = crowd.settings();
    settings.expansions_per_agent = 1;
    crowd.configure(settings);
    let agents = [(); 3].map(|()| crowd.spawn("walker").unwrap());
    crowd.set_map(agents[0], yard).unwrap();
    crowd.set_position(agents[0], temperament::Cell::new(1, 0)).unwrap();
    crowd.set_open(yard, temperament::Cell::new(0, 0), false).unwrap();
    tick(&mut crowd, 7.0);
    crowd.set(agents[0], definitions.key("n").unwrap(), 1.0).unwrap();
    crowd
}

fn edited(old: &str, new: &str) -> Result<Crowd, SaveError> {
    let definitions = load(WALKER);
    let text = crate::files::unchecked(&walkers(&definitions).save().to_ron());
    assert!(text.contains(old), "{text}");
    Ok(Crowd::load(definitions, &Save::from_bytes(text.replace(old, new).as_bytes())?)?.0)
}

#[test]
fn what_no_crowd_could_hold_is_refused() {
    let yard =
        r#"maps: [(name: "yard", size: (6, 1), revision: 1, changes: (open: [], layers: []), prepared_from: None),"#;
    for (old, new, cause) in [
        ("spawned: 3", "spawned: 9223372036854775807", "one of its counts is out of range"),
        ("revision: 1,", "revision: 18446744073709551615,", "one of its counts is out of range"),
        ("revision: 0,", "revision: 18446744073709551615,", "one of its counts is out of range"),
        ("maps: [", yard, "it holds a map twice"),
    ] {
        assert_eq!(edited(old, new).unwrap_err().to_string(), format!("the save: its contents are not valid: {cause}"));
    }
}

#[test]
fn a_moment_in_the_future_counts_as_now() {
    let mut crowd = edited("Some(7000000000)", "Some(9000000000000)").unwrap();
    tick(&mut crowd, 2.0);
    assert_eq!(crowd.number(crowd.agents()[0], crowd.definitions().key("since").unwrap()), Ok(2.0));
}

#[test]
fn ids_whose_versions_wrap_survive_a_reload() {
    let mut crowd = edited("version: 1,", "version: 4294967295,").unwrap();
    let agents = crowd.agents();
    crowd.remove(agents[0]).unwrap();
    assert!(crowd.reload(load(WALKER)).is_empty());
    assert_eq!(crowd.agents(), agents[1..]);
    assert_eq!(crowd.spawn("walker").unwrap().to_bits() as u32, agents[0].to_bits() as u32);
}
