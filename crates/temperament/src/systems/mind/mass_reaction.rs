//! Many agents who react to one event. Its impulses are worked out by column, a block at a time.

use super::definition::{ImpulseSheet, Mind};
use super::experience::react_with;
use crate::compile::{Compiler, SheetBuilder};
use crate::definitions::{Catalog, Column, Work};
use crate::engine::Engine;
use crate::exec::{FEWEST_FOR_COLUMNS, SheetPass, Wide};
use crate::store::{AgentHooks, AgentSlot, LaneSet};
use crate::value::{EventIndex, Parts, TableIndex};

/// Gives a sheet to each event that witnesses get, if it changes only their emotions. Then their order cannot matter.
pub(crate) fn add_impulse_sheets(compiler: &mut Compiler) {
    let rules = compiler.project.systems[Mind].events.iter();
    let mut seen: Vec<_> = rules.filter_map(|rules| rules.effects.as_ref()?.witnesses.as_ref()?.event).collect();
    seen.sort_unstable();
    seen.dedup();
    for index in seen {
        let (project, mut builder) = (&compiler.project, SheetBuilder::default());
        let (event, rules) = (&project.events[index], &project.systems[Mind].events[index.index()]);
        let is_plain = rules.effects.is_none() && event.writes.is_empty() && Catalog::is_private(project, index);
        if !is_plain || compiler.cache_operations == 0 {
            continue;
        }
        let columns = event.impulses.iter().map(|(_, impulse)| builder.column(project, impulse)).collect();
        let sheet = builder.finish();
        compiler.cache_operations = compiler.cache_operations.saturating_sub(4 * sheet.steps.len());
        if !sheet.steps.iter().any(|step| matches!(step.work, Work::Gather(_))) {
            compiler.project.systems[Mind].events[index.index()].sheet =
                Some(Box::new(ImpulseSheet { sheet, columns }));
        }
    }
}

/// Has all these agents react, if the event has a sheet. Gives whether it has.
pub(super) fn react_together(
    engine: &mut Engine,
    slots: &mut [AgentSlot],
    event: EventIndex,
    source: u32,
    arguments: &[Parts],
) -> bool {
    let project = &*engine.definitions.project.clone();
    let Some(ImpulseSheet { sheet, columns: of_impulses }) =
        project.systems[Mind].events[event.index()].sheet.as_deref()
    else {
        return false;
    };
    slots.sort_unstable();
    let mut columns = std::mem::take(&mut engine.workers.first().columns);
    for neighbours in slots.chunk_by(|a, b| a.block() == b.block()) {
        let block = &engine.blocks[neighbours[0].block()];
        let due = block.served_by(sheet) & neighbours.iter().fold(0, |all, slot| all | 1 << slot.lane());
        let pass = SheetPass { project, world: &engine.world, data: &block.data, sheet, due, columns: &mut columns };
        let served: LaneSet =
            if due.count_ones() < FEWEST_FOR_COLUMNS { 0 } else { due & !pass.run(engine.settings.wide_vectors) };
        for &slot in neighbours {
            react_with(&mut engine.editor_at(slot), event, source, arguments, |position| {
                let column = of_impulses[position];
                (served >> slot.lane() & 1 == 1 && column != Column::NONE)
                    .then(|| columns.results[column.0 as usize][slot.lane()])
            });
        }
    }
    engine.workers.first().columns = columns;
    true
}
