//! Pressure, and what it does to stances and emotions.

use std::time::Duration;

use super::*;

const PLAIN: &str = r#"(
    include: ["std/stances"],
    emotions: {"anger": (decay: HalfLife(5))},
    pressures: {
        "up": (limit: 10),
        "weary": (limit: -2, leak: HalfLife(100), emotions: {"anger": 0.6}),
    },
    events: {
        "push": (params: ["by"], pressure: {"up": "by"}, repeats: (worth: 1)),
        "toil": (pressure: {"weary": -1}),
    },
    actions: {"snap": (), "smile": ()},
    characters: {
        "six": (brain: ReactiveFallback([When(test: "pressure.weary < -0.5", node: Do("snap")), Do("smile")])),
        "ten": (relations: (ladder: "ten_steps")),
    },
)"#;

fn after(character: &str, pushes: &[f32]) -> (String, f32) {
    let mut scene = Scene::new(project(PLAIN), character);
    pushes.iter().for_each(|&by| scene.tell("push", ANN, &[by.into()]));
    (scene.toward(ANN).stance, scene.toward(ANN).pressure)
}

#[test]
fn a_stance_moves_at_one_and_restarts_just_past_the_edge() {
    assert_eq!(after("six", &[0.5, 0.25]), ("neutral".into(), 0.75));
    assert_eq!(after("six", &[0.1; 10]), ("open".into(), -0.75));
    assert_eq!(after("six", &[-1.0]), ("guarded".into(), 0.75));
    assert_eq!(after("six", &[-1.0, 0.25]), ("neutral".into(), -0.75));
    assert_eq!(after("six", &[-1.0, -1.5]), ("guarded".into(), -0.75));
    assert_eq!(after("ten", &[1.0]), ("civil".into(), -0.75));
}

#[test]
fn only_one_event_of_three_moves_two_rungs() {
    assert_eq!(after("six", &[0.9, 2.9]).0, "open");
    assert_eq!(after("six", &[3.0]).0, "warm");
    assert_eq!(after("ten", &[-1e30]).0, "cold");
}

#[test]
fn pressure_does_not_pile_up_at_the_end_of_the_ladder() {
    assert_eq!(after("six", &[-3.0; 9]), ("hostile".into(), -1.0));
    assert_eq!(after("six", &[-3.0, -3.0, -3.0, 2.0]).0, "guarded");
}

#[test]
fn pressure_leaks_by_its_half_life_and_the_stance_stays() {
    let mut scene = Scene::new(project(PLAIN), "six");
    scene.tell("push", ANN, &[(-1.0).into()]);
    scene.wait(1800);
    assert!((scene.toward(ANN).pressure - 0.375).abs() < 1e-5);
    scene.wait(1_000_000);
    assert_eq!((&*scene.toward(ANN).stance, scene.toward(ANN).pressure), ("guarded", 0.0));
}

#[test]
fn rest_values_follow_the_pressure_at_any_frame_rate() {
    let anger = |frames_a_second: u32, seconds: u32| {
        let mut scene = Scene::new(project(PLAIN), "six");
        scene.tell("toil", None, &[]);
        assert!(scene.crowd.relationships(scene.agent).unwrap().is_empty());
        match frames_a_second {
            0 => scene.wait(seconds.into()),
            rate => (0..rate * seconds).for_each(|_| scene.crowd.tick(Duration::from_secs(1) / rate)),
        }
        scene.number("anger")
    };
    // Half of the limit, halved by the leak, with a few seconds of lag.
    assert!((0.15..0.165).contains(&anger(0, 100)), "{}", anger(0, 100));
    assert_eq!([anger(1, 100), anger(40, 100)], [anger(0, 100); 2]);
    assert_eq!(anger(0, 4_000_000), 0.0);
}

#[test]
fn a_sleeping_agent_wakes_when_the_pressure_has_leaked() {
    let run = |sleep: bool| {
        let mut scene = Scene::new(project(PLAIN), "six");
        let mut settings = temperament::Settings::default();
        settings.sleep = sleep;
        scene.crowd.configure(settings);
        let (mut starts, mut thinks) = (Vec::new(), 0);
        for frame in 0..1200 {
            if frame == 55 {
                scene.tell("toil", None, &[]);
            }
            scene.crowd.tick(Duration::from_millis(100));
            thinks += scene.crowd.counters().thinks;
            let mut commands = Vec::new();
            scene.crowd.take_commands(&mut commands);
            starts.extend(commands.iter().filter(|command| matches!(command, Command::Start { .. })).map(|_| frame));
        }
        (starts, thinks)
    };
    let (starts, thinks) = run(true);
    assert_eq!(starts, [0, 55, 1049]);
    assert_eq!(run(false), (starts, 1200));
    assert!(thinks < 150, "{thinks}");
}

#[test]
fn explain_names_the_events_behind_each_stance() {
    let mut scene = Scene::innkeeper();
    scene.tell("favour", ANN, &[1.0.into(), "put out the fire".into()]);
    scene.say("praise", BOB, "nice place");
    // Far more than the memories that are kept.
    (0..40).for_each(|_| scene.say("insult", BOB, "you hag"));
    scene.wait(1);

    let explanation = scene.crowd.explain(scene.agent).unwrap();
    let [ann, bob] = &explanation.relationships[..] else { panic!("{explanation}") };
    let causes =
        |of: &Relationship| of.causes.iter().map(|cause| (cause.event.clone(), cause.times)).collect::<Vec<_>>();
    assert_eq!((&*ann.stance, causes(ann)), ("open", vec![("favour".into(), 1)]));
    assert_eq!((&*bob.stance, causes(bob)), ("hostile", vec![("insult".into(), 40), ("praise".into(), 1)]));
    let text = explanation.to_string();
    for part in [
        "toward Ann: open",
        "because of favour x1: pressure +1.00, trust +0.15",
        "remembers favour \"put out the fire\"",
        "toward Bob: hostile",
        "at 0 s, insult moved it from neutral to guarded",
        "at 0 s, insult moved it from guarded to hostile",
        "friction -2.",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_friends_insult_hurts_and_a_strangers_angers() {
    let (mut friend, mut stranger) = (Scene::innkeeper(), Scene::innkeeper());
    friend.tell("befriend", ANN, &[]);
    friend.say("insult", ANN, "");
    stranger.say("insult", ANN, "");
    assert!(friend.number("sadness") > 0.2 && stranger.number("sadness") == 0.0);
    assert!(friend.number("anger") < 0.8 * stranger.number("anger"));
}
