//! What the benchmarks share: the workloads, and the way they are timed.

pub mod measure;
#[cfg(feature = "peers")]
pub mod workloads;
