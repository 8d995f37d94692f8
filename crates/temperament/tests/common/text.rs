//! Writing a random project as RON.

use temperament::Definitions;

use super::{ACTIONS, Amount, Kind, Node, RandomProject, Tactic, Test};

const SECTIONS: &str = r#"
    emotions: {"fear": (decay: Linear(0.25))},
    events: {"scare": (emotions: {"fear": 0.5})},
    fields: {"threat": Number(0)},
    blackboard: {
        "flag0": Bool(true), "flag1": Bool(false), "flag2": Bool(true), "flag3": Bool(false),
        "level0": Number(1), "level1": Number(2), "foes": Entities,
    },
    actions: {
        "walk": (), "look": (),
        "shoot": (needs: "flag0"),
        "reload": (effects: {"flag1": true}),
        "shout": (instant: true),
        "toggle": (instant: true, effects: {"flag2": "not flag2"}),
        "aim": (params: {"level": Number(0)}),
        "open": (needs: "flag2", effects: {"flag3": true}),
        "beg": (instant: true, expects: {"flag1": true}, cost: "level1 + fear"),
    },
    goals: {"ready": "flag1 and flag3"},"#;

impl RandomProject {
    pub fn text(&self) -> String {
        let tactics = self.tactics.iter().enumerate();
        let tactics: String =
            tactics.map(|(index, tactic)| format!("\n        \"t{index}\": ({}),", tactic_fields(tactic))).collect();
        let never = field("never", self.never.map(|tactic| format!("[\"t{tactic}\"]")));
        let before = field("before", self.before.map(|(first, later)| format!("{{\"t{first}\": \"t{later}\"}}")));
        let npc = format!("{never}{before}brain: {}", node(&self.brain));
        format!("({SECTIONS}\n    tactics: {{{tactics}\n    }},\n    characters: {{\"npc\": ({npc})}},\n)")
    }

    pub fn definitions(&self) -> Definitions {
        Definitions::from_text(&self.text()).unwrap()
    }
}

fn field(name: &str, value: Option<String>) -> String {
    value.map_or(String::new(), |value| format!("{name}: {value}, "))
}

fn test(test: Test) -> String {
    match test {
        Test::Flag(flag, holds) => format!("\"{}flag{flag}\"", if holds { "" } else { "not " }),
        Test::LevelAbove(level, bar) => format!("\"level{level} > {bar}\""),
        Test::FearAbove(sixteenths) => format!("\"fear > {}\"", (f32::from(sixteenths) + 0.5) / 16.0),
        Test::Recent(flag, steps) => format!("\"age(flag{flag}) < {}\"", (f32::from(steps) - 0.5) / 4.0),
        Test::Either(which, yes, no) => format!("\"if(flag{which}, flag{yes}, flag{no})\""),
    }
}

fn amount(amount: Amount) -> String {
    match amount {
        Amount::Fixed(number) => number.to_string(),
        Amount::Level(level) => format!("level{level}"),
    }
}

fn count(count: Amount) -> String {
    format!("\"{}\"", amount(count))
}

fn seconds(steps: Amount) -> String {
    format!("\"{} / 4\"", amount(steps))
}

fn watched(level: usize) -> String {
    format!("[\"level{level}\"]")
}

fn shared(is_shared: bool) -> Option<String> {
    is_shared.then(|| "\"shared\"".to_owned())
}

fn tactic_fields(tactic: &Tactic) -> String {
    let fear = if tactic.fearful { " + fear" } else { "" };
    let threat = if tactic.targeted { " * target.threat" } else { "" };
    [
        format!("rank: {}, threshold: {}, ", tactic.rank, tactic.threshold),
        format!("weight: \"({} / 4{fear}){threat}\", ", amount(tactic.weight)),
        field("targets", tactic.targeted.then(|| "\"foes\"".to_owned())),
        field("when", tactic.when.map(test)),
        field("exit", tactic.exit.map(test)),
        field("timeout", tactic.timeout.map(seconds)),
        field("min_duration", tactic.min_duration.map(seconds)),
        field("cooldown", tactic.cooldown.map(|(steps, _)| seconds(steps))),
        field("cooldown_name", tactic.cooldown.and_then(|(_, is_shared)| shared(is_shared))),
        field("again_after", tactic.again_after.map(watched)),
        format!("node: {}", node(&tactic.node)),
    ]
    .concat()
}

fn node(Node { kind, children }: &Node) -> String {
    let below = children.iter().map(node).collect::<Vec<_>>().join(", ");
    match kind {
        Kind::Do(action) if ACTIONS[*action] == "aim" => "Do(\"aim\", {\"level\": \"level0\"})".to_owned(),
        Kind::Do(action) => format!("Do(\"{}\")", ACTIONS[*action]),
        Kind::Check(condition) => format!("Check({})", test(*condition)),
        Kind::Wait(steps) => format!("Wait({})", seconds(*steps)),
        Kind::SetFlag(flag, holds) => format!("Set(\"flag{flag}\", {holds})"),
        Kind::SetLevel(level, number) => format!("Set(\"level{level}\", {number})"),
        Kind::Plan => "Plan(\"ready\")".to_owned(),
        Kind::Sequence
        | Kind::Fallback
        | Kind::ReactiveSequence
        | Kind::ReactiveFallback
        | Kind::SequenceWithMemory
        | Kind::Race => format!("{kind:?}([{below}])"),
        Kind::Invert | Kind::Succeed | Kind::Fail | Kind::Uninterruptible => format!("{kind:?}({below})"),
        Kind::Parallel(need) => format!("Parallel(need: AtLeast({need}), nodes: [{below}])"),
        Kind::When(first, until) => {
            format!("When(test: {}, {}node: {below})", test(*first), field("until", until.map(test)))
        }
        Kind::Retry(attempts) => format!("Retry({}node: {below})", field("attempts", attempts.map(count))),
        Kind::Repeat(times) => format!("Repeat({}node: {below})", field("times", times.map(count))),
        Kind::Timeout(steps) => format!("Timeout(seconds: {}, node: {below})", seconds(*steps)),
        Kind::Cooldown(steps, is_shared) => {
            format!("Cooldown(seconds: {}, {}node: {below})", seconds(*steps), field("name", shared(*is_shared)))
        }
        Kind::Limit(times) => format!("Limit(times: {}, node: {below})", count(*times)),
        Kind::Chance => format!("Chance(odds: 0.5, node: {below})"),
        Kind::Random => {
            let weighted =
                children.iter().enumerate().map(|(at, child)| format!("(\"level{}\", {})", at % 2, node(child)));
            format!("Random([{}])", weighted.collect::<Vec<_>>().join(", "))
        }
        Kind::Choose(choose) => format!(
            "Choose({}{}{}tactics: {:?})",
            field("progress", choose.progress.map(watched)),
            field("among", choose.among.then(|| "0.5".to_owned())),
            field("otherwise", (!children.is_empty()).then_some(below)),
            choose.tactics.iter().map(|tactic| format!("t{tactic}")).collect::<Vec<_>>(),
        ),
    }
}
