//! What a running crowd is sent, and what it sends: both ends of the live link, and the bindings' requests.
//!
//! An input is a byte for its kind, a byte that chooses the project, and then what is sent. The link's modules are
//! compiled in here, so that the game's end runs a step at a time, with no thread and no waiting.
#![no_main]
#![expect(dead_code, reason = "only a part of the link's modules is used")]

#[path = "../../../../temperament-link/src/client.rs"]
mod client;
mod frames;
#[path = "../../../../temperament-link/src/listener.rs"]
mod listener;
#[path = "../../../../temperament-link/src/mailbox.rs"]
mod mailbox;
#[path = "../../../../temperament-link/src/messages.rs"]
mod messages;
#[path = "../../../../temperament-link/src/peer.rs"]
mod peer;
mod requests;
#[path = "../../../../temperament-link/src/token.rs"]
mod token;

use temperament_fuzz::common::Dice;
use temperament_fuzz::kit::stored::PROJECTS;
use temperament_fuzz::kit::{Format, texts};

temperament_fuzz::target!(Format { samples, damage, open });

const TO_GAME: u8 = b'g';
const TO_INSPECTOR: u8 = b'i';
const REQUESTS: u8 = b'r';
const ADDRESS: u8 = b'a';

const LARGEST_SAMPLE: usize = 30_000;

fn samples() -> Vec<Vec<u8>> {
    let mut samples = vec![[&[ADDRESS, 0], &b"127.0.0.1:4000/a-token_1/"[..]].concat()];
    for (definitions, project) in PROJECTS.iter().zip(0..=u8::MAX) {
        let orders = frames::orders(definitions, project % 3 == 0);
        let news = frames::play_game(definitions, &orders).unwrap_or_default();
        let requests = requests::sample(definitions, project.into());
        let all = [(TO_GAME, orders), (TO_INSPECTOR, news), (REQUESTS, requests)];
        samples.extend(all.map(|(kind, sent)| [vec![kind, project], sent].concat()));
    }
    samples.retain(|sample| sample.len() < LARGEST_SAMPLE);
    samples
}

fn damage(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let Some((head, sent)) = bytes.split_first_chunk::<2>() else { return bytes.to_vec() };
    let damage = if [TO_GAME, TO_INSPECTOR].contains(&head[0]) { frames::damage } else { texts::damage };
    [&head[..], &damage(sent, dice)].concat()
}

fn open(bytes: &[u8]) -> bool {
    let Some((&[kind, project], sent)) = bytes.split_first_chunk() else { return false };
    let definitions = &PROJECTS[usize::from(project) % PROJECTS.len()];
    match kind {
        TO_GAME => frames::play_game(definitions, sent).is_some(),
        TO_INSPECTOR => frames::follow_game(sent),
        REQUESTS => requests::open(definitions, &String::from_utf8_lossy(sent)),
        // It is only read, and never connected to.
        _ => String::from_utf8_lossy(sent).parse::<client::Address>().is_ok(),
    }
}
