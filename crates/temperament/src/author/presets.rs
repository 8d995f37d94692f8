//! The projects that are compiled into the library, for `include: ["std/…"]`.

pub(super) const PRESETS: &[(&str, &str)] = &[
    ("std/combat", include_str!("../../presets/combat.ron")),
    ("std/ocean", include_str!("../../presets/ocean.ron")),
    ("std/plutchik", include_str!("../../presets/plutchik.ron")),
];
