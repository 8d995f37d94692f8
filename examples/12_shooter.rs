//! A whole game: a scripted player fights up three floors, against a squad of four on each. The game's side is in
//! `src/shooter.rs`, and the enemies are in `trees/shooter`. This prints each death, and the first use of each tactic.
//!
//! ```text
//!   1 s: Vera: sweep
//!   1 s: Vera: search
//!   3 s: Vera: pincer
//!   3 s: Vera: take_cover
//!   3 s: Vera: suppress
//!   3 s: Hal: flank
//!   9 s: Vera: dig_in
//!  30 s: Hal: charge
//!  39 s: Rob: run_away
//!  56 s: Hugo: assault
//!  56 s: Hugo: rush
//!  68 s: Vera dies
//!  79 s: Hal dies
//!  79 s: Vik: fall_back
//!  79 s: Vik: retreat
//! 102 s: Hugo dies
//! 108 s: Rob: stand_and_fight
//! 110 s: Hana dies
//! ```

use std::collections::BTreeSet;

use temperament::Command;
use temperament_examples::shooter::{FRAME, Shooter};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Shooter::new(3, 1)?;
    let (mut seen, mut dead) = (BTreeSet::new(), 0);
    for frame in 1..=1200 {
        game.frame()?;
        let second = (FRAME * frame).as_secs();
        for body in &game.level.fallen[dead..] {
            println!("{second:3} s: {} dies", body.name);
        }
        dead = game.level.fallen.len();
        for command in &game.commands {
            if let Command::Tactic { agent, tactic, .. } = *command
                && let (Some(body), Some(tactic)) = (game.body(agent), game.crowd.definitions().tactic_name(tactic))
                && seen.insert(tactic.to_owned())
            {
                println!("{second:3} s: {}: {tactic}", body.name);
            }
        }
    }
    Ok(())
}
