//! `temperament graph`: a brain as Graphviz or Mermaid.

use std::path::PathBuf;

use temperament::{CharacterId, NodeOutline};

use crate::console::{Console, printable};
use crate::failure::Failure;
use crate::project;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A .ron file, or a folder of them
    path: PathBuf,
    /// Whose brain to print; optional if only one character has a brain
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// The language to print
    #[arg(long, value_enum, default_value_t = Format::Dot)]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// For Graphviz: pipe it to `dot -Tsvg`
    #[value(alias = "graphviz")]
    Dot,
    /// For a `mermaid` block in Markdown
    Mermaid,
}

/// What a node is for, which decides how it is drawn.
#[derive(Clone, Copy)]
enum Shape {
    Action,
    Test,
    Tactic,
    Flow,
}

impl Shape {
    fn of(node: &NodeOutline) -> Self {
        match node.kind {
            "Check" | "When" => Self::Test,
            "Tactic" | "Otherwise" => Self::Tactic,
            _ if node.children.is_empty() => Self::Action,
            _ => Self::Flow,
        }
    }
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    let definitions = project::load(&arguments.path, console)?;
    let has_brain = |name: &&str| matches!(definitions.outline(CharacterId::named(name)), Ok(Some(_)));
    let name =
        project::choose("character", arguments.character.as_deref(), definitions.characters().filter(has_brain))?;
    let brain = definitions.outline(definitions.character(name)?)?;
    let brain = brain.ok_or_else(|| Failure::Fault(format!("the character `{name}` has no brain")))?;
    match arguments.format {
        Format::Dot => {
            console.say(format!("digraph \"{}\" {{", escape_dot(name)));
            console.say("    ordering=out");
            console.say("    node [shape=box, style=filled, fontname=Helvetica]");
            print_dot(&brain, console);
            console.say("}");
        }
        Format::Mermaid => {
            console.say("flowchart TD");
            print_mermaid(&brain, console);
        }
    }
    Ok(())
}

fn print_dot(node: &NodeOutline, console: &mut Console) {
    let look = match Shape::of(node) {
        Shape::Action => "style=\"filled,rounded\", fillcolor=\"#d9f0d9\"",
        Shape::Test => "shape=hexagon, fillcolor=\"#fff2c6\"",
        Shape::Tactic => "peripheries=2, fillcolor=\"#dbe8fb\"",
        Shape::Flow => "fillcolor=\"#f0f0f0\"",
    };
    let label = if node.label.is_empty() { String::new() } else { format!("\\n{}", escape_dot(&node.label)) };
    console.say(format!("    n{} [label=\"{}{label}\", {look}]", node.id, node.kind));
    for child in &node.children {
        print_dot(child, console);
        console.say(format!("    n{} -> n{}", node.id, child.id));
    }
}

fn print_mermaid(node: &NodeOutline, console: &mut Console) {
    let (open, close) = match Shape::of(node) {
        Shape::Action => ("([", "])"),
        Shape::Test => ("{{", "}}"),
        Shape::Tactic => ("[[", "]]"),
        Shape::Flow => ("[", "]"),
    };
    let label = if node.label.is_empty() { String::new() } else { format!("<br>{}", escape_mermaid(&node.label)) };
    console.say(format!("    n{}{open}\"{}{label}\"{close}", node.id, node.kind));
    for child in &node.children {
        print_mermaid(child, console);
        console.say(format!("    n{} --> n{}", node.id, child.id));
    }
}

/// Graphviz reads both backslash escapes and HTML entities in a label.
fn escape_dot(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// Mermaid reads HTML, Markdown and directives in a label, so all but the plainest characters go as codes.
fn escape_mermaid(text: &str) -> String {
    let escape = |character: char| match character {
        ' ' | '.' | ',' | '\'' | '=' | '+' | '-' | '/' | '(' | ')' => character.to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => format!("#{};", u32::from(character)),
    };
    printable(text).chars().map(escape).collect()
}
