//! Plans about things, reservations, needs, objects, interactions and squads.

mod cases;
mod explanations;
mod faults;
mod game;
#[path = "../authoring/marked.rs"]
mod marked;
mod patches;
