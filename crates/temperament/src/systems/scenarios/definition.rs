//! A scenario as it was written.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use crate::definitions::Definitions;
use crate::formula::{Expr, ValueExpr};
use crate::route::Cell;
use crate::source::Span;
use crate::systems::mind::MindCall;
use crate::systems::social::SocialCheck;
use crate::value::{ActionIndex, EntityId, EventIndex, KeyId, KeyIndex, Position, TacticIndex, Time, Value};

impl Definitions {
    /// The name of every scenario.
    pub fn scenarios(&self) -> impl Iterator<Item = &str> {
        self.project.systems[Scenarios].names()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub name: Arc<str>,
    pub character: u32,
    pub map: Option<u32>,
    pub at: Option<Position>,
    pub facing: Option<Position>,
    /// With one, it walks its routes tick by tick.
    pub speed: Option<Expr>,
    pub group: Option<Arc<str>>,
    pub traits: Arc<[(KeyId, f32)]>,
    /// Whether it is absent until a `Spawn`.
    pub is_late: bool,
}

/// A person or a thing that is not an agent.
#[derive(Clone, Debug)]
pub(crate) struct Prop {
    /// The name of its kind of object.
    pub object: Option<Arc<str>>,
    pub name: Arc<str>,
    pub map: Option<u32>,
    pub speed: Option<f64>,
    pub fields: Vec<(KeyIndex, ScriptValue)>,
}

/// How the stand-in game treats an action.
#[derive(Clone, Debug)]
pub(crate) enum Response {
    Runs,
    Ends { success: bool, after: Time, value: Option<ScriptValue> },
}

#[derive(Clone, Debug)]
pub(crate) enum ScriptValue {
    Value(Value),
    Formula(ValueExpr),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject {
    Actor(usize),
    Prop(EntityId),
    World,
}

/// Actors are given by their position among the scenario's agents.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Event {
        actor: usize,
        event: EventIndex,
        source: Option<EntityId>,
        arguments: Vec<ScriptValue>,
    },
    /// A key of an actor or of the world, or a field of a prop.
    Set {
        subject: Subject,
        key: KeyIndex,
        value: ScriptValue,
    },
    Print {
        actor: usize,
        formulas: Vec<ValueExpr>,
    },
    Expect {
        actor: usize,
        test: Expr,
    },
    Doing {
        actor: usize,
        name: Arc<str>,
        target: Option<EntityId>,
        expected: bool,
    },
    /// Whether an action or a tactic has begun since the last step that asked.
    Did {
        actor: usize,
        name: Arc<str>,
        target: Option<EntityId>,
        expected: bool,
    },
    Share(Share),
    Force {
        actor: usize,
        tactic: TacticIndex,
        target: Option<EntityId>,
    },
    Suspend {
        actor: usize,
        suspended: bool,
    },
    Pause {
        actor: usize,
        paused: bool,
    },
    Detail {
        actor: usize,
        level: u8,
    },
    Mind {
        actor: usize,
        call: MindCall,
    },
    /// Each is an `Event`, with whom it happens to if that is someone else.
    Perceive {
        actor: usize,
        stimuli: Vec<(Step, Option<EntityId>)>,
    },
    Join {
        actor: usize,
        group: crate::value::GroupId,
    },
    Social {
        actor: usize,
        check: SocialCheck,
    },
    Spawn {
        actor: usize,
    },
    Face {
        actor: usize,
        facing: Position,
    },
    Sound {
        source: EntityId,
        event: EventIndex,
        loudness: f32,
        arguments: Vec<ScriptValue>,
    },
    /// The subject is never the world.
    Move {
        subject: Subject,
        stops: Vec<Position>,
        speed: Option<f64>,
    },
    Remove(EntityId),
    SetLinkOpen {
        map: u32,
        link: String,
        open: bool,
    },
    SetOpen {
        map: u32,
        cell: Cell,
        open: bool,
    },
    Respond {
        action: ActionIndex,
        response: Response,
    },
}

/// How many of some agents must meet an expectation, over all of a scenario's seeds.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    /// The expectations whose answers are counted together.
    pub of: Vec<Cue>,
    pub low: f64,
    pub high: f64,
}

impl Share {
    pub(crate) fn allows(&self, hits: u64, total: u64) -> bool {
        // `about` and `within` do not add up exactly.
        total > 0 && (self.low - 1e-9..=self.high + 1e-9).contains(&(hits as f64 / total as f64))
    }
}

impl Step {
    pub(crate) fn is_expectation(&self) -> bool {
        matches!(
            self,
            Self::Expect { .. } | Self::Doing { .. } | Self::Did { .. } | Self::Social { .. } | Self::Share(_)
        )
    }

    /// The actor that the step is about.
    pub(crate) fn actor(&self) -> Option<usize> {
        match *self {
            Self::Event { actor, .. }
            | Self::Set { subject: Subject::Actor(actor), .. }
            | Self::Move { subject: Subject::Actor(actor), .. }
            | Self::Print { actor, .. }
            | Self::Expect { actor, .. }
            | Self::Doing { actor, .. }
            | Self::Did { actor, .. }
            | Self::Mind { actor, .. }
            | Self::Perceive { actor, .. }
            | Self::Join { actor, .. }
            | Self::Face { actor, .. }
            | Self::Spawn { actor }
            | Self::Force { actor, .. }
            | Self::Social { actor, .. }
            | Self::Suspend { actor, .. }
            | Self::Pause { actor, .. }
            | Self::Detail { actor, .. } => Some(actor),
            Self::Share(_) | Self::Sound { .. } | Self::Move { .. } => None,
            Self::Set { .. }
            | Self::Remove(_)
            | Self::SetOpen { .. }
            | Self::SetLinkOpen { .. }
            | Self::Respond { .. } => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub time: Time,
    pub span: Span,
    pub step: Step,
    /// How many actors it runs for, from the one that the step names. More than 1 only for the name of a `count`.
    pub copies: usize,
}

impl Cue {
    /// The steps that a share counts, and otherwise this one.
    pub(crate) fn members(&self) -> &[Self] {
        if let Step::Share(share) = &self.step { &share.of } else { std::slice::from_ref(self) }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scenario {
    pub seed: u64,
    /// How many runs a test makes, with seeds that count up from `seed`.
    pub seeds: u32,
    pub step: Time,
    pub length: Time,
    /// Actors, and then props, are the entities 1, 2, 3 and so on.
    pub actors: Vec<Actor>,
    /// The actors that each name with a `count` stands for.
    pub copies: BTreeMap<Arc<str>, Range<usize>>,
    pub props: Vec<Prop>,
    /// The points that the stand-in game gives under each name.
    pub points: Vec<(Arc<str>, Vec<Position>)>,
    pub responses: BTreeMap<ActionIndex, Response>,
    /// In the order in which they run.
    pub script: Vec<Cue>,
    /// The actions and tactics that a `Did` or a `DidNot` names.
    pub asked_about: BTreeSet<Arc<str>>,
}

impl Scenario {
    pub(crate) fn entity(position: usize) -> EntityId {
        EntityId(position as u64 + 1)
    }

    /// The position of the actor that is this entity, unless it is a prop.
    pub(crate) fn actor(&self, entity: EntityId) -> Option<usize> {
        Some(entity.0 as usize - 1).filter(|&position| position < self.actors.len())
    }

    /// The prop that is this entity, unless it is an actor.
    pub(crate) fn prop(&self, entity: EntityId) -> Option<&Prop> {
        self.props.get((entity.0 as usize).checked_sub(self.actors.len() + 1)?)
    }

    /// The first of the copies, if this is the name of a `count`.
    pub(crate) fn first_copy(&self, name: &str) -> Option<EntityId> {
        self.copies.get(name).map(|copies| Self::entity(copies.start))
    }

    /// The names of the actors and then of the props, with their entities.
    pub(crate) fn cast(&self) -> impl Iterator<Item = (&Arc<str>, EntityId)> {
        let names = self.actors.iter().map(|actor| &actor.name).chain(self.props.iter().map(|prop| &prop.name));
        names.enumerate().map(|(position, name)| (name, Self::entity(position)))
    }
}

/// The system of scripts that stand in for a game.
pub(crate) struct Scenarios;
