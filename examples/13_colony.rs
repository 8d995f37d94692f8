//! Fifty colonists work, eat, talk, fight and die, as `trees/colony` has them. A patch comes after the second day.
//! The game's side is `src/colony.rs`.
//!
//! ```text
//! day 1: 489 hauls, 56 meals, 54 chats, 10 fights, 0 baths, 0 born, 1 dead
//! day 2: 480 hauls, 65 meals, 54 chats, 10 fights, 0 baths, 1 born, 0 dead
//! day 3: 475 hauls, 62 meals, 53 chats, 14 fights, 33 baths, 4 born, 4 dead
//! day 4: 473 hauls, 58 meals, 52 chats, 15 fights, 42 baths, 0 born, 2 dead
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
