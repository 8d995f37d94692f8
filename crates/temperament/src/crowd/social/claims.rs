//! Checking a specific against what an agent can know, before it is said.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::relationship::seconds;
use crate::crowd::Crowd;
use crate::crowd::reader::View;
use crate::definitions::{Error, Key, Scope};
use crate::social::{Fact, FactSource, Rumour, same_value, same_words, words_key};
use crate::value::{AgentId, EntityId, Value};

/// The relation between a person and what they have promised the agent.
const PROMISED: &str = "promised";

/// The answer to a claim.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "verdict")]
#[non_exhaustive]
pub enum ClaimVerdict {
    /// It is true, so it can be said.
    #[non_exhaustive]
    Supported {
        /// What says so.
        source: FactSource,
    },
    /// It is false. Say the true value in its place.
    #[non_exhaustive]
    Contradicted {
        /// What says so.
        source: FactSource,
        /// The true value, or each of them where the relation has several. Never empty.
        #[serde(serialize_with = "crate::value::plain::list")]
        truth: Vec<Value>,
    },
    /// Nothing says either way. Decline, or pass it on as a rumour.
    #[non_exhaustive]
    Unknown {
        /// What has merely been said about this subject and relation.
        hearsay: Vec<Hearsay>,
    },
}

/// Something that an agent may state.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KnownFact {
    /// Whom or what it is about.
    pub subject: String,
    /// What it says of the subject, such as `price`.
    pub relation: String,
    /// The value.
    #[serde(serialize_with = "crate::value::plain::one")]
    pub value: Value,
    /// Where it comes from.
    pub source: FactSource,
}

/// Something that an agent has merely been told, or has said itself. It never supports a claim.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hearsay {
    /// Whom or what it is about.
    pub subject: String,
    /// What it says of the subject.
    pub relation: String,
    /// The value that was given.
    #[serde(serialize_with = "crate::value::plain::one")]
    pub value: Value,
    /// Who said it, if the event had a source.
    pub teller: Option<EntityId>,
    /// That person's name.
    pub teller_name: Option<String>,
    /// The game time, in seconds.
    pub time: f64,
}

impl Crowd {
    /// Checks a claim against the world's state, the agent's memory, the project's lore and the character's brief.
    /// It changes nothing.
    ///
    /// Capitals and spacing do not count, `_` is a space, and a text such as `"3"` equals that number.
    ///
    /// ```
    /// use temperament::{Crowd, Definitions, ClaimVerdict, Value};
    ///
    /// let definitions = Definitions::from_text(r#"(lore: {"ale": {"price": 3}}, characters: {"host": ()})"#)?;
    /// let mut crowd = Crowd::new(definitions, 0);
    /// let host = crowd.spawn("host")?;
    ///
    /// let ClaimVerdict::Contradicted { truth, .. } = crowd.check_claim(host, "ale", "price", 5.0)? else { panic!() };
    /// assert_eq!(truth, [Value::Number(3.0)]);
    /// assert!(matches!(crowd.check_claim(host, "ale", "brewer", "the king")?, ClaimVerdict::Unknown { .. }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_claim(
        &self,
        agent: AgentId,
        subject: &str,
        relation: &str,
        value: impl Into<Value>,
    ) -> Result<ClaimVerdict, Error> {
        let view = self.view(agent)?;
        let claimed = view.by_name(value.into());
        if claimed.as_number().is_some_and(|number| !number.is_finite()) {
            return Err(Error::not_finite(relation));
        }
        let holds = |truth: &Value| same_value(truth, &claimed);
        let known = self.look_up(view, subject, relation);
        // One promise or favour does not rule out another, so these can only support.
        let outranks_memory = matches!(known, Some((FactSource::World, _)));
        if !outranks_memory && view.dealings(subject, relation).iter().any(holds) {
            return Ok(ClaimVerdict::Supported { source: FactSource::Memory });
        }
        Ok(match known {
            Some((source, truth)) if truth.iter().any(holds) => ClaimVerdict::Supported { source },
            Some((source, truth)) => ClaimVerdict::Contradicted { source, truth },
            None => {
                let rumours = view.rumours().filter(|rumour| rumour.said.is_about(subject, relation));
                ClaimVerdict::Unknown { hearsay: rumours.map(hearsay).collect() }
            }
        })
    }

    /// What an agent may state: the project's `facts`, what it has learned, the lore and its brief.
    pub fn known_facts(&self, agent: AgentId) -> Result<Vec<KnownFact>, Error> {
        let (view, society) = (self.view(agent)?, &self.definitions.project.society);
        let stated = view.learned().iter().chain(&society.lore).chain(&view.persona().brief);
        let topics = society.facts.iter().map(|(subject, relation, _)| (subject, relation));
        let mut facts: Vec<KnownFact> = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for (subject, relation) in topics.chain(stated.map(|fact| (&fact.subject, &fact.relation))) {
            let is_new = seen.insert([subject, relation].map(|text| words_key(text)));
            let Some((source, values)) = is_new.then(|| self.look_up(view, subject, relation)).flatten() else {
                continue;
            };
            let fact =
                |value| KnownFact { subject: subject.to_string(), relation: relation.to_string(), value, source };
            facts.extend(values.into_iter().map(fact));
        }
        Ok(facts)
    }

    /// What an agent has merely heard, oldest first.
    pub fn hearsay(&self, agent: AgentId) -> Result<Vec<Hearsay>, Error> {
        Ok(self.view(agent)?.rumours().map(hearsay).collect())
    }

    /// The first source that knows a subject's relation, with the values that it gives.
    pub(super) fn look_up(&self, view: View, subject: &str, relation: &str) -> Option<(FactSource, Vec<Value>)> {
        let own_name = view.entity().map(|entity| view.name_of(entity));
        let is_self =
            |name: &str| same_words(name, "self") || own_name.as_ref().is_some_and(|own| same_words(name, own));
        let is_subject = |name: &str| same_words(name, subject) || (is_self(name) && is_self(subject));
        let among = |source, facts: &[Fact]| {
            let about = facts.iter().filter(|fact| is_subject(&fact.subject) && same_words(&fact.relation, relation));
            Some((source, about.map(|fact| fact.value.clone()).collect::<Vec<_>>())).filter(|(_, all)| !all.is_empty())
        };
        let state = match self.world_state(view, &is_subject, relation) {
            Some(Value::Entities(list)) => list.iter().map(|&entity| view.by_name(entity.into())).collect(),
            Some(Value::Nothing) | None => Vec::new(),
            Some(Value::Text(text)) if text.is_empty() => Vec::new(),
            Some(value) => vec![view.by_name(value)],
        };
        Some((FactSource::World, state))
            .filter(|(_, values)| !values.is_empty())
            .or_else(|| among(FactSource::Memory, view.learned()))
            .or_else(|| among(FactSource::Lore, &view.project.society.lore))
            .or_else(|| among(FactSource::Brief, &view.persona().brief))
    }

    fn world_state(&self, view: View, is_subject: &dyn Fn(&str) -> bool, relation: &str) -> Option<Value> {
        let project = view.project;
        let mut facts = project.society.facts.iter();
        if let Some((.., value)) = facts.find(|(subject, name, _)| is_subject(subject) && same_words(name, relation)) {
            return Some(view.reader().value(value));
        }
        if is_subject("world") {
            let is_it = |name: &str, key: &Key| {
                key.scope == Scope::World && same_words(name.strip_prefix("world.").unwrap_or(name), relation)
            };
            let (.., key) = project.keys.iter().find(|(_, name, key)| is_it(name, key))?;
            return Some(self.stored(&self.world.board, key));
        }
        let (.., field) = project.fields.iter().find(|(_, name, _)| same_words(name, relation))?;
        let named = self.world.entities.by_handle.iter().flatten();
        let entity =
            named.filter(|entity| entity.name.as_deref().is_some_and(is_subject)).min_by_key(|entity| entity.id)?;
        Some(self.stored(&entity.fields, field))
    }
}

impl<'a> View<'a> {
    /// In a claim, a person or a thing is its name.
    pub(super) fn by_name(self, value: Value) -> Value {
        value.as_entity().map_or(value, |entity| Value::Text(self.name_of(entity).into()))
    }

    fn learned(self) -> &'a [Fact] {
        self.relations().map_or(&[], |relations| &relations.learned)
    }

    fn rumours(self) -> impl Iterator<Item = &'a Rumour> {
        self.relations().into_iter().flat_map(|relations| &relations.hearsay)
    }

    /// What a person has promised, or what the memories of them of one kind are about.
    fn dealings(self, subject: &str, relation: &str) -> Vec<Value> {
        let people = self.relations().into_iter().flat_map(|relations| &relations.people);
        let mut texts: Vec<&Arc<str>> = Vec::new();
        for rapport in people.filter(|rapport| same_words(&self.name_of(rapport.person), subject)) {
            let promises = rapport.promises.iter().filter(|_| same_words(relation, PROMISED));
            texts.extend(promises.map(|promise| &promise.about));
            let kinds = &self.project.society.kinds;
            let memories = rapport.memories.iter().filter(|memory| same_words(kinds.name(memory.kind), relation));
            texts.extend(memories.map(|memory| &memory.about));
        }
        texts.into_iter().filter(|text| !text.is_empty()).cloned().map(Value::Text).collect()
    }
}

fn hearsay(Rumour { said, teller, teller_name, time }: &Rumour) -> Hearsay {
    Hearsay {
        subject: said.subject.to_string(),
        relation: said.relation.to_string(),
        value: said.value.clone(),
        teller: *teller,
        teller_name: teller_name.as_deref().map(str::to_owned),
        time: seconds(*time),
    }
}

impl fmt::Display for ClaimVerdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Supported { source } => write!(formatter, "supported by {source}"),
            Self::Contradicted { source, truth } => {
                let truth: Vec<String> = truth.iter().map(Value::to_string).collect();
                write!(formatter, "contradicted by {source}, which says {}", truth.join(", "))
            }
            Self::Unknown { hearsay } if hearsay.is_empty() => formatter.write_str("unknown"),
            Self::Unknown { .. } => formatter.write_str("unknown, with nothing but hearsay"),
        }
    }
}
