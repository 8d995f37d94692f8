//! The shooter's own game loop shows each behavior, keeps to its tokens and reservations, and survives a save.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use temperament::{ActionId, Command, GroupId, OrderState, Position};
use temperament_examples::shooter::{Body, Shooter};

const FRAMES: usize = 1200;

/// A living enemy at the end of a frame.
struct Enemy {
    body: Body,
    tactics: Vec<String>,
    action: Option<ActionId>,
    leads: bool,
    in_contact: bool,
    fear: f32,
    partner: Option<Position>,
}

impl Enemy {
    fn runs(&self, tactic: &str) -> bool {
        self.tactics.iter().any(|own| own == tactic)
    }

    fn does(&self, action: &str) -> bool {
        self.action == Some(ActionId::named(action))
    }
}

struct Frame {
    enemies: Vec<Enemy>,
    player: Body,
}

impl Frame {
    fn squad(&self, squad: Option<GroupId>) -> impl Iterator<Item = &Enemy> {
        self.enemies.iter().filter(move |enemy| enemy.body.squad == squad)
    }

    fn enemy(&self, name: &str) -> Option<&Enemy> {
        self.enemies.iter().find(|enemy| enemy.body.name == name)
    }
}

fn watch(game: &Shooter) -> Frame {
    let (crowd, definitions) = (&game.crowd, game.crowd.definitions());
    let enemy = |body: &Body| {
        let get = |key| crowd.get(body.agent, definitions.key(key).unwrap()).unwrap();
        let tactics = crowd.running_tactics(body.agent).unwrap();
        Enemy {
            body: body.clone(),
            tactics: tactics.map(|(tactic, _)| definitions.tactic_name(tactic).unwrap().to_owned()).collect(),
            action: crowd.running_actions(body.agent).unwrap().next().map(|running| running.action),
            leads: crowd.leader_of(body.squad.unwrap()) == Some(body.agent),
            in_contact: get("in_contact").as_bool().unwrap(),
            fear: get("fear").as_number().unwrap(),
            partner: get("role.partner").as_entity().map(|partner| game.level.bodies[&partner].at),
        }
    };
    let (enemies, players): (Vec<_>, Vec<_>) = game.level.bodies.values().partition(|body| body.squad.is_some());
    Frame { enemies: enemies.into_iter().map(enemy).collect(), player: players[0].clone() }
}

/// Whole games, which the tests share.
static GAMES: LazyLock<[Vec<Frame>; 2]> = LazyLock::new(|| {
    [1, 2].map(|seed| {
        let mut game = Shooter::new(3, seed).unwrap();
        let play = |_| {
            game.frame().unwrap();
            watch(&game)
        };
        let frames = (0..FRAMES).map(play).collect();
        let warnings = game.crowd.take_warnings();
        assert!(warnings.is_empty(), "{warnings}");
        frames
    })
});

fn frames() -> impl Iterator<Item = &'static Frame> {
    GAMES.iter().flatten()
}

fn enemies() -> impl Iterator<Item = &'static Enemy> {
    frames().flat_map(|frame| &frame.enemies)
}

/// The degrees at `corner`, on the ground.
fn angle(a: Position, corner: Position, b: Position) -> f32 {
    let bearing = |to: Position| (to.y - corner.y).atan2(to.x - corner.x).to_degrees();
    180.0 - ((bearing(a) - bearing(b)).abs() - 180.0).abs()
}

#[test]
fn twelve_enemies_use_every_tactic_and_fight_on_every_floor() {
    for game in GAMES.iter() {
        assert_eq!(game[0].enemies.len(), 12);
        let enemies = || game.iter().flat_map(|frame| &frame.enemies);
        let of_squads = ["sweep", "pincer", "assault", "dig_in", "fall_back"];
        let of_members = ["search", "suppress", "flank", "rush", "retreat", "take_cover", "charge", "run_away"];
        for tactic in of_squads.into_iter().chain(of_members) {
            assert!(enemies().any(|enemy| enemy.runs(tactic)), "nobody ran {tactic}");
        }
        for height in [0.0, 4.0, 8.0] {
            assert!(enemies().any(|enemy| enemy.does("shoot") && enemy.body.at.z == height), "no shot at {height}");
        }
        assert!(game[FRAMES - 1].player.hits > 0);
    }
}

#[test]
fn a_squad_hears_the_door_before_it_sees_the_player() {
    let first = |test: fn(&Enemy) -> bool| GAMES[0].iter().position(|frame| frame.enemies.iter().any(test)).unwrap();
    let (searches, sees) = (first(|enemy| enemy.runs("search")), first(|enemy| enemy.in_contact));
    assert!(searches < sees);
    assert!(GAMES[0][sees].enemies.iter().all(|enemy| enemy.body.at.z == 0.0 || enemy.tactics.is_empty()));
}

#[test]
fn searchers_keep_in_pairs() {
    let looking = enemies().filter(|enemy| enemy.runs("search") && enemy.does("look_around"));
    let gaps: Vec<f32> = looking.filter_map(|enemy| Some(enemy.partner?.distance(enemy.body.at))).collect();
    let close = gaps.iter().filter(|&&gap| gap < 5.0).count();
    assert!(gaps.len() > 20 && close * 10 >= gaps.len() * 9, "{close} of {}", gaps.len());
}

#[test]
fn a_flanker_moves_under_covering_fire_and_shoots_from_another_side() {
    let pairs = || {
        frames().flat_map(|frame| {
            frame.enemies.iter().filter(|enemy| enemy.runs("flank")).flat_map(move |flanker| {
                let gunners = frame.squad(flanker.body.squad).filter(|enemy| enemy.runs("suppress"));
                gunners.map(move |gunner| (flanker, gunner, angle(flanker.body.at, frame.player.at, gunner.body.at)))
            })
        })
    };
    assert!(pairs().any(|(flanker, gunner, _)| flanker.does("travel") && gunner.does("shoot")));
    assert!(pairs().any(|(flanker, _, angle)| flanker.does("shoot") && angle > 60.0));
}

#[test]
fn each_kind_of_leader_opens_the_fight_in_his_own_way() {
    for (leader, expected) in [("Vera", "pincer"), ("Hugo", "assault"), ("Ron", "dig_in")] {
        let mut states = GAMES[0].iter().filter_map(|frame| frame.enemy(leader));
        let first = states.find_map(|enemy| ["pincer", "assault", "dig_in"].into_iter().find(|own| enemy.runs(own)));
        assert_eq!(first, Some(expected), "{leader}");
    }
}

#[test]
fn the_recruit_refuses_a_rush_that_the_others_make() {
    let mut game = Shooter::new(3, 1).unwrap();
    let start = GAMES[0].iter().position(|frame| frame.enemies.iter().any(|enemy| enemy.runs("rush"))).unwrap();
    (0..start + 15).for_each(|_| game.frame().unwrap());
    let squad = game.crowd.explain(GAMES[0][0].enemy("Rita").unwrap().body.agent).unwrap().squad.unwrap();
    let rushes = squad.orders.iter().filter(|order| order.role == "rush");
    let states: BTreeMap<_, _> = rushes.map(|order| (order.name.as_str(), order.state)).collect();
    assert_eq!((states["Rita"], states["Val"]), (OrderState::Refused, OrderState::Obeying));
}

#[test]
fn those_who_break_or_fall_back_go_through_doors_and_upstairs() {
    for tactic in ["run_away", "retreat"] {
        assert!(enemies().any(|enemy| enemy.runs(tactic) && enemy.does("open_door")), "{tactic}");
        assert!(enemies().any(|enemy| enemy.runs(tactic) && enemy.body.at.z % 4.0 > 1.0), "{tactic}");
    }
}

#[test]
fn a_leaders_death_frightens_his_whole_squad_and_another_takes_over() {
    let mut survivors = 0;
    for frames in GAMES.iter().flat_map(|game| game.windows(35)) {
        let (before, after, later) = (&frames[0], &frames[1], &frames[34]);
        for dead in before.enemies.iter().filter(|enemy| enemy.leads && after.enemy(enemy.body.name).is_none()) {
            for enemy in after.squad(dead.body.squad) {
                let was = before.enemy(enemy.body.name).unwrap().fear;
                // More than a veteran or a hothead feels at seeing any comrade fall.
                assert!(enemy.fear >= (was + 0.15).min(0.99) && !enemy.leads, "{}", enemy.body.name);
                survivors += 1;
            }
            let is_steady = |enemy: &Enemy| !enemy.runs("run_away");
            assert_eq!(
                later.squad(dead.body.squad).any(|enemy| enemy.leads),
                later.squad(dead.body.squad).any(is_steady)
            );
        }
    }
    assert!(survivors >= 3);
}

#[test]
fn at_most_two_of_a_squad_fire_at_once() {
    let firing = |frame: &Frame, squad| frame.squad(squad).filter(|enemy| enemy.does("shoot")).count();
    let counts = frames().flat_map(|frame| frame.enemies.iter().map(|enemy| firing(frame, enemy.body.squad)));
    assert_eq!(counts.max(), Some(2));
}

#[test]
fn no_two_share_cover() {
    let mut most = 0;
    for frame in frames() {
        let crouching: Vec<_> = frame.enemies.iter().filter(|enemy| enemy.does("crouch")).collect();
        for (index, one) in crouching.iter().enumerate() {
            for other in &crouching[..index] {
                assert!(one.body.at.distance(other.body.at) > 1.0, "{:?} and {:?}", one.body, other.body);
            }
        }
        most = most.max(crouching.len());
    }
    assert!(most >= 3);
}

#[test]
fn saving_and_loading_in_mid_fight_changes_nothing() {
    let (mut kept, mut reloaded) = (Shooter::new(3, 1).unwrap(), Shooter::new(3, 1).unwrap());
    let mut saves_under_fire = 0;
    for frame in 0..FRAMES {
        if frame % 53 == 0 {
            saves_under_fire += usize::from(watch(&reloaded).enemies.iter().any(|enemy| enemy.does("shoot")));
            reloaded = Shooter::load(reloaded.save()).unwrap();
        }
        kept.frame().unwrap();
        reloaded.frame().unwrap();
        assert_eq!(kept.commands, reloaded.commands, "frame {frame}");
    }
    assert_eq!(kept.level.bodies, reloaded.level.bodies);
    assert!(saves_under_fire >= 5 && !kept.level.fallen.is_empty());
}

#[test]
fn more_squads_get_more_depots() {
    let (mut game, mut maps) = (Shooter::new(7, 1).unwrap(), BTreeSet::new());
    assert_eq!(game.crowd.len(), 7 * 4 + 3);
    for _ in 0..100 {
        game.frame().unwrap();
        for command in &game.commands {
            if let Command::Start { agent, action, .. } = *command
                && action == ActionId::named("shoot")
            {
                maps.insert(game.crowd.map_of(agent).unwrap());
            }
        }
    }
    assert_eq!(maps.len(), 3);
}
