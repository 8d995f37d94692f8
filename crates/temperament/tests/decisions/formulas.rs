//! What formulas and curves come to.

use crate::game::Game;

fn value_of(sections: &str, formula: &str, n: f32) -> String {
    let mut game = Game::with(&format!("{sections} values: {{\"result\": {formula:?}}}"), r#"Do("a")"#);
    game.set("n", n).get("result").to_string()
}

#[test]
fn operators_and_functions_give_the_documented_results() {
    let cases = [
        ("-n ^ 2", "-4"),
        ("n ^ 3 ^ 2", "512"),
        ("7 - n - 1", "4"),
        ("8 / n / 2 + 1 * n", "4"),
        ("not n > 3", "true"),
        ("!p && n == 2 || q", "true"),
        ("q and p or n != 2", "false"),
        ("(n >= 2) + (n <= 1) + true", "2"),
        ("min(n, 5, -1) + max(n, 3)", "2"),
        ("abs(-n) + floor(n + 0.9) + sqrt(8 * n)", "8"),
        ("clamp(n, 0, 1) + lerp(10, 20, n)", "31"),
        ("if(n > 1, 'many', 'few')", "\"many\""),
        ("distance(point(n, 0), point(5, 4))", "5"),
        ("point(n, 3).y + count(foes)", "3"),
        ("exists(n) and not exists(m)", "true"),
        ("n / m", "0"),
        ("sqrt(-n)", "0"),
    ];
    for (formula, expected) in cases {
        assert_eq!(value_of("", formula, 2.0), expected, "{formula}");
    }
}

#[test]
fn every_curve_clamps_its_input_and_its_output() {
    let cases = [
        ("Linear()", "0 0.25 0.5 1"),
        ("Linear(from: 2, to: -1)", "1 1 0.5 0"),
        ("Power()", "0 0.063 0.25 1"),
        ("Power(exponent: 0.5)", "0 0.5 0.707 1"),
        ("Logistic()", "0.007 0.076 0.5 0.993"),
        ("Logistic(middle: 0.25, steepness: -4)", "0.731 0.5 0.269 0.047"),
        ("Step()", "0 0 1 1"),
        ("Bell()", "0.044 0.458 1 0.044"),
        ("Points([(0.1, 0.2), (0.4, 0.8), (0.6, 0)])", "0.2 0.5 0.4 0"),
        ("Points([(0.5, 0.3)])", "0.3 0.3 0.3 0.3"),
        ("Named(\"steep\")", "0 0.016 0.125 1"),
        ("Step(at: \"nerve\")", "0 1 1 1"),
        ("Points([(0, \"nerve\"), (\"2 * nerve\", 1)])", "0.25 0.625 1 1"),
    ];
    for (curve, expected) in cases {
        let sections = format!(
            r#"traits: {{"nerve": (default: 0.25)}}, curves: {{"shape": {curve}, "steep": Power(exponent: 3)}},"#
        );
        assert_eq!([-1.0, 0.25, 0.5, 2.0].map(|x| value_of(&sections, "shape(n)", x)).join(" "), expected, "{curve}");
    }
}

#[test]
fn a_curve_s_parameters_follow_an_emotion_as_it_fades() {
    let mut game = Game::with(
        r#"emotions: {"fear": (decay: Linear(0.5))},
        tactics: {"x": (consider: [(input: 0.525, curve: Step(at: "1 - fear"))], node: Do("a"))}"#,
        r#"Choose(tactics: ["x"])"#,
    );
    game.says("").set("fear", 1.0).says("[x], start a").is_quiet_for(10).after(0.1).says("preempted a");
}
