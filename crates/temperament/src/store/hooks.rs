//! What a system does when something happens to one agent.

use super::editor::{Access, Editor};
use super::reader::View;
use super::world::World;
use crate::definitions::Project;
use crate::formula::DirtyMask;
use crate::value::time::NEVER;
use crate::value::{EventIndex, KeyIndex, Parts, Time};

/// A system takes the parts that it needs. On [`Catalog`], each calls every system in the catalog's order.
pub(crate) trait AgentHooks {
    /// The agent has just been given its storage, by a spawn or for a load.
    fn placed(_editor: &mut Editor) {}

    /// The agent is new, and may be made unlike others of its character.
    fn spawned(_editor: &mut Editor, _seed: u64) {}

    /// The agent is about to leave its group or the crowd.
    fn leaving(_editor: &mut Editor) {}

    /// The agent has joined another group.
    fn joined(_editor: &mut Editor) {}

    /// The agent has become an entity.
    fn identified(_editor: &mut Editor) {}

    /// The clock has moved on by this much while the agent is paused. Each time that it keeps must move likewise.
    fn postpone(_editor: &mut Editor, _by: Time) {}

    /// The agent's own time has stopped.
    fn paused(_editor: &mut Editor) {}

    /// The agent's own time runs again.
    fn unpaused(_editor: &mut Editor) {}

    /// The game has set this trait.
    fn trait_set(_editor: &mut Editor, _key: KeyIndex) {}

    /// The game sets an emotion to this level.
    fn set_emotion(_editor: &mut Editor, _emotion: u32, _level: f32) {}

    /// How far it shifts an emotion's rest value now. The shifts of all systems add up.
    #[inline(always)]
    fn rest_shift(_editor: &mut Editor<impl Access>, _emotion: u32) -> f32 {
        0.0
    }

    /// Whether it may shift this agent's rest values, so that a save cannot leave out an emotion that is at rest.
    fn may_shift_rests(_view: View) -> bool {
        false
    }

    /// Gives an event all its effect on the agent, and says so. The first system that does is the only one, so it
    /// calls on the later ones itself. `source` is a handle.
    #[inline(always)]
    fn receive(_editor: &mut Editor, _event: EventIndex, _source: u32, _arguments: &[Parts]) -> bool {
        false
    }

    /// Whether its part in this event changes nothing but the agent, so that any thread can deliver the event.
    #[inline(always)]
    fn is_private(_project: &Project, _event: EventIndex) -> bool {
        true
    }

    /// Like [`receive`](Self::receive), for an event that is private to every system.
    #[inline(always)]
    fn receive_privately(_editor: &mut Editor<&World>, _event: EventIndex, _source: u32, _arguments: &[Parts]) {}

    /// When time alone may next change what an agent with this mask has read of the system.
    #[inline(always)]
    fn alarm(_view: View, _mask: DirtyMask) -> Time {
        NEVER
    }
}
