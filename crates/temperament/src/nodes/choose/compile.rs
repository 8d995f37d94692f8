//! How a `Choose` is written. Its children are the trees of its tactics.

use std::collections::BTreeSet;

use super::definition::{Choice, Choose, Word};
use crate::compile::{
    Compiler, Context, Given, NodeSource, Site, TreeBuilder, tactic_finally, tactic_node, target_sheet,
};
use crate::definitions::{Column, NodeId, Offer, Tactic, TacticKind};
use crate::formula::{DirtyMask, Expr};
use crate::nodes::finally::Finally;
use crate::nodes::node::Written;
use crate::nodes::role::Role;
use crate::nodes::side::Side;
use crate::nodes::subtree::Tree;
use crate::nodes::usage::Usage;
use crate::schema::{Field, Omitted, Schema, Type};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Name, Node};
use crate::value::TacticIndex;

const DEFAULT_MOMENTUM: f32 = 1.25;

const TACTICS: Field = Field::optional(
    "tactics",
    Type::List(&Type::Name("tactic")),
    "The tactics and interactions to choose from. Required without `objects` or `roles`.",
);
const OBJECTS: Field = Field::flag("objects", "Whether it also chooses from all that objects offer");
const ROLES: Field = Field::flag("roles", "Whether it also chooses from the roles that the agent is given");
const OTHERWISE: Field =
    Field::optional("otherwise", Type::Node, "What runs while no tactic can. Without it, it fails.");
const MOMENTUM: Field = Field::number(
    "momentum",
    Type::not_negative("the momentum"),
    DEFAULT_MOMENTUM as f64,
    "What the running tactic's score is multiplied by",
);
const AMONG: Field = Field::optional(
    "among",
    Type::Number { what: "`among`", low: 0.0, high: 1.0 },
    "Draws by score among the tactics that reach this share of the best",
);
const PROGRESS: Field = Field::optional(
    "progress",
    Type::List(&Type::Formula),
    "Unless one of these changes, a cycle of tactics does not go round a third time",
);

impl Written for Choose {
    const SCHEMA: Schema = Schema::named(
        "Choose",
        &[TACTICS, OTHERWISE, MOMENTUM, AMONG, PROGRESS, OBJECTS, ROLES],
        "Runs the tactic with the highest rank and score",
    )
    .elsewhere(&["Thinker", "Utility", "UtilitySelector"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        let &NodeSource { id, given, site } = source;
        let mut choose = Self::without_children(tree, source)?;
        let listed = offered_tactics(tree, id, given);
        for (tactic, name) in &listed {
            choose.offer(tree, *tactic, name, site.below(id));
        }
        if let Some(otherwise) = given.get(OTHERWISE) {
            choose.otherwise = Some(add_otherwise(tree, otherwise, id, site)?);
        }
        Some(choose)
    }
}

impl Choose {
    fn empty() -> Self {
        Self {
            choices: Vec::new(),
            otherwise: None,
            momentum: Expr::constant(DEFAULT_MOMENTUM),
            among: None,
            progress: Vec::new(),
            mask: DirtyMask::NOTHING,
            check: 0,
            checks_columns: false,
            ranks: Vec::new(),
            timed: false,
            has_proposals: false,
            is_step: false,
        }
    }

    /// The body of an action that is a tactic. `site` is inside the node that this becomes.
    pub(crate) fn as_step(tree: &mut TreeBuilder, tactic: TacticIndex, span: Span, site: Site) -> Self {
        let name = Name { text: tree.compiler.project.tactics.name(tactic).to_string(), span };
        let mut choose = Self { is_step: true, ..Self::empty() };
        choose.offer(tree, tactic, &name, site);
        choose
    }

    fn without_children<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        let (momentum, among) = (tree.number(source, MOMENTUM)?, tree.number(source, AMONG));
        let progress = tree.compiler.list(source.given.get(PROGRESS)).iter();
        let progress: Vec<_> =
            progress.filter_map(|node| tree.compiler.value(node, None, &source.site.context)).collect();
        tree.guards += usize::from(!progress.is_empty());
        Some(Self { momentum, among, progress, ..Self::empty() })
    }

    /// What it needs to know of a tactic whose nodes come next.
    fn choice(&mut self, tree: &mut TreeBuilder, index: TacticIndex, name: &Name, site: &Site) -> Choice {
        let project = &tree.compiler.project;
        let tactic = &project.tactics[index];
        let formulas = [&tactic.score, &tactic.bar, &tactic.ends];
        let [score, bar, ends] = formulas.map(|expr| tree.sheet.column(project, expr));
        for (column, expr) in [score, bar, ends].into_iter().zip(formulas) {
            self.mask |= if column == Column::NONE { DirtyMask::NOTHING } else { expr.mask };
        }
        let cooldown = tactic.cooldown.as_ref();
        let durations = tactic.timeout.iter().chain(&tactic.min_duration).chain(cooldown.map(|rule| &rule.seconds));
        let durations = durations.chain(tactic.draws.iter().flat_map(|draw| [&draw.low, &draw.high]));
        let all = formulas.into_iter().chain(durations).chain(tactic.again_after.iter().flat_map(|value| &value.parts));
        let reads = all.fold(DirtyMask::NOTHING, |mask, expr| mask | expr.mask);
        self.timed |= tactic.needs_memory();
        self.has_proposals |= matches!(tactic.kind, TacticKind::Proposal { .. });
        tree.takes_turns |= reads.overlaps(DirtyMask::SEARCH) || cooldown.is_some_and(|rule| rule.group);
        tree.guards += usize::from(cooldown.is_some() || !tactic.again_after.is_empty());

        // A step's target is the plan's, whatever list the tactic names.
        let targets = tactic.targets.filter(|_| !self.is_step || site.context.has_target);
        let (rank, has_list) =
            (tactic.rank, !self.is_step && targets.is_some_and(|targets| project.keys[targets.key].list.is_some()));
        if reads.overlaps(DirtyMask::TARGET) && !site.context.has_target && tactic.targets.is_none() {
            let fault = Fault::error(tactic.span, format!("`{}` reads `target`, but it has no `targets`", name.text));
            tree.compiler.faults.push(fault.help(match tactic.kind {
                TacticKind::Role(_) => "outside its `node` and its `fitness`, a role reads `role.target`",
                _ => "name the key that lists its candidates, as in `targets: \"intruders\"`",
            }));
        }
        let target_sheet = has_list.then(|| target_sheet(tree.compiler, index)).flatten().map(Box::new);
        Choice {
            tactic: index,
            rank,
            targets,
            node: tree.brain.nodes.len(),
            score,
            bar,
            ends,
            target_sheet,
            checks: [0; 3],
        }
    }

    fn offer(&mut self, tree: &mut TreeBuilder, tactic: TacticIndex, name: &Name, site: Site) -> Option<()> {
        let choice = self.choice(tree, tactic, name, &site);
        let &Tactic { span, targets, .. } = &tree.compiler.project.tactics[tactic];
        let (written, parent) = (tactic_node(tree.compiler, tactic)?, site.parent?);
        let context = Context { has_target: site.context.has_target || targets.is_some(), ..Context::DECISION };
        let target_word = choice.targets.map(|_| Word::Target as usize);
        for twin in [false, true].into_iter().take(if targets.is_some() && !self.is_step { 2 } else { 1 }) {
            let node = tree.open("Tactic", &name.text, span, Site { depth: site.depth - 1, ..site })?;
            (tree.brain.info[node].twin, tree.brain.info[node].occurrence) = (twin, 0);
            tree.brain.offers.push(Offer { node, parent, tactic, target_word, is_step: self.is_step });
            self.add_tree(tree, tactic, (name, written), Site { context, ..site.inside(node) });
            close_tactic(tree, tactic, name, node, Site { context, ..site.inside(node) });
            tree.brain.nodes[node].choice = Some(self.choices.len() as u32);
            if twin {
                tree.make_twin(node, choice.node);
            }
        }
        self.choices.push(choice);
        Some(())
    }

    /// Adds a tactic's node, inside the one that its kind calls for.
    fn add_tree<'a>(
        &self,
        tree: &mut TreeBuilder<'_, 'a>,
        tactic: TacticIndex,
        (name, written): (&Name, &'a Node),
        site: Site,
    ) {
        _ = match tree.compiler.project.tactics[tactic].kind.clone() {
            // A plan does the rest for a step.
            TacticKind::Offer(action) if !self.is_step => Usage::add(tree, (tactic, action), name, written, site),
            TacticKind::Plain | TacticKind::Offer(_) => return tree.expand(name, written, site),
            TacticKind::Proposal { within, .. } => Side::add(tree, tactic, Some(within), name, site),
            TacticKind::Answer => Side::add(tree, tactic, None, name, site),
            TacticKind::Role(target) => Role::add(tree, target, name, written, site),
        };
    }
}

// Trees nest deeply, so what `Choose` does before and after its children is kept out of the frames that recurse.

fn offered_tactics<'a>(tree: &mut TreeBuilder<'_, 'a>, id: NodeId, given: Given<'a>) -> Vec<(TacticIndex, Name)> {
    let mut listed = listed_tactics(tree.compiler, given);
    tree.compiler.added_tactics.join(&tree.brain, id, &mut listed);
    add_implied_tactics(tree.compiler, given, &mut listed);
    listed
}

fn close_tactic(tree: &mut TreeBuilder, tactic: TacticIndex, name: &Name, node: NodeId, site: Site) {
    match tactic_finally(tree.compiler, tactic) {
        Some(then) => {
            let finally = Finally::of_tactic(tree, name, then, site);
            tree.close(node, finally);
        }
        None => tree.close(node, Tree),
    }
}

fn add_otherwise<'a>(tree: &mut TreeBuilder<'_, 'a>, written: &'a Node, id: NodeId, site: Site) -> Option<NodeId> {
    let holder = tree.open("Otherwise", "", written.span, site.inside(id))?;
    tree.node(written, site.below(holder));
    tree.close(holder, Tree);
    Some(holder)
}

/// Adds the answer to each interaction that is listed, and what `objects` and `roles` ask for.
fn add_implied_tactics<'a>(compiler: &mut Compiler<'a>, given: Given<'a>, listed: &mut Vec<(TacticIndex, Name)>) {
    let [objects, roles] = [OBJECTS, ROLES].map(|field| compiler.flag_field(given, field));
    let (tactics, mut known) =
        (&compiler.project.tactics, BTreeSet::from_iter(listed.iter().map(|(tactic, _)| *tactic)));
    let answer_to = |tactic: &TacticIndex| {
        if let TacticKind::Proposal { answer, .. } = tactics[*tactic].kind { Some(answer) } else { None }
    };
    let mut implied: Vec<_> = known.iter().filter_map(answer_to).collect();
    if objects || roles {
        implied.extend(tactics.indices().filter(|&tactic| match tactics[tactic].kind {
            TacticKind::Offer(_) => objects,
            TacticKind::Role(_) => roles,
            TacticKind::Plain | TacticKind::Proposal { .. } | TacticKind::Answer => false,
        }));
    }
    let name = |tactic| Name { text: tactics.name(tactic).to_string(), span: tactics[tactic].span };
    listed.extend(implied.into_iter().filter(|&tactic| known.insert(tactic)).map(|tactic| (tactic, name(tactic))));
}

fn listed_tactics<'a>(compiler: &mut Compiler<'a>, given: Given<'a>) -> Vec<(TacticIndex, Name)> {
    let has_others = given.get(OBJECTS).or(given.get(ROLES)).is_some();
    let list =
        compiler.field(given, if has_others { TACTICS } else { Field { omitted: Omitted::Required, ..TACTICS } });
    if let Some(list) = list.filter(|list| !has_others && matches!(&list.kind, Kind::List(names) if names.is_empty())) {
        compiler.error::<()>(list.span, "`Choose` needs at least one tactic");
    }
    let (mut listed, mut tactics) = (BTreeSet::new(), Vec::new());
    for name in compiler.list(list) {
        let Some(name) = compiler.name(name) else { continue };
        let Some(tactic) = compiler.refer("tactics", "tactic", &name).map(TacticIndex) else { continue };
        if !listed.insert(tactic) {
            compiler.error::<()>(name.span, format!("`{}` is listed twice", name.text));
        }
        tactics.push((tactic, name));
    }
    tactics
}
