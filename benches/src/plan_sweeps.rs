//! Generated tasks that grow in one way at a time.

use crate::plan_scene::PlanScene;
use crate::plan_task::{Size, Task};

/// One way in which tasks grow.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// What grows, as a part of a file name.
    pub name: &'static str,
    /// What grows, as the label of an axis.
    pub axis: &'static str,
    /// What does not grow.
    pub held_fixed: &'static str,
    /// The values that are measured.
    pub values: &'static [usize],
    /// The task for a value.
    pub size: fn(usize) -> Size,
}

impl Sweep {
    /// Actions, facts and plan length.
    pub const ALL: [Self; 3] = [
        Self {
            name: "actions",
            axis: "Actions",
            held_fixed: "48 facts, 6 tiers",
            values: &[48, 96, 192, 384, 768, 1536],
            size: |actions| Size { facts: 48, actions, tiers: 6 },
        },
        Self {
            name: "facts",
            axis: "Facts",
            held_fixed: "768 actions, 6 tiers",
            values: &[12, 24, 48, 96, 192, 384],
            size: |facts| Size { facts, actions: 768, tiers: 6 },
        },
        Self {
            name: "length",
            axis: "Tiers (a plan has one step for each, and a few for tools)",
            held_fixed: "4 facts and 12 actions a tier",
            values: &[2, 4, 8, 16, 32, 64],
            size: |tiers| Size { facts: 4 * tiers, actions: 12 * tiers, tiers },
        },
    ];
}

/// How a game may ask for plans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// The cheapest plan, straight after loading.
    Unprepared,
    /// The cheapest plan, with the goal's table built beforehand.
    Prepared,
    /// A plan within 1.5 times the cheapest, with no table.
    Weighted,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Self; 3] = [Self::Unprepared, Self::Prepared, Self::Weighted];

    /// Its name in a plot or a benchmark.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unprepared => "unprepared",
            Self::Prepared => "prepared",
            Self::Weighted => "weight 1.5",
        }
    }
}

/// Several tasks of one size, each with a character who has their own view of every cost.
pub struct Batch(Vec<PlanScene>);

impl Batch {
    /// The tasks in a batch.
    pub const PLANS: usize = 10;

    /// Generates and loads the tasks.
    pub fn new(size: Size, mode: Mode) -> Self {
        let scene = |seed| {
            let task = Task::generated(size, seed);
            let mut scene = PlanScene::with_traits(&task, mode == Mode::Prepared);
            scene.set_dislikes(&task.dislikes(seed));
            if mode == Mode::Weighted {
                scene.set_weight(1.5);
            }
            scene
        };
        Self((0..Self::PLANS as u64).map(scene).collect())
    }

    /// Plans each task, and returns the total cost.
    pub fn plan_all(&mut self) -> f32 {
        self.0.iter_mut().map(|scene| scene.plan().expect("every generated task has a plan")).sum()
    }
}
