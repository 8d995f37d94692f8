//! The colony runs for 300 game hours, with a patch in the middle.

use std::collections::BTreeSet;

use temperament::{ActionId, Value};
use temperament_examples::colony::{Colony, PILE_SIZE, TICKS_AN_HOUR};

const COLONISTS: usize = 50;
const HALF: usize = 150;
const BEHAVIOURS: [&str; 12] =
    ["take", "stow", "cook", "eat", "forage", "sit", "talk", "listen", "punch", "embrace", "give_birth", "die"];

/// What was seen in some hours of the game.
#[derive(Default)]
struct Watch {
    hauls_by_hour: Vec<u32>,
    most_sleepers: usize,
    fullest_pile: f32,
}

impl Watch {
    fn run(&mut self, colony: &mut Colony, hours: usize) {
        let hauls = |colony: &Colony| colony.done.get("stow").copied().unwrap_or(0);
        for _ in 0..hours {
            let before = hauls(colony);
            for _ in 0..TICKS_AN_HOUR {
                colony.tick().unwrap();
                self.check_beds(colony);
                self.check_piles(colony);
            }
            self.hauls_by_hour.push(hauls(colony) - before);
            assert!((COLONISTS * 4 / 5..=COLONISTS).contains(&colony.people.len()), "{} live", colony.people.len());
        }
    }

    fn check_beds(&mut self, colony: &Colony) {
        let (hour, mut beds) = (self.hauls_by_hour.len(), BTreeSet::new());
        for job in colony.jobs.iter().filter(|job| job.action == ActionId::named("sleep")) {
            assert!(beds.insert(job.arguments.target().unwrap()), "hour {hour}: a bed has two sleepers");
        }
        self.most_sleepers = self.most_sleepers.max(beds.len());
    }

    /// The game counts what really lies on each pile, and the crowd's `room` has to agree.
    fn check_piles(&mut self, colony: &Colony) {
        let (hour, room) = (self.hauls_by_hour.len(), colony.crowd.definitions().field("room").unwrap());
        for (&id, pile) in &colony.piles {
            let filled: f32 = pile.items.iter().map(|item| item.size).sum();
            assert!(pile.items.iter().all(|item| item.kind == pile.kind), "hour {hour}: an item is on the wrong pile");
            assert!(filled <= PILE_SIZE, "hour {hour}: a pile is overfilled");
            assert_eq!(colony.crowd.get_field(id, room).unwrap(), Value::Number(PILE_SIZE - filled), "hour {hour}");
            self.fullest_pile = self.fullest_pile.max(filled);
        }
    }
}

#[test]
fn the_colony_lives_and_hauls_through_a_patch() {
    let mut colony = Colony::new(COLONISTS, 1).unwrap();
    assert_eq!(colony.piles.len(), 40);
    let mut watch = Watch::default();
    watch.run(&mut colony, HALF);
    let before = std::mem::take(&mut colony.done);
    colony.patch().unwrap();
    watch.run(&mut colony, HALF);

    let days: Vec<u32> = watch.hauls_by_hour.chunks_exact(24).map(|hours| hours.iter().sum()).collect();
    println!("hauls a day: {days:?}\nbefore the patch: {before:?}\nafter it: {:?}", colony.done);
    let [early, late] = [&days[..6], &days[6..]].map(|days| days.iter().sum::<u32>());
    assert!(early >= 6 * 5 * COLONISTS as u32, "each colonist hauls at least five items a day: {days:?}");
    // Who is alive, and how diligent they are, moves the rate by a few percent.
    assert!(late * 100 >= early * 95, "the rate of hauling has fallen: {days:?}");
    assert!(days.iter().all(|day| day * 6 * 100 >= early * 85), "one day has fallen behind: {days:?}");

    for action in BEHAVIOURS {
        assert!(before.contains_key(action) && colony.done.contains_key(action), "no `{action}` in one half");
    }
    assert!(!before.contains_key("wash") && colony.done.contains_key("wash"));
    let agents = colony.people.iter().map(|&person| colony.crowd.agent_of(person).unwrap());
    let informed = agents.filter(|&agent| !colony.crowd.hearsay(agent).unwrap().is_empty()).count();
    assert!(informed > COLONISTS / 2, "gossip has reached only {informed}");

    // The checks on beds and piles mean something only if those were in demand.
    assert!(watch.most_sleepers >= COLONISTS - 2, "at most {} slept at once", watch.most_sleepers);
    assert_eq!(watch.fullest_pile, PILE_SIZE);
    let warnings = colony.crowd.take_warnings();
    assert!(warnings.is_empty(), "{warnings}");
}
