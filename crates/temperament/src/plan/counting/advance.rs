//! The result of one step of work that can pause.

pub(in crate::plan) enum Advance<T> {
    Going,
    Done(T),
    Failed,
}
