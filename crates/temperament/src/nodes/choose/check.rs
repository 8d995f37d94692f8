//! Confirming for 64 agents at once that no tactic ends or takes over. It is a cache of what `contest` decides.

use std::collections::BTreeMap;

use super::definition::{Choice, Choose, Contender};
use crate::compile::SheetBuilder;
use crate::definitions::{Column, ColumnCheck, NodeId};
use crate::exec::NOT_VISITED;
use crate::formula::{LANES, Lanes};

/// The decision of a `Choose` in which no tactic runs.
pub(crate) const NO_TACTIC: f32 = -1.0;

/// The checks that a `Choose` leaves for the nodes after it.
const LEFT_FOR_CONDITIONS: usize = 6;

/// Only a `Choose` that is wholly in the columns gets a check that knows its rules.
pub(crate) fn add_choice_check(choose: &mut Choose, sheet: &mut SheetBuilder, node: NodeId) {
    let in_columns =
        |choice: &Choice| choice.targets.is_none() && ![choice.score, choice.bar, choice.ends].contains(&Column::NONE);
    let is_plain = choose.momentum.formula.as_constant().is_some() && choose.among.is_none() && !choose.is_step;
    if is_plain && choose.choices.iter().all(in_columns) {
        let mut ranks = BTreeMap::<_, Vec<_>>::new();
        for (position, &Choice { rank, score, bar, ends, .. }) in choose.choices.iter().enumerate() {
            ranks.entry(rank).or_default().push(Contender { position: position as f32, score, bar, ends });
        }
        choose.ranks = ranks.into_values().rev().collect();
        choose.check = sheet.add_check(ColumnCheck::Node(node));
    } else {
        check_each_column(choose, sheet);
    }
}

/// A visit goes the same way for as long as every column that it has read keeps its value.
fn check_each_column(choose: &mut Choose, sheet: &mut SheetBuilder) {
    let varying =
        |choice: &Choice| [choice.score, choice.bar, choice.ends].map(|column| sheet.varies(column).then_some(column));
    let columns: Vec<_> = choose.choices.iter().map(varying).collect();
    choose.checks_columns =
        columns.as_flattened().iter().flatten().count() + LEFT_FOR_CONDITIONS <= sheet.checks_left();
    for (choice, columns) in choose.choices.iter_mut().zip(columns).filter(|_| choose.checks_columns) {
        choice.checks = columns.map(|column| column.map_or(0, |column| sheet.add_check(ColumnCheck::Number(column))));
    }
}

/// Marks the agents whose running tactic ends or scores 0, or for whom another tactic beats it.
#[inline(always)]
pub(crate) fn confirm_choice(choose: &Choose, columns: &[Lanes], running: &Lanes, upset: &mut [u32; LANES]) {
    // Flags are all ones or all zeros, because a choice between old and new becomes a masked store, which is slow.
    let flag = |holds: bool| u32::from(holds).wrapping_neg();
    let only_if = |flag: u32, score: f32| f32::from_bits(flag & score.to_bits());
    let momentum = choose.momentum.formula.as_constant().unwrap_or(1.0);
    let mut outranks = running.map(|running| flag(running == NOT_VISITED));
    for rank in &choose.ranks {
        let (mut is_here, mut own, mut rival) = ([0_u32; LANES], [0.0; LANES], [0.0; LANES]);
        for contender in rank {
            let [score, bar, ends] =
                [contender.score, contender.bar, contender.ends].map(|column| &columns[column.0 as usize]);
            for lane in 0..LANES {
                let runs = flag(running[lane] == contender.position);
                let offer = only_if(!runs & flag(score[lane] > bar[lane]), score[lane]);
                is_here[lane] |= runs;
                own[lane] += only_if(runs & flag(ends[lane] == 0.0), score[lane]);
                rival[lane] = if rival[lane] > offer { rival[lane] } else { offer };
            }
        }
        for lane in 0..LANES {
            let (is_beaten, is_over) =
                (flag(rival[lane] > own[lane] * momentum), is_here[lane] & flag(own[lane] <= 0.0));
            upset[lane] |= !outranks[lane] & (is_beaten | is_over);
            outranks[lane] |= is_here[lane];
        }
    }
}
