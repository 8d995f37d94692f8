//! Reads a line that a player typed as a speech act, the speaker's emotions and a confidence.
//!
//! ```
//! use temperament_dialogue::{Act, BuiltinReader, Emotion, Reader};
//!
//! let reading = BuiltinReader::new().read("ur a useless idiot");
//! assert_eq!(reading.act(), Act::Insult);
//! assert!(reading.shows(Emotion::Anger));
//! ```
//!
//! [`BuiltinReader`] works offline. The `minilm` feature adds `MiniLmReader`, which is slower and more accurate. A game
//! can bring its own by implementing [`Reader`].
//!
//! Both are trained on model-labelled player lines and on XED (Öhman, Pàmies, Kajava and Tiedemann, 2020; CC BY 4.0).
#![forbid(unsafe_code)]

mod builtin;
mod features;
mod lexicon;
mod network;
mod reading;
mod scores;
mod spelling;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod training;
mod vectors;
mod weights;
mod words;

pub use builtin::BuiltinReader;
pub use reading::{Act, Emotion, Reader, Reading};
