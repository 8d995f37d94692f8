//! The projects that are compiled into the library, for `include: ["std/…"]`.

pub(super) const PRESETS: &[(&str, &str)] = &[
    ("std/combat", include_str!("../../presets/combat.ron")),
    ("std/appraisal", include_str!("../../presets/appraisal.ron")),
    ("std/dyads", include_str!("../../presets/dyads.ron")),
    ("std/expression", include_str!("../../presets/expression.ron")),
    ("std/mood", include_str!("../../presets/mood.ron")),
    ("std/squad", include_str!("../../presets/squad.ron")),
    ("std/ocean", include_str!("../../presets/ocean.ron")),
    ("std/plutchik", include_str!("../../presets/plutchik.ron")),
    ("std/stances", include_str!("../../presets/stances.ron")),
    ("std/conversation", include_str!("../../presets/conversation.ron")),
];
