//! A condition in a tree gives what the same formula gives as a value, however the tree has it compiled.

use temperament::{ActionId, Crowd, Definitions, KeyId};

use crate::common::{Dice, STEP};

fn condition(dice: &mut Dice, depth: usize) -> String {
    let comparison = ["<", "<=", ">", ">=", "==", "!="][dice.below(6)];
    match dice.below(if depth == 0 { 8 } else { 20 }) {
        0..=4 => format!("{} {comparison} {}", ["x", "y"][dice.below(2)], dice.below(3) as f32 - 1.0),
        5 => "flag".to_owned(),
        6 => "either".to_owned(),
        7 => format!("x {comparison} y"),
        8..=11 => format!("not ({})", condition(dice, depth - 1)),
        12..=15 => format!("({}) and ({})", condition(dice, depth - 1), condition(dice, depth - 1)),
        _ => format!("({}) or ({})", condition(dice, depth - 1), condition(dice, depth - 1)),
    }
}

#[test]
fn a_when_follows_its_formula_through_every_change() {
    let mut held = 0;
    for seed in 0..200 {
        let mut dice = Dice::new(seed);
        let test = condition(&mut dice, seed as usize % 4);
        let text = format!(
            r#"(blackboard: {{"x": Number(0), "y": Number(0), "flag": Bool(false)}}, actions: {{"yes": (), "no": ()}},
                values: {{"either": "flag or y > 0", "test": "{test}"}},
                characters: {{"npc": (brain: ReactiveFallback([When(test: "{test}", node: Do("yes")), Do("no")]))}})"#
        );
        let mut crowd = Crowd::new(Definitions::from_text(&text).unwrap(), 1);
        let agent = crowd.spawn("npc").unwrap();
        for _ in 0..30 {
            match dice.below(3) {
                2 => crowd.set(agent, KeyId::named("flag"), dice.one_in(2)),
                key => crowd.set(agent, KeyId::named(["x", "y"][key]), [-1.0, -0.0, 0.0, 0.5, 1.0][dice.below(5)]),
            }
            .unwrap();
            crowd.tick(STEP);
            let holds = crowd.number(agent, KeyId::named("test")).unwrap() == 1.0;
            let running: Vec<_> = crowd.running_actions(agent).unwrap().map(|run| run.action).collect();
            assert_eq!(running, [ActionId::named(if holds { "yes" } else { "no" })], "{test}");
            held += usize::from(holds);
        }
    }
    assert!((2000..4000).contains(&held), "{held} of 6,000 held");
}
