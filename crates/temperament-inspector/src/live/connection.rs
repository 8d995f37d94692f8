//! The threads that follow a game and its files. The game is found again when either side has gone.

use std::io::{self, ErrorKind};
use std::sync::{Mutex, PoisonError, Weak};
use std::time::Duration;

use temperament_link::{Address, Connection, Status};

use crate::Error;
use crate::server::STACK_BYTES;
use crate::session::Session;

const BETWEEN_TRIES: Duration = Duration::from_millis(250);

/// Fails if the game refuses the first try. One that is not there yet is waited for.
pub(crate) fn attach(address: Address, session: Weak<Mutex<Session>>) -> Result<(), Error> {
    let first = Connection::open(&address);
    if let Some(refusal) = first.as_ref().err().filter(|error| error.kind() == ErrorKind::PermissionDenied) {
        return Err(Error::Refused(format!("cannot attach to the game at {address}: {refusal}")));
    }
    let watched = session.clone();
    let follow = move || {
        let mut opened = first;
        while follow(opened, &session).is_some() {
            std::thread::sleep(BETWEEN_TRIES);
            opened = Connection::open(&address);
        }
    };
    // Edits in a text editor reach the game even while no page asks about them.
    let watch = move || {
        while with(&watched, Session::refresh).is_some() {
            std::thread::sleep(BETWEEN_TRIES);
        }
    };
    let thread = || std::thread::Builder::new().stack_size(STACK_BYTES);
    thread()
        .spawn(follow)
        .and_then(|_| thread().spawn(watch))
        .map(drop)
        .map_err(|error| Error::Refused(format!("cannot start a thread: {error}")))
}

/// Returns when the connection ends, with `None` if the server has too.
fn follow(opened: io::Result<(Connection, Status)>, session: &Weak<Mutex<Session>>) -> Option<()> {
    let absence = match opened {
        Ok((mut connection, status)) => {
            with(session, |session| session.game().map(|(game, _)| game.connect(connection.orders(), status)))?.ok();
            loop {
                let received = match connection.receive() {
                    Ok(received) => received,
                    Err(error) if error.kind() == ErrorKind::InvalidData => break Some(refusal(&error)),
                    Err(_) => break None,
                };
                let taken = with(session, |session| {
                    let taken = session.game().and_then(|(game, project)| game.receive(received, project));
                    session.catch_up();
                    taken
                });
                if let Err(error) = taken? {
                    break Some(error.to_string());
                }
            }
        }
        Err(error) if error.kind() == ErrorKind::ConnectionRefused => None,
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Some("The game does not answer.".to_owned())
        }
        Err(error) => Some(refusal(&error)),
    };
    with(session, |session| session.game().map(|(game, _)| game.disconnect(absence))).map(drop)
}

fn refusal(error: &io::Error) -> String {
    format!("The game cannot be attached to: {error}.")
}

fn with<T>(session: &Weak<Mutex<Session>>, work: impl FnOnce(&mut Session) -> T) -> Option<T> {
    Some(work(&mut session.upgrade()?.lock().unwrap_or_else(PoisonError::into_inner)))
}
