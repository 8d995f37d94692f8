//! The options that say for whom a plan or a route is found, and where.

use temperament::{Cell, Definitions, Grid, KeyId, Planner, Position, Value, ValueType};

use crate::failure::Failure;

/// A character, with some of its values changed.
#[derive(Debug, clap::Args)]
pub struct Subject {
    /// Use this character's traits and costs, in place of the defaults
    #[arg(long, value_name = "NAME")]
    pub character: Option<String>,
    /// Set a blackboard key, a trait or an emotion first; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub set: Vec<(String, String)>,
}

impl Subject {
    /// A planner with the character's values.
    pub fn planner(&self, definitions: &Definitions) -> Result<Planner, Failure> {
        let character = self.character.as_deref().map(|name| definitions.character(name)).transpose()?;
        let mut planner = Planner::new(definitions, character)?;
        for (name, text) in &self.set {
            let (key, value) = setting(definitions, name, text)?;
            planner.set(key, value)?;
        }
        Ok(planner)
    }
}

/// Splits `NAME=VALUE`.
pub fn parse_assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as fear=0.5")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// The key that `--set` names, and its value read as the key's type.
pub fn setting(definitions: &Definitions, name: &str, text: &str) -> Result<(KeyId, Value), Failure> {
    let key = definitions.key(name)?;
    let info = definitions.key_info(key)?;
    let number = |text: &str| text.trim().parse::<f32>().ok().filter(|number| number.is_finite());
    let value = match info.value_type {
        ValueType::Number => number(text).map(Value::from),
        ValueType::Bool => text.trim().parse::<bool>().ok().map(Value::from),
        ValueType::Text => Some(text.into()),
        ValueType::Position => {
            text.split_once(',').and_then(|(x, y)| Some(Position::new(number(x)?, number(y)?).into()))
        }
        other => return Err(Failure::Usage(format!("`{name}` holds {other}, which --set cannot give"))),
    };
    let value = value.ok_or_else(|| Failure::Usage(format!("`{name}` holds {}, not `{text}`", info.value_type)))?;
    match (info.range, value.as_number()) {
        (Some((low, high)), Some(number)) if !(low..=high).contains(&number) => {
            Err(Failure::Usage(format!("`{name}` is from {low} to {high}, so it cannot be {number}")))
        }
        _ => Ok((key, value)),
    }
}

/// Reads `X,Y`.
pub fn parse_cell(text: &str) -> Result<Cell, String> {
    let cell = text.split_once(',').and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    cell.ok_or_else(|| "expected a column and a row, counted from 0, such as 3,4".to_owned())
}

/// Refuses a cell that is off the map.
pub fn check_on_map(grid: &Grid, option: &str, cell: Cell) -> Result<(), Failure> {
    if grid.contains(cell) {
        return Ok(());
    }
    let last = Cell::new(grid.width() - 1, grid.height() - 1);
    Err(Failure::Usage(format!("{option} {cell} is off the map, whose last cell is {last}")))
}
