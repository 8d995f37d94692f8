//! Saving and restoring what a node keeps from other agents.

use crate::definitions::NodeId;
use crate::persist::{NodeRestorer, SavedHold, SavedNode};
use crate::scheduler::{Hold, ReservedPlace, Share};
use crate::store::View;

pub(super) fn save_holds(view: View, node: NodeId, saved: &mut SavedNode) {
    let (project, all) = (view.project, view.extras().into_iter().flat_map(|extras| &extras.reservations));
    let name = |guard| project.guard_names.name(guard).clone();
    for (_, hold) in all.filter(|(holder, _)| *holder == node) {
        match *hold {
            Hold::Place(ReservedPlace { map, at }) => {
                let map = map.map(|map| project.maps.name(map).clone());
                match saved.reserved {
                    None => saved.reserved = Some((map, at)),
                    Some(_) => saved.holds.push(SavedHold::Place(map, at)),
                }
            }
            Hold::Share(Share { thing, pool, amount, slot }) => {
                saved.holds.push(SavedHold::Share { thing, pool: pool.map(name), amount, slot });
            }
            Hold::Token((_, token)) => saved.holds.push(SavedHold::Token(name(token))),
        }
    }
}

/// For a node that runs on.
pub(super) fn restore_holds(restorer: &mut NodeRestorer, node: NodeId, saved: &SavedNode) {
    let first = saved.reserved.clone().map(|(map, at)| SavedHold::Place(map, at));
    for saved in first.iter().chain(&saved.holds) {
        let Some(hold) = find_hold(restorer, saved) else { continue };
        let client = restorer.view().profile().client();
        restorer.scheduler.claims.set_hold(client.order, client.id, hold, true);
        restorer.extras().reservations.push((node, hold));
    }
}

fn find_hold(restorer: &mut NodeRestorer, saved: &SavedHold) -> Option<Hold> {
    let (group, matcher) = (restorer.view().group_id(), &mut *restorer.matcher);
    Some(match *saved {
        SavedHold::Place(ref map, at) => Hold::Place(ReservedPlace {
            map: map.as_ref().and_then(|map| matcher.look_up(&matcher.project.maps, map)),
            at,
        }),
        SavedHold::Share { thing, ref pool, amount, slot } => {
            restorer.world.entities.handle(thing).ok().filter(|_| amount >= 0.0)?;
            let pool = match pool {
                Some(name) => Some(matcher.guard(name)?),
                None => None,
            };
            Hold::Share(Share { thing, pool, amount, slot })
        }
        SavedHold::Token(ref name) => Hold::Token((group, matcher.guard(name)?)),
    })
}
