//! Events that are given all at once do what they would do one by one, on any number of threads.
#![cfg(feature = "rayon")]

use crate::common::{Dice, STEP};
use temperament::{AgentId, Cell, Crowd, Definitions, EntityId, Error, EventId, KeyId, Value};

/// `wound` changes only its agent, but by what `alarm` has left in the world.
const ARMY: &str = r#"(
    include: ["std/combat"],
    blackboard: {"wounds": Number(0)},
    world_blackboard: {"alarms": Number(0)},
    events: {
        "wound": (params: ["amount"], emotions: {"fear": "amount"}, sets: {"wounds": "wounds / 2 + world.alarms"}),
        "odd": (params: ["amount"], emotions: {"stress": "0.01 / amount"}),
        "alarm": (params: ["amount"], sets: {"world.alarms": "world.alarms + amount"}),
    },
)"#;

type Incident = (AgentId, EventId, Option<EntityId>, [Value; 1]);

fn army(threads: usize, size: usize) -> (Crowd, Vec<AgentId>) {
    let mut crowd = Crowd::new(Definitions::from_text(ARMY).unwrap(), 3);
    crowd.set_thread_pool(Some(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().into()));
    crowd.add_entity(EntityId(1), "sniper").unwrap();
    let mut enlist = |number: usize| {
        let agent = crowd.spawn(["soldier", "coward", "berserker"][number % 3]).unwrap();
        crowd.set_position(agent, Cell::new(number as u16, 0)).unwrap();
        agent
    };
    let agents = (0..size).map(&mut enlist).collect();
    (crowd, agents)
}

fn incident(dice: &mut Dice, agents: &[AgentId]) -> Incident {
    let event = if dice.one_in(200) { "alarm" } else { ["damage", "wound", "wound", "odd"][dice.below(4)] };
    let (agent, amount) = (agents[dice.below(agents.len())], dice.below(8) as f32 / 8.0);
    (agent, EventId::named(event), dice.maybe(2, |_| EntityId(1)), [Value::Number(amount)])
}

#[test]
fn a_hail_of_events_has_the_same_result_in_bulk_on_any_number_of_threads() {
    // Enough blocks for states to be reviewed on the threads too.
    let [(mut single, agents), others @ ..] = [1, 1, 2, 3].map(|threads| army(threads, 3300));
    let (mut bulk, mut dice, mut count) = (others.map(|(crowd, _)| crowd), Dice::new(1), 0);
    let outcome = |crowd: &mut Crowd| {
        let mut commands = Vec::new();
        crowd.tick(STEP);
        crowd.take_commands(&mut commands);
        (commands, crowd.take_warnings().to_string())
    };
    for tick in 0..8 {
        let incidents: Vec<_> = (0..1500).map(|_| incident(&mut dice, &agents)).collect();
        for (agent, event, source, arguments) in &incidents {
            single.notify_from(*agent, *event, *source, arguments).unwrap();
        }
        let expected = outcome(&mut single);
        assert_eq!(expected.1.contains("0.01 / amount"), tick == 0, "{}", expected.1);
        count += expected.0.len();
        for crowd in &mut bulk {
            crowd.notify_many(incidents.clone()).unwrap();
            assert!(outcome(crowd) == expected, "tick {tick}");
        }
    }
    let state = single.save().to_bytes();
    assert!(bulk.iter().all(|crowd| crowd.save().to_bytes() == state));
    assert!(count > 5000, "only {count} commands were compared");
}

#[test]
fn events_before_an_error_take_effect_and_those_after_it_do_not() {
    let (mut crowd, agents) = army(2, 200);
    crowd.remove(agents[150]).unwrap();
    let wounds = agents.iter().map(|&agent| (agent, EventId::named("wound"), None, [Value::Number(0.5)]));
    assert_eq!(crowd.notify_many(wounds), Err(Error::StaleAgent));
    let fear = |agent: usize| crowd.number(agents[agent], KeyId::named("fear")).unwrap();
    assert_eq!([fear(0), fear(149), fear(151)], [0.5, 0.5, 0.0]);
}
