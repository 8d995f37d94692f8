//! The game's side of `trees/colony`. It moves bodies, carries out commands and keeps the goods coming.
//! Every decision of a colonist is in the RON.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use temperament::{
    ActionId, AgentId, Arguments, Command, Crowd, Definitions, EntityId, FieldId, Outcome, Position, Ticket, Value,
};

/// A game hour, in seconds. The project's `an_hour` is the same.
pub const HOUR: f32 = 10.0;
/// A tick, in seconds.
pub const TICK: f32 = 1.0;
/// The ticks in a game hour.
pub const TICKS_AN_HOUR: u32 = (HOUR / TICK) as u32;
/// How much a pile holds.
pub const PILE_SIZE: f32 = 12.0;

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../trees/colony");
const FIRST_HOUR: f32 = 5.0;
const PACES_A_SECOND: f32 = 5.0;
const CART_LOAD: usize = 6;
const KINDS: [&str; 4] = ["wood", "stone", "grain", "ore"];

const TAKE: ActionId = ActionId::named("take");
const STOW: ActionId = ActionId::named("stow");
const DIE: ActionId = ActionId::named("die");
const GIVE_BIRTH: ActionId = ActionId::named("give_birth");

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// An action that a body is carrying out.
pub struct Job {
    /// Who acts.
    pub agent: AgentId,
    /// What it does.
    pub action: ActionId,
    /// Its arguments, target and route.
    pub arguments: Arguments,
    ticket: Ticket,
    seconds_left: f32,
}

/// A pile as the game sees it, apart from what the colonists believe.
pub struct Pile {
    /// The kind of item that belongs on it.
    pub kind: &'static str,
    /// What lies on it.
    pub items: Vec<Item>,
}

/// Something to haul.
#[derive(Clone, Copy)]
pub struct Item {
    /// Such as `wood`.
    pub kind: &'static str,
    /// How much of a pile it fills.
    pub size: f32,
}

/// The world, and the crowd that lives in it.
pub struct Colony {
    /// The colonists' minds.
    pub crowd: Crowd,
    /// The actions that are running.
    pub jobs: Vec<Job>,
    /// Every pile.
    pub piles: BTreeMap<EntityId, Pile>,
    /// The living.
    pub people: Vec<EntityId>,
    /// How often each action has been carried out to its end.
    pub done: BTreeMap<String, u32>,
    /// The commands of the last tick.
    pub commands: Vec<Command>,
    carts: Vec<EntityId>,
    items: BTreeMap<EntityId, Item>,
    in_hand: BTreeMap<AgentId, EntityId>,
    founders: usize,
    entities: u64,
    ticks: u32,
}

impl Colony {
    /// Founds a colony. Its ground, furniture and piles grow with it: fifty colonists have forty piles.
    pub fn new(colonists: usize, seed: u64) -> Fallible<Self> {
        let mut colony = Self {
            crowd: Crowd::new(Definitions::load(format!("{PROJECT}/colony.ron"))?, seed),
            jobs: Vec::new(),
            piles: BTreeMap::new(),
            people: Vec::new(),
            done: BTreeMap::new(),
            commands: Vec::new(),
            carts: Vec::new(),
            items: BTreeMap::new(),
            in_hand: BTreeMap::new(),
            founders: colonists,
            entities: 0,
            ticks: 0,
        };
        // A tick is long, so it gets more than a frame's budget for searches.
        let mut settings = colony.crowd.settings();
        settings.expansions_per_tick = settings.expansions_per_tick.max(200 * colonists as u64);
        colony.crowd.configure(settings);
        for (kind, shared_by) in [("bed", 1), ("stove", 8), ("table", 10), ("bush", 12), ("campfire", 12)] {
            colony.furnish(kind, shared_by)?;
        }
        for kind in KINDS.into_iter().cycle().take(KINDS.len() * colonists.div_ceil(5)) {
            let pile = colony.place("pile")?;
            colony.set_field(pile, "kind", kind)?;
            colony.set_field(pile, "room", PILE_SIZE)?;
            colony.piles.insert(pile, Pile { kind, items: Vec::new() });
        }
        colony.carts = (0..colonists.div_ceil(6)).map(|_| colony.place("cart")).collect::<Fallible<_>>()?;
        colony.set_world("world.piles", &Vec::from_iter(colony.piles.keys().copied())[..])?;
        colony.set_world("world.carts", &colony.carts.clone()[..])?;
        for _ in 0..colonists {
            colony.add_colonist(colony.next_spot())?;
        }
        Ok(colony)
    }

    /// Loads the patch into the running game, and sets out the tubs that it brings.
    pub fn patch(&mut self) -> Fallible {
        let report = self.crowd.reload(Definitions::load(format!("{PROJECT}/patch.ron"))?);
        if !report.is_empty() {
            return Err(report.to_string().into());
        }
        self.furnish("tub", 12)
    }

    /// Runs one frame.
    pub fn tick(&mut self) -> Fallible {
        self.set_world("world.hour", (FIRST_HOUR + self.ticks as f32 / TICKS_AN_HOUR as f32) % 24.0)?;
        if self.ticks.is_multiple_of(TICKS_AN_HOUR / 2) {
            self.trade()?;
        }
        self.ticks += 1;
        self.move_bodies()?;
        self.crowd.tick(Duration::from_secs_f32(TICK));
        let mut commands = std::mem::take(&mut self.commands);
        commands.clear();
        self.crowd.take_commands(&mut commands);
        commands.iter().try_for_each(|command| self.obey(command))?;
        self.commands = commands;
        Ok(())
    }

    fn obey(&mut self, command: &Command) -> Fallible {
        match *command {
            Command::Start { agent, action, ticket, ref arguments, .. } => {
                let seconds_left = match arguments.get("hours") {
                    Some(Value::Number(hours)) => hours * HOUR,
                    _ => f32::INFINITY,
                };
                self.jobs.push(Job { agent, action, arguments: arguments.clone(), ticket, seconds_left });
            }
            Command::Stop { ticket, .. } => self.jobs.retain(|job| job.ticket != ticket),
            Command::Instant { agent, action, .. } => {
                self.count(action);
                match action {
                    DIE => self.bury(agent)?,
                    GIVE_BIRTH => {
                        let child = self.add_colonist(self.position(agent)?)?;
                        self.crowd.notify(child, self.crowd.definitions().event("born")?, &[])?;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn move_bodies(&mut self) -> Fallible {
        for mut job in std::mem::take(&mut self.jobs) {
            job.seconds_left -= TICK;
            // The ground is open, so a route is a straight line.
            let has_ended = match job.arguments.route().last() {
                Some(&end) => self.walk(job.agent, end)?,
                None => job.seconds_left <= 0.0,
            };
            if has_ended { self.complete(&job)? } else { self.jobs.push(job) }
        }
        Ok(())
    }

    /// Says whether the body has arrived.
    fn walk(&mut self, agent: AgentId, end: Position) -> Fallible<bool> {
        let at = self.position(agent)?;
        let (x, y) = (end.x - at.x, end.y - at.y);
        let share = (PACES_A_SECOND * TICK / (x * x + y * y).sqrt()).min(1.0);
        self.crowd.set_position(agent, Position::new(at.x + share * x, at.y + share * y))?;
        Ok(share == 1.0)
    }

    fn complete(&mut self, job: &Job) -> Fallible {
        self.crowd.finish(job.ticket, Outcome::Success);
        self.count(job.action);
        match (job.action, job.arguments.get("item"), job.arguments.get("pile")) {
            (TAKE, Some(&Value::Entity(item)), _) => _ = self.in_hand.insert(job.agent, item),
            (STOW, _, Some(Value::Entity(pile))) => {
                let id = self.in_hand.remove(&job.agent).ok_or("nothing is in hand")?;
                let item = self.items.remove(&id).ok_or("the item has been stowed twice")?;
                self.piles.get_mut(pile).ok_or("that is no pile")?.items.push(item);
                self.crowd.remove_entity(id)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Fills the carts, and empties each pile in its turn, once in four hours.
    fn trade(&mut self) -> Fallible {
        for cart in self.carts.clone() {
            let field = self.crowd.definitions().field("load")?;
            let Value::Entities(load) = self.crowd.get_field(cart, field)? else { continue };
            let mut load = load.to_vec();
            while load.len() < CART_LOAD {
                let id = self.add_entity("item")?;
                let item = Item { kind: KINDS[id.0 as usize % KINDS.len()], size: (1 + id.0 % 3) as f32 };
                self.set_field(id, "kind", item.kind)?;
                self.set_field(id, "size", item.size)?;
                self.items.insert(id, item);
                load.push(id);
            }
            self.crowd.set_field(cart, field, &load[..])?;
        }
        let (room, turn) = (self.crowd.definitions().field("room")?, self.ticks / (TICKS_AN_HOUR / 2) % 8);
        for (&id, pile) in self.piles.iter_mut().skip(turn as usize).step_by(8) {
            pile.items.clear();
            self.crowd.set_field(id, room, PILE_SIZE)?;
        }
        Ok(())
    }

    fn add_colonist(&mut self, at: Position) -> Fallible<AgentId> {
        let (agent, person) = (self.crowd.spawn("colonist")?, self.add_entity("colonist")?);
        self.crowd.identify(agent, person)?;
        self.crowd.set_position(agent, at)?;
        self.people.push(person);
        self.set_world("world.people", &self.people.clone()[..])?;
        Ok(agent)
    }

    /// Removing an entity also takes it off the crowd's lists. What the dead carried is buried with them.
    fn bury(&mut self, agent: AgentId) -> Fallible {
        let person = self.crowd.entity_of(agent)?.ok_or("a colonist is an entity")?;
        self.crowd.notify(agent, self.crowd.definitions().event("died")?, &[])?;
        self.crowd.remove(agent)?;
        self.crowd.remove_entity(person)?;
        self.people.retain(|&other| other != person);
        self.jobs.retain(|job| job.agent != agent);
        if let Some(item) = self.in_hand.remove(&agent) {
            self.items.remove(&item);
            self.crowd.remove_entity(item)?;
        }
        Ok(())
    }

    fn furnish(&mut self, kind: &str, shared_by: usize) -> Fallible {
        for _ in 0..self.founders.div_ceil(shared_by) {
            let object = self.place(kind)?;
            self.crowd.set_object(object, kind)?;
        }
        Ok(())
    }

    fn place(&mut self, name: &str) -> Fallible<EntityId> {
        let (at, id) = (self.next_spot(), self.add_entity(name)?);
        self.crowd.set_field(id, FieldId::POSITION, at)?;
        Ok(id)
    }

    /// Steps of an irrational share of a square's side scatter things evenly over it.
    fn next_spot(&self) -> Position {
        let side = 5.0 * (self.founders as f32).sqrt();
        let [x, y] = [0.754_877_666, 0.569_840_291].map(|step: f64| (step * self.entities as f64).fract() as f32);
        Position::new(side * x, side * y)
    }

    fn add_entity(&mut self, name: &str) -> Fallible<EntityId> {
        self.entities += 1;
        self.crowd.add_entity(EntityId(self.entities), &format!("{name}_{}", self.entities))?;
        Ok(EntityId(self.entities))
    }

    fn count(&mut self, action: ActionId) {
        let name = self.crowd.definitions().action_name(action).unwrap_or_default();
        *self.done.entry(name.to_owned()).or_default() += 1;
    }

    fn position(&self, agent: AgentId) -> Fallible<Position> {
        Ok(self.crowd.position(agent)?.ok_or("a colonist has a position")?)
    }

    fn set_field(&mut self, entity: EntityId, field: &str, value: impl Into<Value>) -> Fallible {
        Ok(self.crowd.set_field(entity, self.crowd.definitions().field(field)?, value)?)
    }

    fn set_world(&mut self, key: &str, value: impl Into<Value>) -> Fallible {
        Ok(self.crowd.set_world(self.crowd.definitions().key(key)?, value)?)
    }
}
