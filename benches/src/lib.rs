//! What the benchmarks share: the workloads, and the way they are timed.

mod dice;
pub mod measure;
pub mod plan_scene;
pub mod plan_sweeps;
pub mod plan_task;
pub mod route_scene;
#[cfg(feature = "peers")]
pub mod workloads;
