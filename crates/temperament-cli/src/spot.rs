//! A cell as an option gives it: by its column and row, or by the name of a place.

use temperament::{Cell, Definitions, Grid, MapId};

use crate::failure::Failure;
use crate::words::joined;

#[derive(Clone, Debug)]
pub enum Spot {
    Cell(Cell),
    Place(String),
}

impl Spot {
    /// Reads `X,Y` or a name.
    pub fn parse(text: &str) -> Result<Self, String> {
        let cell =
            text.split_once(',').and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
        match cell {
            Some(cell) => Ok(Self::Cell(cell)),
            None if !text.contains(',') && text.parse::<u64>().is_err() => Ok(Self::Place(text.to_owned())),
            None => Err("expected a column and a row, counted from 0, such as 3,4, or a place's name".to_owned()),
        }
    }

    /// The cell on a map that has these places. `option` names it in an error.
    pub fn on(&self, grid: &Grid, places: &[(String, Cell)], option: &str) -> Result<Cell, Failure> {
        match self {
            Self::Cell(cell) if grid.contains(*cell) => Ok(*cell),
            Self::Cell(cell) => {
                let last = Cell::new(grid.width() - 1, grid.height() - 1);
                Err(Failure::Usage(format!("{option} {cell} is off the map, whose last cell is {last}")))
            }
            Self::Place(name) => places.iter().find(|(own, _)| own == name).map(|(_, cell)| *cell).ok_or_else(|| {
                let known = joined(places.iter().map(|(name, _)| name), ", ");
                let known = if places.is_empty() { "none" } else { &known };
                Failure::Usage(format!("{option}: no place is named `{name}`; the map has {known}"))
            }),
        }
    }
}

/// The places of one of a project's maps.
pub fn places(definitions: &Definitions, map: MapId) -> Result<Vec<(String, Cell)>, Failure> {
    Ok(definitions.places(map)?.map(|(name, cell)| (name.to_owned(), cell)).collect())
}
