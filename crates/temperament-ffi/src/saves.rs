//! Saves, reloads, moving agents and recordings. What no longer fits in a load joins the crowd's warnings.

use temperament::{AgentId, Crowd, LoadReport, Save, SaveError, SavedAgent};

use crate::crowd::{CROWDS, Session, TmCrowd, with_crowd, with_session};
use crate::definitions::{TmDefinitions, shared};
use crate::pointers::{give, items};
use crate::status::{Failure, TM_ERROR_SAVE, TmStatus, guard};
use crate::value::TmAgent;

/// Bytes that a crowd lends until its next call that gives `TmBytes`, or until it is freed.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TmBytes {
    /// The first.
    pub bytes: *const u8,
    /// How many there are.
    pub size: usize,
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        Self::new(TM_ERROR_SAVE, error)
    }
}

impl Session {
    fn lend_bytes(&mut self, bytes: Vec<u8>) -> TmBytes {
        self.bytes = bytes;
        TmBytes { bytes: self.bytes.as_ptr(), size: self.bytes.len() }
    }

    fn note(&mut self, report: &LoadReport) {
        self.warnings.extend(report.mismatches().iter().map(|mismatch| format!("warning: {mismatch}\n")));
    }
}

/// Saves all that bears on a later decision, with the commands that have not been taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_save(crowd: *mut TmCrowd, out_save: *mut TmBytes) -> TmStatus {
    with_session(crowd, |session| unsafe { give(out_save, || Ok(session.lend_bytes(session.crowd.save().to_bytes()))) })
}

/// Makes a crowd as it was saved, with the same agent ids and tickets. If the definitions have changed, things are
/// matched by name, and `tm_crowd_take_warnings` lists what no longer fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_load(
    definitions: *mut TmDefinitions,
    save: *const u8,
    size: usize,
    out_crowd: *mut *mut TmCrowd,
) -> TmStatus {
    guard(|| unsafe {
        give(out_crowd, || {
            let (crowd, report) = Crowd::load(shared(definitions)?, &Save::from_bytes(items(save, size, "save")?)?)?;
            let mut session = Session::new(crowd);
            session.note(&report);
            CROWDS.insert(session)
        })
    })
}

/// Like `tm_crowd_load`, in place of this crowd. After an error the crowd is untouched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_restore(crowd: *mut TmCrowd, save: *const u8, size: usize) -> TmStatus {
    with_session(crowd, |session| {
        let report = session.crowd.restore(&Save::from_bytes(unsafe { items(save, size, "save") }?)?)?;
        session.note(&report);
        Ok(())
    })
}

/// Carries on under new definitions, matching things by name as a load does. Ids, tickets and feelings stay.
#[unsafe(no_mangle)]
pub extern "C" fn tm_crowd_reload(crowd: *mut TmCrowd, definitions: *mut TmDefinitions) -> TmStatus {
    guard(|| {
        let definitions = shared(definitions)?;
        CROWDS.with(crowd, |session| {
            let report = session.crowd.reload(definitions);
            session.note(&report);
            Ok(())
        })
    })
}

/// Removes an agent, and gives what `tm_agent_insert` needs to carry it on, with its memories, in any crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_extract(crowd: *mut TmCrowd, agent: TmAgent, out_saved: *mut TmBytes) -> TmStatus {
    with_session(crowd, |session| unsafe {
        give(out_saved, || {
            let saved = session.crowd.extract_agent(AgentId::from_bits(agent))?;
            Ok(session.lend_bytes(saved.to_bytes()))
        })
    })
}

/// Adds an extracted agent, under a new id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_insert(
    crowd: *mut TmCrowd,
    saved: *const u8,
    size: usize,
    out_agent: *mut TmAgent,
) -> TmStatus {
    with_session(crowd, |session| unsafe {
        give(out_agent, || {
            let (agent, report) = session.crowd.insert_agent(&SavedAgent::from_bytes(items(saved, size, "saved")?)?)?;
            session.note(&report);
            Ok(agent.to_bits())
        })
    })
}

/// Starts to record every call that changes the crowd, so that a bug can be replayed.
#[unsafe(no_mangle)]
pub extern "C" fn tm_crowd_start_recording(crowd: *mut TmCrowd) -> TmStatus {
    with_crowd(crowd, |crowd| {
        crowd.start_recording();
        Ok(())
    })
}

/// Ends the recording and gives it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_stop_recording(crowd: *mut TmCrowd, out_recording: *mut TmBytes) -> TmStatus {
    with_session(crowd, |session| unsafe {
        give(out_recording, || {
            let recording =
                session.crowd.stop_recording().ok_or_else(|| Failure::invalid("nothing is being recorded"))?;
            Ok(session.lend_bytes(recording.to_bytes()))
        })
    })
}
