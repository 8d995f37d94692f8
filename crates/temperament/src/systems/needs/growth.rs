//! The `needs` section, and how needs start and grow.
//!
//! A need is a blackboard key from 0 to 1, so effects, plans, saves and the game reach it as they do any other.

use rand_pcg::rand_core::Rng;

use crate::compile::{Compiler, Context};
use crate::definitions::{KeyKind, Scope};
use crate::engine::Engine;
use crate::formula::Expr;
use crate::schema::{Field, Omitted, Record, Schema, Section, Type};
use crate::store::{AgentSlot, Edit, Editor, lanes};
use crate::syntax::{Kind, Node};
use crate::value::time::SECOND;
use crate::value::{KeyIndex, Time, ValueType, stir};

/// Each agent's needs grow once a second, at one of so many moments of it, so that a crowd does not wake all at once.
const PHASES: u64 = 16;

const LEVEL: Type = Type::plain(0.0, 1.0);
const LOW: Field = Field::required("low", LEVEL, "The least first level");
const HIGH: Field = Field::required("high", LEVEL, "The greatest first level");
const ENDS: Schema = Schema::tuple("(low, high)", &[LOW, HIGH]);
const USUAL_START: [f32; 2] = [0.0, 0.25];

const RATE: Field = Field::required("rate", Type::NUMBER, "How much it grows in a second. Below 0, it falls.");
const START: Field = Field::new(
    "start",
    Type::Either(&[LEVEL, Type::Tuple(ENDS.fields)]),
    Omitted::Pair(USUAL_START[0], USUAL_START[1]),
    "Its level in a new agent, or in one that a patch gives it to. From a range, each agent draws its own.",
);
const NEED: Record = Record::new("a need", &[RATE, START]);

pub(super) const NEEDS: Section = Section::new(
    "needs",
    Type::Map("need", &Type::Record(&NEED)),
    "Numbers from 0 to 1 that grow with time, until something meets them",
)
.of_keys()
.warn_if_nothing("reads the need");

#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub key: KeyIndex,
    rate: Expr,
    start: [f32; 2],
}

pub(super) fn declare_needs(compiler: &mut Compiler) -> Vec<Need> {
    let mut needs = Vec::new();
    for &entry in compiler.entries("needs") {
        let mut key = compiler.new_key(KeyKind::Blackboard, Scope::Agent, ValueType::Number, [0.0; 4], entry.span);
        key.is_need = true;
        needs.push(Need { key: compiler.add_key("need", entry, key), rate: Expr::constant(0.0), start: USUAL_START });
    }
    needs
}

pub(super) fn compile_needs(compiler: &mut Compiler, needs: &mut [Need]) {
    for (need, entry) in needs.iter_mut().zip(compiler.entries("needs")) {
        let given = compiler.record(entry.node, &NEED);
        need.rate = compiler.formula_or_default(given, RATE, &Context::MIND);
        need.start = given.get(START).and_then(|node| compile_start(compiler, node)).unwrap_or(USUAL_START);
    }
}

fn compile_start<'a>(compiler: &mut Compiler<'a>, node: &'a Node) -> Option<[f32; 2]> {
    let ends =
        if let Kind::Record { .. } = node.kind { compiler.items_of(node, &ENDS)? } else { std::slice::from_ref(node) };
    let [low, high] = [ends.first()?, ends.last()?].map(|end| compiler.plain_of(end, LEVEL));
    if low? > high? {
        return compiler.error(node.span, "a range goes from its low end to its high end");
    }
    Some([low? as f32, high? as f32])
}

/// A level from a save then replaces this one. The agent's own generator does not move, so adding a need changes
/// nothing else.
pub(super) fn start_needs(editor: &mut Editor, needs: &[Need]) {
    for &Need { key, start: [low, high], .. } in needs {
        let bits = stir(editor.block.states[editor.lane].chance.clone().next_u64(), editor.project.keys.id(key));
        let share = (bits >> 40) as f32 / (1 << 24) as f32;
        editor.apply(key, Edit::Set([low + (high - low) * share; 4]));
    }
}

/// Takes each agent through its moments between now and `until`. Several count as one, at the present rate.
pub(super) fn grow_needs(engine: &mut Engine, needs: &[Need], until: Time) {
    let [first, last] = [engine.world.now, until].map(|time| time / (SECOND / PHASES) + PHASES);
    if first >= last {
        return;
    }
    for index in 0..engine.blocks.len() {
        for lane in lanes(engine.blocks[index].occupied & !engine.blocks[index].paused) {
            let phase = engine.blocks[index].data.profiles[lane].order % PHASES;
            let seconds @ 1.. = (last - phase) / PHASES - (first - phase) / PHASES else { continue };
            let mut editor = engine.editor_at(AgentSlot::new(index, lane));
            for need in needs {
                let level = editor.view().column(editor.project.keys[need.key].column as usize);
                let growth = editor.read(&[], |reader| reader.number(&need.rate)) * seconds as f32;
                editor.apply(need.key, Edit::Set([(level + growth).clamp(0.0, 1.0); 4]));
            }
        }
    }
}
