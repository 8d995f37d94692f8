//! What an inner life costs in memory.

use std::time::Duration;

use temperament::{Crowd, EventId};

use crate::support::{crowd, enlist, load};

#[test]
fn a_combatant_with_its_brain_fits_512_bytes() {
    let mut crowd = Crowd::new(load(r#"(include: ["std/combat"])"#), 1);
    let used = allocation_counter::measure(|| {
        for _ in 0..4000 {
            let agent = crowd.spawn("coward").unwrap();
            crowd.notify(agent, EventId::named("damage"), &[0.5.into()]).unwrap();
        }
    });
    assert!(used.bytes_current / 4000 <= 512, "{} bytes", used.bytes_current / 4000);
}

#[test]
fn a_warm_tick_of_a_panicking_squad_allocates_nothing() {
    let (mut crowd, mut commands) = (crowd(r#"(include: ["std/squad", "std/mood"])"#), Vec::new());
    let agents: Vec<_> = (0..20).map(|x| enlist(&mut crowd, "coward", "red", x as f32, 0.0)).collect();
    let mut battle = || {
        agents[..3].iter().for_each(|&agent| crowd.notify(agent, EventId::named("died"), &[]).unwrap());
        for _ in 0..40 {
            crowd.tick(Duration::from_millis(100));
            commands.clear();
            crowd.take_commands(&mut commands);
        }
    };
    (0..2).for_each(|_| battle());
    assert_eq!(allocation_counter::measure(battle).count_total, 0);
}
