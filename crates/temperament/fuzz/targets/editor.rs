//! One file under the tools that edit it: the syntax tree, the formatter, the tree editor and the language server.
#![no_main]

use serde_json::{Value, json};
use temperament::{Loader, SyntaxEntry, SyntaxKind, SyntaxTree, SyntaxValue};
use temperament_authoring::{Connection, Message, Project, lay_out, serve};
use temperament_fuzz::common::Dice;
use temperament_fuzz::kit::{Format, projects, texts};
use tempfile::TempDir;

temperament_fuzz::target!(Format { samples, damage: texts::damage, open });

const LARGEST_SAMPLE: usize = 5000;
const REQUESTS: [&str; 9] = [
    "completion",
    "hover",
    "definition",
    "references",
    "documentSymbol",
    "prepareRename",
    "rename",
    "codeAction",
    "formatting",
];

/// Each small RON file of the sample projects, and some again with the line ends of Windows.
fn samples() -> Vec<Vec<u8>> {
    let projects = projects::samples();
    let files = projects.iter().flat_map(|project| project.split(|&byte| byte == projects::FORM_FEED));
    let files = files.filter_map(|file| str::from_utf8(file).ok()?.split_once('\n'));
    let files = files.filter(|(name, text)| name.ends_with(".ron") && text.len() < LARGEST_SAMPLE);
    files
        .zip(0..)
        .map(|((_, text), number)| text.replace('\n', if number % 8 == 0 { "\r\n" } else { "\n" }).into())
        .collect()
}

/// The text chooses the places and the edits too. False if it is not sound RON.
fn open(bytes: &[u8]) -> bool {
    let (text, mut dice) = (String::from_utf8_lossy(bytes), Dice::new(crc32fast::hash(bytes).into()));
    let tree = SyntaxTree::new(&*text);
    assert_eq!(tree.to_string(), text);
    edit(&text, &mut dice);
    // The server would search any folder that the text includes, however large.
    if !values(tree.entries()).iter().any(|value| leads_outside(&tree.text_of(value))) {
        talk(&text, &mut dice);
    }
    let Ok(laid_out) = lay_out("a.ron", &text) else { return false };
    assert_eq!(meaning(&SyntaxTree::new(&*laid_out)), meaning(&tree));
    assert_eq!(lay_out("a.ron", &laid_out).unwrap(), laid_out);
    true
}

fn leads_outside(path: &str) -> bool {
    path.trim_start().starts_with(['/', '\\']) || path.split(['/', '\\']).any(|part| part == "..")
}

/// Keys and values at every depth, in the order of the file.
fn values(entries: &[SyntaxEntry]) -> Vec<&SyntaxValue> {
    let own = entries.iter().flat_map(|entry| entry.key.iter().chain(&entry.value));
    own.flat_map(|value| [vec![value], values(&value.entries)].concat()).collect()
}

/// Each value's kind, word and count of entries, and the words of the comments.
fn meaning(tree: &SyntaxTree) -> (Vec<(SyntaxKind, String, usize)>, Vec<&str>) {
    let word = |value: &SyntaxValue| match value.kind {
        SyntaxKind::Number => tree.text()[value.range.clone()].to_owned(),
        _ => tree.text_of(value).into_owned(),
    };
    let comments = tree.comments_in(0..tree.text().len()).iter();
    (
        values(tree.entries()).into_iter().map(|value| (value.kind, word(value), value.entries.len())).collect(),
        comments.flat_map(|range| tree.text()[range.clone()].split_whitespace()).collect(),
    )
}

fn pick<T: Clone + Default>(all: &[T], dice: &mut Dice) -> T {
    all.get(dice.below(all.len().max(1))).cloned().unwrap_or_default()
}

/// A byte of the text, at the start of a character.
fn offset(text: &str, dice: &mut Dice) -> usize {
    text.floor_char_boundary(dice.below(text.len() + 1))
}

/// A word of the text, or a stretch of it.
fn scrap<'t>(text: &'t str, dice: &mut Dice) -> &'t str {
    if dice.one_in(3) {
        let rest = &text[offset(text, dice)..];
        return &rest[..rest.floor_char_boundary(dice.below(40))];
    }
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    pick(&Vec::from_iter(words.filter(|word| !word.is_empty())), dice)
}

/// The way to some value of the first file, or just past one.
fn address(tree: &SyntaxTree, dice: &mut Dice) -> Vec<usize> {
    let (mut address, mut value) = (vec![0], tree.root());
    while let Some(group) = value.filter(|value| !value.entries.is_empty() && !dice.one_in(6)) {
        let count = group.entries.len() + usize::from(dice.one_in(20));
        let position = dice.below(count);
        address.push(position);
        value = group.entries.get(position).and_then(|entry| entry.value.as_ref());
    }
    address
}

/// Shows a definition and makes an edit, a few times over. An edit that is allowed must leave sound RON.
fn edit(text: &str, dice: &mut Dice) {
    let faults =
        Loader::new().file("a.ron", text).load("a.ron").map_or_else(|faults| faults, |sound| sound.warnings().clone());
    let shown = Project::new([("a.ron", text)]);
    let sheet = json!(shown.sheet("", "", &faults));
    let [sections, palette] = ["sections", "palette"].map(|part| sheet[part].as_array().unwrap());
    for section in sections.iter().filter(|section| section["names"] != json!([])) {
        let name = pick(section["names"].as_array().unwrap(), dice);
        shown.sheet(section["title"].as_str().unwrap(), name[0].as_str().unwrap(), &faults);
    }

    let mut tree = SyntaxTree::new(text);
    for _ in 0..6 {
        let (at, word, node) = (address(&tree, dice), scrap(text, dice), pick(palette, dice)["name"].take());
        let copy =
            pick(&Vec::from_iter(values(tree.entries()).iter().map(|value| &tree.text()[value.range.clone()])), dice);
        let contents =
            [json!({"typed": word}), json!({"chosen": node}), json!({"chosen": word}), json!({"source": copy})];
        let value =
            dice.maybe(4, |dice| json!({"moved": address(&tree, dice)})).unwrap_or_else(|| pick(&contents, dice));
        let operation = match dice.below(9) {
            0 | 1 => json!({"put": {"at": at, "value": value}}),
            2 => json!({"add": {"at": at, "position": dice.below(4), "value": value}}),
            3 => json!({"add": {"at": at, "key": scrap(text, dice), "value": dice.maybe(2, |_| value)}}),
            4 => json!({"wrap": {"at": at, "node": node}}),
            5 => json!({"remove": {"at": at}}),
            6 => json!({"swap": {"at": at, "with": dice.below(4)}}),
            7 => json!({"define": {"section": pick(sections, dice)["title"], "name": word}}),
            _ => json!({"rename": {"at": at, "name": word}}),
        };
        let edited = Project::new([("a.ron", tree.text())]).edit(&serde_json::from_value(operation.clone()).unwrap());
        for (_, text) in edited.map_or(Vec::new(), |edited| edited.texts) {
            tree = SyntaxTree::new(text);
            assert!(!tree.faults("a.ron").has_errors(), "{operation} gave {}", tree.text());
        }
    }
}

/// Usually that of a character. Editors also send positions beyond a line's end, and within a character.
fn position(text: &str, dice: &mut Dice) -> Value {
    let before = &text[..offset(text, dice)];
    let (line, character) = (before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count());
    let [down, along] = [(); 2].map(|()| dice.maybe(10, |dice| [1, 1000][dice.below(2)]).unwrap_or(0));
    json!({"line": line + down, "character": character + along})
}

/// Opens the text in a server, asks about it, cuts a part out, and asks again. Each request must be answered.
fn talk(text: &str, dice: &mut Dice) {
    let (folder, (editor, server)) = (TempDir::new().unwrap(), Connection::memory());
    let root = format!("file://{}", folder.path().display());
    let document = json!({"uri": format!("{root}/a.ron"), "version": 1});
    let send = |message: Value| editor.sender.send(serde_json::from_value(message).unwrap()).unwrap();
    let range = |dice: &mut Dice| json!({"start": position(text, dice), "end": position(text, dice)});

    send(json!({"id": 0, "method": "initialize", "params": {"capabilities": {}, "rootUri": root}}));
    send(json!({"method": "initialized", "params": {}}));
    send(json!({"method": "textDocument/didOpen", "params": {"textDocument": {"uri": document["uri"], "text": text}}}));
    let cut = json!({"textDocument": document, "contentChanges": [{"range": range(dice), "text": scrap(text, dice)}]});
    for round in 0..3 {
        // Cutting could join what is left into a path, so only a text that includes nothing is cut.
        if round == 2 && !text.contains("include") {
            send(json!({"method": "textDocument/didChange", "params": cut}));
        }
        for request in REQUESTS {
            let fault = json!({"range": range(dice), "source": "temperament", "message": format!("did you mean `{}`?", scrap(text, dice))});
            let parameters = json!({
                "textDocument": document, "position": position(text, dice), "newName": scrap(text, dice),
                "context": {"includeDeclaration": true, "diagnostics": [fault]},
            });
            send(json!({"id": 1, "method": format!("textDocument/{request}"), "params": parameters}));
        }
    }
    send(json!({"method": "exit"}));

    serve(&server).unwrap();
    let answers = editor.receiver.try_iter().filter(|message| matches!(message, Message::Response(_)));
    assert_eq!(answers.count(), 1 + 3 * REQUESTS.len());
}
