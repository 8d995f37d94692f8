//! The `crowd` workload's brain as plain Rust, with one struct for each agent.

use crate::crowd_scene::{FRAME_SECONDS, Incident, Recruit, length_of};
use crate::game::Digest;
use crate::utility_scene::Inputs;

const MOMENTUM: f32 = 1.25;

struct Combatant {
    recruit: Recruit,
    fear: f32,
    aggression: f32,
    morale: f32,
    stress: f32,
    /// The running action, and the tick on which it ends.
    action: Option<(usize, usize)>,
}

pub(super) struct Army {
    combatants: Vec<Combatant>,
    now: usize,
    pub digest: Digest,
}

impl Army {
    pub(super) fn new(recruits: &[Recruit]) -> Self {
        let enlist =
            |&recruit| Combatant { recruit, fear: 0.0, aggression: 0.0, morale: 1.0, stress: 0.0, action: None };
        Self { combatants: recruits.iter().map(enlist).collect(), now: 0, digest: Digest::default() }
    }

    /// Emotions decay at the end of a tick, for the next, so that one pass over the agents does everything.
    pub(super) fn tick(&mut self, incidents: &[Incident]) {
        incidents
            .iter()
            .for_each(|&(agent, event, argument)| self.combatants[agent].feel(event, argument.unwrap_or(0.0)));
        for (index, combatant) in self.combatants.iter_mut().enumerate() {
            if let Some(action) = combatant.think(self.now) {
                self.digest.note(index, action, self.now);
            }
            combatant.decay();
        }
        self.now += 1;
    }

    pub(super) fn choices(&self) -> impl Iterator<Item = Option<usize>> {
        self.combatants.iter().map(|combatant| combatant.action.map(|(action, _)| action / 2))
    }
}

impl Combatant {
    fn feel(&mut self, event: usize, amount: f32) {
        let [bravery, temper, discipline] = self.recruit.traits;
        let impulses = match event {
            0 => [amount * (1.0 - bravery), amount * temper, -0.4 * amount, 0.5 * amount],
            1 => [0.5 * (1.0 - bravery), 0.0, -0.4 * (1.5 - discipline), 0.3],
            2 => [0.0, 0.2, 0.1 * temper, 0.0],
            3 => [-0.1 * amount, 0.0, 0.05 * amount, 0.0],
            _ => [0.3, 0.0, -0.2, 0.2],
        };
        for (emotion, impulse) in
            [&mut self.fear, &mut self.aggression, &mut self.morale, &mut self.stress].into_iter().zip(impulses)
        {
            *emotion = (*emotion + impulse).clamp(0.0, 1.0);
        }
    }

    fn decay(&mut self) {
        self.fear = (self.fear - 0.3 * FRAME_SECONDS).max(0.0);
        self.aggression = (self.aggression - 0.2 * FRAME_SECONDS).max(0.0);
        self.morale = (self.morale + 0.05 * FRAME_SECONDS).min(1.0);
        self.stress = (self.stress - 0.15 * FRAME_SECONDS).max(0.0);
    }

    fn scores(&self) -> [f32; 8] {
        let Self {
            recruit: Recruit { traits: [bravery, temper, discipline], keys: [health, threat] },
            fear,
            aggression,
            morale,
            stress,
            ..
        } = *self;
        let caution = (0.5 - 0.8 * (bravery - 0.5) + 0.4 * fear).clamp(0.0, 1.0);
        let boldness = (0.5 + 0.7 * (temper - 0.5) + 0.5 * aggression - 0.3 * fear).clamp(0.0, 1.0);
        let poise = (0.5 + 0.8 * (discipline - 0.5) - 0.4 * stress).clamp(0.0, 1.0);
        let inputs =
            [fear, aggression, morale, stress, caution, boldness, poise, health, threat, fear, morale, caution];
        let all = Inputs { inputs, traits: [caution, boldness, poise, discipline] };
        [all.score(0), all.score(1), all.score(2), all.score(3), all.score(4), all.score(5), all.score(6), all.score(7)]
    }

    /// Gives the action that it starts, if any.
    fn think(&mut self, now: usize) -> Option<usize> {
        let (scores, running) = (self.scores(), self.action.map(|(action, _)| action / 2));
        let mut best = running
            .filter(|&tactic| scores[tactic] > 0.0)
            .map_or((None, 0.0), |tactic| (running, scores[tactic] * MOMENTUM));
        for (tactic, score) in scores.into_iter().enumerate() {
            if score > best.1 {
                best = (Some(tactic), score);
            }
        }
        let next = match self.action {
            Some((_, ends)) if best.0 == running && now < ends => return None,
            Some((action, _)) if best.0 == running => action.is_multiple_of(2).then_some(action + 1),
            _ => best.0.map(|tactic| 2 * tactic),
        };
        self.action = next.map(|action| (action, now + length_of(action)));
        next
    }
}
