//! The project, in two editions, and its map: a square of walled yards, each split by a wall with two doors.

use temperament::{Cell, Definitions, Loader, MapId};

use crate::common::Dice;

pub const MAP: MapId = MapId::named("town");

/// The side of a yard with its wall.
const YARD: u16 = 16;
const DOOR_ROWS: [u16; 2] = [2, 13];

/// What the second edition changes: nodes, a tactic, keys, actions, needs and a first stance.
const PATCH: [(&str, &str); 7] = [
    (r#""news": Number(0),"#, r#""news": Number(0), "sharp": Bool(false),"#),
    (r#""carve": (),"#, r#""carve": (), "hone": (effects: {"sharp": true}),"#),
    (r#"needs: "wood >= 2", effects"#, r#"needs: "wood >= 2 and sharp", effects"#),
    (r#"["work", "go_home", "visit"]"#, r#"["go_home", "work"]"#),
    (r#"Race([Do("hum"), Wait(25)])"#, r#"Sequence([Do("wave"), Do("hum")])"#),
    (
        r#"Sequence([Travel("cover_spot"), Do("take_cover")])"#,
        r#"Fallback([Invert(Travel("cover_spot")), Do("take_cover")])"#,
    ),
    (r#"people: 3, memories: 2"#, r#"people: 3, stance: "guarded", memories: 2"#),
];

#[derive(Clone, Copy)]
pub struct Town {
    pub yards_a_side: u16,
}

impl Town {
    pub fn editions(self) -> [Definitions; 2] {
        let first = include_str!("town.ron").to_owned();
        let second = PATCH.iter().fold(first.clone(), |text, (old, new)| {
            assert!(text.contains(old), "{old}");
            text.replace(old, new)
        });
        [first, second].map(|text| {
            let files = Loader::new().file("ai/town.ron", text).file("ai/map.ron", self.map());
            files.load("ai").unwrap_or_else(|faults| panic!("{faults}"))
        })
    }

    fn map(self) -> String {
        let rows = |letter: fn(Cell) -> char| -> Vec<String> {
            (0..self.side()).map(|y| (0..self.side()).map(|x| letter(Cell::new(x, y))).collect()).collect()
        };
        let walls = rows(|cell| if is_floor(cell) || is_door(cell) { '.' } else { '@' });
        let cover = rows(|cell| if is_bench(cell) { '9' } else { '0' });
        format!(r#"(maps: {{"town": (rows: {walls:?}, layers: {{"cover": Digits({cover:?})}})}})"#)
    }

    fn side(self) -> u16 {
        self.yards_a_side * YARD
    }

    pub fn yards(self) -> usize {
        usize::from(self.yards_a_side).pow(2)
    }

    fn cell(self, yard: usize, x: u16, y: u16) -> Cell {
        let (column, row) = (yard as u16 % self.yards_a_side, yard as u16 / self.yards_a_side);
        Cell::new(column * YARD + x, row * YARD + y)
    }

    fn any(self, yard: usize, dice: &mut Dice, is_wanted: fn(Cell) -> bool) -> Cell {
        let mut within = || dice.below(YARD.into()) as u16;
        std::iter::repeat_with(|| self.cell(yard, within(), within())).find(|&cell| is_wanted(cell)).unwrap()
    }

    pub fn floor(self, yard: usize, dice: &mut Dice) -> Cell {
        self.any(yard, dice, is_floor)
    }

    pub fn bench(self, yard: usize, dice: &mut Dice) -> Cell {
        self.any(yard, dice, is_bench)
    }

    pub fn door(self, yard: usize, dice: &mut Dice) -> Cell {
        self.cell(yard, YARD / 2, DOOR_ROWS[dice.below(2)])
    }

    /// Every place that an agent can reserve, to work at or to hide behind.
    pub fn benches(self) -> impl Iterator<Item = Cell> {
        let cells = (0..self.side()).flat_map(move |y| (0..self.side()).map(move |x| Cell::new(x, y)));
        cells.filter(|&cell| is_bench(cell))
    }
}

pub fn is_floor(cell: Cell) -> bool {
    !cell.x.is_multiple_of(YARD / 2) && !cell.y.is_multiple_of(YARD)
}

fn is_door(cell: Cell) -> bool {
    cell.x % YARD == YARD / 2 && DOOR_ROWS.contains(&(cell.y % YARD))
}

fn is_bench(cell: Cell) -> bool {
    cell.x % 4 == 2 && cell.y % 2 == 1
}
