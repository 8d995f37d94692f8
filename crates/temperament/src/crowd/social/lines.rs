//! Choosing among a project's authored lines.

use crate::crowd::Crowd;
use crate::crowd::reader::View;
use crate::definitions::{Error, Lookup};
use crate::social::{mentions, split_at_gap};
use crate::value::{AgentId, EntityId, TacticId, Value};

impl Crowd {
    /// The authored `lines` with which an agent could carry out a tactic, in answer to the words `heard`.
    ///
    /// They are those of the first group that fits. `{name}` in a line becomes the person's name and
    /// `{subject.relation}` that fact. A line that needs a fact which the agent does not know is left out.
    pub fn lines(
        &self,
        agent: AgentId,
        tactic: TacticId,
        person: impl Into<Option<EntityId>>,
        heard: &str,
    ) -> Result<Vec<String>, Error> {
        let (view, tactic, person) = (self.view(agent)?, tactic.index_in(&self.definitions.project)?, person.into());
        let mut reader = view.reader();
        reader.aim(person);
        let groups = view.persona().lines.iter().filter(|(other, _)| *other == tactic).map(|(_, group)| group);
        let mut fitting = groups
            .filter(|group| group.topics.is_empty() || group.topics.iter().any(|topic| mentions(heard, topic)))
            .filter(|group| group.when.as_ref().is_none_or(|when| reader.number(when) != 0.0))
            .map(|group| group.lines.iter().filter_map(|line| self.fill(view, line, person)).collect::<Vec<_>>());
        Ok(fitting.find(|lines| !lines.is_empty()).unwrap_or_default())
    }

    fn fill(&self, view: View, mut line: &str, person: Option<EntityId>) -> Option<String> {
        let mut filled = String::new();
        while let Some((before, gap, rest)) = split_at_gap(line) {
            filled.push_str(before);
            filled.push_str(&match gap.split_once('.') {
                Some((subject, relation)) => spoken(&self.look_up(view, subject, relation)?.1),
                None if gap == "name" => view.name_of(person?),
                None => format!("{{{gap}}}"),
            });
            line = rest;
        }
        Some(filled + line)
    }
}

fn spoken(values: &[Value]) -> String {
    let words = values.iter().map(|value| value.as_text().map_or_else(|| value.to_string(), str::to_owned));
    words.collect::<Vec<_>>().join(", ")
}
