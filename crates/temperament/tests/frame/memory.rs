//! Unfinished searches keep to `search_memory` on every kind of ground.

use std::time::Duration;

use temperament::{Crowd, KeyId, Loader, MapId, Position};

const SIDE: usize = 48;
const LIMIT: u64 = 4 << 20;

/// Long walls with a gap at alternate ends.
fn is_wall(x: usize, y: usize) -> bool {
    y % 8 == 4 && x != if y % 16 == 4 { SIDE - 1 } else { 0 }
}

fn mesh() -> String {
    let vertices = (0..(SIDE + 1).pow(2)).map(|at| format!("v {} {} 0\n", at % (SIDE + 1), at / (SIDE + 1)));
    let open = (0..SIDE * SIDE).filter(|at| !is_wall(at % SIDE, at / SIDE));
    let face = |first: usize| format!("f {first} {} {} {}\n", first + 1, first + SIDE + 2, first + SIDE + 1);
    vertices.chain(open.map(|at| face(1 + at + at / SIDE))).collect()
}

#[test]
fn searches_on_a_mesh_hold_no_more_than_twice_the_limit() {
    let main = r#"(maps: {"maze": (mesh: "maze.obj")}, blackboard: {"to": Position}, characters: {"walker": (brain: Travel("to"))})"#;
    let mut crowd =
        Crowd::new(Loader::new().file("main.ron", main).file("maze.obj", mesh()).load("main.ron").unwrap(), 1);
    let mut settings = crowd.settings();
    (settings.search_memory, settings.expansions_per_agent) = (LIMIT, 250);
    crowd.configure(settings);
    for x in 0..SIDE {
        let walker = crowd.spawn("walker").unwrap();
        crowd.set_map(walker, MapId::named("maze")).unwrap();
        crowd.set_position(walker, Position::new(x as f32 + 0.5, 0.5)).unwrap();
        crowd.set(walker, KeyId::named("to"), Position::new(0.5, SIDE as f32 - 0.5)).unwrap();
    }
    let used = allocation_counter::measure(|| (0..30).for_each(|_| crowd.tick(Duration::from_millis(20))));
    assert!(crowd.counters().waiting > 0);
    assert!(used.bytes_max < 2 * LIMIT, "{}", used.bytes_max);
}
