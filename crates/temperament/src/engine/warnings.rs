//! Faults in a project that only show while it runs. Each is reported once.

use super::state::Engine;
use crate::definitions::Warning;
use crate::source::{Diagnostics, Fault};

impl Engine {
    pub(crate) fn take_warnings(&mut self) -> Diagnostics {
        if self.warnings.unread.is_empty() {
            return Diagnostics::default();
        }
        let sources = &self.definitions.project.sources;
        let text = |span| sources.slice(span).trim_matches('"');
        let faults = self.warnings.unread.drain(..).map(|warning| match warning {
            Warning::NotFinite(span) => {
                Fault::warning(span, format!("`{}` did not give a finite number, so it counts as 0", text(span)))
                    .help("look for a division by zero, or for the root or the logarithm of a number that is too low")
            }
            Warning::UnusableCost(span) => Fault::warning(
                span,
                format!("the cost `{}` was negative or not finite, so it was left out", text(span)),
            ),
            Warning::Dithering(span) => {
                Fault::warning(span, "these tactics take over from one another many times a second")
                    .help("raise the `momentum`, or give them a `min_duration`, an `exit` or a `cooldown`")
            }
            Warning::NoMapToSeeOn(span) => {
                Fault::warning(span, "`can_see` knows only the walls of a map, and this agent is on none")
                    .help("the game's rays serve `visible(…)`, and `hidden_from` and `in_sight_of` in a `FindPoint`")
            }
            Warning::OffTheMap(span) => {
                Fault::warning(span, "a route starts or ends outside its agent's map, so there is no way")
                    .help("compare the game's positions with the map's `origin`, `cell_size` and `up`")
            }
            Warning::MissingPlace(span, place) => {
                let name = self.definitions.project.places.name(place);
                Fault::warning(span, format!("the agent's map has no place `{name}`, so there is no way there"))
                    .help(format!("add it to that map's `places`, or first test `exists({name})`"))
            }
            Warning::Negative(span) => {
                Fault::warning(span, format!("`{}` was negative, so it reaches nothing", text(span)))
            }
            Warning::TooManyPromises(span) => {
                Fault::warning(span, "this promise was not opened, because the agent has too many open ones")
                    .help("raise `promises` or `people` in the character's `relations`, or give promises a deadline")
            }
        });
        Diagnostics::new(faults.collect(), sources)
    }
}
