//! Error codes, the last error's message, and the wall that panics stop at.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use temperament::{Diagnostics, Error};

/// Rises when functions, constants or fields are added. Nothing is ever changed or taken away.
pub const TM_API_VERSION: u32 = 5;

/// How a call went: `TM_OK` or a `TM_ERROR_` code. Later releases may add codes.
pub type TmStatus = i32;
/// It worked.
pub const TM_OK: TmStatus = 0;
/// A pointer or a handle was null.
pub const TM_ERROR_NULL: TmStatus = 1;
/// The handle was freed, or is not of this type.
pub const TM_ERROR_STALE_HANDLE: TmStatus = 2;
/// The agent was removed.
pub const TM_ERROR_STALE_AGENT: TmStatus = 3;
/// A text was not UTF-8.
pub const TM_ERROR_UTF8: TmStatus = 4;
/// The buffer was too short. `out_size` has the size that it needs, and nothing was lost.
pub const TM_ERROR_SHORT_BUFFER: TmStatus = 5;
/// The project has faults. The message lists them all, each with its file, line and column.
pub const TM_ERROR_PROJECT: TmStatus = 6;
/// The project defines no such name or id.
pub const TM_ERROR_UNKNOWN_NAME: TmStatus = 7;
/// The entity was never added, or was removed.
pub const TM_ERROR_UNKNOWN_ENTITY: TmStatus = 8;
/// A value was of another type than its key or parameter.
pub const TM_ERROR_WRONG_TYPE: TmStatus = 9;
/// Any other argument was refused, such as a number that is not finite.
pub const TM_ERROR_INVALID: TmStatus = 10;
/// The save is damaged or from a later release.
pub const TM_ERROR_SAVE: TmStatus = 11;
/// A bug in the library. The handle in use gives this code from now on, and can only be freed.
pub const TM_ERROR_PANIC: TmStatus = 12;

#[derive(Debug)]
pub(crate) struct Failure {
    pub status: TmStatus,
    message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub(crate) fn new(status: TmStatus, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::new(TM_ERROR_INVALID, message)
    }

    pub(crate) fn wrong_size(size: u64) -> Self {
        Self::invalid(format!("`size` is {size}; set it to the size of the struct"))
    }

    /// Says which item of a bulk call failed.
    pub(crate) fn at(self, index: usize) -> Self {
        Self { message: format!("item {index}: {}", self.message), ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::UnknownName { .. } | Error::UnknownId { .. } => TM_ERROR_UNKNOWN_NAME,
            Error::StaleAgent => TM_ERROR_STALE_AGENT,
            Error::UnknownEntity(_) => TM_ERROR_UNKNOWN_ENTITY,
            Error::WrongType { .. } => TM_ERROR_WRONG_TYPE,
            Error::Save(_) => TM_ERROR_SAVE,
            _ => TM_ERROR_INVALID,
        };
        Self::new(status, error)
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::new(TM_ERROR_PROJECT, diagnostics.render(false))
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> TmStatus {
    // A panic poisons the handle's lock, so nobody sees what it left half done.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => TM_OK,
        Ok(Err(failure)) => remember(failure),
        Err(panic) => {
            let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            remember(Failure::new(TM_ERROR_PANIC, format!("a bug in temperament: {}", reason.unwrap_or("a panic"))))
        }
    }
}

#[cold]
fn remember(failure: Failure) -> TmStatus {
    let message = CString::new(failure.message.replace('\0', "\u{fffd}")).unwrap_or_default();
    // A thread that is ending has lost its storage, but still gets the code.
    LAST_ERROR.try_with(|last| last.replace(message)).ok();
    failure.status
}

/// Why this thread's last failed call failed. Never null. Valid until the next call on this thread fails.
#[unsafe(no_mangle)]
pub extern "C" fn tm_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's `TM_API_VERSION`. It must be at least that of the header that you compiled with.
#[unsafe(no_mangle)]
pub extern "C" fn tm_api_version() -> u32 {
    TM_API_VERSION
}
