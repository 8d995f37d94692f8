//! Fifty colonists work, eat, talk, fight and die, as `trees/colony` has them. A patch comes after the second day.
//! The game's side is `src/colony.rs`.
//!
//! ```text
//! day 1: 491 hauls, 55 meals, 51 chats, 8 fights, 0 baths, 0 born, 0 dead
//! day 2: 478 hauls, 63 meals, 50 chats, 10 fights, 0 baths, 1 born, 1 dead
//! day 3: 477 hauls, 67 meals, 53 chats, 11 fights, 35 baths, 3 born, 3 dead
//! day 4: 473 hauls, 57 meals, 52 chats, 14 fights, 41 baths, 1 born, 1 dead
//! ```

use temperament_examples::colony::{Colony, TICKS_AN_HOUR};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut colony = Colony::new(50, 1)?;
    for day in 1..=4 {
        if day == 3 {
            colony.patch()?;
        }
        for _ in 0..24 * TICKS_AN_HOUR {
            colony.tick()?;
        }
        let done = std::mem::take(&mut colony.done);
        let [hauls, meals, words, blows, baths, births, deaths] =
            ["stow", "eat", "talk", "punch", "wash", "give_birth", "die"].map(|name| done.get(name).unwrap_or(&0));
        println!(
            "day {day}: {hauls} hauls, {meals} meals, {} chats, {} fights, {baths} baths, {births} born, {deaths} dead",
            words / 2,
            blows / 2
        );
    }
    Ok(())
}
