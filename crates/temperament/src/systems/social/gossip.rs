//! What two agents tell each other of what they know.

use super::rules::{Fact, Relations, Rumour, same_value, same_words};
use super::state::{moment_of, persona_of, relations_mut, relations_of};
use crate::definitions::Parameter;
use crate::engine::Engine;
use crate::store::{AgentSlot, Frame};
use crate::value::{EntityId, EventIndex, Value};

/// Each passes the other up to `most` facts that are news to it, as hearsay: first what it has learned itself, then
/// what it has heard, the latest first. Gives what was told, in words.
pub(crate) fn pass_on_facts(
    engine: &mut Engine,
    [first, second]: [AgentSlot; 2],
    most: usize,
    on_news: Option<EventIndex>,
) -> Vec<String> {
    let news = [(first, second), (second, first)].map(|(teller, hearer)| {
        let [own, others] = [teller, hearer].map(|slot| relations_of(engine.view_at(slot)));
        let mut news: Vec<Fact> = Vec::new();
        for fact in own.into_iter().flat_map(facts_of) {
            let says_it =
                |known: &Fact| known.is_about(&fact.subject, &fact.relation) && same_value(&known.value, &fact.value);
            if news.len() < most && !others.into_iter().flat_map(facts_of).chain(&news).any(says_it) {
                news.push(fact.clone());
            }
        }
        (teller, hearer, news)
    });
    let mut told = Vec::new();
    for (teller, hearer, facts) in news {
        let (view, teller) = (engine.view_at(hearer), engine.view_at(teller).entity());
        let (time, room, name) =
            (moment_of(view), persona_of(view).most_facts, teller.map(|teller| engine.describe(teller)));
        for said in facts {
            told.push(format!(
                "{} told of {}: {} {}",
                name.as_deref().unwrap_or_default(),
                said.subject,
                said.relation,
                said.value
            ));
            let rumour = Rumour { said: said.clone(), teller, teller_name: name.as_deref().map(Into::into), time };
            relations_mut(&mut engine.editor_at(hearer)).hear(rumour, room);
            on_news.into_iter().for_each(|event| raise_news(engine, hearer, event, (&said, teller)));
        }
    }
    told
}

fn facts_of(relations: &Relations) -> impl Iterator<Item = &Fact> {
    relations.learned.iter().rev().chain(relations.hearsay.iter().rev().map(|rumour| &rumour.said))
}

/// The event's source is the entity that the fact is about, and its parameters are filled by their names.
fn raise_news(engine: &mut Engine, hearer: AgentSlot, event: EventIndex, (fact, teller): (&Fact, Option<EntityId>)) {
    let (project, world) = (&*engine.definitions.project, &mut engine.world);
    let named = world.entities.by_handle.iter().flatten();
    let subject = named
        .filter(|one| one.name.as_deref().is_some_and(|name| same_words(name, &fact.subject)))
        .map(|one| one.id)
        .min();
    let mut given = |parameter: &Parameter| {
        let value = match &*parameter.name {
            "subject" => Value::Text(fact.subject.clone()),
            "relation" => Value::Text(fact.relation.clone()),
            "value" => fact.value.clone(),
            "teller" => teller?.into(),
            _ => return None,
        };
        world.frame(std::slice::from_ref(parameter), [value].iter()).ok()?.pop()
    };
    let parameters = project.events[event].parameters.iter();
    let frame: Frame = parameters.map(|one| given(one).unwrap_or_else(|| one.default_parts())).collect();
    let source = world.entities.handle_or_none(subject);
    engine.deliver(hearer, event, source, &frame);
}
