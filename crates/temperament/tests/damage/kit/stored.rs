//! Saves, saved agents and recordings.
//!
//! A sample is one byte that chooses its project, and then the CBOR from inside the file. It is given a header and a
//! checksum as it is opened, so damage reaches the contents. A sample that starts as a file does is opened as it is.

use std::sync::LazyLock;

use ciborium::Value;
use temperament::{Crowd, Definitions, Playback, Recording, Replay, Save, SavedAgent};

use super::{game, projects};
use crate::common::Dice;

const LARGEST_SAMPLE: usize = 30_000;

pub static PROJECTS: LazyLock<Vec<Definitions>> = LazyLock::new(|| {
    projects::samples().iter().map(|bytes| projects::loader(bytes).load(projects::ROOT).unwrap()).collect()
});

fn sample(project: usize, file: &[u8]) -> Vec<u8> {
    [vec![project as u8], miniz_oxide::inflate::decompress_to_vec(&file[32..]).unwrap()].concat()
}

fn is_whole_file(sample: &[u8]) -> bool {
    sample.starts_with(b"TMPR") || sample.starts_with(b"//")
}

fn file(mark: &[u8; 8], sample: &[u8]) -> Vec<u8> {
    if is_whole_file(sample) {
        return sample.to_vec();
    }
    let plain = sample.get(1..).unwrap_or_default();
    let body = miniz_oxide::deflate::compress_to_vec(plain, 0);
    let lengths = [body.len() as u64, plain.len() as u64].map(u64::to_le_bytes).concat();
    let header = [&mark[..], &1_u32.to_le_bytes(), &lengths].concat();
    [&header[..], &crc32fast::hash(&[&header[..], &body].concat()).to_le_bytes(), &body].concat()
}

fn project(sample: &[u8]) -> &'static Definitions {
    &PROJECTS[sample.first().filter(|_| !is_whole_file(sample)).map_or(0, |&byte| usize::from(byte) % PROJECTS.len())]
}

/// A crowd that has been played with, on so small a budget that its searches are pending.
fn busy_crowd(definitions: &Definitions, seed: u64) -> Crowd {
    let mut crowd = game::crowd_of(definitions);
    let mut settings = crowd.settings();
    settings.expansions_per_agent = [2, 30, 1000][seed as usize % 3];
    crowd.configure(settings);
    game::play(&mut crowd, 4 + 4 * seed as usize, &mut Dice::new(seed));
    crowd.think();
    crowd
}

pub fn saves() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for (index, definitions) in PROJECTS.iter().enumerate() {
        for seed in 0..3 {
            let mut crowd = busy_crowd(definitions, seed);
            samples.push(sample(index, &crowd.save().to_bytes()));
            let agent = crowd.agents().pop().filter(|_| seed == 2);
            samples.extend(agent.map(|agent| sample(index, &crowd.extract_agent(agent).unwrap().to_bytes())));
        }
        for name in definitions.scenarios().take(8) {
            let mut playback = Playback::new(definitions, name).unwrap();
            if playback.crowd().len() <= 12 {
                let ticks = (playback.length().div_duration_f64(playback.step()) as usize / 2).min(60);
                (0..=ticks).for_each(|_| _ = playback.tick(&mut Vec::new()));
                samples.push(sample(index, &playback.save().to_bytes()));
            }
        }
    }
    samples.push(busy_crowd(&PROJECTS[0], 1).save().to_ron().replacen("checksum ", "checksum none\n//", 1).into());
    samples.extend(
        ["heist.save", "wren.agent"].map(|name| std::fs::read(format!("tests/saves/format_1/{name}")).unwrap()),
    );
    samples.retain(|sample| sample.len() < LARGEST_SAMPLE);
    samples
}

pub fn recordings() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for (index, definitions) in PROJECTS.iter().enumerate() {
        let (mut crowd, mut dice) = (busy_crowd(definitions, 0), Dice::new(index as u64));
        crowd.start_recording();
        game::play(&mut crowd, 8, &mut dice);
        crowd.configure(crowd.settings());
        definitions.characters().take(1).for_each(|name| _ = crowd.spawn(name).unwrap());
        if let Some(&agent) = crowd.agents().first() {
            let saved = crowd.extract_agent(agent).unwrap();
            crowd.insert_agent(&saved).unwrap();
        }
        match index % 4 {
            0 => _ = crowd.restore(&crowd.save()).unwrap(),
            1 => _ = crowd.reload(definitions.clone()),
            _ => {}
        }
        game::play(&mut crowd, 4, &mut dice);
        samples.push(sample(index, &crowd.stop_recording().unwrap().to_bytes()));
    }
    samples.retain(|sample| sample.len() < 2 * LARGEST_SAMPLE);
    samples
}

pub fn damage(sample: &[u8], dice: &mut Dice) -> Vec<u8> {
    let contents = sample.get(1..).filter(|_| !is_whole_file(sample));
    let Some(mut value) = contents.and_then(|plain| ciborium::from_reader::<Value, _>(plain).ok()) else {
        return super::texts::damage(sample, dice);
    };
    (0..=dice.below(3)).for_each(|_| super::values::damage(&mut value, dice));
    // Now and then it meets another project.
    let mut damaged = vec![if dice.one_in(30) { dice.below(PROJECTS.len()) as u8 } else { sample[0] }];
    ciborium::into_writer(&value, &mut damaged).unwrap();
    damaged
}

pub fn open_save(sample: &[u8]) -> bool {
    let definitions = project(sample);
    let Ok(save) = Save::from_bytes(&file(b"TMPRSAVE", sample)) else {
        let Ok(agent) = SavedAgent::from_bytes(&file(b"TMPRAGNT", sample)) else { return false };
        let mut crowd = Crowd::new(definitions.clone(), 0);
        return crowd.insert_agent(&agent).map(|_| game::try_crowd(&mut crowd, 4)).is_ok();
    };
    if let Ok((mut playback, _)) = Playback::load(definitions, &save) {
        (0..10).for_each(|_| _ = playback.tick(&mut Vec::new()));
        playback.save();
    }
    let Ok((mut crowd, report)) = Crowd::load(definitions.clone(), &save) else { return false };
    report.to_string();
    game::try_crowd(&mut crowd, 4);
    true
}

pub fn open_recording(sample: &[u8]) -> bool {
    let Ok(recording) = Recording::from_bytes(&file(b"TMPRTAPE", sample)) else { return false };
    // Loading the recording's own project takes most of the time, so only some do.
    let replay = match sample.len() % 4 {
        0 => Replay::new(recording),
        _ => Replay::with_definitions(recording, project(sample).clone()),
    };
    let Ok(mut replay) = replay else { return false };
    #[cfg(feature = "unstable-tools")]
    let _ = replay.fork().tell(&mut Vec::new());
    while replay.tick(&mut Vec::new()) != Ok(false) {}
    let (mut crowd, _) = Crowd::load(replay.crowd().definitions().clone(), &replay.crowd().save()).unwrap();
    game::try_crowd(&mut crowd, 1);
    true
}
