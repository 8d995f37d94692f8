//! A trip that changes while the search for its route spans ticks.

use temperament::{AgentId, Cell, Crowd, KeyId, MapId, Position};

use crate::field::{Field, SIDE};

/// The ends of the first route that a walker from corner to corner is given.
fn first_route(change: impl FnOnce(&mut Crowd, AgentId)) -> [Cell; 2] {
    let mut field = Field::new(|_| {});
    let agent = field.spawn("walker", (0, 0), CORNER);
    assert_eq!(field.tick().waiting, 1);
    change(&mut field.crowd, agent);
    field.wait_of(agent, 40);
    let run = field.crowd.running_actions(agent).unwrap().next().unwrap();
    let route = run.arguments.route();
    [route[0], route[route.len() - 1]].map(|end| Cell::at(end).unwrap())
}

const CORNER: (u16, u16) = (0, SIDE - 1);

#[test]
fn a_route_starts_where_the_agent_has_been_put() {
    let ends = first_route(|crowd, agent| crowd.set_position(agent, Cell::new(90, 50)).unwrap());
    assert_eq!(ends, [Cell::new(90, 50), Cell::new(0, SIDE - 1)]);
}

#[test]
fn a_route_leads_to_the_new_destination() {
    let change = |crowd: &mut Crowd, agent| crowd.set(agent, KeyId::named("to"), Position::new(95.0, 60.0)).unwrap();
    assert_eq!(first_route(change), [Cell::new(0, 0), Cell::new(95, 60)]);
}

#[test]
fn an_agent_who_has_left_the_map_takes_no_route_on_it() {
    let mut field = Field::new(|_| {});
    let agent = field.spawn("walker", (0, 0), CORNER);
    assert_eq!(field.tick().waiting, 1);
    field.crowd.set_map(agent, None::<MapId>).unwrap();
    field.wait_of(agent, 40);
    assert_eq!(field.crowd.running_actions(agent).unwrap().next().unwrap().arguments.route().len(), 2);
}
