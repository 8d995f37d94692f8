//! `Choose` and `Plan`, whose children are the trees of tactics and of actions.

use std::collections::BTreeSet;

use super::{Site, TreeBuilder};
use crate::author::shapes::Fields;
use crate::author::typing::Context;
use crate::decide::{Body, Choice, Choose, Column, Kind, NodeIndex, PlanNode};
use crate::formula::{Expr, Watch};
use crate::source::Fault;
use crate::syntax::{self, Name, Node};

const DEFAULT_MOMENTUM: f32 = 1.25;

impl<'a> TreeBuilder<'_, 'a> {
    pub(super) fn choose(&mut self, node: &'a Node, index: NodeIndex, site: Site) -> Option<Kind> {
        let fields = self.compiler.fields(node, "`Choose`", &["tactics", "otherwise", "momentum", "among", "progress"]);
        let mut choose = self.choose_without_children(fields, index, &site.context);
        for (tactic, name) in &self.listed_tactics(fields) {
            self.offer(&mut choose, *tactic, name, site.below(index));
        }
        if let Some(otherwise) = fields.get("otherwise") {
            let holder = self.open("Otherwise", "", otherwise.span, site.inside(index))?;
            self.node(otherwise, site.below(holder));
            self.close(holder, Kind::Pass);
            choose.otherwise = Some(holder);
        }
        Some(Kind::Choose(choose.into()))
    }

    fn choose_without_children(&mut self, fields: Fields<'a>, index: NodeIndex, context: &Context) -> Choose {
        let compiler = &mut *self.compiler;
        let choose = Choose {
            momentum: fields
                .get("momentum")
                .map_or(Expr::constant(DEFAULT_MOMENTUM), |node| compiler.not_negative(node, "the momentum", context)),
            among: fields.get("among").map(|node| compiler.number_within(node, "`among`", 0.0, 1.0, context)),
            progress: compiler
                .list(fields.get("progress"))
                .iter()
                .filter_map(|node| compiler.value(node, None, context))
                .collect(),
            history: index,
            ..empty_choose()
        };
        self.guards += usize::from(!choose.progress.is_empty());
        choose
    }

    fn listed_tactics(&mut self, fields: Fields<'a>) -> Vec<(u32, Name)> {
        let compiler = &mut *self.compiler;
        let list = compiler.required(fields, "tactics");
        if let Some(Node { kind: syntax::Kind::List(names), span }) = list
            && names.is_empty()
        {
            compiler.error::<()>(*span, "`Choose` needs at least one tactic");
        }
        let (mut listed, mut tactics) = (BTreeSet::new(), Vec::new());
        for name in compiler.list(list) {
            let Some(name) = self.compiler.name(name) else { continue };
            let Some(tactic) = self.compiler.refer("tactics", "tactic", &name) else { continue };
            if !listed.insert(tactic) {
                self.compiler.error::<()>(name.span, format!("`{}` is listed twice", name.text));
            }
            tactics.push((tactic, name));
        }
        tactics
    }

    /// What a `Choose` knows of a tactic whose nodes come next.
    fn choice(&mut self, choose: &mut Choose, index: u32, name: &Name, site: &Site) -> Choice {
        let project = &self.compiler.project;
        let tactic = &project.tactics[index];
        let formulas = [&tactic.score, &tactic.bar, &tactic.ends];
        let [score, bar, ends] = formulas.map(|expr| self.sheet.column(project, expr));
        for (column, expr) in [score, bar, ends].into_iter().zip(formulas) {
            choose.watch |= if column == Column::NONE { Watch::NOTHING } else { expr.watch };
        }
        let durations = tactic
            .timeout
            .iter()
            .chain(&tactic.min_duration)
            .chain(tactic.cooldown.iter().map(|cooldown| &cooldown.seconds));
        let all = formulas.into_iter().chain(durations).chain(tactic.again_after.iter().flat_map(|value| &value.parts));
        let reads = all.fold(Watch::NOTHING, |watch, expr| watch | expr.watch);
        choose.timed |= tactic.needs_slots();
        self.takes_turns |=
            reads.overlaps(Watch::SEARCH) || tactic.cooldown.as_ref().is_some_and(|cooldown| cooldown.group);
        self.guards += usize::from(tactic.cooldown.is_some() || !tactic.again_after.is_empty());

        let (targets, span) = (tactic.targets, tactic.span);
        let choice =
            Choice { tactic: index, rank: tactic.rank, targets, node: self.brain.nodes.len(), score, bar, ends };
        let has_target = site.context.has_target || targets.is_some();
        if reads.overlaps(Watch::TARGET) && !has_target {
            let fault = Fault::error(span, format!("`{}` reads `target`, but it has no `targets`", name.text));
            self.compiler
                .faults
                .push(fault.help("name the key that lists its candidates, as in `targets: \"intruders\"`"));
        }
        choice
    }

    fn offer(&mut self, choose: &mut Choose, index: u32, name: &Name, site: Site) -> Option<()> {
        let (choice, span) = (self.choice(choose, index, name, &site), self.compiler.project.tactics[index].span);
        let (targets, tree) = (choice.targets, self.compiler.tactic_node(index)?);
        let has_target = site.context.has_target || targets.is_some();
        for twin in [false, true].into_iter().take(if targets.is_some() && !choose.is_step { 2 } else { 1 }) {
            let holder = self.open("Tactic", &name.text, span, Site { depth: site.depth - 1, ..site })?;
            (self.brain.info[holder].twin, self.brain.info[holder].occurrence) = (twin, 0);
            self.expand(
                name,
                tree,
                Site { context: Context { has_target, ..Context::DECISION }, ..site.inside(holder) },
            );
            self.close(holder, Kind::Tactic(choose.choices.len() as u32));
            if twin {
                self.share_memory(choice.node, holder);
            }
        }
        choose.choices.push(choice);
        Some(())
    }

    /// Has what outlasts a halt be the same in a twin as in its original.
    fn share_memory(&mut self, original: NodeIndex, twin: NodeIndex) {
        let (earlier, copies) = self.brain.nodes.split_at_mut(twin);
        for (node, copy) in earlier[original..].iter().zip(copies) {
            match (&node.kind, &mut copy.kind) {
                (Kind::SequenceWithMemory, Kind::SequenceWithMemory) => copy.slot = node.slot,
                (Kind::Choose(choose), Kind::Choose(copy)) => copy.history = choose.history,
                _ => {}
            }
        }
    }

    pub(super) fn plan(&mut self, node: &'a Node, index: NodeIndex, site: Site) -> Option<Kind> {
        self.takes_turns = true;
        let (compiler, context) =
            (&mut *self.compiler, &Context { no_searches: Some("a search reads this"), ..site.context });
        let mut plan =
            PlanNode { goal: 0, weight: Expr::constant(1.0), budget: None, retry_after: None, bodies: Vec::new() };
        let goal = if matches!(&node.kind, syntax::Kind::Record { fields, .. } if !fields.is_empty()) {
            let fields = compiler.fields(node, "`Plan`", &["goal", "weight", "budget", "retry_after"]);
            let mut at_least = |field, low| {
                fields
                    .get(field)
                    .map(|node| compiler.number_within(node, &format!("`{field}`"), low, f32::MAX, context))
            };
            plan.weight = at_least("weight", 1.0).unwrap_or(plan.weight);
            (plan.budget, plan.retry_after) = (at_least("budget", 1.0), at_least("retry_after", 0.0));
            compiler.required(fields, "goal")?
        } else {
            compiler.only_item(node, "Plan(\"goal\")")?
        };
        plan.goal = compiler.reference(goal, "goals", "goal")?;
        let actions: BTreeSet<u32> =
            compiler.project.goals[plan.goal].problem.moves.iter().map(|step| step.action).collect();

        let span = self.brain.info[index].span;
        for (name, kind) in [("Travel", Kind::Travel(None)), ("Step", Kind::Step)] {
            let child = self.open(name, "", span, site.inside(index))?;
            self.close(child, kind);
        }
        for action in actions {
            if let Some(body) = self.body(action, site.below(index)) {
                plan.bodies.push((action, body));
            }
        }
        Some(Kind::Plan(plan.into()))
    }

    fn body(&mut self, index: u32, site: Site) -> Option<NodeIndex> {
        let project = &self.compiler.project;
        let (action, tree) = (&project.actions[index], self.compiler.action_sources[index as usize].body?);
        let name = Name { text: project.actions.name(index).to_string(), span: tree.span };
        let context = Context { has_target: site.context.has_target || action.targets.is_some(), ..Context::DECISION };
        let body = action.body?;
        let holder = self.open("Body", &name.text, tree.span, site)?;
        let site = Site { context, ..site.inside(holder) };
        let kind = match body {
            Body::Tree => {
                self.expand(&name, tree, site);
                Kind::Pass
            }
            Body::Tactic(tactic) => {
                let name = Name { text: self.compiler.project.tactics.name(tactic).to_string(), ..name };
                let mut choose = Choose { is_step: true, ..empty_choose() };
                self.offer(&mut choose, tactic, &name, site);
                // The step's target is the plan's, whatever list the tactic names.
                choose
                    .choices
                    .iter_mut()
                    .for_each(|choice| choice.targets = choice.targets.filter(|_| context.has_target));
                Kind::Choose(choose.into())
            }
        };
        self.close(holder, kind);
        Some(holder)
    }
}

fn empty_choose() -> Choose {
    Choose {
        choices: Vec::new(),
        otherwise: None,
        momentum: Expr::constant(DEFAULT_MOMENTUM),
        among: None,
        progress: Vec::new(),
        history: 0,
        watch: Watch::NOTHING,
        check: 0,
        timed: false,
        is_step: false,
    }
}
