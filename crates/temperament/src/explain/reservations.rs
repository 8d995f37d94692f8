//! What an agent keeps from others, and the tokens that it waits for, in words.

use crate::scheduler::{Claims, Hold, Share};
use crate::store::View;
use crate::value::{GuardIndex, Value};

pub(super) fn reservations_in_words(view: View, claims: &Claims) -> Vec<String> {
    let name = |guard: GuardIndex| view.project.guard_names.name(guard).split_once(' ').map_or("", |(_, name)| name);
    let held = view.extras().into_iter().flat_map(|extras| &extras.reservations).map(|(_, hold)| match *hold {
        Hold::Place(place) => match place.at {
            [x, y, 0] => format!("holds the place ({x}, {y})"),
            [x, y, z] => format!("holds the place ({x}, {y}, {z})"),
        },
        Hold::Share(Share { thing, pool: None, .. }) => format!("holds {}", view.world.describe(thing)),
        Hold::Share(Share { thing, pool: Some(pool), amount, slot }) => {
            let part =
                if amount == 1.0 { format!("slot {}", u64::from(slot) + 1) } else { Value::from(amount).to_string() };
            let purpose = if name(pool).is_empty() { String::new() } else { format!(" ({})", name(pool)) };
            format!("holds {part} of {}{purpose}", view.world.describe(thing))
        }
        Hold::Token((_, token)) => format!("holds the token {}", name(token)),
    });
    let asked = claims.tokens.asked_by(view.profile().order).iter();
    let mut all: Vec<_> = held.chain(asked.map(|&(_, token)| format!("waits for the token {}", name(token)))).collect();
    all.sort();
    all.dedup();
    all
}
