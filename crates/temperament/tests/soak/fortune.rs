//! What happens to the town at random.

use temperament::{AgentId, Crowd, EntityId, EventId, FieldId, GroupId, KeyId, Position, Save, TacticId, Value};

use crate::game::{Actor, Game};
use crate::town::MAP;

const STRANGERS_A_YARD: usize = 4;

/// Of each twenty places, so many hold each character.
const CAST: [(&str, usize); 4] = [("trooper", 5), ("worker", 3), ("host", 2), ("loafer", 10)];
const TROUPE: usize = 20;

impl Game {
    pub fn populate(&mut self) {
        for yard in 0..self.strangers.len() {
            self.strangers[yard] = (0..STRANGERS_A_YARD).map(|_| self.new_stranger(yard)).collect();
        }
        (0..self.actors.len()).for_each(|place| self.spawn(place));
    }

    fn yard_of(&self, place: usize) -> usize {
        place / TROUPE % self.scale.town.yards()
    }

    fn novelty(&mut self) -> u64 {
        self.novelties += 1;
        self.novelties
    }

    fn new_stranger(&mut self, yard: usize) -> EntityId {
        let (entity, at) = (EntityId(self.novelty()), self.scale.town.floor(yard, &mut self.dice));
        self.crowd.add_entity(entity, &format!("stranger {:08}", entity.0)).unwrap();
        self.crowd.set_field(entity, FieldId::POSITION, Position::from(at)).unwrap();
        self.crowd.set_field(entity, FieldId::named("price"), self.dice.below(9) as f32).unwrap();
        entity
    }

    fn spawn(&mut self, place: usize) {
        let mut cast = CAST.iter().flat_map(|&(character, count)| std::iter::repeat_n(character, count));
        let (character, yard, town) = (cast.nth(place % TROUPE).unwrap(), self.yard_of(place), self.scale.town);
        let (agent, entity) = (self.crowd.spawn(character).unwrap(), EntityId(self.novelty()));
        let mut actor = Actor::new(agent, character, self.now);
        let (crowd, dice) = (&mut self.crowd, &mut self.dice);
        crowd.set_map(agent, MAP).unwrap();
        crowd.set_position(agent, town.floor(yard, dice)).unwrap();
        crowd.set(agent, KeyId::named("home"), Position::from(town.floor(yard, dice))).unwrap();
        crowd.set(agent, KeyId::named("bench"), Position::from(town.bench(yard, dice))).unwrap();
        if character == "trooper" {
            let squad = GroupId::named(&format!("squad {}", place / TROUPE));
            crowd.join(agent, squad).unwrap();
            crowd.identify(agent, entity).unwrap();
            actor.entity = Some(entity);
            if crowd.leader_of(squad).is_none() {
                crowd.set_leader(agent, true).unwrap();
            }
            if place < 200 {
                crowd.watch_threshold(agent, KeyId::named("fear"), 0.5).unwrap();
            }
        }
        if character == "worker" && (place / TROUPE + place).is_multiple_of(4) {
            crowd.set_game_routes(agent, true).unwrap();
        }
        self.places.insert(agent, place);
        self.actors[place] = Some(actor);
        self.look_round(agent, yard);
        self.count("spawns");
    }

    fn look_round(&mut self, agent: AgentId, yard: usize) {
        let first = self.dice.below(STRANGERS_A_YARD - 1);
        self.crowd.set_entities(agent, KeyId::named("strangers"), &self.strangers[yard][first..first + 2]).unwrap();
    }

    /// Does something to each of `count` things, on average once in `ticks` ticks.
    fn now_and_then(&mut self, count: usize, ticks: usize, happen: fn(&mut Self, usize)) {
        for _ in 0..(count + self.dice.below(ticks)) / ticks {
            let which = self.dice.below(count);
            happen(self, which);
        }
    }

    pub fn stir(&mut self) {
        let (agents, yards, pace) = (self.actors.len(), self.strangers.len(), self.scale.ticks_between_events);
        self.now_and_then(agents, pace, Self::befall);
        self.now_and_then(agents, 20 * pace, Self::replace);
        self.now_and_then(agents, 30 * pace, Self::suspend);
        self.now_and_then(yards, pace, Self::replace_stranger);
        self.now_and_then(yards, pace, |game, yard| {
            let (door, open) = (game.scale.town.door(yard, &mut game.dice), !game.dice.one_in(3));
            game.crowd.set_open(MAP, door, open).unwrap();
        });
        self.now_and_then(1, pace, |game, _| {
            game.crowd.set_world(KeyId::named("world.market_open"), !game.dice.one_in(4)).unwrap();
        });
        self.now_and_then(1, pace / 2, |game, _| {
            let yard = game.dice.below(game.strangers.len());
            let player = game.scale.town.floor(yard, &mut game.dice).into();
            game.crowd.set_detail_by_distance(&[player], &[10.0, 20.0, 32.0]).unwrap();
        });
    }

    /// Those in even places stay for good, so that whatever piles up in an agent has time to show.
    fn replace(&mut self, place: usize) {
        let Some(actor) = self.actors[place].as_ref().filter(|_| place % 2 == 1) else { return };
        self.crowd.notify(actor.agent, EventId::named("died"), &[]).unwrap();
        self.remove(place);
        self.count("removals");
        if !self.dice.one_in(8) {
            self.spawn(place);
        }
    }

    fn suspend(&mut self, place: usize) {
        let until = self.now + self.seconds(1, 60);
        let Some(actor) = &mut self.actors[place] else { return };
        self.crowd.set_suspended(actor.agent, true).unwrap();
        actor.suspended_until = Some(until);
        self.count("suspensions");
    }

    fn replace_stranger(&mut self, yard: usize) {
        let (which, stranger) = (self.dice.below(STRANGERS_A_YARD), self.new_stranger(yard));
        self.crowd.remove_entity(std::mem::replace(&mut self.strangers[yard][which], stranger)).unwrap();
    }

    fn befall(&mut self, place: usize) {
        let Some(&Actor { agent, character, .. }) = self.actors[place].as_ref() else { return self.spawn(place) };
        let yard = self.yard_of(place);
        let stranger = self.strangers[yard][self.dice.below(STRANGERS_A_YARD)];
        let words = Value::from(format!("line {:08}", self.novelty()).as_str());
        let amount = Value::from(self.dice.below(100) as f32 / 100.0);
        self.look_round(agent, yard);
        let (event, arguments) = match (character, self.dice.below(8)) {
            ("trooper", 0..4) => {
                self.crowd.set(agent, KeyId::named("health"), amount.clone()).unwrap();
                ("damage", vec![amount])
            }
            ("trooper", 4) => ("hit_landed", vec![]),
            ("trooper", _) => ("released", vec![]),
            ("host", 0) => ("promise", vec![amount, words, 0.0.into(), 0.0.into(), 50.0.into()]),
            ("host", 1) => ("told", vec![words.clone(), "is".into(), words]),
            ("host", 2) => ("saw", vec![words.clone(), "is".into(), words]),
            ("host", act) => (["insult", "threat", "praise", "apology", "neutral"][act - 3], vec![amount, words]),
            ("loafer", 0) => return self.crowd.force_tactic(agent, TacticId::named("scold"), Some(stranger)).unwrap(),
            ("worker", 0..2) => {
                let bench = Position::from(self.scale.town.bench(yard, &mut self.dice));
                return self.crowd.set(agent, KeyId::named("bench"), bench).unwrap();
            }
            (_, 0..5) => ("heard_gossip", vec![words]),
            _ => ("robbed", vec![]),
        };
        self.crowd.notify_from(agent, EventId::named(event), stranger, &arguments).unwrap();
        self.count("events");
    }

    /// Goes on from a save, which holds the commands that have not been taken.
    pub fn save_and_load(&mut self) {
        let save = Save::from_bytes(&self.crowd.save().to_bytes()).unwrap();
        let (crowd, report) = Crowd::load(self.editions[self.edition].clone(), &save).unwrap();
        assert!(report.is_empty(), "{report}");
        self.crowd = crowd;
        self.count("saves");
    }

    pub fn reload(&mut self) {
        self.edition = 1 - self.edition;
        let report = self.crowd.reload(self.editions[self.edition].clone());
        assert!(!report.is_empty(), "the editions differ in what is running");
        self.count("reloads");
    }
}
