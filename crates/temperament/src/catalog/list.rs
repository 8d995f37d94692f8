//! The list of systems.

/// Calls a macro with every system, each under the name of its part of a save.
///
/// Hooks run in this order, and an earlier system's names in formulas hide a later one's.
macro_rules! with_systems {
    ($apply:ident) => {
        $apply! {
            maps: crate::systems::navigation::Navigation,
            relations: crate::systems::social::Social,
            points: crate::systems::points::Points,
            influences: crate::systems::influence::Influences,
            senses: crate::systems::senses::Senses,
            needs: crate::systems::needs::Needs,
            objects: crate::systems::objects::Objects,
            interactions: crate::systems::interactions::Interactions,
            squads: crate::systems::squads::Squads,
            life: crate::systems::mind::Mind,
            scenarios: crate::systems::scenarios::Scenarios,
        }
    };
}

pub(crate) use with_systems;
