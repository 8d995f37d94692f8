//! All output. Text from users' files cannot become a control code here, and a closed pipe is not an error.

use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use temperament::Diagnostics;

use crate::failure::Failure;
use crate::json::Object;

/// Names and headings.
pub const STRONG: Style = Style::new().bold();
/// Detail that the eye may skip.
pub const FAINT: Style = Style::new().dimmed();
/// Success.
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
/// Failure.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// Warnings, and events from outside an agent.
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();

/// The color of the agent or the way with this number.
pub fn color(index: usize) -> Style {
    use AnsiColor::{Blue, Cyan, Green, Magenta, Red};
    [Cyan, Magenta, Green, Blue, Red][index % 5].on_default().bold()
}

/// Whether a character could move a terminal's cursor or reorder its text.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with nothing unprintable in it.
pub fn printable(text: &str) -> String {
    let replace = |character| match character {
        '\t' | '\n' | '\r' => ' ',
        _ if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// One line of styled text. Any `&str` or `String` converts to a plain one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line(Vec<(Style, String)>);

impl Line {
    /// An empty line.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds text in a style.
    pub fn styled(mut self, style: Style, text: impl Display) -> Self {
        let text = printable(&text.to_string());
        match self.0.last_mut() {
            Some((last, earlier)) if *last == style => earlier.push_str(&text),
            _ => self.0.push((style, text)),
        }
        self
    }

    /// Adds text.
    pub fn plain(self, text: impl Display) -> Self {
        self.styled(Style::new(), text)
    }

    /// Adds another line's text.
    pub fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    fn render(&self, colored: bool) -> String {
        let mut rendered = String::new();
        for (style, text) in &self.0 {
            let style = if colored { *style } else { Style::new() };
            _ = write!(rendered, "{style}{text}{style:#}");
        }
        rendered.truncate(rendered.trim_end().len());
        rendered + "\n"
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::new().plain(text.as_ref())
    }
}

/// Standard output for results, and standard error for diagnostics and progress.
pub struct Console {
    output: BufWriter<AutoStream<Stdout>>,
    colored_output: bool,
    colored_errors: bool,
    /// The first failure to write results. Nothing more is written after it.
    error: Option<io::Error>,
}

impl Console {
    /// Uses color where the stream is a terminal and `NO_COLOR` is not set.
    pub fn new() -> Self {
        Self {
            output: BufWriter::new(AutoStream::always(io::stdout())),
            colored_output: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            colored_errors: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            error: None,
        }
    }

    /// Prints a line of results.
    pub fn say(&mut self, line: impl Into<Line>) {
        self.write(&line.into().render(self.colored_output));
    }

    /// Prints each line of a text of several, such as an explanation.
    pub fn say_lines(&mut self, text: impl Display) {
        text.to_string().lines().for_each(|line| self.say(line));
    }

    /// Prints one JSON object on a line.
    pub fn json(&mut self, object: &Object) {
        self.write(&format!("{object}\n"));
    }

    /// Prints a line to standard error.
    pub fn warn(&mut self, line: impl Into<Line>) {
        self.write_error(&line.into().render(self.colored_errors));
    }

    /// Prints a remark to standard error.
    pub fn note(&mut self, text: impl Display) {
        self.warn(Line::new().styled(NOTABLE, "note").plain(": ").plain(text));
    }

    /// Prints errors and warnings to standard error.
    pub fn diagnostics(&mut self, diagnostics: &Diagnostics) {
        if !diagnostics.is_empty() {
            self.write_error(&format!("{}\n\n", diagnostics.render(self.colored_errors).trim_end()));
        }
    }

    /// Shows the results so far. Call it before waiting for anything.
    pub fn flush(&mut self) {
        if self.error.is_none() {
            self.error = self.output.flush().err();
        }
    }

    /// Whether results can no longer be written, so that a long command may as well stop.
    pub fn is_closed(&self) -> bool {
        self.error.is_some()
    }

    /// Fails if results were lost, unless their reader simply went away.
    pub fn finish(&mut self) -> Result<(), Failure> {
        self.flush();
        match &self.error {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::Fault(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    fn write(&mut self, text: &str) {
        if self.error.is_none() {
            self.error = self.output.write_all(text.as_bytes()).err();
        }
    }

    fn write_error(&mut self, text: &str) {
        // Keeps the two streams in order on a terminal.
        self.flush();
        _ = AutoStream::always(io::stderr()).write_all(text.as_bytes());
    }
}
