//! Saving, loading, reloading and recording.

use super::frame::Crowd;
use crate::definitions::Definitions;
use crate::engine::Engine;
use crate::persist::{LoadReport, SaveError};
use crate::protocol::{Call, Recording};
use crate::snapshot::{Save, carry_over, from_snapshot, take_snapshot};

impl Crowd {
    /// Saves everything that bears on a later decision, and the commands that have not been taken.
    pub fn save(&self) -> Save {
        Save(take_snapshot(&self.engine).into())
    }

    /// A crowd as it was saved, with the same agent ids and tickets.
    ///
    /// With the same definitions it goes on exactly as the saved one would have. With changed ones, things are
    /// matched by name, new ones take their defaults, and the report lists what no longer fits.
    pub fn load(definitions: Definitions, save: &Save) -> Result<(Self, LoadReport), SaveError> {
        load_engine(definitions, save).map(|(engine, report)| (Self::around(engine), report))
    }

    /// A second crowd in the same state.
    #[cfg(feature = "unstable-tools")]
    pub(crate) fn twin(&self) -> Self {
        self.copy_under(self.definitions().clone())
    }

    /// A second crowd in the same state, as far as other definitions allow.
    #[cfg(feature = "unstable-tools")]
    pub(crate) fn copy_under(&self, definitions: Definitions) -> Self {
        Self::around(crate::snapshot::copy_engine(&self.engine, definitions).0)
    }

    /// Like [`load`](Self::load), in place of this crowd. After an error the crowd is untouched.
    pub fn restore(&mut self, save: &Save) -> Result<LoadReport, SaveError> {
        let (loaded, report) = load_engine(self.definitions().clone(), save)?;
        let untaken = self.engine.commands.iter().zip(&save.0.commands).take_while(|(own, saved)| own == saved).count();
        replace_engine(self.engine.change(|| Call::Restore(without_first_commands(save, untaken))), loaded);
        Ok(report)
    }

    /// Carries on under new definitions, by the same matching as a load. Ids and tickets stay valid.
    ///
    /// An action whose node is gone is stopped with the reason `removed`.
    pub fn reload(&mut self, definitions: Definitions) -> LoadReport {
        let engine = self.engine.change(|| Call::Reload(Box::new((&definitions).into())));
        let (loaded, report) = carry_over(engine, definitions);
        replace_engine(engine, loaded);
        report
    }

    /// Starts a recording from the crowd as it is now, in place of any that is going on. It grows with every call.
    pub fn start_recording(&mut self) {
        self.engine.start_recording();
    }

    /// Ends the recording and gives it, or `None` if none was going on.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.engine.stop_recording()
    }
}

fn load_engine(definitions: Definitions, save: &Save) -> Result<(Engine, LoadReport), SaveError> {
    match save.0.flaw() {
        Some(flaw) => Err(SaveError::invalid("save", flaw)),
        None => from_snapshot(definitions, &save.0),
    }
}

/// A replay gives each command at once, so it must not find those in the save again that the game had yet to take.
fn without_first_commands(save: &Save, count: usize) -> Save {
    let mut save = save.clone();
    if count > 0 {
        std::sync::Arc::make_mut(&mut save.0).commands.drain(..count);
    }
    save
}

/// Keeps the threads, which belong to the game and not to the state.
fn replace_engine(engine: &mut Engine, loaded: Engine) {
    #[cfg(feature = "rayon")]
    let pool = engine.workers.pool.take();
    *engine = loaded;
    #[cfg(feature = "rayon")]
    engine.set_thread_pool(pool);
}
