//! Driving a crowd by names.

use std::time::Duration;

use temperament::{AgentId, Command, Crowd, Definitions, EventId, GroupId, KeyId, Position, Value};

pub fn load(text: &str) -> Definitions {
    Definitions::from_text(text).unwrap_or_else(|faults| panic!("{faults}"))
}

pub fn crowd(text: &str) -> Crowd {
    Crowd::new(load(text), 7)
}

/// What loading says of a project that is wrong.
pub fn faults(text: &str) -> String {
    Definitions::from_text(text).expect_err("the project is wrong").to_string()
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "found {found}, expected {expected}");
}

pub trait ByName {
    fn read(&self, agent: AgentId, key: &str) -> f32;
    fn text(&self, agent: AgentId, key: &str) -> String;
    fn put(&mut self, agent: AgentId, key: &str, value: impl Into<Value>);
    fn tell(&mut self, agent: AgentId, event: &str, arguments: &[f32]);
    /// One tick, and the commands that were waiting after it.
    fn pass(&mut self, seconds: f64) -> Vec<Command>;
}

impl ByName for Crowd {
    fn read(&self, agent: AgentId, key: &str) -> f32 {
        self.number(agent, self.definitions().key(key).unwrap()).unwrap()
    }

    fn text(&self, agent: AgentId, key: &str) -> String {
        self.get(agent, self.definitions().key(key).unwrap()).unwrap().as_text().unwrap().to_owned()
    }

    fn put(&mut self, agent: AgentId, key: &str, value: impl Into<Value>) {
        self.set(agent, KeyId::named(key), value).unwrap();
    }

    fn tell(&mut self, agent: AgentId, event: &str, arguments: &[f32]) {
        let arguments: Vec<Value> = arguments.iter().map(|&number| number.into()).collect();
        self.notify(agent, EventId::named(event), &arguments).unwrap();
    }

    fn pass(&mut self, seconds: f64) -> Vec<Command> {
        let mut commands = Vec::new();
        self.tick(Duration::from_secs_f64(seconds));
        self.take_commands(&mut commands);
        commands
    }
}

/// Spawns an agent in a group and at a place.
pub fn enlist(crowd: &mut Crowd, character: &str, group: &str, x: f32, y: f32) -> AgentId {
    let agent = crowd.spawn(character).unwrap();
    crowd.join(agent, GroupId::named(group)).unwrap();
    crowd.set_position(agent, Position::new(x, y)).unwrap();
    agent
}
