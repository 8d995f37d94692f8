//! Relationships, claims, and the summary for a text generator.

use std::ffi::c_char;

use temperament::{AgentId, ClaimVerdict, EntityId, FactSource, TacticId};

use crate::arena::Arena;
use crate::crowd::{TmCrowd, with_crowd, with_session};
use crate::pointers::{entity, give, give_json, give_text, item, text};
use crate::status::TmStatus;
use crate::value::{LentValues, TmAgent, TmEntity, TmId, TmValue};

/// How a claim stands.
pub type TmClaimVerdictKind = u32;
/// Nothing that the agent knows bears on it, so decline to say it.
pub const TM_CLAIM_UNKNOWN: TmClaimVerdictKind = 0;
/// It is so, by `source`.
pub const TM_CLAIM_SUPPORTED: TmClaimVerdictKind = 1;
/// It is not so: `source` says `truth`.
pub const TM_CLAIM_CONTRADICTED: TmClaimVerdictKind = 2;

/// Where a fact comes from. Later releases may add sources.
pub type TmFactSource = u32;
/// The project's `facts`, the world's blackboard or an entity's field.
pub const TM_FACT_SOURCE_WORLD: TmFactSource = 1;
/// What the agent has learned, or remembers of a person.
pub const TM_FACT_SOURCE_MEMORY: TmFactSource = 2;
/// The project's `lore`.
pub const TM_FACT_SOURCE_LORE: TmFactSource = 3;
/// The character's `brief`.
pub const TM_FACT_SOURCE_BRIEF: TmFactSource = 4;

/// The answer to a claim. Fields may be added at the end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TmClaimVerdict {
    /// How the claim stands.
    pub kind: TmClaimVerdictKind,
    /// What supports or contradicts it, or 0.
    pub source: TmFactSource,
    /// The true values of a contradicted claim.
    pub truth: *const TmValue,
    /// The length of `truth`.
    pub truth_count: usize,
    /// The verdict in words.
    pub text: *const c_char,
}

/// The storage behind the last verdict.
#[derive(Default)]
pub(crate) struct LentClaimVerdict {
    verdict: TmClaimVerdict,
    truth: Arena<TmValue>,
    values: LentValues,
}

impl LentClaimVerdict {
    fn lend(&mut self, verdict: &ClaimVerdict) -> *const TmClaimVerdict {
        let (kind, source, truth) = match verdict {
            ClaimVerdict::Supported { source, .. } => (TM_CLAIM_SUPPORTED, Some(source), &[][..]),
            ClaimVerdict::Contradicted { source, truth, .. } => (TM_CLAIM_CONTRADICTED, Some(source), &truth[..]),
            _ => (TM_CLAIM_UNKNOWN, None, &[][..]),
        };
        let source = match source {
            Some(FactSource::World) => TM_FACT_SOURCE_WORLD,
            Some(FactSource::Memory) => TM_FACT_SOURCE_MEMORY,
            Some(FactSource::Lore) => TM_FACT_SOURCE_LORE,
            Some(FactSource::Brief) => TM_FACT_SOURCE_BRIEF,
            _ => 0,
        };
        self.truth.clear();
        self.values.clear();
        let (text, truth_count) = (self.values.texts.lend_text(&verdict.to_string()), truth.len());
        let truth = self.truth.lend(truth_count, truth.iter().map(|value| self.values.lend(value)));
        self.verdict = TmClaimVerdict { kind, source, truth, truth_count, text };
        &raw const self.verdict
    }
}

/// Checks a claim against the world, the agent's memory, the lore and its brief, before the character states it. The
/// verdict is lent until you call this again on this crowd, or free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_check_claim(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    subject: *const c_char,
    relation: *const c_char,
    value: *const TmValue,
    out_verdict: *mut *const TmClaimVerdict,
) -> TmStatus {
    with_session(crowd, |session| unsafe {
        let (subject, relation, value) =
            (text(subject, "subject")?, text(relation, "relation")?, item(value, "value")?);
        let verdict = session.crowd.check_claim(AgentId::from_bits(agent), subject, relation, value.read()?)?;
        give(out_verdict, || Ok(session.verdict.lend(&verdict)))
    })
}

/// Sums up an agent for a text generator's prompt: its feelings, stance, tactic, limits and known facts.
/// `person`, whom it speaks to, and `heard`, the words that it answers, may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_summary(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    person: *const TmEntity,
    heard: *const c_char,
    buffer: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        let mut summary = crowd.summary(AgentId::from_bits(agent), entity(person))?;
        if !heard.is_null() {
            summary = summary.answering(text(heard, "heard")?);
        }
        give_text(&summary.to_string(), buffer, capacity, out_size)
    })
}

/// The authored lines with which an agent could carry out a tactic in answer to `heard`, as a JSON array of strings.
/// `person` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_lines_json(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    tactic: TmId,
    person: *const TmEntity,
    heard: *const c_char,
    buffer: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        let (tactic, person) = (TacticId::from_bits(tactic), entity(person));
        let lines = crowd.lines(AgentId::from_bits(agent), tactic, person, text(heard, "heard")?)?;
        give_json(&lines, buffer, capacity, out_size)
    })
}

/// The name of an agent's stance toward a person.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_stance(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    person: TmEntity,
    buffer: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give_text(crowd.stance(AgentId::from_bits(agent), EntityId(person))?, buffer, capacity, out_size)
    })
}

/// An agent's trust in a person, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_trust(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    person: TmEntity,
    out_trust: *mut f32,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give(out_trust, || Ok(crowd.trust(AgentId::from_bits(agent), EntityId(person))?))
    })
}

/// All that an agent holds for or against a person, as a JSON object: stance, trust, causes, memories and promises.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_relationship_json(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    person: TmEntity,
    buffer: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give_json(&crowd.relationship(AgentId::from_bits(agent), EntityId(person))?, buffer, capacity, out_size)
    })
}

/// `tm_agent_relationship_json` for everyone whom an agent remembers, as a JSON array in the order of their ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_relationships_json(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    buffer: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give_json(&crowd.relationships(AgentId::from_bits(agent))?, buffer, capacity, out_size)
    })
}
