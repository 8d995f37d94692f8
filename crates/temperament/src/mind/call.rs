//! What a game can ask of one agent's mind. The public methods, scenario steps and recordings all take this form.

use serde::{Deserialize, Serialize};

use crate::value::KeyId;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Trigger {
    Change(f32),
    Threshold(f32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum MindCall {
    SceneMood(Vec<(KeyId, f32)>),
    ResetFeelings,
    Watch(KeyId, Trigger),
    Unwatch(KeyId),
}
