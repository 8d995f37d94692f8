//! Measurements and checks that every reader goes through.

use std::path::PathBuf;

use temperament_dialogue::{Act, Emotion, Reader, Reading};

fn share(cases: impl Iterator<Item = bool>) -> f32 {
    let cases: Vec<bool> = cases.collect();
    assert!(cases.len() >= 50, "too few lines to measure");
    cases.iter().filter(|&&hit| hit).count() as f32 / cases.len() as f32
}

fn is_calm(reading: &Reading) -> bool {
    Emotion::ALL.iter().all(|&emotion| !reading.shows(emotion))
}

pub fn held_out_lines() -> Vec<(&'static str, Act)> {
    let mut act = None;
    let mut lines = Vec::new();
    for line in include_str!("../../data/held-out.txt").lines() {
        if let Some(name) = line.strip_prefix('[') {
            act = Act::from_name(name.trim_end_matches(']'));
        } else if !line.is_empty() && !line.starts_with('#') {
            lines.push((line, act.expect("a heading names the act")));
        }
    }
    lines
}

pub struct ActAccuracy {
    /// Over the lines that are not neutral.
    pub acts_right: f32,
    pub left_neutral: f32,
    pub left_calm: f32,
    /// Hostile lines read as friendly and the reverse.
    pub reversed: f32,
}

pub fn measure_acts(reader: &impl Reader, retype: impl Fn(&str) -> String) -> ActAccuracy {
    let read: Vec<_> = held_out_lines().into_iter().map(|(line, act)| (act, reader.read(&retype(line)))).collect();
    let (neutral, spoken): (Vec<_>, Vec<_>) = read.into_iter().partition(|(act, _)| *act == Act::Neutral);
    let opposed = |a: Act, b: Act| (a.is_hostile() && b.is_friendly()) || (a.is_friendly() && b.is_hostile());
    let accuracy = ActAccuracy {
        acts_right: share(spoken.iter().map(|(act, reading)| reading.act() == *act)),
        left_neutral: share(neutral.iter().map(|(_, reading)| reading.act() == Act::Neutral)),
        left_calm: share(neutral.iter().map(|(_, reading)| is_calm(reading))),
        reversed: share(spoken.iter().map(|(act, reading)| opposed(*act, reading.act()))),
    };
    let ActAccuracy { acts_right, left_neutral, left_calm, reversed } = accuracy;
    println!("{} acts: {acts_right:.3} right, {reversed:.3} reversed", spoken.len());
    println!("{} neutral lines: {left_neutral:.3} neutral, {left_calm:.3} without emotion", neutral.len());
    accuracy
}

/// Swaps two letters in the middle of the longest word.
pub fn with_typo(line: &str) -> String {
    let longest = line.split(|c: char| !c.is_ascii_alphabetic()).max_by_key(|word| word.len()).unwrap();
    let mut letters = longest.as_bytes().to_vec();
    if letters.len() >= 4 {
        letters.swap(longest.len() / 2 - 1, longest.len() / 2);
    }
    line.replacen(longest, &String::from_utf8(letters).unwrap(), 1)
}

pub struct XedAccuracy {
    /// Over the lines that have an emotion.
    pub macro_f1: f32,
    pub left_neutral: f32,
}

pub fn measure_xed(reader: &impl Reader) -> XedAccuracy {
    let data = PathBuf::from(std::env::var_os("TEMPERAMENT_DATA").expect("TEMPERAMENT_DATA is set"));
    let text = std::fs::read_to_string(data.join("xed/dev.tsv")).unwrap();
    let rows = text.lines().map(|row| row.split_once('\t').unwrap()).map(|(line, labels)| (labels, reader.read(line)));
    let (neutral, felt): (Vec<_>, Vec<_>) = rows.partition(|(labels, _)| *labels == "neutral");
    let f1 = |&emotion: &Emotion| {
        let cases = || felt.iter().map(|(labels, reading)| (labels.contains(emotion.name()), reading.shows(emotion)));
        let (both, one) = (cases().filter(|(a, b)| *a && *b).count(), cases().filter(|(a, b)| a != b).count());
        (2 * both) as f32 / (2 * both + one) as f32
    };
    let macro_f1 = Emotion::ALL.iter().map(f1).sum::<f32>() / 8.0;
    let left_neutral = share(neutral.iter().map(|(_, reading)| reading.act() == Act::Neutral));
    let left_calm = share(neutral.iter().map(|(_, reading)| is_calm(reading)));
    println!("{} XED emotion lines: macro F1 {macro_f1:.3}", felt.len());
    println!("{} XED neutral lines: {left_neutral:.3} neutral, {left_calm:.3} without emotion", neutral.len());
    XedAccuracy { macro_f1, left_neutral }
}

pub fn check_unreadable_text(reader: &impl Reader) {
    for line in ["", "  \t\n", "?!...", "🙂🙂", "\0\u{7f}\u{202e}", "你这个笨蛋", "Ты идиот", "'*@*'", "xqzt vbnk"]
    {
        assert_eq!(reader.read(line), Reading::default(), "{line:?}");
    }
    let foreign = [
        "Eres un idiota y te voy a matar",
        "Merci beaucoup, mon ami, je suis content",
        "Die Katze will nicht in die Stadt gehen",
        "Du bist ein Idiot und ich hasse dich",
        "Mi dispiace molto per ieri sera",
        "Ik heb geen idee waar de winkel is",
    ];
    let long = ["you idiot ".repeat(100_000), "a".repeat(1_000_000), "é".repeat(999), "thanks! ".repeat(150)];
    for line in foreign.into_iter().chain(long.iter().map(String::as_str)) {
        let reading = reader.read(line);
        let start: String = line.chars().take(40).collect();
        assert!(reading.act() == Act::Neutral || reading.confidence() < 0.35, "{start}: {reading:?}");
        assert!(is_calm(&reading), "{start}: {reading:?}");
    }
}

pub fn check_negation(reader: &impl Reader) {
    for (plain, act, negated) in [
        ("you're stupid", Act::Insult, "you're not stupid"),
        ("I think you are a cretin", Act::Insult, "I don't think you are a cretin"),
        ("I will hurt you", Act::Threat, "I won't hurt you"),
        ("im gonna stab you", Act::Threat, "im not gonna stab you"),
        ("sorry", Act::Apology, "not sorry"),
        ("I am sorry about the cart", Act::Apology, "I am not sorry about the cart"),
        ("you are brave", Act::Praise, "you are not brave"),
        ("I promise to come", Act::Promise, "I can't promise to come"),
    ] {
        assert_eq!(reader.read(plain).act(), act, "{plain}");
        let found = reader.read(negated).act();
        assert!(found != act && !(act.is_hostile() && found.is_hostile()), "{negated}: {found}");
    }
}
