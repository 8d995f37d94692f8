//! What a save holds. Released fields are never renamed or removed; a new one needs a default.

use std::fmt;

use rand_pcg::Pcg32;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::decisions::SavedDecision;
use super::scheduler::SavedScheduler;
use super::searches::SavedSearches;
use crate::catalog::with_systems;
use crate::commands::Command;
use crate::engine::Engine;
use crate::exec::Settings;
use crate::formula::DirtyMask;
use crate::persist::{
    Blank, Matcher, SavedEmotion, SavedEntity, SavedFeelings, SavedGroup, SavedGuards, SavedKey, SavedName, SavedNode,
    SavedRun, SavedStatus, is_default,
};
use crate::store::{AgentSlot, World};
use crate::systems::navigation::AddedMap;
use crate::systems::system::System;
use crate::value::{AgentId, EntityId, GroupId, Position, Time};

fn is_unit<T>(_: &T) -> bool {
    size_of::<T>() == 0
}

/// Each system has a field of its own in a snapshot, and one in each agent.
macro_rules! saved_forms {
    ($($name:ident: $system:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct Snapshot {
            /// Tells whether the definitions are the very same, so that what is kept by position still fits.
            pub fingerprint: u64,
            pub prepared: bool,
            pub now: Time,
            pub seed: u64,
            pub spawned: u64,
            pub settings: Settings,
            pub last_think: Time,
            pub first_to_think: u64,
            #[serde(default, skip_serializing_if = "is_default")]
            pub scheduler: SavedScheduler,
            pub changed: DirtyMask,
            /// The handles of the entities whose fields have changed since the last think, in rising order.
            #[serde(default, skip_serializing_if = "is_default")]
            pub touched: Vec<u32>,
            /// By handle, as are the entities.
            pub texts: Vec<Option<SavedName>>,
            pub entities: Vec<Option<SavedEntity>>,
            pub world: Vec<SavedKey>,
            /// In the order in which the crowd met them.
            pub groups: Vec<SavedGroup>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub forgotten_groups: u64,
            /// The groups without members that may be forgotten, oldest first.
            #[serde(default, skip_serializing_if = "is_default")]
            pub deserted_groups: Vec<GroupId>,
            $(
                #[serde(default, skip_serializing_if = "is_unit")]
                pub $name: <$system as System>::SavedShared,
            )*
            #[serde(default, skip_serializing_if = "is_default")]
            pub added_maps: Vec<AddedMap>,
            /// Every trait of the project, so that a load can tell which ones are new.
            #[serde(default, skip_serializing_if = "is_default")]
            pub trait_names: Vec<SavedName>,
            /// In agent order.
            #[serde(deserialize_with = "read_agents")]
            pub agents: Vec<AgentState>,
            /// The ids that the next agents get in place of removed ones.
            pub next_ids: Vec<AgentId>,
            pub commands: Vec<Command>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub scenario: Option<String>,
        }

        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct AgentState {
            pub id: AgentId,
            pub order: u64,
            pub character: SavedName,
            pub chance: SavedChance,
            pub last_serial: u32,
            #[serde(default, skip_serializing_if = "is_default")]
            pub entity: Option<EntityId>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub group: Option<GroupId>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub map: Option<SavedName>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub position: Option<Position>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub position_set_at: Option<Time>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub game_routes: bool,
            #[serde(default, skip_serializing_if = "is_default")]
            pub game_rays: bool,
            #[serde(default, skip_serializing_if = "is_default")]
            pub suspended: bool,
            #[serde(default, skip_serializing_if = "is_default")]
            pub paused: bool,
            #[serde(default, skip_serializing_if = "is_default")]
            pub detail: u8,
            #[serde(default, skip_serializing_if = "is_default")]
            pub priority: u8,
            #[serde(default, skip_serializing_if = "is_default")]
            pub frozen_rows: Vec<(SavedName, f32)>,
            /// Only the traits that differ from the character's, so that a patch to the character reaches the others.
            #[serde(default, skip_serializing_if = "is_default")]
            pub traits: Vec<(SavedName, f32)>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub keys: Vec<SavedKey>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub emotions: Vec<SavedEmotion>,
            pub felt_at: Time,
            pub calm_at: Time,
            $(
                #[serde(default, skip_serializing_if = "Blank::is_blank")]
                pub $name: <$system as System>::Saved,
            )*
            #[serde(default, skip_serializing_if = "is_default")]
            pub nodes: Vec<SavedNode>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub runs: Vec<SavedRun>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub guards: SavedGuards,
            #[serde(default, skip_serializing_if = "is_default")]
            pub decisions: Vec<SavedDecision>,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            pub searches: Option<Box<SavedSearches>>,
            /// What a sleeping agent depends on, and its alarm.
            #[serde(default, skip_serializing_if = "is_default")]
            pub asleep: Option<(DirtyMask, Time)>,
            #[serde(default, skip_serializing_if = "is_default")]
            pub ready: bool,
        }

        impl Snapshot {
            pub(crate) fn save_systems(&mut self, engine: &Engine) {
                $(self.$name = <$system>::save_shared(&engine.definitions.project, &engine.world);)*
            }

            pub(crate) fn restore_systems(&self, world: &mut World, matcher: &mut Matcher) {
                $(<$system>::restore_shared(world, matcher, &self.$name);)*
            }

            pub(crate) fn flaw_in_systems(&self) -> Option<&'static str> {
                None$(.or(<$system>::flaw(&self.$name)))*
            }
        }

        impl AgentState {
            /// The state of an agent that has nothing but what its systems keep.
            pub(crate) fn of_systems(engine: &Engine, slot: AgentSlot) -> Self {
                Self { $($name: <$system>::save(engine, slot),)* ..Self::default() }
            }

            pub(crate) fn restore_systems(&self, engine: &mut Engine, slot: AgentSlot, matcher: &mut Matcher) {
                let feelings = SavedFeelings { emotions: &self.emotions, felt_at: self.felt_at, calm_at: self.calm_at };
                $(<$system>::restore(&mut engine.editor_at(slot), matcher, &self.$name);)*
                $(<$system>::resume(engine, slot, matcher, &self.$name, feelings);)*
            }
        }
    };
}

with_systems!(saved_forms);

/// Agents have the same few names again and again. Sharing those as each is read halves the memory that a load touches.
fn read_agents<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<AgentState>, D::Error> {
    struct Agents;

    impl<'de> Visitor<'de> for Agents {
        type Value = Vec<AgentState>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a sequence")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Self::Value, A::Error> {
            let (mut agents, mut known) = (Vec::new(), foldhash::HashSet::<SavedName>::default());
            while let Some(mut agent) = sequence.next_element::<AgentState>()? {
                agent.names_mut().for_each(|name| match known.get(name) {
                    Some(first) => *name = first.clone(),
                    None => _ = known.insert(name.clone()),
                });
                agents.push(agent);
            }
            Ok(agents)
        }
    }

    deserializer.deserialize_seq(Agents)
}

impl AgentState {
    /// Those that nearly every agent has.
    fn names_mut(&mut self) -> impl Iterator<Item = &mut SavedName> {
        let nodes = self.nodes.iter_mut().flat_map(|SavedNode { path, state, .. }| {
            [path].into_iter().chain(if let SavedStatus::At(child) = state { Some(child) } else { None })
        });
        (self.traits.iter_mut().map(|(name, _)| name).chain([&mut self.character]))
            .chain(self.keys.iter_mut().map(|key| &mut key.0))
            .chain(self.emotions.iter_mut().map(|emotion| &mut emotion.0))
            .chain(self.runs.iter_mut().flat_map(|run| [&mut run.action, &mut run.node]))
            .chain(self.life.names_mut())
            .chain(nodes)
    }
}

/// An agent's generator of chance.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SavedChance(pub Pcg32);

impl Default for SavedChance {
    fn default() -> Self {
        Self(Pcg32::new(0, 0))
    }
}
