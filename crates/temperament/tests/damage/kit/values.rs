//! Damage to stored data that keeps its shape, so that it gets past serde.

use ciborium::Value;

use crate::common::Dice;

const INTEGERS: [i128; 14] = [
    0,
    1,
    2,
    3,
    64,
    255,
    65_535,
    4_000_000_000,
    u32::MAX as i128,
    i64::MAX as i128,
    u64::MAX as i128 - 1,
    u64::MAX as i128,
    -1,
    i64::MIN as i128,
];
const FLOATS: [f32; 9] = [0.0, -1.0, 0.5, 1e-40, 70_000.0, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];

/// The way to a part of a value, and the name of the nearest field that holds it.
type Part = (Vec<usize>, String);

fn parts(value: &Value, way: &mut Vec<usize>, field: &str, found: &mut Vec<Part>) {
    found.push((way.clone(), field.to_owned()));
    let items = value.as_array().into_iter().flatten().map(|item| (field, item));
    let fields = value.as_map().into_iter().flatten().map(|(name, item)| (name.as_text().unwrap_or(field), item));
    for (position, (field, item)) in items.chain(fields).enumerate() {
        way.push(position);
        parts(item, way, field, found);
        way.pop();
    }
}

fn follow<'v>(value: &'v mut Value, way: &[usize]) -> &'v mut Value {
    way.iter().fold(value, |value, &position| match value {
        Value::Array(items) => &mut items[position],
        Value::Map(fields) => &mut fields[position].1,
        other => other,
    })
}

/// Changes one part. Each field is as likely as another, however many times it occurs.
pub fn damage(root: &mut Value, dice: &mut Dice) {
    let mut all = Vec::new();
    parts(root, &mut Vec::new(), "", &mut all);
    all.sort_by(|a, b| a.1.cmp(&b.1));
    let fields: Vec<_> = all.chunk_by(|a, b| a.1 == b.1).collect();
    let alike = fields[dice.below(fields.len())];
    let donors = if dice.one_in(4) { &all[..] } else { alike };
    let donor = follow(root, &donors[dice.below(donors.len())].0).clone();
    match follow(root, &alike[dice.below(alike.len())].0) {
        part if dice.one_in(5) => *part = donor,
        part if dice.one_in(16) => *part = Value::Null,
        Value::Integer(number) => {
            let near = i128::from(*number) + [-1, 1][dice.below(2)];
            let new = if dice.one_in(4) { near } else { INTEGERS[dice.below(INTEGERS.len())] };
            *number = new.try_into().unwrap_or(*number);
        }
        Value::Float(number) => *number = FLOATS[dice.below(FLOATS.len())].into(),
        Value::Bool(holds) => *holds = !*holds,
        Value::Text(text) if text.len() > 200 => {
            *text = String::from_utf8_lossy(&super::texts::damage(text.as_bytes(), dice)).into_owned();
        }
        Value::Array(items) if !items.is_empty() => {
            let [one, other] = [(); 2].map(|()| dice.below(items.len()));
            match dice.below(4) {
                0 => items.truncate(one),
                1 => _ = items.remove(one),
                2 => items.insert(other, items[one].clone()),
                _ => items.swap(one, other),
            }
        }
        Value::Map(fields) if !fields.is_empty() && dice.one_in(2) => _ = fields.remove(dice.below(fields.len())),
        part => *part = donor,
    }
}
