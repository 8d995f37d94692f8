//! The link's thread: it admits an inspector, takes its orders, and sends it the game's calls.

use std::collections::VecDeque;
use std::io;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use crate::mailbox::{Feed, Mailbox, Outgoing};
use crate::messages::{Greeting, MESSAGE, News, Order, Status, TICK, VERSION};
use crate::peer::Peer;
use crate::token::Token;

/// The thread looks by the clock, so that the game's thread never makes a system call to wake it.
const BETWEEN_LOOKS: Duration = Duration::from_millis(5);
const BETWEEN_LOOKS_ALONE: Duration = Duration::from_millis(50);
/// Each inspector costs the game a save.
const BETWEEN_ADMISSIONS: Duration = Duration::from_secs(1);

/// Connections that have not shown the token. A further one takes the place of the oldest.
const MOST_STRANGERS: usize = 16;
const MOST_GREETING_BYTES: usize = 256;
const MOST_ORDER_BYTES: usize = 256 << 20;
/// Interventions and steps that may wait for a game which does not think.
const MOST_WAITING: usize = 256;

pub(crate) struct Listener {
    socket: TcpListener,
    token: Token,
    mailbox: Mailbox,
    strangers: VecDeque<Peer>,
    /// With the status that it was last sent.
    inspector: Option<(Peer, Status)>,
    next_admission: Instant,
}

impl Listener {
    pub(crate) fn new(socket: TcpListener, token: Token, mailbox: Mailbox) -> Self {
        Self { socket, token, mailbox, strangers: VecDeque::new(), inspector: None, next_admission: Instant::now() }
    }

    pub(crate) fn run(mut self) {
        while !self.mailbox.open().is_closed {
            self.look();
            std::thread::park_timeout(if self.inspector.is_some() { BETWEEN_LOOKS } else { BETWEEN_LOOKS_ALONE });
        }
    }

    /// Does all that can be done without waiting.
    pub(crate) fn look(&mut self) {
        if let Some((peer, told)) = &mut self.inspector
            && take_orders(peer, &self.mailbox).and_then(|()| send_news(peer, told, &self.mailbox)).is_err()
        {
            self.inspector = None;
            // Dropped once the lock is free.
            let _ended = std::mem::take(&mut self.mailbox.open().attachment);
        }
        self.meet_strangers();
    }

    fn meet_strangers(&mut self) {
        for stream in self.socket.incoming().map_while(Result::ok).take(MOST_STRANGERS) {
            self.strangers.extend(Peer::new(stream));
            self.strangers.drain(..self.strangers.len().saturating_sub(MOST_STRANGERS));
        }
        if self.inspector.is_none() && Instant::now() < self.next_admission {
            return;
        }
        for mut stranger in std::mem::take(&mut self.strangers) {
            match stranger.receive(MOST_GREETING_BYTES) {
                Ok(Some(greeting)) => self.answer(stranger, &greeting),
                Ok(None) => self.strangers.push_back(stranger),
                Err(_) => {}
            }
        }
    }

    fn answer(&mut self, mut stranger: Peer, Greeting { token, version }: &Greeting) {
        let refusal = if !self.token.is(token) {
            "its token is another one".to_owned()
        } else if version != VERSION {
            format!("it runs temperament {VERSION}, and the inspector is {version}")
        } else if self.inspector.is_some() {
            "another inspector is attached".to_owned()
        } else {
            return self.admit(stranger);
        };
        stranger.queue(MESSAGE, &News::Refused(refusal)).and_then(|()| stranger.flush()).ok();
    }

    /// The first status tells the inspector that it has been admitted.
    fn admit(&mut self, mut inspector: Peer) {
        let status = self.mailbox.open().status();
        if inspector.queue(MESSAGE, &News::Status(status)).is_ok() {
            self.mailbox.open().attachment.feed = Feed::Wanted;
            (self.inspector, self.next_admission) = (Some((inspector, status)), Instant::now() + BETWEEN_ADMISSIONS);
        }
    }
}

fn take_orders(peer: &mut Peer, mailbox: &Mailbox) -> io::Result<()> {
    let mut files = None;
    for _ in 0..MOST_WAITING {
        let Some(order) = peer.receive(MOST_ORDER_BYTES)? else { break };
        let mut contents = mailbox.open();
        let (can_pause, attachment) = (contents.can_pause, &mut contents.attachment);
        match order {
            Order::Ping => {}
            Order::Pause(is_paused) => (attachment.is_paused, attachment.steps) = (is_paused && can_pause, 0),
            Order::Step => {
                (attachment.is_paused, attachment.steps) = (can_pause, (attachment.steps + 1).min(MOST_WAITING as u32));
            }
            Order::Reload(latest) => files = Some(latest),
            Order::Intervene(agent, intervention) if attachment.interventions.len() < MOST_WAITING => {
                attachment.interventions.push((agent, intervention));
            }
            Order::Intervene(..) => {
                drop(contents);
                peer.queue(MESSAGE, &News::Failed("too many changes wait for the game's next tick".to_owned()))?;
            }
        }
    }
    match files.map(|files| files.load()) {
        Some(Ok(definitions)) => mailbox.open().attachment.reload = Some(definitions),
        Some(Err(faults)) => peer.queue(MESSAGE, &News::Failed(format!("the game cannot load the edit:\n{faults}")))?,
        None => {}
    }
    Ok(())
}

fn send_news(peer: &mut Peer, told: &mut Status, mailbox: &Mailbox) -> io::Result<()> {
    let (outgoing, status) = {
        let mut contents = mailbox.open();
        contents.attachment.waiting_calls = 0;
        (std::mem::take(&mut contents.attachment.outgoing), contents.status())
    };
    for one in outgoing {
        match one {
            Outgoing::News(news) => peer.queue(MESSAGE, &news)?,
            Outgoing::Tick(calls) => peer.queue(TICK, &calls)?,
        }
    }
    if std::mem::replace(told, status) != status {
        peer.queue(MESSAGE, &News::Status(status))?;
    }
    peer.flush()
}
