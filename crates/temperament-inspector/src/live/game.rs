//! What is known of a game, whether or not it is there now.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use temperament::{Definitions, ProjectFiles, Replay};
use temperament_link::{News, Order, Orders, Received, Status, Tick};

use super::breaks::Breaks;
use super::controls::Control;
use super::files::Files;
use crate::Error;
use crate::run::{Player, Run};
use crate::tuning::Project;

/// What a page has of the run already.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Poll {
    run: u64,
    until: f64,
    brains: usize,
    /// The agents to explain at the latest tick, if the page follows the game.
    follow: Option<Vec<usize>>,
}

#[derive(Default)]
pub(crate) struct Game {
    /// `None` while the game is not there.
    orders: Option<Orders>,
    /// Why it is not, if more is known.
    absence: Option<String>,
    status: Status,
    /// It stays when the game goes, so that a crash can be looked into.
    run: Option<Run>,
    /// Counts runs. Each connection and each new crowd begins one.
    runs: u64,
    /// Counts ticks.
    ticks: u64,
    /// The latest order that failed, and a count of those.
    failure: Option<(String, u64)>,
    breaks: Breaks,
    files: Files,
    /// Whether the user named the project. If not, it follows the game's `root`.
    has_own_project: bool,
    root: Option<String>,
}

impl Game {
    pub(crate) fn new(has_own_project: bool) -> Self {
        Self { has_own_project, ..Self::default() }
    }

    pub(crate) fn run(&mut self) -> Result<&mut Run, Error> {
        let run = self.run.as_mut().filter(|run| !run.times.is_empty());
        run.ok_or_else(|| Error::refused("The game has not sent a tick yet."))
    }

    pub(super) fn connect(&mut self, orders: Orders, status: Status) {
        (self.orders, self.absence, self.status) = (Some(orders), None, status);
    }

    pub(super) fn disconnect(&mut self, absence: Option<String>) {
        (self.orders, self.absence, self.status) = (None, absence, Status::default());
    }

    /// After an error the connection is of no further use.
    pub(super) fn receive(&mut self, received: Received, project: &mut Project) -> Result<(), Error> {
        match received {
            Received::Tick(tick) => self.play(tick)?,
            Received::News(News::Start { crowd, folder }) => {
                let replay = Replay::new(*crowd)?;
                self.find_project(replay.crowd().definitions(), &folder, project);
                self.begin(Player::Recording(replay))?;
            }
            Received::News(News::Status(status)) => self.status = status,
            Received::News(News::Failed(reason) | News::Refused(reason)) => self.fail(reason),
        }
        Ok(())
    }

    fn find_project(&mut self, definitions: &Definitions, folder: &str, project: &mut Project) {
        let root = ProjectFiles::from(definitions).root;
        if self.has_own_project || self.root.as_ref() == Some(&root) {
            return;
        }
        match Path::new(folder).join(&root) {
            path if path.exists() => project.open(&path),
            _ => project.adopt(definitions),
        }
        (self.root, self.files) = (Some(root), Files::default());
    }

    fn begin(&mut self, start: Player) -> Result<(), Error> {
        let run = Run::begin(start)?;
        self.run.iter().for_each(|earlier| self.breaks.follow_agents(earlier, &run));
        self.breaks.begin_again(&run);
        (self.run, self.runs) = (Some(run), self.runs + 1);
        self.note_reload();
        Ok(())
    }

    fn play(&mut self, tick: Tick) -> Result<(), Error> {
        let run = self.run.as_mut().ok_or_else(|| Error::refused("The game sent a tick before its crowd."))?;
        let happenings = run.extend(tick)?;
        self.ticks += 1;
        let (is_hit, fresh) =
            (self.breaks.check(run, &happenings), run.is_full_of_the_gone().then(|| run.head().fork()));
        if is_hit {
            self.order(Order::Pause(true)).ok();
        }
        // Only a reload or a load concerns no agent.
        if happenings.iter().any(|happening| happening.agent.is_none()) {
            self.note_reload();
        }
        fresh.map_or(Ok(()), |start| self.begin(start?))
    }

    fn note_reload(&mut self) {
        self.run.iter().for_each(|run| self.files.note_running(run.head().crowd().definitions()));
        self.send_files();
    }

    /// Has the game run these definitions' files, as far as they have been changed.
    pub(crate) fn want(&mut self, definitions: &Definitions) {
        self.files.note_wanted(definitions);
        self.send_files();
    }

    fn send_files(&mut self) {
        match self.orders.is_some().then(|| self.files.due()) {
            Some(Ok(Some(files))) => {
                self.order(Order::Reload(Box::new(files))).unwrap_or_else(|error| self.fail(error))
            }
            Some(Err(faults)) => self.fail(format_args!("The game's project does not load with the edits:\n{faults}")),
            _ => {}
        }
    }

    fn fail(&mut self, reason: impl ToString) {
        self.failure = Some((reason.to_string(), self.failure.as_ref().map_or(0, |(_, count)| *count) + 1));
    }

    fn order(&self, order: Order) -> Result<(), Error> {
        let is_sent = self.orders.as_ref().is_some_and(|orders| orders.send(order));
        if is_sent { Ok(()) } else { Err(Error::refused("The game is not there, or takes no orders.")) }
    }

    pub(crate) fn control(&mut self, control: Control) -> Result<(), Error> {
        match control {
            Control::Pause => self.order(Order::Pause(true))?,
            Control::Step => {
                self.breaks.hit = None;
                self.order(Order::Step)?;
            }
            Control::Resume => {
                self.breaks.hit = None;
                self.order(Order::Pause(false)).ok();
            }
            Control::Break(breakpoint) => self.breaks.add(breakpoint, self.run.as_ref())?,
            Control::Unbreak(breakpoint) => self.breaks.remove(&breakpoint),
            Control::SendFiles => {
                self.files.want_all();
                self.send_files();
            }
            Control::Intervene(request) => {
                let order = request.order(self.run()?)?;
                self.order(order)?;
            }
        }
        Ok(())
    }

    /// As `Live` in `page/types.js` describes it.
    pub(crate) fn poll(&mut self, poll: Poll) -> Result<Value, Error> {
        let Status { can_pause, is_paused, selected } = self.status;
        let mut live = json!({
            "is_attached": self.orders.is_some(),
            "absence": self.absence,
            "can_pause": can_pause,
            "is_paused": is_paused,
            "failure": self.failure,
            "breaks": self.breaks.all(self.run.as_ref()),
            "hit": self.breaks.hit,
            "other_files": self.files.others(),
            "number": self.runs,
            "ticks": self.ticks,
        });
        let (since, brains) = if poll.run == self.runs { (poll.until, poll.brains) } else { (f64::MIN, 0) };
        if let Ok(run) = self.run() {
            let position = |(agent, count)| Some((run.agents().iter().position(|&other| other == agent)?, count));
            live["selected"] = json!(selected.and_then(position));
            live["run"] = json!(run.overview().since(since, brains));
            live["frame"] = json!(poll.follow.map(|agents| run.frame(run.times.len() - 1, &agents)).transpose()?);
        }
        Ok(live)
    }
}
