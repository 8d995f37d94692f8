//! What a system adds to loading.

use super::compiler::Compiler;
use super::declared::Given;
use super::generated::Generated;
use super::sections::Sections;
use super::typed::{Context, Typed};
use crate::definitions::{Catalog, Character, Project};
use crate::formula::{Slot, ValueExpr};
use crate::schema::{Field, Host, Record, Schema, Section};
use crate::source::Span;
use crate::syntax::{Name, Node};
use crate::value::{ActionIndex, KeyIndex};

/// The points in loading at which systems compile their sections, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Traits, emotions and blackboards have their keys, and values do not yet. A system adds keys of its own.
    Keys,
    /// No formula has been compiled. A system declares whatever else formulas can name.
    Names,
    /// Events and actions are compiled, and tactics, goals and characters are not.
    Rules,
    /// Tactics are compiled, and goals and characters are not.
    Tactics,
    /// Characters are compiled.
    Characters,
    /// All that agents run is compiled.
    Last,
}

/// One built-in function.
pub(crate) struct FunctionEntry {
    pub schema: Schema,
    pub bind: fn(&mut Compiler, Vec<Typed>, Span) -> Option<Typed>,
}

/// A system takes the parts that it needs. On [`Catalog`], each calls every system in the catalog's order.
pub(crate) trait Loading {
    fn compile(compiler: &mut Compiler, phase: Phase);

    /// The sections that it adds to a project.
    fn sections() -> Vec<Section> {
        Vec::new()
    }

    /// Gives `add` each tactic and action that one of its definitions stands for.
    fn generate(_sections: &Sections, _add: &mut dyn FnMut(Generated)) {}

    /// The brain that an agent of this character runs beside its own while it leads its group.
    fn group_brain<'a>(_compiler: &Compiler<'a>, _character: &Character) -> Option<&'a Node> {
        None
    }

    /// The functions that it adds to formulas.
    fn functions() -> impl Iterator<Item = &'static FunctionEntry> {
        std::iter::empty()
    }

    /// The fields that it adds to a record of the core.
    fn fields(_host: Host) -> Vec<Field> {
        Vec::new()
    }

    /// Compiles its fields of the event that is added to the project next.
    fn compile_event<'a>(_compiler: &mut Compiler<'a>, _fields: Given<'a>, _context: &Context) {}

    /// Fills its part of the character that all others extend.
    fn base_character(_compiler: &mut Compiler, _character: &mut Character) {}

    /// Applies its fields of one character.
    fn extend_character<'a>(_compiler: &mut Compiler<'a>, _character: &mut Character, _fields: Given<'a>) {}

    /// Adds arguments to a use of an action, which was written with those in `given`.
    fn add_arguments(_compiler: &mut Compiler, _action: ActionIndex, _given: &[&str], _arguments: &mut Vec<ValueExpr>) {
    }

    /// Reads a name in a formula. `None` if the name is not its own, and `Some(None)` after a fault.
    fn read_name(_compiler: &mut Compiler, _name: &Name, _context: &Context) -> Option<Option<Typed>> {
        None
    }

    /// Reads a key of the kind `State` or `Computed`, if it added that key.
    fn read_key(_compiler: &mut Compiler, _key: KeyIndex, _span: Span) -> Option<Typed> {
        None
    }

    /// Reads what follows an entity and a dot, such as `target.trust`, if that is its own.
    fn read_member(_compiler: &mut Compiler, _holder: Slot, _name: &Name, _span: Span) -> Option<Typed> {
        None
    }

    /// The names to suggest for a misspelt one after an entity and a dot.
    fn member_names(_compiler: &Compiler) -> Vec<String> {
        Vec::new()
    }

    /// Hashes of whatever changes a crowd although no section in the fingerprint shows it.
    fn side_effects(_compiler: &Compiler) -> Vec<u64> {
        Vec::new()
    }

    /// The names inside its definitions that `renamed` can lead to.
    fn renamable(_project: &Project) -> Vec<String> {
        Vec::new()
    }
}

/// A record's own fields, and then those that systems add to it.
pub(crate) fn all_fields(record: &Record) -> Vec<Field> {
    [record.fields, &record.host.map(Catalog::fields).unwrap_or_default()].concat()
}

/// Checks that `node` has only the fields of a record and those that systems add to it.
pub(crate) fn hosting_record<'a>(compiler: &mut Compiler<'a>, node: &'a Node, record: &Record) -> Given<'a> {
    Given::Named(compiler.fields(node, record.what, &all_fields(record)))
}
