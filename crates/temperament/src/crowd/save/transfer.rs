//! Moving one agent out of a crowd and into another.

use serde::{Deserialize, Serialize};

use super::format::{AgentState, Name};
use super::matching::{LoadReport, Matcher, Paths};
use super::stored_file;
use crate::crowd::Crowd;
use crate::crowd::block::Seat;
use crate::crowd::record::Call;
use crate::definitions::Error;
use crate::value::{AgentId, Time};

/// One agent between crowds: its traits, feelings, blackboard, guards and memories, but nothing that was running.
///
/// ```
/// use temperament::{Crowd, Definitions};
///
/// let definitions = Definitions::from_text(r#"(emotions: {"fear": ()}, characters: {"thief": ()})"#)?;
/// let fear = definitions.key("fear")?;
/// let (mut street, mut cellar) = (Crowd::new(definitions.clone(), 1), Crowd::new(definitions, 2));
/// let thief = street.spawn("thief")?;
/// street.set(thief, fear, 0.5)?;
///
/// let (thief, _report) = cellar.insert_agent(&street.extract_agent(thief)?)?;
/// assert_eq!((street.len(), cellar.number(thief, fear)?), (0, 0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SavedAgent(Box<Traveller>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Traveller {
    /// The clock of the crowd that it left.
    now: Time,
    /// The name of its entity.
    name: Option<Name>,
    agent: AgentState,
}

stored_file!(SavedAgent(Box<Traveller>), "agent", b"TMPRAGNT");

impl Crowd {
    /// Takes an agent out of the crowd, as [`remove`](Self::remove) does, and gives what another crowd needs to
    /// [`insert`](Self::insert_agent) it. No time passes for it in between.
    pub fn extract_agent(&mut self, agent: AgentId) -> Result<SavedAgent, Error> {
        let seat = self.seat(agent)?;
        self.record(|| Call::Remove(agent));
        self.abandon(seat, 0);
        let mut state = self.save_agent(seat, &mut Paths::default());
        state.searches = None;
        state.nodes.retain(|node| node.place.is_some());
        let name = state.entity.and_then(|entity| self.entity_name(entity)).map(Name::from);
        self.vacate(seat);
        Ok(SavedAgent(Box::new(Traveller { now: self.world.now, name, agent: state })))
    }

    /// Adds an agent that was taken from a crowd, under a new id. Its entity is added if it is new here.
    ///
    /// The crowds may have different definitions and clocks. Things are matched by name, as in a load.
    pub fn insert_agent(&mut self, saved: &SavedAgent) -> Result<(AgentId, LoadReport), Error> {
        let Traveller { now, name, agent: state } = &*saved.0;
        let project = self.definitions.project.clone();
        let mut matcher = Matcher::new(&project, false, *now, self.world.now);
        if matcher.look_up(&project.characters, &state.character).is_none() {
            return Err(Error::unknown("character", &state.character, project.characters.names()));
        }
        if let Some(entity) = state.entity {
            if self.agent_of(entity).is_some() {
                return Err(Error::Invalid(format!("another agent is entity {}", entity.0)));
            }
            if self.world.entities.handle(entity).is_err() {
                self.add_entity(entity, name.as_deref().unwrap_or_default())?;
            }
        }
        self.record(|| Call::Insert(saved.clone()));
        let id = AgentId(self.seats.insert(Seat::new(0, 0)));
        self.spawned += 1;
        self.restore_agent(&mut matcher, id, self.spawned - 1, state);
        self.editor(id)?.mirror_position();
        Ok((id, matcher.finish()))
    }
}
