//! Showing which tactics and formulas cost most, and what keeps agents awake.

use std::collections::BTreeMap;

use temperament::{FormulaCost, Wakefulness};

use super::units::{MOST_ROWS, duration};
use crate::console::{Console, FAINT, Line, STRONG};
use crate::json::Object;
use crate::words;

const MOST_CAUSES: usize = 4;
/// In characters.
const LONGEST_FORMULA: usize = 60;

fn heading(title: &str, remark: &str, console: &mut Console) {
    console.say("");
    console.say(Line::new().styled(STRONG, title).plain(remark));
    console.say("");
}

pub fn show_tactics(formulas: &[FormulaCost], json: bool, console: &mut Console) {
    let mut sums = BTreeMap::<&str, f64>::new();
    for (tactic, cost) in formulas.iter().filter_map(|cost| Some((cost.tactic.as_deref()?, cost))) {
        *sums.entry(tactic).or_default() += cost.seconds_per_think();
    }
    let (width, mut rows) = (words::widest(sums.keys()), Vec::from_iter(sums));
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    if !json && !rows.is_empty() {
        heading("Tactics that cost most to score", ", in an average think", console);
    }
    for (tactic, seconds) in rows.into_iter().take(if json { usize::MAX } else { MOST_ROWS }) {
        if json {
            console.json(
                &Object::new().with("kind", "scoring").with("tactic", tactic).with("seconds_per_think", seconds as f32),
            );
        } else {
            console.say(format!("  {tactic:width$}  {:>9}", duration(seconds)));
        }
    }
}

pub fn show_formulas(formulas: &[FormulaCost], json: bool, console: &mut Console) {
    if !json && !formulas.is_empty() {
        heading("Formulas that cost most", ", in an average think", console);
        console.say(Line::new().styled(FAINT, "    a think    reads     a read"));
    }
    for cost in formulas.iter().take(if json { usize::MAX } else { MOST_ROWS }) {
        let FormulaCost { formula, location, tactic, reads_per_think, seconds_per_read, .. } = cost;
        if json {
            let object = Object::new().with("kind", "formula").with("formula", formula).with("tactic", tactic);
            let object =
                object.with("file", &location.path).with("line", location.line).with("column", location.column);
            console.json(
                &object
                    .with("reads_per_think", *reads_per_think as f32)
                    .with("seconds_per_read", *seconds_per_read as f32),
            );
        } else {
            let (all, each) = (duration(cost.seconds_per_think()), duration(*seconds_per_read));
            let owner = tactic.as_ref().map(|tactic| format!("{tactic}, ")).unwrap_or_default();
            let line = Line::from(format!("  {all:>9}  {reads_per_think:7.2}  {each:>9}  {}", shortened(formula)));
            console.say(line.styled(FAINT, format_args!("   {owner}{location}")));
        }
    }
}

fn shortened(formula: &str) -> String {
    let line = words::joined(formula.split_whitespace(), " ");
    line.char_indices().nth(LONGEST_FORMULA).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

pub fn show_waking(characters: &[Wakefulness], json: bool, console: &mut Console) {
    if !json && !characters.is_empty() {
        heading("What keeps agents awake", ", as a share of their thinks; a think may have several causes", console);
    }
    for Wakefulness { character, ticks, thinks, causes, .. } in characters {
        if !json {
            console.say(format!("  {character} thinks in {:.0}% of ticks", 100.0 * *thinks as f64 / *ticks as f64));
        }
        for (cause, count) in causes.iter().take(if json { usize::MAX } else { MOST_CAUSES }) {
            if json {
                let object = Object::new().with("kind", "awake").with("character", character).with("cause", cause);
                console.json(&object.with("thinks", count).with("all_thinks", thinks).with("ticks", ticks));
            } else {
                console.say(format!("    {:4.0}%  {cause}", 100.0 * *count as f64 / *thinks as f64));
            }
        }
    }
}
