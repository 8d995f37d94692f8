//! Comparing the crowd with the game's own account.

use std::collections::HashSet;
use std::time::Duration;

use temperament::{ActionId, Cell, Command, KeyId, Position};

use crate::game::Game;
use crate::town::MAP;

impl Game {
    /// The crowd runs just what the game has been told to, and no two agents are at one reserved place.
    pub fn audit_actions(&self) {
        let mut taken = HashSet::new();
        for actor in self.actors.iter().flatten() {
            let theirs = self.crowd.running_actions(actor.agent).unwrap().map(|run| (run.ticket, run.arguments));
            let ours = actor.running.iter().map(|run| (run.ticket, run.arguments.clone()));
            assert_eq!(theirs.collect::<Vec<_>>(), ours.collect::<Vec<_>>(), "the crowd and the game disagree");
            if actor.running.iter().any(|run| ["craft", "take_cover"].map(ActionId::named).contains(&run.action)) {
                let at = self.crowd.position(actor.agent).unwrap().and_then(Cell::at);
                assert!(taken.insert(at), "two agents have reserved {at:?}");
            }
        }
    }

    /// Suspends everyone, after which every place must be free. They go on at the next tick.
    pub fn audit_reservations(&mut self) {
        for actor in self.actors.iter_mut().flatten() {
            self.crowd.set_suspended(actor.agent, true).unwrap();
            actor.suspended_until = Some(Duration::ZERO);
        }
        self.crowd.think();
        self.obey();
        let mut left = self.actors.iter().flatten().flat_map(|actor| &actor.running);
        assert!(left.all(|run| run.action == ActionId::named("vault")), "only the uninterruptible runs on");

        let inspect = |bench| {
            let inspector = self.crowd.spawn("inspector").unwrap();
            self.crowd.set_map(inspector, MAP).unwrap();
            self.crowd.set(inspector, KeyId::named("bench"), Position::from(bench)).unwrap();
            (inspector, bench)
        };
        let inspectors: Vec<_> = self.scale.town.benches().map(inspect).collect();
        self.crowd.think();
        for (inspector, bench) in inspectors {
            assert_eq!(self.crowd.running_actions(inspector).unwrap().count(), 1, "{bench:?} is still reserved");
            self.crowd.remove(inspector).unwrap();
        }
        let mut commands = Vec::new();
        self.crowd.take_commands(&mut commands);
        let is_action = |command: &&Command| matches!(command, Command::Start { .. } | Command::Stop { .. });
        assert!(commands.iter().filter(is_action).all(|command| !self.places.contains_key(&command.agent())));
    }

    /// Every kind of behavior has been seen since the last call, so none has died out.
    pub fn audit_variety(&mut self) {
        for action in ["travel", "chop", "craft", "sell", "report", "take_cover", "engage", "stare", "repeat", "vault"]
        {
            assert!(self.starts.contains_key(&ActionId::named(action)), "by {:?} nobody will {action}", self.now);
        }
        self.starts.clear();
    }

    /// Removes everyone, after which every start has had one end.
    pub fn close(&mut self) {
        (0..self.actors.len()).for_each(|place| self.remove(place));
        assert!(self.crowd.is_empty());
        assert_eq!(self.tally["starts"], self.tally["stops"] + self.tally["finishes"]);
    }
}
