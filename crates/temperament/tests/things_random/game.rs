//! A random game for the town. It checks in every tick that each action that starts ends exactly once.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use temperament::{
    AgentId, Arguments, CharacterId, Command, Crowd, EntityId, FieldId, GroupId, KeyId, Outcome, Position, Save,
    Ticket, Value,
};

use crate::common::Dice;
use crate::town::{Town, WRITTEN};

pub const STEP: Duration = Duration::from_millis(250);
pub const GROUPS: [GroupId; 2] = [GroupId::named("red"), GroupId::named("blue")];
pub const BINS: [EntityId; 2] = [EntityId(1), EntityId(2)];
pub const STOCK: FieldId = FieldId::named("stock");

/// An action that the game is carrying out.
#[derive(Clone, Debug)]
pub struct Run {
    pub agent: AgentId,
    pub action: String,
    pub arguments: Arguments,
    /// The group in which it began, for as long as the agent stays in that.
    pub group: Option<GroupId>,
    ticket: Ticket,
    ends: usize,
}

pub struct Game {
    pub town: Arc<Town>,
    /// Which of the town's versions runs.
    pub version: usize,
    pub crowd: Crowd,
    pub dice: Dice,
    pub agents: Vec<AgentId>,
    pub things: Vec<EntityId>,
    pub runs: Vec<Run>,
    /// Those that succeeded just before the last tick.
    pub successes: Vec<Run>,
    /// Those of the last tick.
    pub commands: Vec<Command>,
    /// How often each action has started.
    pub starts: BTreeMap<String, usize>,
    pub tick: usize,
    /// Whether reloads and restores are left out.
    pub is_unbroken: bool,
    seed: u64,
    characters: &'static [&'static str],
    last_entity: u64,
    /// The commands since the last tick.
    taken: Vec<Command>,
    /// For routes and rays, and not yet answered.
    requests: Vec<Command>,
    /// The last things that happened.
    log: VecDeque<String>,
}

pub fn save_and_load(crowd: &mut Crowd) {
    let save = Save::from_bytes(&crowd.save().to_bytes()).unwrap();
    let (loaded, report) = Crowd::load(crowd.definitions().clone(), &save).unwrap();
    assert!(report.is_empty(), "{report:?}");
    *crowd = loaded;
}

impl Game {
    pub fn new(seed: u64, characters: &'static [&'static str], agents: usize) -> Self {
        Self::open(WRITTEN.clone(), seed, characters, agents)
    }

    pub fn open(town: Arc<Town>, seed: u64, characters: &'static [&'static str], agents: usize) -> Self {
        let mut game = Self {
            crowd: Crowd::new(town.versions[0].clone(), seed),
            town,
            version: 0,
            dice: Dice::new(seed),
            agents: Vec::new(),
            things: Vec::new(),
            runs: Vec::new(),
            successes: Vec::new(),
            commands: Vec::new(),
            starts: BTreeMap::new(),
            tick: 0,
            is_unbroken: false,
            seed,
            characters,
            last_entity: 0,
            taken: Vec::new(),
            requests: Vec::new(),
            log: VecDeque::new(),
        };
        // In every third game, searches take several ticks.
        let mut settings = game.crowd.settings();
        settings.expansions_per_agent = [10, 1000, 1000][seed as usize % 3];
        game.crowd.configure(settings);
        let bins = BINS.map(|_| game.add_entity());
        game.crowd.set_world(KeyId::named("world.bins"), &bins[..]).unwrap();
        (0..2 + agents / 5).for_each(|_| game.add_thing());
        (0..agents).for_each(|_| game.add_agent());
        game
    }

    pub fn somewhere(&mut self) -> Position {
        let mut within = || self.dice.below(self.town.width) as f32;
        std::iter::repeat_with(|| Position::new(within(), within())).find(|at| !self.town.walls.contains(at)).unwrap()
    }

    pub fn add_entity(&mut self) -> EntityId {
        self.last_entity += 1;
        let (entity, at) = (EntityId(self.last_entity), self.somewhere());
        self.crowd.add_entity(entity, &format!("e{}", entity.0)).unwrap();
        self.crowd.set_field(entity, FieldId::POSITION, at).unwrap();
        entity
    }

    fn add_thing(&mut self) {
        let thing = self.add_entity();
        self.crowd.set_entity_map(thing, self.town.map).unwrap();
        self.things.push(thing);
        self.make_benches();
        self.crowd.set_world(KeyId::named("world.things"), &self.things[..]).unwrap();
    }

    /// Not every version of every town has objects.
    fn make_benches(&mut self) {
        if self.crowd.definitions().key("objects.bench").is_ok() {
            self.things.iter().for_each(|&thing| self.crowd.set_object(thing, "bench").unwrap());
        }
    }

    fn add_agent(&mut self) {
        let agent = self.crowd.spawn(self.characters[self.dice.below(self.characters.len())]).unwrap();
        let (entity, at) = (self.add_entity(), self.somewhere());
        self.crowd.identify(agent, entity).unwrap();
        self.crowd.set_map(agent, self.town.map).unwrap();
        self.crowd.set_position(agent, at).unwrap();
        self.crowd.join(agent, GROUPS[self.dice.below(3) / 2]).unwrap();
        self.crowd.set(agent, KeyId::named("zeal"), self.dice.below(5) as f32 / 4.0).unwrap();
        self.crowd.set(agent, KeyId::named("job"), self.dice.below(13) as f32).unwrap();
        self.agents.push(agent);
        let people: Vec<_> = self.agents.iter().map(|&agent| self.entity(agent)).collect();
        self.crowd.set_world(KeyId::named("world.people"), &people[..]).unwrap();
    }

    pub fn entity(&self, agent: AgentId) -> EntityId {
        self.crowd.entity_of(agent).unwrap().unwrap()
    }

    pub fn stock(&self, thing: EntityId) -> f32 {
        let Ok(Value::Number(stock)) = self.crowd.get_field(thing, STOCK) else { panic!("{}", self.story()) };
        stock
    }

    pub fn is_paused(&self, agent: AgentId) -> bool {
        self.crowd.is_paused(agent).unwrap()
    }

    /// The seed and the last things that happened, for a failure's message.
    pub fn story(&self) -> String {
        let recent = Vec::from(self.log.clone()).join("\n");
        format!("seed {}, tick {}, after:\n{recent}", self.seed, self.tick)
    }

    pub fn note(&mut self, what: &str) {
        if self.log.len() == 90 {
            self.log.pop_front();
        }
        self.log.push_back(format!("{}: {what}", self.tick));
    }

    fn name(&self, agent: AgentId) -> String {
        self.crowd
            .entity_of(agent)
            .ok()
            .flatten()
            .map_or_else(|| "one who is gone".to_owned(), |own| format!("e{}", own.0))
    }

    /// Lets go of everyone who is paused or suspended, and lets all think in every tick.
    pub fn release_all(&mut self) {
        for &agent in &self.agents {
            self.crowd.set_paused(agent, false).unwrap();
            self.crowd.set_suspended(agent, false).unwrap();
            self.crowd.set_detail(agent, 0).unwrap();
        }
        self.note("all are let go");
    }

    fn disturb_agent(&mut self) {
        let index = self.dice.below(self.agents.len());
        let (agent, at) = (self.agents[index], self.somewhere());
        let (name, crowd, dice) = (self.name(agent), &mut self.crowd, &mut self.dice);
        let what = match dice.below(16) {
            _ if crowd.is_paused(agent).unwrap() && !dice.one_in(3) => {
                crowd.set_paused(agent, false).map(|()| "goes on".to_owned())
            }
            _ if crowd.is_suspended(agent).unwrap() && !dice.one_in(3) => {
                crowd.set_suspended(agent, false).map(|()| "is let go".to_owned())
            }
            0 | 1 => crowd.set(agent, KeyId::named("alarm"), true).map(|()| "is alarmed".to_owned()),
            2 => crowd.set_paused(agent, true).map(|()| "is paused".to_owned()),
            3 => crowd.set_suspended(agent, true).map(|()| "is suspended".to_owned()),
            4 => crowd.set_position(agent, at).map(|()| format!("is pushed to {at:?}")),
            5 => {
                self.runs.iter_mut().filter(|run| run.agent == agent).for_each(|run| run.group = None);
                let other = usize::from(crowd.group_of(agent).unwrap() == GROUPS[0]);
                crowd.join(agent, GROUPS[other]).map(|()| format!("joins group {other}"))
            }
            6 => {
                let body = crowd.entity_of(agent).unwrap().filter(|_| dice.one_in(2));
                crowd.remove(self.agents.remove(index)).unwrap();
                body.into_iter().for_each(|body| crowd.remove_entity(body).unwrap());
                self.add_agent();
                Ok("is removed".to_owned())
            }
            7 => {
                let saved = crowd.extract_agent(agent).unwrap();
                self.agents[index] = crowd.insert_agent(&saved).unwrap().0;
                Ok("is taken out and put back".to_owned())
            }
            8 if ["worker", "citizen"].map(CharacterId::named).contains(&crowd.character_of(agent).unwrap()) => {
                let level = dice.below(2) as u8;
                crowd.set_detail(agent, level).map(|()| format!("gets detail {level}"))
            }
            _ => {
                let job = dice.below(13);
                crowd.set(agent, KeyId::named("job"), job as f32).map(|()| format!("gets job {job}"))
            }
        };
        self.note(&format!("{name} {}", what.unwrap()));
    }

    fn disturb_world(&mut self) {
        let index = self.dice.below(self.things.len());
        let (thing, at) = (self.things[index], self.somewhere());
        let what = match self.dice.below(24) {
            0..=3 => {
                self.crowd.set_field(thing, FieldId::POSITION, at).unwrap();
                format!("e{} moves to {at:?}", thing.0)
            }
            4..=7 => {
                self.crowd.set_field(thing, STOCK, self.stock(thing).max(3.0)).unwrap();
                format!("e{} is filled", thing.0)
            }
            8 => {
                self.crowd.remove_entity(self.things.remove(index)).unwrap();
                self.add_thing();
                format!("e{} is removed", thing.0)
            }
            9 | 10 if self.is_unbroken => return,
            9 => {
                self.version = self.dice.below(self.town.versions.len());
                self.crowd.reload(self.town.versions[self.version].clone());
                self.make_benches();
                format!("version {} is loaded", self.version)
            }
            10 => {
                // A replay would give commands that are still to be taken twice: when made, and from the save.
                self.take_commands();
                self.crowd.restore(&self.crowd.save()).unwrap();
                "a save is restored".to_owned()
            }
            11..=14 => {
                let (group, order) = (self.dice.below(2), [0, 1, 1, 2, 2][self.dice.below(5)]);
                self.crowd.set_group(GROUPS[group], KeyId::named("group.order"), order as f32).unwrap();
                format!("group {group} gets order {order}")
            }
            15 => return self.crowd.set_world(KeyId::named("world.hour"), self.dice.below(24) as f32).unwrap(),
            _ => return,
        };
        self.note(&what);
    }

    /// A tick after random changes.
    pub fn play(&mut self) {
        self.end_actions();
        (0..self.dice.below(2 + self.agents.len() / 8)).for_each(|_| self.disturb_agent());
        self.disturb_world();
        self.think();
    }

    /// Ticks in which actions end, and nothing else happens.
    pub fn rest(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.end_actions();
            self.think();
        }
    }

    fn end_actions(&mut self) {
        self.successes.clear();
        for run in self.runs.extract_if(.., |run| run.ends <= self.tick).collect::<Vec<_>>() {
            let outcome = if self.dice.one_in(10) { Outcome::Failure } else { Outcome::Success };
            self.crowd.finish(run.ticket, outcome);
            self.note(&format!("{} ends {} with {outcome}", self.name(run.agent), run.action));
            self.successes.extend((outcome == Outcome::Success).then_some(run));
        }
        self.answer_requests();
    }

    /// Answers come late, and some for rays never. Every route is straight, and every short ray is clear.
    fn answer_requests(&mut self) {
        for request in self.requests.extract_if(.., |_| !self.dice.one_in(3)).collect::<Vec<_>>() {
            match request {
                Command::RouteRequest { agent, from, to, .. } if self.crowd.contains(agent) => {
                    self.crowd.answer_route(agent, from, to, Some((from.distance(to), &[from, to]))).unwrap();
                }
                Command::RayRequest { agent, batch, rays, .. } if !self.dice.one_in(10) => {
                    let clear: Vec<_> = rays.iter().map(|ray| ray.from.distance(ray.to) < 3.0).collect();
                    self.crowd.answer_rays(agent, batch, &clear).unwrap();
                }
                _ => {}
            }
        }
    }

    /// A tick in which no action ends.
    pub fn think(&mut self) {
        self.tick += 1;
        self.crowd.tick(STEP);
        self.take_commands();
        self.commands = std::mem::take(&mut self.taken);
        let mut running = 0;
        for agent in self.crowd.agents() {
            for run in self.crowd.running_actions(agent).unwrap() {
                assert!(self.runs.iter().any(|own| own.ticket == run.ticket), "{run:?} has ended: {}", self.story());
                running += 1;
            }
        }
        assert_eq!(running, self.runs.len(), "an action was dropped without a stop: {}", self.story());
    }

    fn take_commands(&mut self) {
        let mut commands = Vec::new();
        self.crowd.take_commands(&mut commands);
        commands.iter().for_each(|command| self.obey(command));
        self.taken.append(&mut commands);
    }

    fn obey(&mut self, command: &Command) {
        let (name, definitions) = (self.name(command.agent()), self.crowd.definitions());
        let aim = |target: Option<EntityId>| target.map_or(String::new(), |target| format!(" [e{}]", target.0));
        match *command {
            Command::Start { agent, action, ticket, ref arguments, .. } => {
                assert!(self.runs.iter().all(|run| run.ticket != ticket), "it starts twice: {}", self.story());
                let action = definitions.action_name(action).unwrap().to_owned();
                self.note(&format!("{name} starts {action}{}", aim(arguments.target())));
                *self.starts.entry(action.clone()).or_default() += 1;
                let ends = if action == "idle" { usize::MAX } else { self.tick + self.dice.below(5) };
                let group = self.crowd.group_of(agent).ok();
                self.runs.push(Run { agent, action, arguments: arguments.clone(), group, ticket, ends });
            }
            Command::Stop { ticket, reason, .. } => {
                let index = self.runs.iter().position(|run| run.ticket == ticket);
                let index = index.unwrap_or_else(|| panic!("{command:?} ends it twice: {}", self.story()));
                let run = self.runs.remove(index);
                self.note(&format!("{name} stops {}: {reason}", run.action));
            }
            Command::Update { ticket, ref arguments, .. } => {
                let index = self.runs.iter().position(|run| run.ticket == ticket);
                let index = index.unwrap_or_else(|| panic!("{command:?} is for no action: {}", self.story()));
                self.runs[index].arguments = arguments.clone();
            }
            Command::Tactic { tactic, target, .. } => {
                let tactic = definitions.tactic_name(tactic).unwrap_or_default();
                self.note(&format!("{name} chooses {tactic}{}", aim(target)));
            }
            Command::RouteRequest { .. } | Command::RayRequest { .. } => self.requests.push(command.clone()),
            _ => {}
        }
    }

    /// Removes every agent, which must end every action.
    pub fn finish(mut self, tally: &mut Tally) {
        self.crowd.agents().into_iter().for_each(|agent| self.crowd.remove(agent).unwrap());
        self.think();
        assert!(self.runs.is_empty(), "{}", self.story());
        self.starts.into_iter().for_each(|(action, count)| tally.add(&action, count));
    }
}

/// How often each action has started, or something else has happened, over several games.
#[derive(Debug, Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    pub fn add(&mut self, what: &str, count: usize) {
        *self.0.entry(what.to_owned()).or_default() += count;
    }

    pub fn assert_tried(&self, actions: &[&str], least: usize) {
        for &action in actions {
            assert!(self.0.get(action) >= Some(&least), "`{action}` was hardly tried: {self:?}");
        }
    }
}
