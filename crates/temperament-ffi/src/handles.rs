//! Handles are numbers with a generation, so that a stale one is an error and not a dangling pointer.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::status::{Failure, Result, TM_ERROR_NULL, TM_ERROR_PANIC, TM_ERROR_STALE_HANDLE};

// From the lowest bit up, a handle holds its table's tag, its slot's number (from 1) and the slot's generation.
const TAG_BITS: u32 = 2;
const NUMBER_BITS: u32 = usize::BITS / 2 - TAG_BITS;
const GENERATION: usize = 1 << (TAG_BITS + NUMBER_BITS);

struct Slot<T>(Mutex<Option<(usize, Box<T>)>>);

struct Spare {
    slots_used: usize,
    /// The next handle of each slot that was freed.
    handles: Vec<usize>,
    live: usize,
}

/// Slots never move or go away, so a call takes its own slot's lock and no other.
pub(crate) struct Handles<T> {
    noun: &'static str,
    tag: usize,
    /// Chunk `n` has `2 ^ n` slots.
    chunks: [OnceLock<Box<[Slot<T>]>>; NUMBER_BITS as usize],
    spare: Mutex<Spare>,
}

impl<T> Handles<T> {
    pub(crate) const fn new(noun: &'static str, tag: usize) -> Self {
        let spare = Mutex::new(Spare { slots_used: 0, handles: Vec::new(), live: 0 });
        Self { noun, tag, chunks: [const { OnceLock::new() }; NUMBER_BITS as usize], spare }
    }

    pub(crate) fn insert<H>(&self, item: T) -> Result<*mut H> {
        let mut spare = self.spare();
        let handle = match spare.handles.pop() {
            Some(handle) => handle,
            None => {
                let number = spare.slots_used + 1;
                let chunk = self.chunks.get(number.ilog2() as usize);
                let chunk = chunk.ok_or_else(|| Failure::invalid(format!("too many {} handles", self.noun)))?;
                chunk.get_or_init(|| (0..1_usize << number.ilog2()).map(|_| Slot(Mutex::new(None))).collect());
                spare.slots_used = number;
                GENERATION | number << TAG_BITS | self.tag
            }
        };
        *self.slot(handle)?.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((handle, Box::new(item)));
        spare.live += 1;
        Ok(std::ptr::without_provenance_mut(handle))
    }

    #[inline]
    pub(crate) fn with<H, R>(&self, handle: *const H, body: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let lock = self.slot(handle.addr())?.0.lock();
        let poisoned = lock.is_err();
        match &mut *lock.unwrap_or_else(PoisonError::into_inner) {
            Some((current, item)) if *current == handle.addr() && !poisoned => body(item),
            Some((current, _)) if *current == handle.addr() => {
                Err(Failure::new(TM_ERROR_PANIC, format!("an earlier call on this {} handle met a bug", self.noun)))
            }
            _ => Err(self.stale()),
        }
    }

    /// Like `free`, it accepts null.
    pub(crate) fn remove<H>(&self, handle: *const H) -> Result {
        if handle.is_null() {
            return Ok(());
        }
        let slot = self.slot(handle.addr())?;
        let item = slot.0.lock().unwrap_or_else(PoisonError::into_inner).take_if(|(own, _)| *own == handle.addr());
        item.ok_or_else(|| self.stale())?;
        slot.0.clear_poison();
        let mut spare = self.spare();
        spare.live -= 1;
        // A slot that has run out of generations is retired.
        spare.handles.extend(handle.addr().checked_add(GENERATION));
        Ok(())
    }

    pub(crate) fn live(&self) -> usize {
        self.spare().live
    }

    fn spare(&self) -> MutexGuard<'_, Spare> {
        self.spare.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn slot(&self, handle: usize) -> Result<&Slot<T>> {
        if handle == 0 {
            return Err(Failure::new(TM_ERROR_NULL, format!("the {} handle is null", self.noun)));
        }
        let number = (handle % GENERATION) >> TAG_BITS;
        let find = |chunk: u32| self.chunks[chunk as usize].get()?.get(number - (1 << chunk));
        number.checked_ilog2().and_then(find).ok_or_else(|| self.stale())
    }

    #[cold]
    fn stale(&self) -> Failure {
        Failure::new(TM_ERROR_STALE_HANDLE, format!("this is not a live {} handle; was it freed?", self.noun))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::status::{TM_OK, guard, tm_last_error};

    #[test]
    fn a_panic_becomes_a_code_and_spoils_only_its_own_handle() {
        let table = Handles::new("test", 1);
        let (spoiled, other): (*mut u8, *mut u8) = (table.insert(1).unwrap(), table.insert(2).unwrap());
        assert_eq!(guard(|| table.with(spoiled, |_| panic!("on purpose"))), TM_ERROR_PANIC);
        assert_eq!(unsafe { std::ffi::CStr::from_ptr(tm_last_error()) }, c"a bug in temperament: on purpose");
        assert_eq!(guard(|| table.with(spoiled, |_| Ok(()))), TM_ERROR_PANIC);
        assert_eq!(table.with(other, |item| Ok(*item)).unwrap(), 2);

        assert_eq!(guard(|| table.remove(spoiled)), TM_OK);
        let reused: *mut u8 = table.insert(3).unwrap();
        assert_eq!(table.with(reused, |item| Ok(*item)).unwrap(), 3);
        assert_eq!(guard(|| table.with(spoiled, |_| Ok(()))), TM_ERROR_STALE_HANDLE);
        assert_eq!(table.live(), 2);
    }
}
