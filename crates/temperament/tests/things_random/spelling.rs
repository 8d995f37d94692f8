//! Writing a puzzle as RON, and its states as the values of keys and fields.

use std::fmt::{Display, Formatter, Result};

use temperament::{EntityId, FieldId, KeyId, Position, Value};

use crate::model::{Action, Effect, List, Number, Place, Puzzle, State, THINGS, Test, Thing, members};

/// The names of the variables. A goal's parameters have those of the picks.
pub const VARIABLES: [&str; 4] = ["one", "two", "three", "target"];

const KEYS: &str = r#"
    fields: {"kind": Number(0), "room": Number(0), "home": Entity, "parts": Entities},
    blackboard: {
        "held": Entity, "site": Position, "coins": Number(0), "flag0": Bool(false), "flag1": Bool(false),
        "bag": Entities, "yard": Entities, "wish0": Entity, "wish1": Entity,
    },"#;

impl Display for Thing {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Held => write!(out, "held"),
            Self::Bound(variable) => write!(out, "{}", VARIABLES[*variable]),
            Self::Home(of) => write!(out, "{of}.home"),
        }
    }
}

impl Display for List {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Bag => write!(out, "bag"),
            Self::Yard => write!(out, "yard"),
            Self::Parts(of) => write!(out, "{of}.parts"),
        }
    }
}

impl Display for Number {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Fixed(number) => write!(out, "{number}"),
            Self::Coins => write!(out, "coins"),
            Self::Kind(of) => write!(out, "{of}.kind"),
            Self::Room(of) => write!(out, "{of}.room"),
            Self::Count(list) => write!(out, "count({list})"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Flag(flag) => write!(out, "flag{flag}"),
            Self::Exists(thing) => write!(out, "exists({thing})"),
            Self::Same(a, b) => write!(out, "{a} == {b}"),
            Self::Equal(a, b) => write!(out, "{a} == {b}"),
            Self::Below(a, b) => write!(out, "{a} < {b}"),
            Self::Contains(list, thing) => write!(out, "contains({list}, {thing})"),
            Self::AnyWithRoom(list) => write!(out, "any({list}, it.room > 0)"),
            Self::Not(test) => write!(out, "not ({test})"),
            Self::Either(a, b) => write!(out, "({a} or {b})"),
        }
    }
}

impl Display for Effect {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Flag(flag, holds) => write!(out, r#""flag{flag}": {holds}"#),
            Self::Hold(Some(thing)) => write!(out, r#""held": "{thing}""#),
            Self::Hold(None) => write!(out, r#""held": Nothing"#),
            Self::Coins(step) => write!(out, r#""coins": "coins + {step}""#),
            Self::Room(of, step, true) => write!(out, r#""{of}.room": Add({step})"#),
            Self::Room(of, step, false) => write!(out, r#""{of}.room": "{of}.room + {step}""#),
            Self::Home(of, home) => write!(out, r#""{of}.home": "{home}""#),
            Self::Mark(thing) => write!(out, r#""site": "{thing}.position""#),
            Self::Add(list, thing) => write!(out, r#""{list}": Add("{thing}")"#),
            Self::Remove(list, thing) => write!(out, r#""{list}": Remove("{thing}")"#),
            Self::Empty(list) => write!(out, r#""{list}": Nothing"#),
        }
    }
}

fn joined(parts: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(between)
}

fn action_fields(action: &Action, max_targets: usize) -> String {
    let picks = action.picks.iter().zip(VARIABLES).map(|(list, name)| format!(r#""{name}": "{list}""#));
    let fields = [
        (!action.picks.is_empty()).then(|| format!("picks: {{{}}}", joined(picks, ", "))),
        action.targets.as_ref().map(|targets| match targets {
            (list, true) => format!(r#"targets: (from: "{list}", when: "it.room > 0")"#),
            (list, false) => format!(r#"targets: "{list}""#),
        }),
        (action.targets.is_some() || !action.picks.is_empty()).then(|| format!("max_targets: {max_targets}")),
        (!action.needs.is_empty()).then(|| format!(r#"needs: "{}""#, joined(&action.needs, " and "))),
        action.at.as_ref().map(|at| match at {
            Place::Of(thing) => format!(r#"at: "{thing}""#),
            Place::Site => r#"at: "site""#.to_owned(),
        }),
        Some(format!(r#"effects: {{{}}}, cost: "1 + {}""#, joined(&action.effects, ", "), action.cost)),
    ];
    joined(fields.into_iter().flatten(), ", ")
}

pub fn entity(thing: usize) -> Value {
    if thing == 0 { Value::Nothing } else { EntityId(thing as u64).into() }
}

fn entities(list: u8) -> Value {
    members(list).map(|thing| EntityId(thing as u64)).collect::<Vec<_>>()[..].into()
}

impl Puzzle {
    /// The actions are `a0`, `a1` and so on. The character `solver` plans for `goal`, with its wishes as arguments.
    pub fn text(&self, max_targets: usize) -> String {
        let actions = self.actions.iter().enumerate();
        let actions =
            actions.map(|(index, one)| format!("\n        \"a{index}\": ({}),", action_fields(one, max_targets)));
        let (actions, names) = (joined(actions, ""), &VARIABLES[..self.parameters]);
        let params = joined(names.iter().map(|name| format!(r#""{name}": Entity"#)), ", ");
        let wishes = joined(names.iter().enumerate().map(|(index, name)| format!(r#""{name}": "wish{index}""#)), ", ");
        let test = joined(&self.goal, " and ");
        format!(
            r#"({KEYS}
    actions: {{{actions}
    }},
    goals: {{"goal": (params: {{{params}}}, test: "{test}")}},
    characters: {{"solver": (brain: Plan(goal: "goal", arguments: {{{wishes}}}))}},
)"#
        )
    }

    pub fn position(&self, thing: usize) -> Position {
        Position::new(self.positions[thing].0, self.positions[thing].1)
    }

    pub fn keys(&self, state: &State) -> [(KeyId, Value); 9] {
        let site = if state.site == 0 { Value::Nothing } else { self.position(state.site).into() };
        [
            ("held", entity(state.held)),
            ("site", site),
            ("coins", f32::from(state.coins).into()),
            ("flag0", state.flags[0].into()),
            ("flag1", state.flags[1].into()),
            ("bag", entities(state.bag)),
            ("yard", entities(state.yard)),
            ("wish0", entity(self.arguments[0])),
            ("wish1", entity(self.arguments[1])),
        ]
        .map(|(name, value)| (KeyId::named(name), value))
    }

    /// The positions come first, so that an entity is known before a field points at it.
    pub fn fields(&self, state: &State) -> Vec<(EntityId, FieldId, Value)> {
        let columns: [(&str, &dyn Fn(usize) -> Value); 5] = [
            ("position", &|thing| self.position(thing).into()),
            ("kind", &|thing| f32::from(self.kinds[thing]).into()),
            ("room", &|thing| f32::from(state.rooms[thing]).into()),
            ("home", &|thing| entity(state.homes[thing])),
            ("parts", &|thing| entities(state.parts[thing])),
        ];
        let cells = columns.into_iter().flat_map(|column| (1..=THINGS).map(move |thing| (thing, column)));
        cells.map(|(thing, (name, read))| (EntityId(thing as u64), FieldId::named(name), read(thing))).collect()
    }
}
