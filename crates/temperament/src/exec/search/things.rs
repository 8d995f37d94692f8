//! Taking the snapshot that a search about things reads.

use std::sync::Arc;

use super::usable::is_blocked;
use crate::definitions::{Reading, Scope, ThingProbe, ThingProblem};
use crate::exec::dependencies::Dependencies;
use crate::formula::maths::{round, truth};
use crate::plan::{Rows, Things};
use crate::scheduler::{ClaimReader, Digest, SearchQuery, held_by_others};
use crate::store::Reader;
use crate::value::{Position, absorb, stir};

/// Dropping so many of an `f32`'s bits leaves it to within an eighth.
const FINE_BITS: u32 = 20;

/// A think ahead of its turn that looks at more things than this is nearly sure to be undone by a claim on one of them.
const MOST_AHEAD: usize = 64;

struct Survey<'s, 'a, 'c> {
    problem: &'s ThingProblem,
    reader: &'s mut Reader<'a>,
    claims: &'s mut ClaimReader<'c>,
    dependencies: &'s mut Dependencies,
    things: &'s mut Things,
    rows: &'s mut Rows,
    digest: Digest,
}

impl SearchQuery {
    /// Adds the snapshot to a query for a goal. With `only`, a list that is just chosen from keeps only those handles.
    pub(crate) fn pose_things(
        &mut self,
        reader: &mut Reader,
        claims: &mut ClaimReader,
        problem: &ThingProblem,
        only: Option<&[u32]>,
        dependencies: &mut Dependencies,
    ) {
        let (view, outer) = (reader.view, (reader.target, reader.it));
        let listed = problem.key_lists.iter().map(|list| view.list(&view.project.keys[list.key]).len());
        let reads_claims = || problem.attributes.iter().any(|probe| matches!(probe.reading, Reading::Held(_)));
        let is_in_vain = only.is_none() && claims.may_give_up() && listed.sum::<usize>() > MOST_AHEAD && reads_claims();
        if is_in_vain {
            claims.give_up();
        }
        let only = if is_in_vain { Some(&[][..]) } else { only };
        let mut shared = self.things.take().filter(|shared| Arc::strong_count(shared) == 1).unwrap_or_default();
        let things = Arc::make_mut(&mut shared);
        things.clear();
        reader.aim(self.target);
        (things.target, things.own, things.start) = (reader.target, view.handle(), view.position());
        let allowed = view.character().actions.as_ref();
        let operators = problem.domain.operators.iter();
        things.usable.extend(operators.map(|one| allowed.is_none_or(|own| own.binary_search(&one.action).is_ok())));
        let digest = Digest { rules: stir(0, things.target.into()), prices: 0 };
        let mut survey = Survey { problem, reader, claims, dependencies, things, rows: &mut self.rows, digest };
        survey.read_agent(only);
        survey.read_entities();
        self.digest = Some(survey.digest);
        (reader.target, reader.it) = outer;
        self.things = Some(shared);
    }
}

impl Survey<'_, '_, '_> {
    fn read_agent(&mut self, only: Option<&[u32]>) {
        let (problem, view) = (self.problem, self.reader.view);
        self.things.entities.push((0, None));
        self.admit(self.things.target);
        for probe in &problem.facts {
            let value = self.read(probe);
            self.note(value.to_bits());
            self.things.facts.push(value);
        }
        for probe in &problem.constants {
            let value = self.read(probe);
            match probe.only_prices {
                true => self.digest.prices = stir(self.digest.prices, (value.to_bits() >> FINE_BITS).into()),
                false => self.note(value.to_bits()),
            }
            self.things.constants.push(value);
        }
        for list in &problem.key_lists {
            let only = only.filter(|_| !list.is_read);
            let members = view.list(&view.project.keys[list.key]).iter();
            self.add_list(members.filter(|member| only.is_none_or(|only| only.contains(member))));
        }
    }

    /// Reading one entity may admit others, which are then read in their turn.
    fn read_entities(&mut self) {
        let (problem, world, agent) = (self.problem, self.reader.view.world, self.reader.view.profile().id);
        let mut row = 0;
        while let Some(&(handle, id)) = self.things.entities.get(row) {
            (self.reader.target, self.reader.it) = (handle, handle);
            let (fields, mut holders) = (world.fields_of(handle as f32), None);
            // Each row has a hash of its own, so that the processor can work on several at once.
            let mut hash = stir(0, id.map_or(0, |id| id.0));
            for (column, probe) in problem.attributes.iter().enumerate() {
                let value = match (&probe.reading, id) {
                    (&Reading::Column(Scope::Entity, own), _) if !probe.holds_entity => fields.numbers[own as usize],
                    (&Reading::Held(pool), Some(id)) => {
                        held_by_others(holders.get_or_insert_with(|| self.claims.holders_of(id, agent)), agent, pool)
                    }
                    _ => self.read(probe),
                };
                let word = match (probe.only_prices, column) {
                    (false, _) => value.to_bits(),
                    (true, 0..4) => round(value).to_bits(),
                    (true, _) => value.to_bits() >> FINE_BITS,
                };
                hash = absorb(hash, word);
                self.things.table.push(value);
            }
            self.digest.rules = stir(self.digest.rules, hash);
            problem.field_lists.iter().for_each(|&list| self.add_list(fields.lists[list as usize].iter()));
            row += 1;
        }
    }

    fn add_list<'l>(&mut self, members: impl Iterator<Item = &'l u32>) {
        for &member in members {
            self.admit(member);
            self.note(member);
            self.things.members.push(member);
        }
        self.note(0);
        self.things.ends.push(self.things.members.len() as u32);
    }

    /// Gives an entity a row, if it has none.
    fn admit(&mut self, handle: u32) {
        let entity = self.reader.view.world.entities.get(handle as f32);
        if let Some(entity) = entity.filter(|_| self.rows.find(self.things, handle) == 0) {
            self.rows.note(handle, self.things.entities.len());
            self.things.entities.push((handle, Some(entity.id)));
        }
    }

    fn note(&mut self, word: u32) {
        self.digest.rules = absorb(self.digest.rules, word);
    }

    fn read(&mut self, probe: &ThingProbe) -> f32 {
        let (view, reader) = (self.reader.view, &mut *self.reader);
        let (entity, agent) = (view.world.entities.get(reader.target as f32), view.profile().id);
        let value = match probe.reading {
            Reading::Formula(ref formula) => reader.raw(formula),
            Reading::Column(Scope::Agent, column) => view.column(column as usize),
            Reading::Column(Scope::Entity, column) => {
                entity.map_or(&view.world.default_fields, |entity| &entity.fields).numbers[column as usize]
            }
            Reading::Column(scope, column) => view.shared_board(scope).numbers[column as usize],
            Reading::Held(pool) => entity.map_or(f32::INFINITY, |entity| self.claims.held(entity.id, pool, agent)),
            Reading::Taken(ref at) => {
                let at = Position::from_parts(reader.parts(at));
                truth(at.is_some_and(|at| self.claims.is_taken(view.place_at(at), agent)))
            }
            Reading::Blocked(tactic) => {
                truth(is_blocked(view, self.claims, tactic, entity.map(|entity| entity.id), self.dependencies))
            }
        };
        if probe.holds_entity {
            self.admit(value as u32);
        }
        value
    }
}
