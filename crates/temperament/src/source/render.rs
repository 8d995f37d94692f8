//! Diagnostics as text for a terminal.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Severity};

/// Characters of a source line shown before a fault, and from its start on.
const BEFORE: usize = 80;
const AFTER: usize = 100;
/// Characters of a name in backticks, and of a whole message.
const LONGEST_NAME: usize = 160;
const LONGEST_MESSAGE: usize = 1_000;
/// Wide enough that the renderer never cuts an excerpt a second time.
const WIDTH: usize = 1_000;

/// The part of a source line around a fault, safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    line: String,
    underlined: Range<usize>,
}

impl Excerpt {
    pub(super) fn new(text: &str, range: Range<usize>) -> Self {
        let (before, after) = text.split_at(range.start);
        let in_line = |c: &char| !matches!(c, '\n' | '\r');
        let start =
            range.start - before.chars().rev().take_while(in_line).take(BEFORE).map(char::len_utf8).sum::<usize>();
        let end = range.start + after.chars().take_while(in_line).take(AFTER).map(char::len_utf8).sum::<usize>();
        let cut = |next: Option<char>| if next.is_some_and(|c| in_line(&c)) { "..." } else { "" };

        let mut line = cut(text[..start].chars().next_back()).to_owned();
        line += &printable(&text[start..range.start]);
        let from = line.len();
        line += &printable(&text[range.start..range.end.min(end)]);
        let underlined = from..line.len();
        line += &printable(&text[range.end.min(end)..end]);
        line += cut(text[end..].chars().next());
        Self { line, underlined }
    }
}

/// Replaces whatever could move a terminal's cursor or reorder its text.
pub(super) fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' => ' ',
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// Makes one line of a message printable, and cuts the middle out of very long names.
pub(crate) fn tidy(message: &str) -> String {
    let pieces = message.split('`').enumerate().map(|(index, piece)| {
        let quoted = index % 2 == 1;
        shorten(piece, if quoted { LONGEST_NAME } else { LONGEST_MESSAGE })
    });
    printable(&shorten(&pieces.collect::<Vec<_>>().join("`"), LONGEST_MESSAGE))
}

fn shorten(text: &str, most: usize) -> String {
    let mut starts = text.char_indices().map(|(at, _)| at);
    match (starts.nth(most / 2), starts.nth_back(most / 2)) {
        (Some(head), Some(tail)) => format!("{}...{}", &text[..head], &text[tail..]),
        _ => text.to_owned(),
    }
}

pub(super) fn render(diagnostic: &Diagnostic, color: bool) -> String {
    let level = match diagnostic.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let renderer = if color { Renderer::styled() } else { Renderer::plain() }.term_width(WIDTH);
    let first = (diagnostic.location(), level.primary_title(diagnostic.message()), diagnostic.help());
    let notes = diagnostic.related().iter().map(|(location, label)| (location, Level::NOTE.primary_title(label), None));
    let places = std::iter::once(first).chain(notes).zip(&diagnostic.excerpts);
    let shown = places.map(|((location, title, help), excerpt)| {
        let snippet = excerpt.as_ref().map(|excerpt| {
            let underline = AnnotationKind::Primary.span(excerpt.underlined.clone());
            Snippet::source(&excerpt.line).line_start(location.line as usize).annotation(underline)
        });
        let help = help.into_iter().flat_map(str::lines).map(|line| Level::HELP.message(line));
        let mut text = renderer.render(&[Group::with_title(title).elements(snippet).elements(help)]);
        // The renderer would count the column in the excerpt, which may have been cut.
        let gutter = location.line.to_string().len();
        text.insert_str(text.find('\n').unwrap_or(text.len()), &format!("\n{:gutter$}--> {location}", ""));
        text
    });
    shown.collect::<Vec<_>>().join("\n")
}
