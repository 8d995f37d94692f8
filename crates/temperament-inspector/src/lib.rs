//! See why a character did that, and tune it without a rebuild.
//!
//! A [`Server`] shows a project, a recording or a running game in a browser, on this machine only. A [`Report`] is the same view,
//! read-only, as one file.
//!
//! ```
//! use temperament::{Definitions, Playback};
//! use temperament_inspector::Report;
//!
//! let definitions = Definitions::from_text(r#"(
//!     actions: {"sweep": ()},
//!     characters: {"porter": (brain: Do("sweep"))},
//!     scenarios: {"morning": (length: 5, agents: {"ida": (character: "porter")})},
//! )"#)?;
//! let page = Report::of_scenario(&Playback::new(&definitions, "morning")?)?.title("The porter").to_html()?;
//! assert!(page.starts_with("<!doctype html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unreachable_pub)]

mod editor;
mod error;
mod live;
mod page;
mod report;
mod run;
mod server;
mod session;
mod state;
mod tab;
mod tuning;

pub use error::Error;
pub use report::Report;
pub use server::Server;

/// Writes tuned numbers into a project's files. Nothing is written unless all are as they were loaded.
#[cfg(feature = "unstable-tools")]
pub fn save(rewrites: &[temperament::Rewrite]) -> Result<(), Error> {
    tuning::write(rewrites)
}
