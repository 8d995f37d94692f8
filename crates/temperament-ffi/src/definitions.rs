//! Loading projects, and their names.

use std::ffi::c_char;

use temperament::{ActionId, CharacterId, Definitions, EventId, FieldId, KeyId, Loader, MapId, TacticId};

use crate::handles::Handles;
use crate::pointers::{give, give_text, items, text};
use crate::status::{Failure, Result, TM_ERROR_UNKNOWN_NAME, TmStatus, guard};
use crate::value::TmId;

/// A loaded project. It never changes, and any number of crowds can share it.
pub struct TmDefinitions {
    _opaque: (),
}

pub(crate) static DEFINITIONS: Handles<Definitions> = Handles::new("definitions", 1);

/// A share of the definitions, so that no call holds two locks.
pub(crate) fn shared(definitions: *mut TmDefinitions) -> Result<Definitions> {
    DEFINITIONS.with(definitions, |definitions| Ok(definitions.clone()))
}

/// One file of a project that the game has packed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TmFile {
    /// Where includes find it, such as `ai/guard.ron`.
    pub path: *const c_char,
    /// Its contents.
    pub bytes: *const u8,
    /// How many bytes it has.
    pub size: usize,
}

/// What a name stands for.
pub type TmNameKind = u32;
/// An action.
pub const TM_NAME_ACTION: TmNameKind = 1;
/// A character.
pub const TM_NAME_CHARACTER: TmNameKind = 2;
/// An event.
pub const TM_NAME_EVENT: TmNameKind = 3;
/// A field of entities.
pub const TM_NAME_FIELD: TmNameKind = 4;
/// A trait, an emotion, a matrix row, a value, a state or a blackboard key.
pub const TM_NAME_KEY: TmNameKind = 5;
/// A map.
pub const TM_NAME_MAP: TmNameKind = 6;
/// A tactic.
pub const TM_NAME_TACTIC: TmNameKind = 7;

fn no_such_kind(kind: TmNameKind) -> Failure {
    Failure::invalid(format!("{kind} is not a kind of name"))
}

/// Loads one `.ron` file, or a folder with every `.ron` file below it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_definitions_load(
    path: *const c_char,
    out_definitions: *mut *mut TmDefinitions,
) -> TmStatus {
    guard(|| unsafe { give(out_definitions, || DEFINITIONS.insert(Definitions::load(text(path, "path")?)?)) })
}

/// Loads the file or folder `path` from among `files`, without reading the disk. The path `""` takes them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_definitions_load_memory(
    files: *const TmFile,
    count: usize,
    path: *const c_char,
    out_definitions: *mut *mut TmDefinitions,
) -> TmStatus {
    guard(|| unsafe {
        if count == 0 {
            return Err(Failure::invalid("a project needs at least one file"));
        }
        let mut loader = Loader::new();
        for file in items(files, count, "files")? {
            loader = loader.file(text(file.path, "a file's path")?, items(file.bytes, file.size, "a file's bytes")?);
        }
        give(out_definitions, || DEFINITIONS.insert(loader.load(text(path, "path")?)?))
    })
}

/// Frees the handle. Crowds that use these definitions keep them alive. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn tm_definitions_free(definitions: *mut TmDefinitions) -> TmStatus {
    guard(|| DEFINITIONS.remove(definitions))
}

/// What loading found suspicious but not wrong, as text for people. Empty if there was nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_definitions_warnings(
    definitions: *mut TmDefinitions,
    buffer: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    guard(|| unsafe { give_text(&shared(definitions)?.warnings().render(false), buffer, capacity, out_size) })
}

/// The id of a name that the project defines. For a misspelled one, the error suggests the closest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_definitions_find(
    definitions: *mut TmDefinitions,
    kind: TmNameKind,
    name: *const c_char,
    out_id: *mut TmId,
) -> TmStatus {
    guard(|| unsafe {
        let (definitions, name) = (shared(definitions)?, text(name, "name")?);
        give(out_id, || match kind {
            TM_NAME_ACTION => Ok(definitions.action(name)?.to_bits()),
            TM_NAME_CHARACTER => Ok(definitions.character(name)?.to_bits()),
            TM_NAME_EVENT => Ok(definitions.event(name)?.to_bits()),
            TM_NAME_FIELD => Ok(definitions.field(name)?.to_bits()),
            TM_NAME_KEY => Ok(definitions.key(name)?.to_bits()),
            TM_NAME_MAP => Ok(definitions.map(name)?.to_bits()),
            TM_NAME_TACTIC => Ok(definitions.tactic(name)?.to_bits()),
            _ => Err(no_such_kind(kind)),
        })
    })
}

/// The name that an id stands for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_definitions_name(
    definitions: *mut TmDefinitions,
    kind: TmNameKind,
    id: TmId,
    buffer: *mut c_char,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    guard(|| {
        let definitions = shared(definitions)?;
        let name = match kind {
            TM_NAME_ACTION => definitions.action_name(ActionId::from_bits(id)),
            TM_NAME_CHARACTER => definitions.character_name(CharacterId::from_bits(id)),
            TM_NAME_EVENT => definitions.event_name(EventId::from_bits(id)),
            TM_NAME_FIELD => definitions.field_name(FieldId::from_bits(id)),
            TM_NAME_KEY => definitions.key_name(KeyId::from_bits(id)),
            TM_NAME_MAP => definitions.map_name(MapId::from_bits(id)),
            TM_NAME_TACTIC => definitions.tactic_name(TacticId::from_bits(id)),
            _ => return Err(no_such_kind(kind)),
        };
        let name = name.ok_or_else(|| Failure::new(TM_ERROR_UNKNOWN_NAME, "no name of this kind has this id"))?;
        unsafe { give_text(name, buffer, capacity, out_size) }
    })
}

/// The id of any name, defined or not. Groups need no definition, so their ids come from here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_id(name: *const c_char, out_id: *mut TmId) -> TmStatus {
    guard(|| unsafe { give(out_id, || Ok(KeyId::named(text(name, "name")?).to_bits())) })
}
