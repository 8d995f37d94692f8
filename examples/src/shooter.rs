//! The game's side of `trees/shooter`. It walks routes, opens doors and resolves shots.
//! Every decision of an enemy is in the RON, and so is the script that plays the player.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::time::Duration;

use temperament::{
    ActionId, AgentId, Arguments, Command, Crowd, Definitions, EntityId, EventId, GroupId, Loader, MapId, Outcome,
    Position, Save, Ticket, Value,
};

/// The length of a frame.
pub const FRAME: Duration = Duration::from_millis(100);

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../trees/shooter");
const METRES_A_FRAME: f32 = 0.4;
const FRAMES_AN_ACTION: u32 = 8;
const HITS_TO_KILL: u32 = 3;

const SHOOT: ActionId = ActionId::named("shoot");
const OPEN_DOOR: ActionId = ActionId::named("open_door");
const LOOK_AROUND: ActionId = ActionId::named("look_around");

/// Each floor's squad: where it stands, and its members. The first leads.
const FLOORS: [(&str, [(&str, &str); 4]); 3] = [
    ("bay", [("Vera", "veteran"), ("Vik", "veteran"), ("Hal", "hothead"), ("Rob", "recruit")]),
    ("store", [("Hugo", "hothead"), ("Hana", "hothead"), ("Val", "veteran"), ("Rita", "recruit")]),
    ("loft", [("Ron", "recruit"), ("Ray", "recruit"), ("Vince", "veteran"), ("Hank", "hothead")]),
];

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// An enemy or a player.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// Its mind.
    pub agent: AgentId,
    /// Its name.
    pub name: &'static str,
    /// Its squad. A player has none.
    pub squad: Option<GroupId>,
    /// Where it stands.
    pub at: Position,
    /// How often it has been hit.
    pub hits: u32,
}

/// An action that a body is carrying out.
#[derive(Clone)]
struct Job {
    body: EntityId,
    action: ActionId,
    ticket: Ticket,
    arguments: Arguments,
    /// The frames that it has run, or for a walk the points that it has reached.
    progress: u32,
}

/// All that the game keeps beside the crowd.
#[derive(Clone, Default)]
pub struct Level {
    /// The living.
    pub bodies: BTreeMap<EntityId, Body>,
    /// The dead, in the order in which they fell.
    pub fallen: Vec<Body>,
    jobs: Vec<Job>,
    depots: usize,
    dice: u64,
}

/// A running game.
pub struct Shooter {
    /// The minds.
    pub crowd: Crowd,
    /// The bodies.
    pub level: Level,
    /// The commands of the last frame.
    pub commands: Vec<Command>,
}

impl Shooter {
    /// Starts a game with `squads` squads of four. Every three have a depot and a player of their own.
    pub fn new(squads: usize, seed: u64) -> Fallible<Self> {
        let level = Level { depots: squads.div_ceil(FLOORS.len()), dice: seed, ..Level::default() };
        let definitions = read_project(level.depots)?;
        let places: BTreeMap<_, _> = definitions.place_positions(definitions.map("depot")?)?.collect();
        let mut game = Self { crowd: Crowd::new(definitions.clone(), seed), level, commands: Vec::new() };
        for (number, (post, members)) in FLOORS.into_iter().cycle().take(squads).enumerate() {
            let map = definitions.map(&depot_name(number / FLOORS.len()))?;
            if number % FLOORS.len() == 0 {
                game.spawn(("the player", "player"), None, map, places["porch"])?;
            }
            let squad = GroupId::named(&format!("squad {number}"));
            for (file, member) in (0u8..).zip(members) {
                let at = Position { y: places[post].y + f32::from(file) - 1.5, ..places[post] };
                let agent = game.spawn(member, Some(squad), map, at)?;
                if file == 0 {
                    game.crowd.set_leader(agent, true)?;
                }
            }
        }
        Ok(game)
    }

    fn spawn(
        &mut self,
        (name, character): (&'static str, &str),
        squad: Option<GroupId>,
        map: MapId,
        at: Position,
    ) -> Fallible<AgentId> {
        let (agent, entity) = (self.crowd.spawn(character)?, EntityId(self.level.bodies.len() as u64 + 1));
        self.crowd.add_entity(entity, name)?;
        self.crowd.identify(agent, entity)?;
        self.crowd.join(agent, squad.unwrap_or(GroupId::DEFAULT))?;
        self.crowd.set_map(agent, map)?;
        self.crowd.set_position(agent, at)?;
        self.crowd.set_facing(agent, Position::new(1.0, 0.0))?;
        self.level.bodies.insert(entity, Body { agent, name, squad, at, hits: 0 });
        Ok(agent)
    }

    /// The crowd as bytes, with the game's own state.
    pub fn save(&self) -> (Vec<u8>, Level) {
        (self.crowd.save().to_bytes(), self.level.clone())
    }

    /// Takes up a saved game, with the project read afresh.
    pub fn load((minds, level): (Vec<u8>, Level)) -> Fallible<Self> {
        let (crowd, _) = Crowd::load(read_project(level.depots)?, &Save::from_bytes(&minds)?)?;
        Ok(Self { crowd, level, commands: Vec::new() })
    }

    /// The body of an agent that is alive.
    pub fn body(&self, agent: AgentId) -> Option<&Body> {
        self.level.bodies.get(&self.crowd.entity_of(agent).ok()??)
    }

    /// Moves the bodies on by a frame, lets the crowd think, and takes up its commands.
    pub fn frame(&mut self) -> Fallible {
        for mut job in std::mem::take(&mut self.level.jobs) {
            // He may have been shot earlier in this frame.
            if !self.level.bodies.contains_key(&job.body) {
                continue;
            }
            let is_done = if job.action == ActionId::TRAVEL { self.walk(&mut job)? } else { self.act(&mut job)? };
            if is_done {
                self.crowd.finish(job.ticket, Outcome::Success);
            } else {
                self.level.jobs.push(job);
            }
        }

        self.crowd.tick(FRAME);
        self.commands.clear();
        self.crowd.take_commands(&mut self.commands);
        let jobs = &mut self.level.jobs;
        for command in &self.commands {
            match *command {
                Command::Start { agent, action, ticket, ref arguments, .. } => {
                    let body = self.crowd.entity_of(agent)?.ok_or("an agent without a body")?;
                    jobs.push(Job { body, action, ticket, arguments: arguments.clone(), progress: 0 });
                }
                Command::Update { ticket, ref arguments, .. } => {
                    jobs.iter_mut()
                        .filter(|job| job.ticket == ticket)
                        .for_each(|job| job.arguments = arguments.clone());
                }
                Command::Stop { ticket, .. } => jobs.retain(|job| job.ticket != ticket),
                _ => {}
            }
        }
        Ok(())
    }

    /// Gives whether the body has arrived.
    fn walk(&mut self, job: &mut Job) -> Fallible<bool> {
        let (route, mut stride) = (job.arguments.route(), METRES_A_FRAME);
        let from = self.level.bodies[&job.body].at;
        let mut at = from;
        while let Some(&point) = route.get(job.progress as usize) {
            let gap = at.distance(point);
            if gap > stride {
                let part = |from: f32, to: f32| from + (to - from) * stride / gap;
                at = Position { x: part(at.x, point.x), y: part(at.y, point.y), z: part(at.z, point.z) };
                break;
            }
            (at, stride, job.progress) = (point, stride - gap, job.progress + 1);
        }
        self.face(job.body, at)?;
        self.place(job.body, at)?;
        Ok(job.progress as usize == route.len())
    }

    /// Gives whether the action is over. It takes effect in its last frame.
    fn act(&mut self, job: &mut Job) -> Fallible<bool> {
        job.progress += 1;
        if job.progress < FRAMES_AN_ACTION {
            return Ok(false);
        }
        match job.action {
            SHOOT => self.shoot(job)?,
            OPEN_DOOR => {
                self.place(job.body, *job.arguments.route().last().ok_or("a door without a far side")?)?;
                self.crowd.make_sound(job.body, EventId::named("door_bang"), 1.5, &[])?;
            }
            LOOK_AROUND => {
                let agent = self.level.bodies[&job.body].agent;
                let facing = self.crowd.facing(agent)?.ok_or("a body that faces no way")?;
                self.crowd.set_facing(agent, Position::new(-facing.y, facing.x))?;
            }
            _ => {}
        }
        Ok(true)
    }

    fn shoot(&mut self, job: &Job) -> Fallible {
        let argument = |name| job.arguments.get(name).unwrap_or(&Value::Nothing);
        let (Some(foe), Some(aim)) = (argument("foe").as_entity(), argument("at").as_position()) else { return Ok(()) };
        self.face(job.body, aim)?;
        self.crowd.make_sound(job.body, EventId::named("gunshot"), 2.0, &[])?;
        let is_true = Some(self.roll()) < argument("skill").as_number();
        let Some(victim) = self.level.bodies.get_mut(&foe) else { return Ok(()) };
        let is_hit = is_true && victim.at.distance(aim) < 1.0;
        victim.hits += u32::from(is_hit);
        // The player cannot die, so that he meets every squad.
        let (agent, dies) = (victim.agent, victim.hits >= HITS_TO_KILL && victim.squad.is_some());
        let event = match (dies, is_hit) {
            (true, _) => "killed",
            (false, true) => "wounded",
            (false, false) => "near_miss",
        };
        self.crowd.notify_from(agent, EventId::named(event), job.body, &[])?;
        if dies {
            self.crowd.remove(agent)?;
            self.crowd.remove_entity(foe)?;
            self.level.fallen.extend(self.level.bodies.remove(&foe));
        }
        Ok(())
    }

    fn place(&mut self, entity: EntityId, at: Position) -> Fallible {
        let body = self.level.bodies.get_mut(&entity).ok_or("no such body")?;
        body.at = at;
        Ok(self.crowd.set_position(body.agent, at)?)
    }

    fn face(&mut self, entity: EntityId, point: Position) -> Fallible {
        let Body { agent, at, .. } = self.level.bodies[&entity];
        let way = Position::new(point.x - at.x, point.y - at.y);
        if way.x.hypot(way.y) > 0.01 {
            self.crowd.set_facing(agent, way)?;
        }
        Ok(())
    }

    /// From 0 to 1, by a linear congruential generator.
    fn roll(&mut self) -> f32 {
        self.level.dice = self.level.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.level.dice >> 40) as f32 / (1 << 24) as f32
    }
}

fn depot_name(number: usize) -> String {
    if number == 0 { "depot".to_owned() } else { format!("depot_{number}") }
}

/// The project, with its map written out once for each depot.
fn read_project(depots: usize) -> Fallible<Definitions> {
    let path = format!("{PROJECT}/depot.ron");
    let text = fs::read_to_string(&path)?;
    let (before, rest) = text.split_once(r#""depot""#).ok_or("depot.ron has no depot")?;
    let (map, after) = rest.rsplit_once('}').ok_or("depot.ron does not end with its maps")?;
    let maps: String = (0..depots.max(1)).map(|number| format!("{:?}{map}", depot_name(number))).collect();
    Ok(Loader::new().edited(path, format!("{before}{maps}}}{after}")).load(PROJECT)?)
}
