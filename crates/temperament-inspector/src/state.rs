//! What the page is told about a project and its run. `page/types.js` describes the same shapes.

use serde::Serialize;
use temperament::{Diagnostics, Severity, Tunable};

use crate::run::Overview;

#[derive(Default, Serialize)]
pub(crate) struct State<'a> {
    pub revision: u64,
    pub files: u64,
    pub title: &'a str,
    pub editable: bool,
    pub scenarios: Vec<&'a str>,
    pub scenario: Option<&'a str>,
    pub faults: Vec<&'a Fault>,
    pub tunables: Vec<Slider<'a>>,
    pub run: Option<&'a Overview>,
}

#[derive(Serialize)]
pub(crate) struct Fault {
    pub is_error: bool,
    pub text: String,
}

impl Fault {
    pub(crate) fn error(text: impl ToString) -> Self {
        Self { is_error: true, text: text.to_string() }
    }

    pub(crate) fn list(diagnostics: &Diagnostics) -> Vec<Self> {
        let faults = diagnostics.iter();
        faults.map(|fault| Self { is_error: fault.severity() == Severity::Error, text: fault.to_string() }).collect()
    }
}

#[derive(Serialize)]
pub(crate) struct Slider<'a> {
    id: &'a str,
    section: &'a str,
    owner: &'a str,
    label: &'a str,
    formula: &'a Option<(String, String)>,
    value: f32,
    edited: Option<f32>,
    range: (f32, f32),
    is_whole: bool,
    is_written: bool,
    place: String,
}

impl<'a> Slider<'a> {
    pub(crate) fn new(tunable: &'a Tunable, edited: Option<f32>) -> Self {
        let Tunable { id, section, owner, label, formula, .. } = tunable;
        let Tunable { value, range, is_whole, .. } = *tunable;
        let (is_written, place) = (tunable.is_written(), tunable.location.to_string());
        Self { id, section, owner, label, formula, value, edited, range, is_whole, is_written, place }
    }
}
