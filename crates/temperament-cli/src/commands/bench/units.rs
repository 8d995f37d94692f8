//! What the tables of `bench` share.

pub const MOST_ROWS: usize = 10;

pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    format!("{:.1} {unit}", seconds / size)
}
