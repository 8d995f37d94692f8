//! What one server shows: a project with the sliders' unsaved changes, or a recording.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use temperament::{Definitions, Diagnostics, Loader, Playback, Recording, Replay, Rewrite, Tunable};

use crate::Error;
use crate::disk::{self, Fingerprint};
use crate::run::{Player, Run};
use crate::state::{Fault, Slider, State};

#[derive(Default)]
pub(crate) struct Session {
    title: String,
    /// The project's file or folder. A recording has none.
    path: Option<PathBuf>,
    fingerprint: Fingerprint,
    /// The files as they were when they last loaded, without the edits.
    saved: Option<Definitions>,
    tunables: Vec<Tunable>,
    /// By each tunable's id.
    edits: BTreeMap<String, f32>,
    scenario: Option<String>,
    /// Whether the files as they are on disk do not load.
    is_broken: bool,
    faults: Vec<Fault>,
    run: Option<Run>,
    /// Counts changes to anything that the page shows.
    revision: u64,
    /// Counts changes to the files.
    files: u64,
}

/// The last part of a path, also of one such as `.`.
fn title_of(path: &Path) -> Result<String, Error> {
    let real = path.canonicalize().map_err(Error::in_file(path))?;
    Ok(real.file_name().unwrap_or(real.as_os_str()).to_string_lossy().into_owned())
}

impl Session {
    /// Faults in the files are no error: the page shows them until they are mended.
    pub(crate) fn of_project(path: &Path, scenario: Option<&str>) -> Result<Self, Error> {
        let mut session = Self { title: title_of(path)?, path: Some(path.to_owned()), ..Self::default() };
        session.scenario = scenario.map(str::to_owned);
        session.reload();
        if let (Some(definitions), Some(scenario)) = (&session.saved, scenario) {
            Playback::new(definitions, scenario)?;
        }
        Ok(session)
    }

    pub(crate) fn of_recording(recording: Recording, title: &str) -> Result<Self, Error> {
        let run = Run::new(Player::Recording(Replay::new(recording)?), None)?;
        Ok(Self { title: title.to_owned(), run: Some(run), revision: 1, ..Self::default() })
    }

    pub(crate) fn state(&self) -> State<'_> {
        let slider = |tunable| Slider::new(tunable, self.edits.get(&tunable.id).copied());
        State {
            revision: self.revision,
            files: self.files,
            title: &self.title,
            editable: self.path.is_some(),
            scenarios: self.saved.iter().flat_map(Definitions::scenarios).collect(),
            scenario: self.scenario.as_deref(),
            faults: self.faults.iter().chain(self.run.iter().flat_map(|run| &run.warnings)).collect(),
            tunables: self.tunables.iter().map(slider).collect(),
            run: self.run.as_ref().map(|run| &run.overview),
        }
    }

    pub(crate) fn run(&mut self) -> Result<&mut Run, Error> {
        self.run.as_mut().ok_or_else(|| Error::refused("Nothing has run."))
    }

    /// Loads the files again if they have changed. Gives the revision.
    pub(crate) fn refresh(&mut self) -> u64 {
        if self.look_at_files().is_some_and(|now| now != self.fingerprint) {
            self.reload();
        }
        self.revision
    }

    /// Runs a scenario with these numbers in place of those in the files.
    pub(crate) fn tune(&mut self, scenario: Option<String>, edits: Vec<(String, f32)>) -> Result<(), Error> {
        self.project()?;
        let is_known = |id: &String| self.tunables.iter().any(|tunable| tunable.id == *id);
        if let Some((id, _)) = edits.iter().find(|(id, value)| !is_known(id) || !value.is_finite()) {
            return Err(Error::Refused(format!("`{id}` cannot be set to that.")));
        }
        (self.scenario, self.edits) = (scenario, edits.into_iter().collect());
        self.rerun();
        Ok(())
    }

    /// Writes the edits into the files. `files` is the count of changes that the page had seen.
    pub(crate) fn save(&mut self, files: u64) -> Result<(), Error> {
        self.project()?;
        self.refresh();
        if files != self.files {
            return Err(Error::refused(
                "Nothing was saved: the files have changed on disk. Check the sliders, and save again.",
            ));
        }
        let rewrites = self.rewrites()?;
        if self.is_broken || self.load_edited(&rewrites)?.is_err() {
            return Err(Error::refused("Nothing was saved: the project has errors."));
        }
        let written = disk::write(&rewrites);
        if written.is_ok() {
            self.edits.clear();
        }
        self.reload();
        written
    }

    fn project(&self) -> Result<&Path, Error> {
        self.path.as_deref().ok_or_else(|| Error::refused("A recording cannot be changed."))
    }

    fn look_at_files(&self) -> Option<Fingerprint> {
        Some(disk::fingerprint(self.path.as_ref()?, self.fingerprint.keys().cloned()))
    }

    fn reload(&mut self) {
        let Some(path) = self.path.clone() else { return };
        // Taken before the load, so that a change during the load is noticed next time.
        self.fingerprint = self.look_at_files().unwrap_or_default();
        let loaded = Definitions::load(&path);
        let read: Vec<PathBuf> = match &loaded {
            Ok(definitions) => definitions.files().map(PathBuf::from).collect(),
            Err(faults) => faults.iter().map(|fault| PathBuf::from(&fault.location().path)).collect(),
        };
        for (file, look) in disk::fingerprint(&path, read.into_iter()) {
            self.fingerprint.entry(file).or_insert(look);
        }
        (self.is_broken, self.files) = (loaded.is_err(), self.files + 1);
        match loaded {
            Ok(definitions) => {
                let earlier = std::mem::replace(&mut self.tunables, definitions.tunables());
                // A number that was typed in an editor wins over its slider.
                let written = |tunables: &[Tunable], id: &str| {
                    tunables.iter().find(|tunable| tunable.id == id).map(|tunable| tunable.value)
                };
                self.edits.retain(|id, _| written(&self.tunables, id) == written(&earlier, id));
                self.saved = Some(definitions);
            }
            Err(faults) => self.faults = Fault::list(&faults),
        }
        self.rerun();
    }

    fn rewrites(&self) -> Result<Vec<Rewrite>, Error> {
        let changes = self.tunables.iter().filter_map(|tunable| Some((tunable, *self.edits.get(&tunable.id)?)));
        Ok(self.saved.as_ref().map(|saved| saved.retune(changes)).transpose()?.unwrap_or_default())
    }

    fn load_edited(&self, rewrites: &[Rewrite]) -> Result<Result<Definitions, Diagnostics>, Error> {
        let loader = rewrites.iter().fold(Loader::new(), |loader, file| loader.edited(&file.path, &file.after));
        Ok(match &self.saved {
            Some(saved) if rewrites.is_empty() => Ok(saved.clone()),
            _ => loader.load(self.project()?),
        })
    }

    /// The last run stays on show for as long as there are errors.
    fn rerun(&mut self) {
        self.revision += 1;
        if !self.is_broken {
            self.faults = self.try_to_run().unwrap_or_else(|error| vec![Fault::error(error)]);
        }
    }

    fn try_to_run(&mut self) -> Result<Vec<Fault>, Error> {
        let definitions = match self.load_edited(&self.rewrites()?)? {
            Ok(definitions) => definitions,
            Err(faults) => return Ok(Fault::list(&faults)),
        };
        let wanted = definitions.scenarios().find(|name| Some(*name) == self.scenario.as_deref());
        self.scenario = wanted.or(definitions.scenarios().next()).map(str::to_owned);
        self.run = None;
        let scenario = self.scenario.as_ref();
        let scenario =
            scenario.ok_or_else(|| Error::refused("The project has no scenario. Add one to `scenarios`."))?;
        self.run = Some(Run::new(Player::Scenario(Playback::new(&definitions, scenario)?), None)?);
        Ok(Fault::list(definitions.warnings()))
    }
}
