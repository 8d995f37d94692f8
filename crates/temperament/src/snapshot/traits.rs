//! Traits that a patch has added since a save.

use std::collections::BTreeSet;

use super::format::AgentState;
use crate::definitions::{KeyKind, Project};
use crate::persist::{Matcher, SavedName};
use crate::store::Editor;
use crate::systems::mind::vary_trait;
use crate::value::KeyIndex;

fn traits_of(project: &Project) -> impl Iterator<Item = KeyIndex> + '_ {
    project.keys.indices().filter(|&key| matches!(project.keys[key].kind, KeyKind::Trait(_)))
}

pub(crate) fn trait_names(project: &Project) -> Vec<SavedName> {
    traits_of(project).map(|key| project.keys.name(key).clone()).collect()
}

/// The traits that the saved project did not have. An old save has no list of `names`, so there a trait counts as new
/// if none of its agents has a value of its own for it.
pub(crate) fn added_traits(matcher: &Matcher, names: &[SavedName], agents: &[AgentState]) -> Vec<KeyIndex> {
    if matcher.exact {
        return Vec::new();
    }
    let held = agents.iter().flat_map(|agent| &agent.traits).map(|(name, _)| name);
    let names: BTreeSet<&SavedName> = if names.is_empty() { held.collect() } else { names.iter().collect() };
    let known: Vec<KeyIndex> = names.iter().filter_map(|name| matcher.look_up(&matcher.project.keys, name)).collect();
    traits_of(matcher.project).filter(|key| !known.contains(key)).collect()
}

/// Gives a saved agent the values that it would have had if it had been spawned with these traits.
pub(crate) fn vary_added_traits(editor: &mut Editor, matcher: &mut Matcher, added: &[KeyIndex], seed: u64) {
    for &key in added {
        if vary_trait(editor, key, seed) {
            let name = matcher.project.keys.name(key);
            matcher.mismatch("trait", name, "is new, so saved agents were given varied values by their `spread`");
        }
    }
}
