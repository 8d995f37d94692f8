//! The layers of an inner life that a project uses. Each is empty where it does not.

use super::Sheet;
use crate::formula::Expr;
use crate::mind::CausePacking;
use crate::value::{Table, Time};

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub key: u32,
    /// The handle of its name, which is how an agent's column holds it.
    pub name: f32,
    /// The event that releases it, if it is locked.
    pub locked_until: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct States {
    pub list: Vec<State>,
    /// The key that holds the state as it was last worked out.
    pub held: u32,
    /// The column with the state that the game was last told of.
    pub told: usize,
    pub next: Expr,
    /// Evaluates `next` by column, in its last step.
    pub sheet: Sheet,
    /// Whether the conditions read more than the agent's traits and emotions. Formulas then read `next`, not `held`.
    pub reads_the_world: bool,
}

impl States {
    pub(crate) fn named(&self, name: f32) -> Option<&State> {
        self.list.iter().find(|state| state.name == name)
    }
}

/// How much an emotion has lately risen.
#[derive(Clone, Debug)]
pub(crate) struct Spike {
    pub emotion: u32,
    /// Holds the rise as it stood at the agent's last change of feeling.
    pub column: usize,
    /// Per second.
    pub fade: f32,
}

/// An input that the inner life answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InnerInput {
    Spike(u32),
}

/// What one character has of these layers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nature {
    /// The traits that vary between agents, each with how far either way.
    pub spreads: Vec<(u32, f32)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct InnerLife {
    /// The spacing of the grid of game time on which coupled processes step.
    pub step: Time,
    pub states: Option<States>,
    pub spikes: Vec<Spike>,
    /// Whatever can move an emotion. The events come first, in their order.
    pub causes: Table<()>,
    pub packing: CausePacking,
    /// The cause of an emotion that the game has set.
    pub set_by_game: u32,
}
