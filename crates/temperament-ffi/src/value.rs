//! Ids, positions and values as C sees them.

use std::ffi::c_char;

use temperament::{EntityId, Position, Value};

use crate::arena::Arena;
use crate::pointers::{items, utf8};
use crate::status::{Failure, Result};

/// The id of a name: an action, an event, a key and so on. It depends on the name alone, so it outlives reloads.
pub type TmId = u64;
/// One agent in one crowd. Never 0. Once the agent is removed, its id gives an error.
pub type TmAgent = u64;
/// The game's own id for a person or a thing.
pub type TmEntity = u64;

/// A point. On a grid, `x` is the column and `y` the row.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TmPosition {
    /// The column, on a grid.
    pub x: f32,
    /// The row, on a grid.
    pub y: f32,
    /// Counts in distances; grids ignore it.
    pub z: f32,
}

impl From<Position> for TmPosition {
    fn from(Position { x, y, z }: Position) -> Self {
        Self { x, y, z }
    }
}

impl From<TmPosition> for Position {
    fn from(TmPosition { x, y, z }: TmPosition) -> Self {
        Self { x, y, z }
    }
}

/// Which fields of a `TmValue` count. Later releases may add kinds.
pub type TmValueKind = u32;
/// No value. Setting a key to this clears it.
pub const TM_VALUE_NOTHING: TmValueKind = 0;
/// `number`.
pub const TM_VALUE_NUMBER: TmValueKind = 1;
/// `number`, which is 0 for false.
pub const TM_VALUE_BOOL: TmValueKind = 2;
/// `count` bytes at `text`.
pub const TM_VALUE_TEXT: TmValueKind = 3;
/// `entity`.
pub const TM_VALUE_ENTITY: TmValueKind = 4;
/// `position`.
pub const TM_VALUE_POSITION: TmValueKind = 5;
/// `count` ids at `entities`.
pub const TM_VALUE_ENTITIES: TmValueKind = 6;

/// The value of a key, a field or an argument. All zeros is nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TmValue {
    /// Which of the fields count.
    pub kind: TmValueKind,
    /// A number, or 0 or 1 for a condition.
    pub number: f32,
    /// A person or a thing.
    pub entity: TmEntity,
    /// A point.
    pub position: TmPosition,
    /// The length of `text` in bytes, or of `entities`.
    pub count: u32,
    /// Yours needs no zero byte at its end. The library's has one.
    pub text: *const c_char,
    /// A list of people or things.
    pub entities: *const TmEntity,
}

impl TmValue {
    #[inline]
    pub(crate) unsafe fn read(&self) -> Result<Value> {
        Ok(match self.kind {
            TM_VALUE_NOTHING => Value::Nothing,
            TM_VALUE_NUMBER => self.number.into(),
            TM_VALUE_BOOL => (self.number != 0.0).into(),
            TM_VALUE_TEXT => utf8(unsafe { items(self.text.cast(), self.count as usize, "text") }?, "text")?.into(),
            TM_VALUE_ENTITY => EntityId(self.entity).into(),
            TM_VALUE_POSITION => Position::from(self.position).into(),
            TM_VALUE_ENTITIES => Value::Entities(unsafe { self.list() }?.collect()),
            kind => return Err(Failure::invalid(format!("{kind} is not a kind of value"))),
        })
    }

    pub(crate) unsafe fn list(&self) -> Result<impl Iterator<Item = EntityId>> {
        Ok(unsafe { items(self.entities, self.count as usize, "entities") }?.iter().copied().map(EntityId))
    }
}

/// Reads an event's arguments in place of those in `values`.
#[inline]
pub(crate) unsafe fn read_values(arguments: *const TmValue, count: usize, values: &mut Vec<Value>) -> Result {
    values.clear();
    for argument in unsafe { items(arguments, count, "arguments") }? {
        values.push(unsafe { argument.read() }?);
    }
    Ok(())
}

/// What the values that were last handed out point into.
#[derive(Default)]
pub(crate) struct LentValues {
    pub texts: Arena<u8>,
    lists: Arena<TmEntity>,
}

impl LentValues {
    pub(crate) fn clear(&mut self) {
        self.texts.clear();
        self.lists.clear();
    }

    pub(crate) fn lend(&mut self, value: &Value) -> TmValue {
        let of = |kind| TmValue { kind, ..TmValue::default() };
        match value {
            Value::Number(number) => TmValue { number: *number, ..of(TM_VALUE_NUMBER) },
            Value::Bool(holds) => TmValue { number: f32::from(*holds), ..of(TM_VALUE_BOOL) },
            Value::Text(text) => {
                TmValue { text: self.texts.lend_text(text), count: text.len() as u32, ..of(TM_VALUE_TEXT) }
            }
            Value::Entity(entity) => TmValue { entity: entity.0, ..of(TM_VALUE_ENTITY) },
            Value::Position(position) => TmValue { position: (*position).into(), ..of(TM_VALUE_POSITION) },
            Value::Entities(list) => {
                let entities = self.lists.lend(list.len(), list.iter().map(|entity| entity.0));
                TmValue { entities, count: list.len() as u32, ..of(TM_VALUE_ENTITIES) }
            }
            _ => of(TM_VALUE_NOTHING),
        }
    }
}
