//! Each end of the link, against a stand-in for the other on a loopback port of this process.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, LazyLock};

use ciborium::Value;
use temperament::{Definitions, EntityId, EventId, KeyId, Replay, TacticId};
use temperament_fuzz::common::Dice;
use temperament_fuzz::kit::{game, values};

use crate::client::{Connection, Received};
use crate::listener::Listener;
use crate::mailbox::{CrowdTap, Feed, Mailbox};
use crate::messages::{Greeting, HEAD_BYTES, Intervention, MESSAGE, News, Order, VERSION, body_length, encode};
use crate::token::Token;

const TOKEN: &str = "fuzzing-token";

// Each input would otherwise use up a port for a minute.
static GAME: LazyLock<TcpListener> = LazyLock::new(listen);
static STAND_IN: LazyLock<TcpListener> = LazyLock::new(listen);

fn listen() -> TcpListener {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap()
}

/// A greeting, and orders of each kind.
pub fn orders(definitions: &Definitions, with_reload: bool) -> Vec<u8> {
    let (person, agent) = (Some(EntityId(1)), game::crowd_of(definitions).agents().pop());
    let interventions = [
        definitions.events().next().map(|event| Intervention::Notify(EventId::named(event), person, vec![0.5.into()])),
        definitions.keys().next().map(|key| Intervention::Set(KeyId::named(key), 0.5.into())),
        definitions.tactics().next().map(|tactic| Intervention::Force(TacticId::named(tactic), person)),
        Some(Intervention::Release),
    ];
    let mut orders = vec![Order::Ping, Order::Pause(true), Order::Step];
    orders.extend(interventions.into_iter().filter_map(|one| Some(Order::Intervene(agent?, one?))));
    orders.extend(with_reload.then(|| Order::Reload(Box::new(definitions.into()))));

    let mut bytes = Vec::new();
    encode(MESSAGE, &Greeting { token: TOKEN.to_owned(), version: VERSION.to_owned() }, &mut bytes).unwrap();
    orders.iter().for_each(|order| encode(MESSAGE, order, &mut bytes).unwrap());
    bytes
}

/// Changes what one frame holds, or drops or repeats a frame.
pub fn damage(mut bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut frames = Vec::new();
    while let Some(length) = bytes.first_chunk().and_then(|&head| body_length(head, bytes.len() - HEAD_BYTES).ok()) {
        frames.push(bytes.split_off(..HEAD_BYTES + length).unwrap().to_vec());
    }
    if frames.is_empty() {
        return bytes.to_vec();
    }
    let [one, other] = [(); 2].map(|()| dice.below(frames.len()));
    match ciborium::from_reader::<Value, _>(&frames[one][HEAD_BYTES..]) {
        Ok(mut value) if !dice.one_in(5) => {
            values::damage(&mut value, dice);
            let kind = std::mem::take(&mut frames[one])[HEAD_BYTES - 1];
            encode(kind, &value, &mut frames[one]).unwrap();
        }
        _ if dice.one_in(2) => _ = frames.remove(one),
        _ => frames.insert(other, frames[one].clone()),
    }
    frames.concat()
}

/// Sends these bytes to a game. Gives what it has answered, unless it has refused them.
pub fn play_game(definitions: &Definitions, mut sent: &[u8]) -> Option<Vec<u8>> {
    let (mut crowd, mailbox, mut dice) = (game::crowd_of(definitions), Mailbox::default(), Dice::new(0));
    crowd.set_tap(Some(Arc::new(CrowdTap { mailbox: mailbox.clone(), number: 0 })));
    mailbox.open().can_pause = true;
    GAME.set_nonblocking(true).unwrap();
    let mut listener = Listener::new(GAME.try_clone().unwrap(), Token::new(TOKEN).unwrap(), mailbox.clone());

    let (mut stream, mut answer) = (TcpStream::connect(GAME.local_addr().unwrap()).unwrap(), Vec::new());
    stream.set_nonblocking(true).unwrap();
    stream.set_nodelay(true).unwrap();
    for left in (1..=5).rev() {
        // In three parts, which cut through frames.
        let part = &sent[..sent.len() / (left.max(3) - 2)];
        sent = &sent[stream.write(part).unwrap_or(0)..];
        listener.look();
        game::play(&mut crowd, 1, &mut dice);
        listener.look();
        stream.read_to_end(&mut answer).ok();
    }
    let is_attached = mailbox.open().attachment.feed == Feed::On;
    game::try_crowd(&mut crowd, 1);
    is_attached.then_some(answer)
}

/// Sends these bytes to an inspector's connection, and replays what they hold. False if no tick is replayed.
pub fn follow_game(sent: &[u8]) -> bool {
    let address = format!("{}/{TOKEN}", STAND_IN.local_addr().unwrap()).parse().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| -> io::Result<u64> {
            let (mut stream, _) = STAND_IN.accept()?;
            stream.write_all(sent)?;
            stream.shutdown(Shutdown::Write)?;
            io::copy(&mut stream, &mut io::sink())
        });
        let Ok((mut connection, _)) = Connection::open(&address) else { return false };
        let (mut replay, mut has_ticked) = (None, false);
        while let Ok(received) = connection.receive() {
            match (received, &mut replay) {
                (Received::News(News::Start { crowd, .. }), _) => replay = Replay::new(*crowd).ok(),
                (Received::Tick(tick), Some(replay)) => {
                    let is_fed = tick.calls().is_ok_and(|calls| replay.feed(calls).is_ok());
                    has_ticked |= is_fed && replay.tell(&mut Vec::new()) == Ok(true);
                }
                _ => {}
            }
        }
        has_ticked
    })
}
