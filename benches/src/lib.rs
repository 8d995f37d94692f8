//! What the benchmarks share: the workloads, and the way they are timed.

pub mod measure;
pub mod route_scene;
#[cfg(feature = "peers")]
pub mod workloads;

#[cfg(doctest)]
#[doc = include_str!("../../docs/maps.md")]
struct MapsPage;
