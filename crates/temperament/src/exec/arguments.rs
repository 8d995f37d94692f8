//! An action's arguments, from the form in which formulas give them to the one that the game gets.

use crate::commands::{ArgumentPool, Arguments};
use crate::definitions::Action;
use crate::store::World;
use crate::value::{EntityId, Parts, Value};

/// An action, with the parts of each of its arguments.
type Call<'a> = (&'a Action, &'a [Parts]);

#[inline(always)]
fn values<'a>(world: &'a World, (action, frame): Call<'a>) -> impl Iterator<Item = Value> + 'a {
    action.parameters.iter().zip(frame).map(|(parameter, parts)| world.value(parameter.value_type, *parts))
}

pub(super) fn make_arguments(
    pool: &mut ArgumentPool,
    world: &World,
    call: Call,
    target: Option<EntityId>,
) -> Arguments {
    pool.named(target, call.0.parameters.iter().map(|parameter| &parameter.name).zip(values(world, call)))
}

pub(super) fn arguments_differ(world: &World, call: Call, from: &Arguments) -> bool {
    from.iter().len() != call.0.parameters.len()
        || values(world, call).zip(from.iter()).any(|(now, (_, then))| now != *then)
}
