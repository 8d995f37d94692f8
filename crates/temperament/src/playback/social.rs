//! The steps that check claims and the causes of a stance.

use super::run::Playback;
use crate::definitions::{Error, Project};
use crate::systems::social::{ClaimVerdict, Fact, Ruling, SocialCheck, same_value};
use crate::value::{AgentId, Value};

impl Playback {
    /// Whether the check is met, and its message.
    pub(crate) fn check_social(
        &self,
        project: &Project,
        agent: AgentId,
        check: &SocialCheck,
    ) -> Result<(bool, String), Error> {
        let (met, wish, found) = match check {
            SocialCheck::Claim(Fact { subject, relation, value }, expected) => {
                let verdict = self.crowd.check_claim(agent, subject, relation, value.clone())?;
                let wish = format!("expected the claim ({subject}, {relation}, {value}) to be {}", describe(expected));
                (agrees(value, expected, &verdict), wish, format!("it is {verdict}"))
            }
            SocialCheck::Because(person, event) => {
                let (relationship, event) = (self.crowd.relationship(agent, *person)?, &**project.events.name(*event));
                let chief = relationship.causes.first();
                let wish = format!("expected {event} to be the chief cause of the stance toward {}", relationship.name);
                let found = chief.map_or("nothing has moved it".to_owned(), |cause| format!("that is {cause}"));
                (chief.is_some_and(|cause| cause.event == event), wish, found)
            }
        };
        Ok((met, if met { wish } else { format!("{wish}, but {found}") }))
    }
}

fn agrees(claimed: &Value, expected: &Ruling, verdict: &ClaimVerdict) -> bool {
    match (expected, verdict) {
        (Ruling::Supported(wanted), ClaimVerdict::Supported { source }) => {
            wanted.is_none_or(|wanted| wanted == *source)
        }
        (Ruling::Contradicted(wanted), ClaimVerdict::Contradicted { truth, .. }) => {
            wanted.as_ref().is_none_or(|wanted| truth.iter().any(|value| same_value(value, wanted)))
        }
        (Ruling::Unknown, ClaimVerdict::Unknown { .. }) => true,
        (Ruling::Heard, ClaimVerdict::Unknown { hearsay }) => hearsay.iter().any(|one| same_value(&one.value, claimed)),
        _ => false,
    }
}

fn describe(ruling: &Ruling) -> String {
    match ruling {
        Ruling::Supported(None) => "supported".to_owned(),
        Ruling::Supported(Some(source)) => format!("supported by {source}"),
        Ruling::Contradicted(None) => "contradicted".to_owned(),
        Ruling::Contradicted(Some(truth)) => format!("contradicted with {truth}"),
        Ruling::Unknown => "unknown".to_owned(),
        Ruling::Heard => "hearsay".to_owned(),
    }
}
