//! Reading and writing through the caller's pointers. Each function needs the crate's contract to hold for them.

use std::ffi::{CStr, c_char};

use temperament::EntityId;

use crate::status::{Failure, Result, TM_ERROR_NULL, TM_ERROR_SHORT_BUFFER, TM_ERROR_UTF8};
use crate::value::TmEntity;

#[inline]
pub(crate) fn check<T>(pointer: *const T, name: &str) -> Result {
    if pointer.is_null() { Err(Failure::new(TM_ERROR_NULL, format!("`{name}` is null"))) } else { Ok(()) }
}

#[inline]
pub(crate) fn check_array<T>(pointer: *const T, count: usize, name: &str) -> Result {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::invalid(format!("`{name}` cannot have {count} items")));
    }
    if count == 0 { Ok(()) } else { check(pointer, name) }
}

#[inline]
pub(crate) unsafe fn item<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name)?;
    Ok(unsafe { &*pointer })
}

#[inline]
pub(crate) unsafe fn items<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    check_array(pointer, count, name)?;
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(pointer, count) } })
}

/// Null stands for none.
#[inline]
pub(crate) unsafe fn entity(pointer: *const TmEntity) -> Option<EntityId> {
    unsafe { pointer.as_ref() }.copied().map(EntityId)
}

pub(crate) fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| Failure::new(TM_ERROR_UTF8, format!("`{name}` is not UTF-8: {error}")))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, name)?;
    utf8(unsafe { CStr::from_ptr(pointer) }.to_bytes(), name)
}

/// Checks `out` first, so that nothing is made or changed for a result that has nowhere to go.
#[inline]
pub(crate) unsafe fn give<T>(out: *mut T, make: impl FnOnce() -> Result<T>) -> Result {
    check(out, "the pointer for the result")?;
    let result = make()?;
    unsafe { out.write(result) };
    Ok(())
}

pub(crate) unsafe fn give_all<T: Copy>(all: &[T], buffer: *mut T, capacity: usize, out_size: *mut usize) -> Result {
    check_array(buffer, capacity, "buffer")?;
    unsafe { give(out_size, || Ok(all.len())) }?;
    if all.len() > capacity {
        let message = format!("the buffer has room for {capacity}, but needs room for {}", all.len());
        return Err(Failure::new(TM_ERROR_SHORT_BUFFER, message));
    }
    if !all.is_empty() {
        unsafe { buffer.copy_from_nonoverlapping(all.as_ptr(), all.len()) };
    }
    Ok(())
}

pub(crate) unsafe fn give_text(text: &str, buffer: *mut c_char, capacity: usize, out_size: *mut usize) -> Result {
    // A game may ask for warnings in every frame, and mostly there are none.
    if text.is_empty() {
        return unsafe { give_all(&[0], buffer, capacity, out_size) };
    }
    let ended = text.replace('\0', "\u{fffd}") + "\0";
    unsafe { give_all(ended.as_bytes(), buffer.cast(), capacity, out_size) }
}

pub(crate) unsafe fn give_json(
    report: &impl serde::Serialize,
    buffer: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> Result {
    unsafe { give_text(&serde_json::to_string(report).map_err(Failure::invalid)?, buffer, capacity, out_size) }
}

/// Runs one step of a bulk call for each item, up to the first that fails.
#[inline]
pub(crate) fn each<T>(all: impl IntoIterator<Item = T>, mut step: impl FnMut(T) -> Result) -> Result {
    all.into_iter().enumerate().try_for_each(|(index, one)| step(one).map_err(|failure| failure.at(index)))
}
