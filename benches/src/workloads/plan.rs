//! Cheapest plans for the two sample projects, against `planning` and `dogoap`.

use std::hint::black_box;

use super::plan_peers::{Dogoap, Planning};
use crate::measure::{Effort, Row, best_of};
use crate::plan_scene::{PlanScene, load};
use crate::plan_task::{CRAFTING, SOLDIER, Task};

/// Peers need whole costs, so theirs count in these parts of 1.
const PARTS: f32 = 256.0;

/// The same small plan again and again. Nothing is prepared, and no plan is remembered.
pub fn soldier(effort: Effort) -> Row {
    const PLANS: usize = 200;
    let mut ours = PlanScene::new(&load(SOLDIER), "win");
    let task = Task::from_project(SOLDIER, "win");
    let (planning, dogoap) = (Planning::new(&task), Dogoap::new(&task));
    let time =
        |plan: &mut dyn FnMut() -> Option<f32>| best_of(1, PLANS, || (0..PLANS).fold(None, |_, _| black_box(plan())));
    // Each run is so short that the three take turns, to see the machine in the same state.
    let mut best = [(f64::INFINITY, None); 3];
    for _ in 0..effort.pick(200, 1) {
        let round = [time(&mut || ours.plan()), time(&mut || planning.plan()), time(&mut || dogoap.plan())];
        best = std::array::from_fn(|index| (best[index].0.min(round[index].0), round[index].1));
    }
    row(best)
}

/// Our time covers loading the RON, making a planner and its first plan. The peers only plan.
pub fn crafting_cold(effort: Effort) -> Row {
    let task = Task::from_project(CRAFTING, "armed");
    let (planning, dogoap) = (Planning::new(&task), Dogoap::new(&task));
    row([
        best_of(50, 1, || PlanScene::new(&load(CRAFTING), "armed").plan()),
        best_of(20, 1, || planning.plan()),
        best_of(effort.pick(2, 1), 1, || dogoap.plan()),
    ])
}

/// A prepared project, and for each plan another character, whose traits we set within the time.
pub fn crafting_warm(effort: Effort) -> Row {
    let task = Task::from_project(CRAFTING, "armed");
    // `dogoap` takes most of a second for each.
    let characters: Vec<Vec<f32>> = (0..effort.pick(12, 2) as u64).map(|seed| task.dislikes(seed)).collect();
    let tasks: Vec<Task> = characters.iter().map(|dislikes| priced(&task, dislikes)).collect();
    let planning: Vec<_> = tasks.iter().map(Planning::new).collect();
    let dogoap: Vec<_> = tasks.iter().map(Dogoap::new).collect();

    let mut unprepared: Vec<_> = (0..5).map(|_| load(&task.project_with_traits())).collect();
    let (prepare_ns, _) = best_of(unprepared.len(), 1, || unprepared.pop().map(|mut it| it.prepare()));
    let time_ours = |prepared| {
        let mut ours = PlanScene::with_traits(&task, prepared);
        let mut plan = |dislikes: &Vec<f32>| {
            ours.set_dislikes(dislikes);
            ours.plan().map(|cost| cost * PARTS)
        };
        best_of(50, tasks.len(), || characters.iter().map(&mut plan).collect::<Option<Vec<_>>>())
    };
    let results = [
        time_ours(true),
        best_of(5, tasks.len(), || planning.iter().map(Planning::plan).collect()),
        best_of(1, tasks.len(), || dogoap.iter().map(Dogoap::plan).collect()),
    ];
    row(results).figure("prepare_ms", prepare_ns / 1e6).figure("unprepared_us", time_ours(false).0 / 1e3)
}

fn priced(task: &Task, dislikes: &[f32]) -> Task {
    let mut task = task.clone();
    for (action, dislike) in task.actions.iter_mut().zip(dislikes) {
        action.cost *= ((1.0 + dislike) * PARTS) as u32;
    }
    task
}

fn row<T: PartialEq>([ours, planning, dogoap]: [(f64, Option<T>); 3]) -> Row {
    let agrees = |costs: &Option<T>| costs.is_some() && *costs == ours.1;
    Row::new(ours.0).peer("planning", planning.0, agrees(&planning.1)).peer("dogoap", dogoap.0, agrees(&dogoap.1))
}
