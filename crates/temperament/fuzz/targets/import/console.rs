//! Stands in for the command line's console. It keeps what is said, and prints nothing.

use std::fmt::Display;

use temperament::Diagnostics;

pub const BAD: Style = Style;

pub struct Style;

pub struct Line;

impl Line {
    pub fn new() -> Self {
        Self
    }

    pub fn styled(self, _: Style, _: impl Display) -> Self {
        self
    }

    pub fn plain(self, _: impl Display) -> Self {
        self
    }
}

pub fn is_unprintable(character: char) -> bool {
    character.is_control()
}

#[derive(Default)]
pub struct Console {
    pub said: String,
}

impl Console {
    pub fn say_lines(&mut self, text: impl Display) {
        self.said += &text.to_string();
    }

    pub fn note(&mut self, text: impl Display) {
        assert!(!text.to_string().is_empty());
    }

    pub fn warn(&mut self, _: Line) {}

    pub fn diagnostics(&mut self, _: &Diagnostics) {}
}
