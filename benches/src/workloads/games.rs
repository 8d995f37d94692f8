//! The two example games with 1,000 agents, frame by frame, with all that the game does in a frame.

use std::hash::{DefaultHasher, Hash, Hasher};

use temperament::{Command, Crowd};
use temperament_examples::colony::Colony;
use temperament_examples::shooter::Shooter;

use crate::game::set_threads;
use crate::measure::{Effort, Row, best_of, quantile};

trait Playable {
    fn start(agents: usize) -> Self;
    fn crowd(&mut self) -> &mut Crowd;
    fn frame(&mut self) -> &[Command];
}

impl Playable for Shooter {
    fn start(agents: usize) -> Self {
        Self::new(agents / 4, 1).expect("the game starts")
    }

    fn crowd(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    fn frame(&mut self) -> &[Command] {
        Shooter::frame(self).expect("the game runs");
        &self.commands
    }
}

impl Playable for Colony {
    fn start(agents: usize) -> Self {
        Self::new(agents, 1).expect("the game starts")
    }

    fn crowd(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    fn frame(&mut self) -> &[Command] {
        self.tick().expect("the game runs");
        &self.commands
    }
}

/// Two minutes, in which the players meet all three squads of their depots.
pub(super) fn shooter(effort: Effort) -> Row {
    play::<Shooter>(effort, effort.pick(1200, 100))
}

/// One day.
pub(super) fn colony(effort: Effort) -> Row {
    play::<Colony>(effort, effort.pick(240, 40))
}

/// Our time is that of the median frame on one thread. A game repeats exactly, so each frame counts with its best time
/// over three runs, and the worst frame is not one in which the machine did something else.
fn play<G: Playable>(effort: Effort, frames: usize) -> Row {
    let (mut times, mut digests) = ([(); 2].map(|()| vec![f64::INFINITY; frames]), Vec::new());
    let (mut thinks, mut sleeps, mut expansions, mut longest_wait) = (0, 0, 0, 0);
    for threads in [1, 2].repeat(effort.pick(3, 1)) {
        let (mut game, mut digest) = (G::start(effort.pick(1000, 200)), DefaultHasher::new());
        set_threads(game.crowd(), threads);
        for best in &mut times[threads - 1] {
            let mut unplayed = Some(&mut game);
            let (took, commands) = best_of(1, 1, || unplayed.take().map(G::frame));
            *best = best.min(took);
            format!("{commands:?}").hash(&mut digest);
            let counters = game.crowd().counters();
            (thinks, sleeps) = (thinks + counters.thinks, sleeps + counters.sleeps);
            (expansions, longest_wait) = (expansions + counters.expansions, longest_wait.max(counters.longest_wait));
        }
        digests.push(digest.finish());
    }
    let [one, two] = times.each_ref().map(|times| times.iter().sum::<f64>() / frames as f64);
    let [median, slow, worst] = [0.5, 0.99, 1.0].map(|share| quantile(&times[0], share));
    Row { agree: digests.iter().all(|digest| *digest == digests[0]), ..Row::new(median) }
        .figure("mean_frame_ms", one / 1e6)
        .figure("percentile_99_ms", slow / 1e6)
        .figure("worst_frame_ms", worst / 1e6)
        .figure("worst_over_median", worst / median)
        .figure("gain_from_two_threads", one / two)
        .figure("asleep_percent", 100.0 * sleeps as f64 / (thinks + sleeps) as f64)
        .figure("expansions_in_a_frame", expansions as f64 / (frames * digests.len()) as f64)
        .figure("longest_wait_ticks", longest_wait as f64)
}
