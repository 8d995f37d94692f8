//! A small game that reads commands back as text.

use std::time::Duration;

use temperament::{
    ActionId, AgentId, Arguments, Command, Crowd, Definitions, EntityId, FieldId, KeyId, Loader, Outcome, Settings,
    Ticket, Value,
};

/// What every project here has.
const BASICS: &str = r#"(
    actions: {"a": (), "b": (), "c": (), "d": (), "ping": (instant: true)},
    blackboard: {"p": Bool(false), "q": Bool(false), "n": Number(0), "m": Number(0), "foes": Entities},
    fields: {"threat": Number(0)},
)"#;

/// A project with the basics, these sections, and the character `npc` with these fields.
pub fn project(sections: &str, npc: &str) -> Definitions {
    let npc = format!("(characters: {{\"npc\": ({npc})}})");
    let files = Loader::new().file("ai/basics.ron", BASICS).file("ai/npc.ron", npc);
    files.file("ai/sections.ron", format!("({sections})")).load("ai").unwrap()
}

pub struct Game {
    pub crowd: Crowd,
    pub agents: Vec<AgentId>,
    /// The agent that calls are about.
    pub agent: AgentId,
    /// The commands of the last think.
    pub commands: Vec<Command>,
    pub searches: u64,
}

impl Game {
    pub fn of(definitions: Definitions, seed: u64) -> Self {
        let mut crowd = Crowd::new(definitions, seed);
        let agent = crowd.spawn("npc").unwrap();
        Self { crowd, agents: vec![agent], agent, commands: Vec::new(), searches: 0 }
    }

    pub fn with(sections: &str, brain: &str) -> Self {
        Self::of(project(sections, &format!("brain: {brain}")), 0)
    }

    pub fn new(brain: &str) -> Self {
        Self::with("", brain)
    }

    /// Adds an agent, which calls are then about.
    pub fn spawn(&mut self) -> &mut Self {
        self.agent = self.crowd.spawn("npc").unwrap();
        self.agents.push(self.agent);
        self
    }

    pub fn agent(&mut self, index: usize) -> &mut Self {
        self.agent = self.agents[index];
        self
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) -> &mut Self {
        let mut settings = self.crowd.settings();
        change(&mut settings);
        self.crowd.configure(settings);
        self
    }

    #[track_caller]
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.crowd.set(self.agent, KeyId::named(key), value).unwrap();
        self
    }

    #[track_caller]
    pub fn get(&self, key: &str) -> Value {
        self.crowd.get(self.agent, KeyId::named(key)).unwrap()
    }

    /// Sets a field of an entity, which is added if it is new.
    pub fn field(&mut self, entity: u64, field: &str, value: impl Into<Value>) -> &mut Self {
        self.crowd.add_entity(EntityId(entity), "").unwrap();
        self.crowd.set_field(EntityId(entity), FieldId::named(field), value).unwrap();
        self
    }

    /// Lists these entities, with their threats, in `foes`.
    pub fn foes(&mut self, foes: &[(u64, f32)]) -> &mut Self {
        foes.iter().for_each(|&(entity, threat)| _ = self.field(entity, "threat", threat));
        self.set("foes", &foes.iter().map(|foe| EntityId(foe.0)).collect::<Vec<_>>()[..])
    }

    #[track_caller]
    pub fn running(&self, action: &str) -> (Ticket, Arguments) {
        let mut running = self.crowd.running_actions(self.agent).unwrap();
        let found = running.find(|run| run.action == ActionId::named(action)).expect("the action runs");
        (found.ticket, found.arguments)
    }

    #[track_caller]
    pub fn finish(&mut self, action: &str) -> &mut Self {
        self.crowd.finish(self.running(action).0, Outcome::Success);
        self
    }

    #[track_caller]
    pub fn fail(&mut self, action: &str) -> &mut Self {
        self.crowd.finish(self.running(action).0, Outcome::Failure);
        self
    }

    pub fn after(&mut self, seconds: f64) -> &mut Self {
        self.crowd.advance(Duration::from_secs_f64(seconds));
        self
    }

    /// Thinks, and gives the commands. With several agents, each has its agent's number in front.
    pub fn think(&mut self) -> String {
        self.crowd.think();
        self.searches += self.crowd.counters().searches;
        self.commands.clear();
        self.crowd.take_commands(&mut self.commands);
        let line = |command: &Command| match self.agents.iter().position(|agent| *agent == command.agent()) {
            Some(number) if self.agents.len() > 1 => format!("{number}: {}", self.describe(command)),
            _ => self.describe(command),
        };
        self.commands.iter().map(line).collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn says(&mut self, expected: &str) -> &mut Self {
        assert_eq!(self.think(), expected, "\n{}", self.explain());
        self
    }

    /// No command comes in this many thinks, 0.1 s apart.
    #[track_caller]
    pub fn is_quiet_for(&mut self, thinks: usize) -> &mut Self {
        for _ in 0..thinks {
            self.after(0.1).says("");
        }
        self
    }

    pub fn explain(&self) -> String {
        self.crowd.explain(self.agent).map_or_else(|error| error.to_string(), |explanation| explanation.to_string())
    }

    pub fn warnings(&mut self) -> Vec<String> {
        self.crowd.take_warnings().iter().map(|warning| warning.message().to_owned()).collect()
    }

    fn describe(&self, command: &Command) -> String {
        let definitions = self.crowd.definitions();
        let aim = |target: Option<EntityId>| target.map_or(String::new(), |target| format!("@{}", target.0));
        let call = |action: &ActionId, arguments: &Arguments| {
            let values: String = arguments.iter().map(|(_, value)| format!(" {value}")).collect();
            format!("{}{}{values}", definitions.action_name(*action).unwrap(), aim(arguments.target()))
        };
        match command {
            Command::Start { action, arguments, .. } => format!("start {}", call(action, arguments)),
            Command::Update { action, arguments, .. } => format!("update {}", call(action, arguments)),
            Command::Instant { action, arguments, .. } => call(action, arguments),
            Command::Stop { action, reason, .. } => format!("{reason} {}", definitions.action_name(*action).unwrap()),
            Command::Tactic { tactic, target, .. } => {
                format!("[{}{}]", definitions.tactic_name(*tactic).unwrap(), aim(*target))
            }
            Command::RouteRequest { from, to, .. } => format!("route {} to {}", Value::from(*from), Value::from(*to)),
            other => format!("{other:?}"),
        }
    }
}
