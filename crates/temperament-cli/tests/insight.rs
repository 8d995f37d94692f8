//! `explain`, `plot`, `sweep`, `inspect` and `run --report` give the right figures and refuse wrong usage.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

const PROJECT: &str = r#"(
    traits: {"bravery": (default: 0.5), "humour": ()},
    emotions: {"fear": (decay: Linear(0), rest: "0.5 - 0.5 * bravery")},
    events: {"scream": (emotions: {"fear": 0.3})},
    curves: {"nerve": Step(at: "bravery")},
    actions: {"stand": (), "run": ()},
    tactics: {
        "hold": (weight: "bravery", node: Do("stand")),
        "flee": (consider: [(input: "min(fear, 1 < 2)", curve: Linear(from: 0, to: 1))], node: Do("run")),
        "joke": (when: "humour > 0.9", consider: [(input: "humour", curve: Named("nerve"))], node: Do("stand")),
    },
    characters: {"sentry": (brain: Choose(tactics: ["hold", "flee", "joke"], momentum: 1))},
    scenarios: {
        "night": (
            step: 1,
            length: 10,
            agents: {"ada": (character: "sentry"), "=bo": (character: "sentry")},
            actions: {"stand": Runs, "run": Runs},
            script: [(4, Event("ada", "scream")), (5, Doing("ada", "flee"))],
        ),
    },
)"#;

struct Ran {
    status: i32,
    output: String,
    errors: String,
    folder: TempDir,
}

/// Runs a command on the project, with these further arguments.
fn run(command: &str, arguments: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("watch.ron"), PROJECT).unwrap();
    let mut program = cargo_bin_cmd!("temperament");
    let ended = program.current_dir(&folder).args([command, "watch.ron"]).args(arguments.split_whitespace()).output();
    let (ended, text) = (ended.unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    Ran { status: ended.status.code().unwrap(), output: text(ended.stdout), errors: text(ended.stderr), folder }
}

impl Ran {
    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

#[test]
fn explain_says_why_and_why_not() {
    let output = run("explain", "--agent ada --at 4.5").output;
    assert!(output.starts_with("ada, sentry at 4 s: run\n"), "{output}");
    assert!(output.contains("why not hold? flee scores at least as much\n  it wins with `"), "{output}");
    assert!(output.contains("`humour` at 0.901 instead of 0.5"), "{output}");

    let json: serde_json::Value =
        serde_json::from_str(&run("explain", "--agent ada --why-not flee --json").output).unwrap();
    assert_eq!((json["why_not"].as_array().unwrap().len(), &json["explanation"]["actions"][0]), (1, &"stand".into()));
    let suggestions = json["why_not"][0]["suggestions"].as_array().unwrap();
    assert!(suggestions.iter().any(|one| one["name"] == "fear" && one["to"] == 0.501));
}

#[test]
fn sweep_counts_each_tactics_time_at_any_thread_count() {
    let ran = run("sweep", "--trait bravery=0..1:3 --agent ada --seeds 2 --threads 1 --plot sweep.svg");
    let rows: Vec<&str> = ran.output.lines().collect();
    assert_eq!(
        (rows[0], rows.len()),
        ("trait.bravery,seed,agent,kind,name,starts,seconds,share,failed_expectations", 31)
    );
    // With no bravery, fear rests at 0.5 from the first tick.
    for row in
        ["0,0,ada,tactic,flee,1,10,1.0000,0", "0.5,1,ada,tactic,flee,1,6,0.6000,0", "1,1,ada,tactic,flee,0,0,0.0000,1"]
    {
        assert!(rows.contains(&row), "{row} is not in\n{}", ran.output);
    }
    assert_eq!((ran.status, ran.errors.as_str()), (0, "6 runs. Never won: joke.\n"));
    assert!(ran.file("sweep.svg").contains("night: ada"));
    let parallel = run("sweep", "--trait bravery=0,0.5,1 --agent ada --seeds 2 --threads 3 --csv sweep.csv");
    assert_eq!(parallel.file("sweep.csv"), ran.output);
}

#[test]
fn sweep_runs_every_combination_and_keeps_names_as_text() {
    let ran = run("sweep", "--trait bravery=0.2,0.8 --trait humour=0,1");
    assert_eq!(ran.errors, "4 runs. There is no tactic that never won.\n");
    assert!(ran.output.contains("\n0.8,1,,'=bo,tactic,joke,1,10,"), "{}", ran.output);
    assert!(ran.output.contains("\n0.8,0,,'=bo,tactic,joke,0,0,"), "{}", ran.output);
}

#[test]
fn plot_draws_a_curve_for_each_value() {
    let svg = run("plot", "--curve nerve --trait bravery=0.25,0.75").output;
    let heights = |line: &str| -> Vec<String> {
        let points = line.split("points=\"").nth(1).unwrap_or_default().split('"').next().unwrap_or_default();
        points.split_whitespace().map(|point| point.split_once(',').unwrap().1.to_owned()).collect()
    };
    let curves = svg.lines().map(heights).filter(|heights| heights.len() == 201);
    let steps: Vec<_> = curves.map(|heights| heights.iter().position(|height| *height != heights[0])).collect();
    assert_eq!(steps, [Some(50), Some(150)]);
    assert!(svg.contains("bravery 0.25") && svg.contains("bravery 0.75"));
    assert!(run("plot", "--trait humour").errors.contains("the same for every value"));
    assert!(run("plot", "--tactic flee -o flee.svg").file("flee.svg").contains("min(fear, 1 &lt; 2)"));
}

#[test]
fn a_report_is_written_beside_the_usual_output() {
    let ran = run("run", "--json --report night.html");
    assert_eq!((ran.status, &ran.output), (0, &run("run", "--json").output));
    assert!(ran.file("night.html").contains(r#""title":"watch.ron""#));
    let ran = run("run", "--report watch.ron");
    assert_eq!((ran.status, ran.file("watch.ron").as_str()), (2, PROJECT));
}

#[test]
fn no_output_replaces_a_file_of_the_project() {
    for (command, arguments) in [("plot", "-o watch.ron"), ("sweep", "--csv watch.ron")] {
        let ran = run(command, arguments);
        assert!(ran.status != 0 && ran.file("watch.ron") == PROJECT, "{command}");
    }
}

#[test]
fn a_recording_becomes_a_report_in_either_form() {
    for name in ["night.recording", "night.ron"] {
        let ran = run("run", &format!("--record {name}"));
        let inspect = || {
            cargo_bin_cmd!("temperament")
                .current_dir(&ran.folder)
                .args(["inspect", name, "--report", "a.html"])
                .assert()
        };
        inspect().success();
        assert!(ran.file("a.html").contains(r#"[4.0,"event","scream"]"#));
        let whole = fs::read(ran.folder.path().join(name)).unwrap();
        fs::write(ran.folder.path().join(name), &whole[..whole.len() / 2]).unwrap();
        inspect().code(1);
    }
}

#[test]
fn wrong_usage_is_named() {
    for (command, arguments, message) in [
        ("explain", "", "--agent"),
        ("explain", "--agent eve", "no agent is named `eve`"),
        ("explain", "--agent ada --at 11", "ends at 10 s"),
        ("explain", "--agent ada --why-not flea", "did you mean `flee`"),
        ("plot", "--curve nerv", "did you mean `nerve`"),
        ("plot", "--tactic hold", "no curve to draw"),
        ("plot", "--trait bravery=0..2", "from 0 to 1"),
        ("sweep", "--trait fear", "not a trait"),
        ("sweep", "--trait bravery=1..0", "expected NAME"),
        ("sweep", "--trait bravery --trait bravery", "twice"),
        ("sweep", "--trait bravery=0..1:1000 --seeds 1000", "over the limit"),
        ("inspect", "--scenario nigt", "did you mean `night`"),
        ("inspect", "--report night.html", "run --report"),
    ] {
        let ran = run(command, arguments);
        assert!(ran.status == 2 && ran.errors.contains(message), "{command} {arguments}: {}", ran.errors);
    }
}
