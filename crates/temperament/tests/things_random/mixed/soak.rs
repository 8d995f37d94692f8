//! In a long game nothing piles up in senses, routes, reservations, interactions or squads.

use super::fortune::{open, play};
use super::project::town_with_every_feature;
use super::rules::check;
use crate::game::{BINS, Game, Tally};
use crate::seeds;

/// In ticks. Agents, things and versions are all replaced several times in one.
const ERA: usize = 400;

/// The median size of a save in an era. Sizes swing with the version of the project and with what agents are doing.
fn play_an_era(game: &mut Game, tally: &mut Tally) -> usize {
    let mut sizes = Vec::new();
    for tick in 0..ERA {
        play(game);
        check(game, tally);
        if tick % 20 == 19 {
            bury_the_dead(game);
            sizes.push(game.crowd.save().to_bytes().len());
        }
    }
    sizes.sort_unstable();
    sizes[sizes.len() / 2]
}

/// The game leaves the bodies of some whom it removes.
fn bury_the_dead(game: &mut Game) {
    for entity in game.crowd.entities().collect::<Vec<_>>() {
        if game.crowd.agent_of(entity).is_none() && !game.things.contains(&entity) && !BINS.contains(&entity) {
            game.crowd.remove_entity(entity).unwrap();
        }
    }
}

#[test]
fn a_long_game_keeps_to_the_rules_and_its_save_stays_small() {
    let mut tally = Tally::default();
    for seed in seeds(1).map(|seed| 500_002 + seed) {
        let mut game = open(&town_with_every_feature(seed), seed, 12);
        let sizes = [(); 8].map(|()| play_an_era(&mut game, &mut tally));
        let [early, late] = [&sizes[..4], &sizes[4..]].map(|half| half.iter().sum::<usize>());
        assert!(late * 4 <= early * 5, "seed {seed}: {sizes:?}");
        game.finish(&mut tally);
    }
    tally.assert_tried(&["travel", "lie", "shoot", "parry", "run"], 20);
}

#[test]
fn the_heap_of_a_long_game_has_no_steady_growth() {
    let mut tally = Tally::default();
    for seed in seeds(1).map(|seed| 600_000 + seed) {
        let mut game = open(&town_with_every_feature(seed), seed, 12);
        // A load rebuilds the crowd, which would hide whatever had leaked.
        game.is_unbroken = true;
        let growth = [(); 8].map(|()| allocation_counter::measure(|| _ = play_an_era(&mut game, &mut tally)));
        let growth = growth.map(|change| change.bytes_current);
        // Caches and working space grow by fits for thousands of ticks, but a leak adds to every era.
        let calm = growth.iter().filter(|&&bytes| bytes < 100 * ERA as i64).count();
        assert!(calm >= 2, "seed {seed}: {growth:?}");
        game.finish(&mut tally);
    }
    tally.assert_tried(&["travel", "lie", "shoot", "parry", "run"], 20);
}
