//! Running actions as components.

use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::prelude::*;
use temperament::{ActionId, Arguments, Outcome, RunningAction, Ticket, Value};

use crate::agents::Agent;
use crate::minds::Minds;
use crate::plugin::{Placement, Upkeep};

/// On an entity for as long as it runs the action that [`add_action`](ActionAppExt::add_action) tied to `A`.
///
/// Each run adds the component anew, so `Added` and observers see every start and every end. If an agent runs one
/// action twice at once, this is the older run.
#[derive(Component, Debug)]
#[component(storage = "SparseSet")]
pub struct Doing<A: Send + Sync + 'static> {
    ticket: Ticket,
    arguments: Arguments,
    ending: Option<(Outcome, Option<Value>)>,
    action: PhantomData<A>,
}

impl<A: Send + Sync + 'static> Doing<A> {
    /// Names this run.
    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    /// Its arguments, target and route, kept up to date.
    pub fn arguments(&self) -> &Arguments {
        &self.arguments
    }

    /// Ends the action before the next think. It needs no access to [`Minds`], so such systems run side by side.
    pub fn finish(&mut self, outcome: Outcome) {
        self.ending = Some((outcome, None));
    }

    /// Like [`finish`](Self::finish), with a value for the action's `result` or `reason` key. If the value is
    /// refused, that is logged and the action goes on.
    pub fn finish_with(&mut self, outcome: Outcome, value: impl Into<Value>) {
        self.ending = Some((outcome, Some(value.into())));
    }
}

/// Adds [`add_action`](Self::add_action) to `App`.
pub trait ActionAppExt: sealed::Sealed {
    /// Shows the action of this name as a [`Doing<A>`], where `A` is a marker type for this action alone.
    ///
    /// # Panics
    ///
    /// If the [`TemperamentPlugin`](crate::TemperamentPlugin) has not been added, or `A` is already in use.
    fn add_action<A: Send + Sync + 'static>(&mut self, name: &str) -> &mut Self;
}

#[expect(unnameable_types, reason = "that is what seals the trait")]
mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy_app::App {}
}

impl ActionAppExt for App {
    fn add_action<A: Send + Sync + 'static>(&mut self, name: &str) -> &mut Self {
        let schedule = self.world().get_resource::<Placement>().expect("add the TemperamentPlugin before actions").0;
        let (mut actions, marker) = (self.world_mut().resource_mut::<Actions>(), std::any::TypeId::of::<A>());
        assert!(actions.0.iter().all(|other| other.marker != marker), "the marker for `{name}` is already in use");
        actions.0.push(Action { name: name.to_owned(), id: ActionId::named(name), marker, show: show::<A> });
        self.add_systems(schedule, report_endings::<A>.in_set(Upkeep::Endings))
    }
}

pub(crate) struct Action {
    pub name: String,
    pub id: ActionId,
    marker: std::any::TypeId,
    show: fn(&mut World, Entity, Option<RunningAction>),
}

#[derive(Resource, Default)]
pub(crate) struct Actions(pub Vec<Action>);

fn report_endings<A: Send + Sync + 'static>(
    mut runs: Query<&mut Doing<A>, Changed<Doing<A>>>,
    mut minds: ResMut<Minds>,
) {
    for mut run in &mut runs {
        match run.bypass_change_detection().ending.take() {
            Some((outcome, None)) => minds.finish(run.ticket, outcome),
            Some((outcome, Some(value))) => {
                minds.finish_with(run.ticket, outcome, value).unwrap_or_else(|error| log::error!("{error}"));
            }
            None => {}
        }
    }
}

fn show<A: Send + Sync + 'static>(world: &mut World, entity: Entity, run: Option<RunningAction>) {
    if let Some(mut shown) = world.get_mut::<Doing<A>>(entity) {
        if let Some(run) = run.as_ref().filter(|run| run.ticket == shown.ticket) {
            if shown.arguments != run.arguments {
                shown.arguments = run.arguments.clone();
            }
            return;
        }
        world.entity_mut(entity).remove::<Doing<A>>();
    }
    // An observer of the removal may have despawned it.
    if let Some(RunningAction { ticket, arguments, .. }) = run
        && let Ok(mut entity) = world.get_entity_mut(entity)
    {
        entity.insert(Doing::<A> { ticket, arguments, ending: None, action: PhantomData });
    }
}

/// Makes an entity's components match what its agent runs. Ends come before starts.
pub(crate) fn settle_actions(world: &mut World, entity: Entity) {
    for starting in [false, true] {
        for index in 0..world.get_resource::<Actions>().map_or(0, |actions| actions.0.len()) {
            let Action { id, show, .. } = world.resource::<Actions>().0[index];
            let agent = world.get::<Agent>(entity).zip(world.get_resource::<Minds>());
            let run =
                agent.and_then(|(agent, minds)| minds.running_actions(agent.id()).ok()?.find(|run| run.action == id));
            if run.is_some() == starting {
                show(world, entity, run);
            }
        }
    }
}
