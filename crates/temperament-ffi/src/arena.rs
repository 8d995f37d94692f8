//! Memory that the library lends to the caller.

/// Items that stay where they are until `clear`. Once warm, it does not allocate.
pub(crate) struct Arena<T> {
    current: Vec<T>,
    outgrown: Vec<Vec<T>>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { current: Vec::new(), outgrown: Vec::new() }
    }
}

impl<T> Arena<T> {
    pub(crate) fn clear(&mut self) {
        self.current.clear();
        self.outgrown.clear();
    }

    /// Stores `count` items side by side. Null if there are none.
    #[inline]
    pub(crate) fn lend(&mut self, count: usize, items: impl Iterator<Item = T>) -> *const T {
        if count == 0 {
            return std::ptr::null();
        }
        if self.current.capacity() - self.current.len() < count {
            let larger = Vec::with_capacity(2 * (self.current.capacity() + count));
            self.outgrown.push(std::mem::replace(&mut self.current, larger));
        }
        let start = self.current.len();
        self.current.extend(items.take(count));
        self.current.as_ptr().wrapping_add(start)
    }
}

impl Arena<u8> {
    pub(crate) fn lend_text(&mut self, text: &str) -> *const std::ffi::c_char {
        self.lend(text.len() + 1, text.bytes().chain([0])).cast()
    }
}
