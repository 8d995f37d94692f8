//! The `utility` workloads against `big-brain` and `emergent`. Each gets one compiled scorer for a whole option,
//! which is faster than a scorer for each consideration.

use bevy::ecs::schedule::ExecutorKind;
use bevy::prelude::{App, Component, Entity, IntoSystemConfigs, Query, Update};
use big_brain::prelude::{
    ActionBuilder, ActionState, Actor, BigBrainPlugin, BigBrainSet, Highest, Score, ScorerBuilder, Thinker,
};
use emergent::prelude::{Consideration, NoTask, Reasoner, ReasonerState};

use crate::measure::{Effort, Row, in_turns};
use crate::utility_scene::{AGENTS, Inputs, OPTIONS, Redraw, Scene, redraws};

const TICKS_PER_ROUND: usize = 10;
/// `big-brain` takes four updates to carry out a switch, and more on a slow machine, since it stops thinking after 10 ms
/// of each. It is timed for one.
const MOST_UPDATES_TO_SWITCH: usize = 200;

pub(super) fn utility(effort: Effort, is_changing: bool, wide_vectors: bool) -> Row {
    let (inputs, rounds) = (Inputs::drawn(), effort.pick(20, 1));
    let ticks =
        if is_changing { redraws(rounds * TICKS_PER_ROUND) } else { vec![Vec::new(); rounds * TICKS_PER_ROUND] };
    let sides = || (Scene::new(&inputs, wide_vectors), BigBrain::new(&inputs), Emergent::new(&inputs));

    let (mut scene, mut big_brain, mut emergent) = sides();
    let round = |round: usize| ticks[round * TICKS_PER_ROUND..][..TICKS_PER_ROUND].iter();
    let [ours, of_big_brain, of_emergent] = in_turns(
        rounds,
        AGENTS * TICKS_PER_ROUND,
        [
            &mut |number| round(number).for_each(|redraws| scene.tick(redraws)),
            &mut |number| round(number).for_each(|redraws| big_brain.tick(redraws)),
            &mut |number| round(number).for_each(|redraws| emergent.tick(redraws)),
        ],
    );

    // The same ticks again, untimed, with a look at every agent after each.
    let (mut scene, mut big_brain, mut emergent) = sides();
    let (mut agree, mut switches, mut before) = ([true; 2], 0, None::<Vec<_>>);
    for redraws in &ticks {
        scene.tick(redraws);
        emergent.tick(redraws);
        let choices = scene.choices();
        // Two options may tie to within the rounding of the curves.
        let are_ours = |theirs: Vec<Option<usize>>| {
            choices.iter().zip(theirs).zip(&emergent.0).all(|((ours, theirs), (_, inputs))| {
                ours.zip(theirs).is_some_and(|(ours, theirs)| (inputs.score(ours) - inputs.score(theirs)).abs() < 1e-5)
            })
        };
        agree[0] &= (0..MOST_UPDATES_TO_SWITCH).any(|_| {
            big_brain.tick(redraws);
            are_ours(big_brain.choices())
        });
        agree[1] &= are_ours(emergent.choices());
        switches += before.iter().flatten().zip(&choices).filter(|(before, now)| before != now).count();
        before = Some(choices);
    }
    (Row::new(ours).peer("big-brain", of_big_brain, agree[0]).peer("emergent", of_emergent, agree[1]))
        .figure("switching_percent", 100.0 * switches as f64 / (AGENTS * (ticks.len() - 1)) as f64)
}

struct Fused<const OPTION: usize>;

impl<const OPTION: usize> Consideration<Inputs> for Fused<OPTION> {
    fn score(&self, inputs: &Inputs) -> f32 {
        inputs.score(OPTION)
    }
}

struct Emergent(Vec<(Reasoner<Inputs, usize>, Inputs)>);

impl Emergent {
    fn new(inputs: &[Inputs]) -> Self {
        fn state<const OPTION: usize>() -> (usize, ReasonerState<Inputs>) {
            (OPTION, ReasonerState::new(Fused::<OPTION>, NoTask))
        }
        let states = || {
            [
                state::<0>(),
                state::<1>(),
                state::<2>(),
                state::<3>(),
                state::<4>(),
                state::<5>(),
                state::<6>(),
                state::<7>(),
            ]
        };
        Self(inputs.iter().map(|&inputs| (Reasoner::new(states().into()), inputs)).collect())
    }

    fn tick(&mut self, redraws: &[Redraw]) {
        redraws.iter().for_each(|&(agent, input, value)| self.0[agent].1.inputs[input] = value);
        self.0.iter_mut().for_each(|(reasoner, inputs)| _ = reasoner.process(inputs));
    }

    fn choices(&self) -> Vec<Option<usize>> {
        self.0.iter().map(|(reasoner, _)| reasoner.active_state().copied()).collect()
    }
}

#[derive(Component)]
struct Mind {
    inputs: Inputs,
    choice: Option<usize>,
}

#[derive(Clone, Component, Debug, ScorerBuilder)]
struct Scoring(usize);

#[derive(Clone, Component, Debug, ActionBuilder)]
struct Acting(usize);

fn score(minds: Query<&Mind>, mut scorers: Query<(&Actor, &Scoring, &mut Score)>) {
    for (Actor(actor), Scoring(option), mut score) in &mut scorers {
        let Ok(Mind { inputs, .. }) = minds.get(*actor) else { continue };
        // One arm for each option, so that its curves are constants.
        score.set_unchecked(match option {
            0 => inputs.score(0),
            1 => inputs.score(1),
            2 => inputs.score(2),
            3 => inputs.score(3),
            4 => inputs.score(4),
            5 => inputs.score(5),
            6 => inputs.score(6),
            _ => inputs.score(7),
        });
    }
}

fn act(mut minds: Query<&mut Mind>, mut actions: Query<(&Actor, &Acting, &mut ActionState)>) {
    for (Actor(actor), Acting(option), mut state) in &mut actions {
        match *state {
            ActionState::Requested => {
                minds.get_mut(*actor).into_iter().for_each(|mut mind| mind.choice = Some(*option));
                *state = ActionState::Executing;
            }
            ActionState::Cancelled => *state = ActionState::Failure,
            _ => {}
        }
    }
}

struct BigBrain {
    app: App,
    agents: Vec<Entity>,
}

impl BigBrain {
    fn new(inputs: &[Inputs]) -> Self {
        let mut app = App::new();
        app.add_plugins(BigBrainPlugin::new(Update));
        app.add_systems(Update, (score.in_set(BigBrainSet::Scorers), act.in_set(BigBrainSet::Actions)));
        app.edit_schedule(Update, |schedule| _ = schedule.set_executor_kind(ExecutorKind::SingleThreaded));
        let thinker = || {
            (0..OPTIONS)
                .fold(Thinker::build().picker(Highest), |thinker, option| thinker.when(Scoring(option), Acting(option)))
        };
        let agents: Vec<_> = inputs
            .iter()
            .map(|&inputs| app.world_mut().spawn((Mind { inputs, choice: None }, thinker())).id())
            .collect();
        // Its thinkers take several updates to be built and to start.
        (0..20).for_each(|_| app.update());
        Self { app, agents }
    }

    fn tick(&mut self, redraws: &[Redraw]) {
        for &(agent, input, value) in redraws {
            let mind = self.app.world_mut().get_mut::<Mind>(self.agents[agent]);
            mind.expect("every agent has a mind").inputs.inputs[input] = value;
        }
        self.app.update();
    }

    fn choices(&self) -> Vec<Option<usize>> {
        self.agents.iter().map(|&agent| self.app.world().get::<Mind>(agent)?.choice).collect()
    }
}
