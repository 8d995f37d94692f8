//! How each node is written.

use super::{Site, TreeBuilder};
use crate::author::shapes::{Fields, variant_name};
use crate::author::typing::{Bindings, Context};
use crate::decide::{Kind, Need, NodeIndex};
use crate::definitions::CellQuery;
use crate::formula::Expr;
use crate::source::{Fault, Span};
use crate::syntax::{self, Name, Node};
use crate::value::ValueType;

const NODES: &[&str] = &[
    "Do",
    "Sequence",
    "Fallback",
    "Choose",
    "Plan",
    "When",
    "Check",
    "Wait",
    "Set",
    "Tree",
    "Travel",
    "FindCell",
    "ReactiveSequence",
    "ReactiveFallback",
    "SequenceWithMemory",
    "Parallel",
    "Race",
    "Random",
    "Invert",
    "Succeed",
    "Fail",
    "Uninterruptible",
    "Retry",
    "Repeat",
    "Timeout",
    "Cooldown",
    "Chance",
    "Limit",
    "Reserve",
];

/// What other libraries call our nodes.
const OTHER_NAMES: &[(&[&str], &str)] = &[
    (&["Selector", "Select", "Sel", "Priority"], "Fallback"),
    (&["DynamicSelector", "ReactiveSelector", "PrioritySelector", "ActiveSelector"], "ReactiveFallback"),
    (&["DynamicSequence"], "ReactiveSequence"),
    (&["SequenceStar", "MemSequence", "MemorySequence"], "SequenceWithMemory"),
    (&["Seq", "Steps"], "Sequence"),
    (&["Inverter", "Not", "Negate"], "Invert"),
    (&["ForceSuccess", "AlwaysSucceed", "Succeeder"], "Succeed"),
    (&["ForceFailure", "AlwaysFail", "Failer"], "Fail"),
    (&["Action", "Task", "Leaf"], "Do"),
    (&["Condition", "Cond", "ScriptCondition"], "Check"),
    (&["If", "Guard", "While", "Precondition"], "When"),
    (&["SubTree", "Subtree", "Ref"], "Tree"),
    (&["RetryUntilSuccessful", "RepeatUntilSuccess", "UntilSuccess"], "Retry"),
    (&["Repeater", "Loop", "RepeatUntilFailure", "KeepRunningUntilFailure", "Forever"], "Repeat"),
    (&["Sleep", "Delay"], "Wait"),
    (&["TimeLimit"], "Timeout"),
    (&["RunLimit", "RunOnce", "Once"], "Limit"),
    (&["Probability"], "Chance"),
    (&["RandomSelector", "ProbabilitySelector"], "Random"),
    (&["SetBlackboard", "SetVar", "Clear"], "Set"),
    (&["Concurrently", "WhenAll", "ParallelAll"], "Parallel"),
    (&["WhenAny"], "Race"),
    (&["Thinker", "Utility", "UtilitySelector"], "Choose"),
    (&["MoveTo", "GoTo"], "Travel"),
];

impl<'a> TreeBuilder<'_, 'a> {
    pub(super) fn node(&mut self, node: &'a Node, site: Site) {
        if self.overflowed || self.compiler.has_given_up() {
            return;
        }
        let Some(kind) = self.node_kind(node) else { return };
        let head = Span { end: node.span.start + kind.len() as u32, ..node.span };
        let Some(index) = self.open(kind, given_name(kind, node), head, site) else { return };
        let compiled = match kind {
            "Tree" => self.subtree(node, site.inside(index)),
            "Choose" => self.choose(node, index, site),
            "Plan" => self.plan(node, index, site),
            "Do" | "Check" | "Wait" | "Set" | "Travel" => self.leaf(kind, node, site),
            "FindCell" => self.find_cell(node, site),
            "Parallel" => self.parallel(node, site.below(index)),
            "Random" => self.random(node, site.below(index)),
            "When" | "Retry" | "Repeat" | "Timeout" | "Cooldown" | "Chance" | "Limit" | "Reserve" => {
                let fields = self.decorator_fields(kind, node);
                if let Some(child) = self.compiler.required(fields, "node") {
                    self.node(child, site.below(index));
                }
                self.decorator(kind, fields, index, site)
            }
            _ => self.plain(kind, node, site.below(index)),
        };
        // A brain with a fault never runs, so any kind will do for a faulty node.
        self.close(index, compiled.unwrap_or(Kind::Step));
    }

    fn node_kind(&mut self, node: &Node) -> Option<&'static str> {
        let written = variant_name(node).unwrap_or_default();
        if let Some((_, ours)) =
            OTHER_NAMES.iter().find(|(others, _)| others.iter().any(|other| other.eq_ignore_ascii_case(written)))
        {
            let head = Span { end: node.span.start + written.len() as u32, ..node.span };
            let fault = Fault::error(head, format!("there is no node called `{written}`"));
            return self.compiler.report(fault.help(format!("here that node is called `{ours}`")));
        }
        if let syntax::Kind::Text(text) = &node.kind {
            let fault = Fault::error(node.span, "expected a node, but found a text in quotes");
            return self
                .compiler
                .report(fault.help(format!("write `Do({text:?})` for an action or `Tree({text:?})` for a subtree")));
        }
        self.compiler.variant(node, "node", NODES)
    }

    fn leaf(&mut self, kind: &str, node: &'a Node, site: Site) -> Option<Kind> {
        let (compiler, context) = (&mut *self.compiler, &site.context);
        Some(match kind {
            "Do" => {
                let items = compiler.items(node, 1..=2, "Do(\"action\")` or `Do(\"action\", {\"parameter\": …})")?;
                let name = compiler.name(&items[0])?;
                Kind::Do(compiler.call(&name, items.get(1), context)?)
            }
            "Check" => {
                let test = compiler.only_item(node, "Check(\"condition\")")?;
                Kind::Check(self.condition(test, site))
            }
            "Wait" => {
                let seconds = compiler.only_item(node, "Wait(seconds)")?;
                Kind::Wait(compiler.not_negative(seconds, "a duration", context).into())
            }
            "Set" => {
                let items = compiler.items(node, 2..=2, "Set(\"key\", value)")?;
                let name = compiler.name(&items[0])?;
                Kind::Write(compiler.write(&name, &items[1], context)?.into())
            }
            _ => {
                self.takes_turns = true;
                let to = compiler.only_item(node, "Travel(\"place\")")?;
                Kind::Travel(Some(compiler.value(to, Some(ValueType::Position), context)?.into()))
            }
        })
    }

    fn find_cell(&mut self, node: &'a Node, site: Site) -> Option<Kind> {
        self.takes_turns = true;
        let compiler = &mut *self.compiler;
        let fields = compiler.fields(node, "`FindCell`", &["into", "score", "within", "when"]);
        let context = Context { no_searches: Some("a search reads this"), ..site.context };
        let at_cell = Context { at_cell: true, scores_cells: true, ..context };
        let into = compiler.required(fields, "into").and_then(|into| compiler.name(into));
        let into = into.and_then(|into| compiler.key_of_type(&into, &[ValueType::Position], &context));
        let score = compiler.required(fields, "score").map(|score| compiler.number(score, &at_cell));
        let within =
            compiler.required(fields, "within").map(|within| compiler.not_negative(within, "`within`", &context));
        let when = fields.get("when").map(|when| compiler.condition(when, &at_cell));
        compiler.project.cell_queries.push(CellQuery { into: into?, score: score?, when, within: within? });
        Some(Kind::FindCell(compiler.project.cell_queries.len() as u32 - 1))
    }

    fn subtree(&mut self, node: &'a Node, site: Site) -> Option<Kind> {
        let items = self.compiler.items(node, 1..=2, "Tree(\"name\")` or `Tree(\"name\", {\"parameter\": …})")?;
        let name = self.compiler.name(&items[0])?;
        let given = self.compiler.map(items.get(1)).iter();
        let arguments = given
            .map(|(name, value)| (name.text.clone(), (name.span, self.compiler.maybe_text(value, &site.context))))
            .collect();
        let tree = self.compiler.refer("trees", "tree", &name)?;
        let mut chain = site.context.bindings.map_or(Vec::new(), |outer| outer.chain.clone());
        chain.push(name.clone());
        let bindings = Bindings { arguments, chain, ..Bindings::default() };
        let context = Context { bindings: Some(&bindings), ..site.context };
        self.expand(&name, self.compiler.entries("trees")[tree as usize].node, Site { context, ..site });
        let is_unread = |given| !self.overflowed && !bindings.read.borrow().contains(given);
        for (unread, (span, _)) in bindings.arguments.iter().filter(|(_, (given, _))| is_unread(given)) {
            let message = format!("the tree `{}` never reads `${unread}`", name.text);
            self.compiler.faults.push(Fault::warning(*span, message));
        }
        Some(Kind::Pass)
    }

    /// The items of a composite's list, of which there must be some.
    fn members(&mut self, kind: &str, list: &'a Node) -> &'a [Node] {
        if matches!(&list.kind, syntax::Kind::List(items) if items.is_empty()) {
            self.compiler.error::<()>(list.span, format!("`{kind}` needs at least one node"));
        }
        self.compiler.list(Some(list))
    }

    /// The nodes that take only their children.
    fn plain(&mut self, kind: &str, node: &'a Node, site: Site) -> Option<Kind> {
        let (compiled, has_list) = match kind {
            "Sequence" => (Kind::Sequence, true),
            "Fallback" => (Kind::Fallback, true),
            "ReactiveSequence" => (Kind::ReactiveSequence, true),
            "ReactiveFallback" => (Kind::ReactiveFallback, true),
            "SequenceWithMemory" => (Kind::SequenceWithMemory, true),
            "Race" => (Kind::Race, true),
            "Invert" => (Kind::Invert, false),
            "Succeed" => (Kind::Succeed, false),
            "Fail" => (Kind::Fail, false),
            _ => (Kind::Uninterruptible, false),
        };
        let item =
            self.compiler.only_item(node, &format!("{kind}({})", if has_list { "[node, …]" } else { "node" }))?;
        for child in if has_list { self.members(kind, item) } else { std::slice::from_ref(item) } {
            self.node(child, site);
        }
        Some(compiled)
    }

    fn parallel(&mut self, node: &'a Node, site: Site) -> Option<Kind> {
        let fields = self.compiler.fields(node, "`Parallel`", &["need", "nodes"]);
        let children = self.compiler.required(fields, "nodes").map_or(&[][..], |list| self.members("Parallel", list));
        children.iter().for_each(|child| self.node(child, site));
        let Some(need) = fields.get("need") else { return Some(Kind::Parallel(Need::All.into())) };
        let need = match self.compiler.variant(need, "need", &["All", "Any", "AtLeast"])? {
            "All" => Need::All,
            "Any" => Need::Any,
            _ => {
                let count = self.compiler.only_item(need, "AtLeast(2)")?;
                let what = format!("with {} nodes, the number that must succeed", children.len());
                let most = if children.is_empty() { f32::MAX } else { children.len() as f32 };
                let count = self.compiler.number_within(count, &what, 1.0, most, &site.context);
                Need::AtLeast(self.compiler.whole(count))
            }
        };
        Some(Kind::Parallel(need.into()))
    }

    fn random(&mut self, node: &'a Node, site: Site) -> Option<Kind> {
        let list = self.compiler.only_item(node, "Random([(weight, node), …])")?;
        let mut weights = Vec::new();
        for pair in self.members("Random", list) {
            if let Some([weight, child]) = self.compiler.items(pair, 2..=2, "(weight, node)") {
                weights.push(self.compiler.not_negative(weight, "a weight", &site.context));
                self.node(child, site);
            }
        }
        Some(Kind::Random(weights.into()))
    }

    fn decorator_fields(&mut self, kind: &str, node: &'a Node) -> Fields<'a> {
        let allowed: &[&str] = match kind {
            "When" => &["test", "node", "until"],
            "Retry" => &["attempts", "node"],
            "Repeat" => &["times", "node"],
            "Timeout" => &["seconds", "node"],
            "Cooldown" => &["seconds", "node", "name", "scope"],
            "Chance" => &["odds", "node", "every"],
            "Limit" => &["times", "node", "name"],
            _ => &["at", "node"],
        };
        self.compiler.fields(node, &format!("`{kind}`"), allowed)
    }

    fn decorator(&mut self, kind: &str, fields: Fields<'a>, index: NodeIndex, site: Site) -> Option<Kind> {
        let (compiler, context) = (&mut *self.compiler, &site.context);
        let mut amount = |field, what| fields.get(field).map(|node| compiler.not_negative(node, what, context));
        Some(match kind {
            "Retry" => Kind::Retry(amount("attempts", "a count").map(|count| compiler.whole(count).into())),
            "Repeat" => Kind::Repeat(amount("times", "a count").map(|count| compiler.whole(count).into())),
            "When" => {
                let test = compiler.required(fields, "test")?;
                Kind::When(
                    (self.condition(test, site), fields.get("until").map(|until| self.condition(until, site))).into(),
                )
            }
            "Timeout" => {
                let seconds = compiler.required(fields, "seconds")?;
                Kind::Timeout(compiler.not_negative(seconds, "a duration", context).into())
            }
            "Cooldown" => {
                let (seconds, path) = (compiler.required(fields, "seconds")?, self.brain.path(index, false));
                let cooldown = compiler.cooldown(seconds, fields.get("name"), fields.get("scope"), &path, context);
                self.guards += 1;
                self.takes_turns |= cooldown.group;
                Kind::Cooldown(cooldown.into())
            }
            "Chance" => {
                let every = amount("every", "a duration").unwrap_or(Expr::constant(1.0));
                let odds = compiler.required(fields, "odds")?;
                let odds = compiler.number_within(odds, "the odds", 0.0, 1.0, context);
                Kind::Chance((odds, every, self.guard_name(index, "chance", None)).into())
            }
            "Limit" => {
                let times = compiler.required(fields, "times")?;
                let times = compiler.not_negative(times, "a count", context);
                Kind::Limit((compiler.whole(times), self.guard_name(index, "limit", fields.get("name"))).into())
            }
            _ => {
                self.takes_turns = true;
                let at = compiler.required(fields, "at")?;
                Kind::Reserve(compiler.value(at, Some(ValueType::Position), context)?.into())
            }
        })
    }
}

/// The action, subtree, goal or key that a node names, for its path.
fn given_name<'n>(kind: &str, node: &'n Node) -> &'n str {
    let syntax::Kind::Record { items, fields, .. } = &node.kind else { return "" };
    let is_naming = |(field, _): &&(Name, Node)| matches!(field.text.as_str(), "goal" | "into" | "name");
    let named = if matches!(kind, "Do" | "Tree" | "Plan" | "Set") { items.first() } else { None };
    match named.or(fields.iter().find(is_naming).map(|(_, node)| node)) {
        Some(Node { kind: syntax::Kind::Text(text), .. }) => text,
        _ => "",
    }
}
