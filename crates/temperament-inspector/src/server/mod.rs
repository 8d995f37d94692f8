//! The server: who may talk to it, and where each request goes.

mod api;
mod http;

use std::io::{self, Read};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use temperament::Recording;

use self::api::Call;
use self::http::{Request, Response};
use crate::session::Session;
use crate::{Error, page};

const MOST_CONNECTIONS: usize = 64;
const PATIENCE: Duration = Duration::from_secs(20);
/// Loading and thinking recurse as deep as a tree, so a connection gets as much stack as a main thread.
const STACK_BYTES: usize = 8 << 20;

/// Serves the inspector's page on 127.0.0.1.
///
/// It answers only requests that carry the token in its [`address`](Self::address), name it as their host, and come
/// from no other site. It writes only numbers, and only into the files that the project loads.
///
/// ```no_run
/// let server = temperament_inspector::Server::for_project("trees/demo", None, 0)?;
/// println!("Open {}", server.address());
/// server.serve();
/// # Ok::<(), temperament_inspector::Error>(())
/// ```
pub struct Server {
    listener: TcpListener,
    port: u16,
    token: String,
    session: Mutex<Session>,
}

impl std::fmt::Debug for Server {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Server").field("port", &self.port).finish_non_exhaustive()
    }
}

impl Server {
    /// Shows a project's scenarios, starting with this one or else the first. Port 0 is any free port.
    ///
    /// A project with faults opens too: the page shows them until they are mended.
    pub fn for_project(path: impl AsRef<Path>, scenario: Option<&str>, port: u16) -> Result<Self, Error> {
        Self::listen(Session::of_project(path.as_ref(), scenario)?, port)
    }

    /// Shows what a game recorded, read-only. Port 0 is any free port.
    pub fn for_recording(recording: Recording, title: &str, port: u16) -> Result<Self, Error> {
        Self::listen(Session::of_recording(recording, title)?, port)
    }

    fn listen(session: Session, port: u16) -> Result<Self, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(Error::Listen)?;
        let port = listener.local_addr().map_err(Error::Listen)?.port();
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| Error::Refused(format!("cannot make a token: {error}")))?;
        Ok(Self {
            listener,
            port,
            token: format!("{:032x}", u128::from_le_bytes(secret)),
            session: Mutex::new(session),
        })
    }

    /// The address to open in a browser. Whoever has it can change the project's numbers.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Answers requests for as long as the process lives.
    pub fn serve(&self) {
        let open = &AtomicUsize::new(0);
        thread::scope(|scope| {
            for connection in self.listener.incoming() {
                let Some(stream) = connection.ok().filter(|_| open.load(Ordering::Relaxed) < MOST_CONNECTIONS) else {
                    thread::sleep(Duration::from_millis(10));
                    continue;
                };
                let converse = move || {
                    open.fetch_add(1, Ordering::Relaxed);
                    // A browser that hangs up is no fault of ours.
                    self.converse(&stream).ok();
                    open.fetch_sub(1, Ordering::Relaxed);
                };
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, converse).ok();
            }
        });
    }

    fn converse(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.set_nodelay(true)?;
        let Some(request) = Request::read(stream) else { return Ok(()) };
        self.answer(request).send(stream)?;
        // Closing with a refused body unread would reset the connection before the refusal is seen.
        stream.shutdown(Shutdown::Write)?;
        io::copy(&mut stream.take(4 << 20), &mut io::sink()).map(drop)
    }

    fn answer(&self, mut request: Request) -> Response {
        let Some(route) = self.admit(&request).map(str::to_owned) else {
            return Response::refusal("403 Forbidden", "Open the address that `temperament inspect` printed.");
        };
        match (request.method.as_str(), route.strip_prefix("api/")) {
            ("GET", None) if route.is_empty() => Response::ok("text/html", page::document(None)),
            ("POST", Some(name)) => match request.body().map(|body| Call::parse(name, &body)) {
                Some(Ok(call)) => match call.answer(&mut self.session.lock().unwrap_or_else(PoisonError::into_inner)) {
                    Ok(json) => Response::ok("application/json", json),
                    Err(error) => Response::refusal("409 Conflict", error),
                },
                Some(Err(error)) => Response::refusal("400 Bad Request", error),
                None => Response::refusal("400 Bad Request", "The request is too large, or cut short."),
            },
            _ => Response::refusal("404 Not Found", "There is no such page."),
        }
    }

    /// The path after the token, if the request may be answered. A site that points its own name at 127.0.0.1 fails
    /// on `Host`, and one that calls from a script or a form fails on `Origin`.
    fn admit<'r>(&self, request: &'r Request) -> Option<&'r str> {
        let [host] = request.header("host")[..] else { return None };
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        let is_ours = matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string();
        let is_same_site = request.header("origin").iter().all(|origin| origin.strip_prefix("http://") == Some(host));
        let (token, route) = request.path.strip_prefix('/')?.split_once('/')?;
        // Compared in constant time.
        let difference = token.bytes().zip(self.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
        (is_ours && is_same_site && token.len() == self.token.len() && difference == 0).then_some(route)
    }
}
