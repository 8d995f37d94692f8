//! Whether an agent may take an action now, apart from its conditions.

use crate::definitions::Body;
use crate::exec::dependencies::Dependencies;
use crate::scheduler::ClaimReader;
use crate::store::{Blocker, Use, View};
use crate::value::{ActionIndex, EntityId, Position, TacticIndex};

/// `target` is the step's own, or else that of its plan.
pub(super) fn may_take(
    view: View,
    claims: &mut ClaimReader,
    (index, target, at): (ActionIndex, Option<EntityId>, Option<Position>),
    dependencies: &mut Dependencies,
) -> bool {
    let (action, agent) = (&view.project.actions[index], view.profile().id);
    if view.character().actions.as_ref().is_some_and(|own| own.binary_search(&index).is_err()) {
        return false;
    }
    if let Some((written, at)) = action.at.as_ref().zip(at).filter(|_| action.reserve) {
        let thing = || {
            let mut reader = view.reader();
            reader.aim(target);
            Some(view.world.entities.get(reader.read(view.project.entity_at(written)?))?.id)
        };
        if claims.is_taken(view.place_at(at), agent)
            || thing().is_some_and(|thing| claims.held(thing, None, agent) > 0.0)
        {
            return false;
        }
    }
    !matches!(action.body, Some(Body::Tactic(tactic)) if is_blocked(view, claims, tactic, target, dependencies))
}

/// Whether a guard keeps a tactic from starting. The agent wakes when a cooldown ends.
pub(super) fn is_blocked(
    view: View,
    claims: &mut ClaimReader,
    what: TacticIndex,
    target: Option<EntityId>,
    dependencies: &mut Dependencies,
) -> bool {
    let (tactic, guards) = (&view.project.tactics[what], view.extras().map(|extras| &extras.guards));
    let shared = tactic.cooldown.as_ref().filter(|cooldown| cooldown.group);
    let group_cooldown =
        shared.map_or(0, |cooldown| claims.cooling_until((view.group_id(), cooldown.name), view.profile().id));
    let used = Use { what, target: tactic.targets.and(target) };
    let blocker = view.character().rules.blocker(guards, used, tactic, group_cooldown, view.world.now);
    if let Some(Blocker::Cooldown(until)) = blocker {
        dependencies.wake_by(until);
    }
    blocker.is_some()
}
