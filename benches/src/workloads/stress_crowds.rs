//! Loads that large crowds put on witnesses, groups and the clock.

use std::time::{Duration, Instant};

use temperament::{AgentId, Counters, Crowd, Definitions, EntityId, EventId, GroupId, KeyId, Position};

use crate::measure::{Effort, Row, best_of};

const FRAME: Duration = Duration::from_micros(16_667);
const DIED: EventId = EventId::named("died");

fn crowd_of(text: &str) -> Crowd {
    Crowd::new(Definitions::from_text(text).expect("the project loads"), 1)
}

fn squad_crowd() -> Crowd {
    crowd_of(r#"(include: ["std/squad"])"#)
}

fn in_rows(number: usize, width: usize, spacing: f32) -> Position {
    Position::new((number % width) as f32 * spacing, (number / width) as f32 * spacing)
}

fn enlist(crowd: &mut Crowd, character: &str, group: GroupId, at: Position) -> AgentId {
    let agent = crowd.spawn(character).expect("the character exists");
    crowd.join(agent, group).expect("the agent exists");
    crowd.set_position(agent, at).expect("the agent exists");
    agent
}

/// Ten cowards in a line, of whom the first leads.
fn enlist_squad(crowd: &mut Crowd, number: usize) -> [AgentId; 10] {
    let (group, at) = (GroupId::named(&number.to_string()), in_rows(number, 25, 30.0));
    let place = |rank: usize| Position::new(at.x + 0.5 * rank as f32, at.y);
    let squad = std::array::from_fn(|rank| enlist(crowd, "coward", group, place(rank)));
    crowd.set_leader(squad[0], true).expect("the agent has a group");
    squad
}

fn frame(crowd: &mut Crowd) -> Counters {
    crowd.tick(FRAME);
    crowd.take_commands(&mut Vec::new());
    crowd.counters()
}

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9
}

/// A tenth of 50,000 agents make a noise that nobody hears. Our time is that of all the noises.
pub(super) fn unheard_noise(_: Effort) -> Row {
    let mut crowd = crowd_of(
        r#"(emotions: {"fear": ()}, characters: {"walker": ()},
            events: {"noise": (witnesses: (radius: 3, event: "heard")), "heard": (emotions: {"fear": 0.1})})"#,
    );
    let agents: Vec<_> =
        (0..50_000).map(|n| enlist(&mut crowd, "walker", GroupId::DEFAULT, in_rows(n, 250, 10.0))).collect();
    let make_noise = |crowd: &mut Crowd| {
        for &agent in agents.iter().step_by(10) {
            crowd.notify(agent, EventId::named("noise"), &[]).expect("the event exists");
        }
    };
    let first = nanoseconds(|| make_noise(&mut crowd));
    let (still, ()) = best_of(10, 1, || make_noise(&mut crowd));
    let after_a_step = (1..=10).map(|step| {
        for (number, &agent) in agents.iter().enumerate() {
            let at = in_rows(number, 250, 10.0);
            crowd.set_position(agent, Position::new(at.x + 0.1 * step as f32, at.y)).expect("the agent exists");
        }
        nanoseconds(|| make_noise(&mut crowd))
    });
    let moving = after_a_step.sum::<f64>() / 10.0;
    Row { agree: frame(&mut crowd).witnesses_told == 0, ..Row::new(still) }
        .figure("first_time_ms", first / 1e6)
        .figure("after_all_have_moved_ms", moving / 1e6)
}

/// A tenth of one group of 5,000 die at once. Our time is the slowest frame's, with the game's calls in it.
pub(super) fn mass_death(_: Effort) -> Row {
    let mut crowd = squad_crowd();
    let agents: Vec<_> =
        (0..5000).map(|n| enlist(&mut crowd, "soldier", GroupId::named("host"), in_rows(n, 71, 1.0))).collect();
    frame(&mut crowd);
    let calm = (0..12).map(|_| nanoseconds(|| _ = frame(&mut crowd))).fold(0.0, f64::max);
    let mut frames = vec![nanoseconds(|| {
        for &agent in agents.iter().step_by(10) {
            crowd.notify(agent, DIED, &[]).and_then(|()| crowd.remove(agent)).expect("the agent exists");
        }
        frame(&mut crowd);
    })];
    let mut most_told = crowd.counters().witnesses_told;
    while crowd.counters().events_waiting > 0 && frames.len() < 5000 {
        frames.push(nanoseconds(|| most_told = most_told.max(frame(&mut crowd).witnesses_told)));
    }
    frames.sort_by(f64::total_cmp);
    let agree = crowd.counters().events_waiting == 0 && most_told <= crowd.settings().witnesses_per_tick;
    Row { agree, ..Row::new(frames[frames.len() - 1]) }
        .figure("median_frame_ms", frames[frames.len() / 2] / 1e6)
        .figure("slowest_calm_frame_ms", calm / 1e6)
        .figure("ticks_to_tell_all", frames.len() as f64)
}

/// 10,000 squads come and go. Our time is that of removing one agent and its entity, in the last thousand squads.
pub(super) fn squad_turnover(_: Effort) -> Row {
    let mut crowd = squad_crowd();
    let thousands = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(|thousand| {
        let mut removing = 0.0;
        for number in 1000 * thousand..1000 * (thousand + 1) {
            let squad = enlist_squad(&mut crowd, number).into_iter().zip((10 * number as u64..).map(EntityId));
            squad.clone().for_each(|(agent, entity)| crowd.identify(agent, entity).expect("the entity is new"));
            frame(&mut crowd);
            removing += nanoseconds(|| {
                for (agent, entity) in squad {
                    crowd.remove(agent).and_then(|()| crowd.remove_entity(entity)).expect("both exist");
                }
            });
        }
        frame(&mut crowd);
        (removing / 10_000.0, crowd.save().to_ron().len() as f64)
    });
    let [(first_ns, first_size), .., (last_ns, last_size)] = thousands;
    Row { agree: last_size < 1.1 * first_size, ..Row::new(last_ns) }
        .figure("first_thousand_ns", first_ns)
        .figure("first_save_kb", first_size / 1e3)
        .figure("last_save_kb", last_size / 1e3)
}

/// One advance of eight hours for 500 squads of ten. Our time is that for an army of whom all were just wounded.
pub(super) fn skip_hours(_: Effort) -> Row {
    let [(calm, calm_agrees), (wounded, wounded_agrees)] = [0.0, 0.8].map(|wound: f32| {
        let mut crowd = squad_crowd();
        let agents: Vec<_> = (0..500).flat_map(|number| enlist_squad(&mut crowd, number)).collect();
        for &agent in &agents {
            crowd.notify(agent, EventId::named("damage"), &[wound.into()]).expect("the event exists");
        }
        let took = nanoseconds(|| crowd.advance(Duration::from_secs(8 * 3600)));
        (took, agents.iter().all(|&agent| crowd.number(agent, KeyId::named("fear")) == Ok(0.0)))
    });
    Row { agree: calm_agrees && wounded_agrees, ..Row::new(wounded) }.figure("calm_ms", calm / 1e6)
}
