//! Descriptions of definitions, for debug views and tools.

use super::{Definitions, Error, KeyKind, Lookup, Project, Scope};
use crate::decide::{Brain, Kind, NodeIndex};
use crate::source::Location;
use crate::value::{CharacterId, KeyId, ValueType};

/// What sort of thing a key is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyRole {
    /// A trait.
    Trait,
    /// An emotion.
    Emotion,
    /// A row of the matrix.
    Matrix,
    /// A named formula.
    Value,
    /// A key of the agent's own blackboard.
    Blackboard,
    /// A key of the group's blackboard.
    Group,
    /// A key of the world's blackboard.
    World,
    /// `position` or `self`.
    Builtin,
    /// A state, which is true while it is the current one.
    State,
    /// Something else that the mind works out, such as `mood.pleasure`.
    Mind,
    /// Something that the engine keeps for itself.
    Internal,
}

/// A key's description.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyInfo {
    /// What sort of thing it is.
    pub role: KeyRole,
    /// Its type.
    pub value_type: ValueType,
    /// The lowest and highest value of a trait, an emotion or a matrix row.
    pub range: Option<(f32, f32)>,
}

/// A node of a brain and all below it, with subtrees expanded, for a debug view to draw.
///
/// ```
/// use temperament::Definitions;
///
/// let definitions = Definitions::from_text(r#"(
///     actions: {"dig": ()},
///     characters: {"miner": (brain: Sequence([Do("dig"), Wait(2)]))},
/// )"#)?;
/// let root = definitions.outline(definitions.character("miner")?)?.unwrap();
/// let children: Vec<_> = root.children.iter().map(|node| (node.kind, node.label.as_str())).collect();
/// assert_eq!(children, [("Do", "dig"), ("Wait", "2")]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeOutline {
    /// Its number in [`Explanation::running_nodes`](crate::Explanation::running_nodes), under these definitions.
    pub id: usize,
    /// Its name in the format, such as `Sequence`, or `Tactic` or `Otherwise` under a `Choose`.
    pub kind: &'static str,
    /// What it names and what it is given, as written.
    pub label: String,
    /// Where it is written.
    pub location: Location,
    /// The nodes below it.
    pub children: Vec<NodeOutline>,
}

impl Definitions {
    /// Describes a key.
    pub fn key_info(&self, key: KeyId) -> Result<KeyInfo, Error> {
        let key = &self.project.keys[key.index_in(&self.project)?];
        let (role, range) = match (key.kind, key.scope) {
            (KeyKind::Trait(range), _) => (KeyRole::Trait, Some((range.low, range.high))),
            (KeyKind::Emotion(_), _) => (KeyRole::Emotion, Some((0.0, 1.0))),
            (KeyKind::Row, _) => (KeyRole::Matrix, Some((0.0, 1.0))),
            (KeyKind::Value, _) => (KeyRole::Value, None),
            (KeyKind::State, _) => (KeyRole::State, None),
            (KeyKind::Computed, _) => (KeyRole::Mind, None),
            (KeyKind::Kept, _) => (KeyRole::Internal, None),
            (KeyKind::Builtin, _) => (KeyRole::Builtin, None),
            (KeyKind::Blackboard, Scope::Group) => (KeyRole::Group, None),
            (KeyKind::Blackboard, Scope::World) => (KeyRole::World, None),
            (KeyKind::Blackboard, _) => (KeyRole::Blackboard, None),
        };
        Ok(KeyInfo { role, value_type: key.value_type, range })
    }

    /// A character's brain, or `None` if it has none.
    pub fn outline(&self, character: CharacterId) -> Result<Option<NodeOutline>, Error> {
        let brain = &self.project.characters[character.index_in(&self.project)?].program.brain;
        Ok((!brain.nodes.is_empty()).then(|| self.project.outline(brain, 0)))
    }
}

impl Project {
    fn outline(&self, brain: &Brain, node: NodeIndex) -> NodeOutline {
        let children = brain.children(node).filter(|&child| is_written(brain, child));
        NodeOutline {
            id: node,
            kind: brain.info[node].kind,
            label: self.label(brain, node),
            location: self.sources.locate(brain.info[node].span),
            children: children.map(|child| self.outline(brain, child)).collect(),
        }
    }

    pub(crate) fn label(&self, brain: &Brain, node: NodeIndex) -> String {
        let text = |expr| self.text_of(expr);
        match &brain.nodes[node].kind {
            Kind::Check(test) => text(&test.expr),
            Kind::When(tests) => match &tests.1 {
                Some(until) => format!("{} until {}", text(&tests.0.expr), text(&until.expr)),
                None => text(&tests.0.expr),
            },
            Kind::Wait(expr) | Kind::Timeout(expr) | Kind::Retry(Some(expr)) | Kind::Repeat(Some(expr)) => text(expr),
            Kind::Cooldown(cooldown) => text(&cooldown.seconds),
            Kind::Chance(chance) => text(&chance.0),
            Kind::Limit(limit) => text(&limit.0),
            Kind::Travel(Some(place)) | Kind::Reserve(place) => text(&place.parts[0]),
            Kind::Parallel(need) => match &**need {
                crate::decide::Need::AtLeast(count) => format!("at least {}", text(count)),
                other => format!("{other:?}").to_lowercase(),
            },
            _ => brain.info[node].name.clone(),
        }
    }

    /// A node's id in the outline. A twin's nodes count as their originals.
    pub(crate) fn written_node(brain: &Brain, node: NodeIndex) -> NodeIndex {
        let line = std::iter::successors(Some(node), |&node| brain.info[node].parent);
        node - line.filter(|&node| brain.info[node].twin).map(|twin| brain.end(twin) - twin).sum::<usize>()
    }

    /// The ids in the outline of the nodes that run.
    pub(crate) fn running_nodes(brain: &Brain, is_running: impl Fn(NodeIndex) -> bool) -> Vec<NodeIndex> {
        let running =
            (0..brain.nodes.len()).filter(|&node| is_running(node)).map(|node| Self::written_node(brain, node));
        running.filter(|&node| is_written(brain, node)).collect()
    }
}

fn is_written(brain: &Brain, node: NodeIndex) -> bool {
    !brain.info[node].twin && !matches!(brain.nodes[node].kind, Kind::Step | Kind::Travel(None))
}
