//! What the benchmarks share: the workloads, and the way they are timed.

pub mod crowd_scene;
mod dice;
mod game;
pub mod measure;
pub mod plan_scene;
pub mod plan_sweeps;
pub mod plan_task;
pub mod route_scene;
pub mod tree_scene;
pub mod utility_scene;
#[cfg(feature = "peers")]
pub mod workloads;
