//! The `utility` workload against `big-brain` and `emergent`. Each gets one compiled scorer for a whole option,
//! which is faster than a scorer for each consideration.

use bevy::ecs::schedule::ExecutorKind;
use bevy::prelude::{App, Component, Entity, IntoSystemConfigs, Query, Update};
use big_brain::prelude::{
    ActionBuilder, ActionState, Actor, BigBrainPlugin, BigBrainSet, Highest, Score, ScorerBuilder, Thinker,
};
use emergent::prelude::{Consideration, NoTask, Reasoner, ReasonerState};

use crate::measure::{Row, in_turns};
use crate::utility_scene::{AGENTS, Inputs, OPTIONS, Scene};

const ROUNDS: usize = 40;
const TICKS_PER_ROUND: usize = 10;

pub(super) fn utility() -> Row {
    let inputs = Inputs::drawn();
    let mut scene = Scene::new(&inputs);
    let ((mut app, entities), mut reasoners) = (big_brain(&inputs), emergent(&inputs));
    let mut reason = || reasoners.iter_mut().for_each(|(reasoner, inputs)| _ = reasoner.process(inputs));
    let [ours, of_big_brain, of_emergent] = in_turns(
        ROUNDS,
        AGENTS * TICKS_PER_ROUND,
        [
            &mut |_| (0..TICKS_PER_ROUND).for_each(|_| scene.tick()),
            &mut |_| (0..TICKS_PER_ROUND).for_each(|_| app.update()),
            &mut |_| (0..TICKS_PER_ROUND).for_each(|_| reason()),
        ],
    );
    let choices = scene.choices();
    // Two options may tie to within the rounding of the curves.
    let agree = |theirs: Vec<Option<usize>>| {
        let same = |((ours, theirs), inputs): ((&Option<usize>, &Option<usize>), &Inputs)| {
            ours.zip(*theirs).is_some_and(|(ours, theirs)| (inputs.score(ours) - inputs.score(theirs)).abs() < 1e-5)
        };
        theirs.len() == AGENTS && choices.iter().zip(&theirs).zip(&inputs).all(same)
    };
    let by_big_brain = entities.iter().map(|&entity| app.world().get::<Mind>(entity)?.choice).collect();
    let by_emergent = reasoners.iter().map(|(reasoner, _)| reasoner.active_state().copied()).collect();
    Row::new(ours).peer("big-brain", of_big_brain, agree(by_big_brain)).peer(
        "emergent",
        of_emergent,
        agree(by_emergent),
    )
}

struct Fused<const OPTION: usize>;

impl<const OPTION: usize> Consideration<Inputs> for Fused<OPTION> {
    fn score(&self, inputs: &Inputs) -> f32 {
        inputs.score(OPTION)
    }
}

fn emergent(inputs: &[Inputs]) -> Vec<(Reasoner<Inputs, usize>, Inputs)> {
    fn state<const OPTION: usize>() -> (usize, ReasonerState<Inputs>) {
        (OPTION, ReasonerState::new(Fused::<OPTION>, NoTask))
    }
    let states = || {
        [state::<0>(), state::<1>(), state::<2>(), state::<3>(), state::<4>(), state::<5>(), state::<6>(), state::<7>()]
    };
    inputs.iter().map(|&inputs| (Reasoner::new(states().into()), inputs)).collect()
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

fn big_brain(inputs: &[Inputs]) -> (App, Vec<Entity>) {
    let mut app = App::new();
    app.add_plugins(BigBrainPlugin::new(Update));
    app.add_systems(Update, (score.in_set(BigBrainSet::Scorers), act.in_set(BigBrainSet::Actions)));
    app.edit_schedule(Update, |schedule| _ = schedule.set_executor_kind(ExecutorKind::SingleThreaded));
    let thinker = || {
        (0..OPTIONS)
            .fold(Thinker::build().picker(Highest), |thinker, option| thinker.when(Scoring(option), Acting(option)))
    };
    let agents: Vec<_> =
        inputs.iter().map(|&inputs| app.world_mut().spawn((Mind { inputs, choice: None }, thinker())).id()).collect();
    // Its thinkers take several updates to be built and to start.
    (0..20).for_each(|_| app.update());
    (app, agents)
}
