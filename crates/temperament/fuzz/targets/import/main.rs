//! What only the command line reads: BehaviorTree.CPP files, Moving AI scenarios, and the values of options.
//!
//! The command line is no library, so its modules are compiled in here, under the names that they have there.
#![no_main]
#![expect(dead_code, reason = "only the readers of those modules are used")]

mod console;
#[path = "../../../../temperament-cli/src/failure.rs"]
mod failure;
#[path = "../../../../temperament-cli/src/commands/import/mod.rs"]
mod import;
#[path = "../../../../temperament-cli/src/json.rs"]
mod json;
#[path = "../../../../temperament-cli/src/project.rs"]
mod project;
#[path = "../../../../temperament-cli/src/commands/route/queries.rs"]
mod queries;
#[path = "../../../../temperament-cli/src/spot.rs"]
mod spot;
#[path = "../../../../temperament-cli/src/subject.rs"]
mod subject;
#[path = "../../../../temperament-cli/src/terrain.rs"]
mod terrain;
#[path = "../../../../temperament-cli/src/variation.rs"]
mod variation;
#[path = "../../../../temperament-cli/src/words.rs"]
mod words;

use std::sync::LazyLock;

use clap::Parser;
use temperament::{Definitions, Loader};
use temperament_fuzz::kit::{Format, game, projects, texts};
use tempfile::TempDir;

use crate::console::Console;
use crate::failure::Failure;

temperament_fuzz::target!(Format { samples, damage: texts::damage, open });

/// In MiB. `queries` takes it from its parent.
const LARGEST_FILE: u64 = 32;

static NAMES: LazyLock<Definitions> = LazyLock::new(|| {
    let text = r#"(traits: {"nerve": ()}, blackboard: {"armed": Bool(true), "line": Text(""), "spot": Position})"#;
    Definitions::from_text(text).unwrap()
});

#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    arguments: import::Arguments,
}

/// The trees in `trees.txt`, alone or as the whole of a file, and a few of the other inputs.
fn samples() -> Vec<Vec<u8>> {
    let manual = std::fs::read_to_string("../../docs/guides/import.md").unwrap();
    let manual = manual.split("```xml\n").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0));
    let trees = include_str!("trees.txt").split("\n\n").chain(manual).map(|text| match text.starts_with("<root") {
        true => text.replace("\n---\n", "\x0c"),
        false => format!("<root BTCPP_format='4'><BehaviorTree ID='main'>{text}</BehaviorTree></root>"),
    });
    let others = [
        "version 1\n0\tmy yard.map\t4\t3\t0\t0\t3\t2\t3.82842712\r\n1 a.map 4 3 1 1 2 0 1.5\n",
        "0 a.obj 0 0 -1.5 2 3e1 0.25 9\n",
        "nerve=0..1:11",
        "nerve=0.1,0.5",
        "armed=true",
        "spot=1,-2.5,3",
        "3,4",
    ];
    trees.chain(others.map(str::to_owned)).map(String::into_bytes).collect()
}

/// What follows a form feed is the file `more.xml`, which the first may include.
fn open(bytes: &[u8]) -> bool {
    let (folder, mut files) = (TempDir::new().unwrap(), bytes.splitn(2, |&byte| byte == projects::FORM_FEED));
    let [path, _] = ["in.xml", "more.xml"].map(|name| {
        let path = folder.path().join(name);
        std::fs::write(&path, files.next().unwrap_or_default()).unwrap();
        path
    });
    let are_queries = [true, false].map(|is_grid| placed(queries::read(&path, is_grid)));
    let is_option = str::from_utf8(bytes).is_ok_and(read_option);

    let (line, mut console) = (CommandLine::parse_from(["import".as_ref(), path.as_os_str()]), Console::default());
    let is_imported = placed(import::run(&line.arguments, &mut console));
    assert!(!is_imported || game::try_project(&Loader::new().file("a.ron", console.said), "a.ron"));
    is_imported || is_option || are_queries.contains(&true)
}

fn read_option(text: &str) -> bool {
    let is_setting =
        subject::parse_assignment(text).is_ok_and(|(name, value)| subject::setting(&NAMES, &name, &value).is_ok());
    let is_variation = variation::parse(text).is_ok_and(|wish| wish.within(&NAMES, true).is_ok());
    let is_position = spot::Spot::parse(text).is_ok_and(|spot| !matches!(spot, spot::Spot::Place(_)));
    is_setting || is_variation || is_position
}

/// Whether it succeeded. If not, it must name a file, a line and a column.
fn placed<T>(result: Result<T, Failure>) -> bool {
    let Err(failure) = result else { return true };
    let Failure::Fault(message) = failure else { panic!("{failure:?}") };
    let mut place = message.split_once(": ").unwrap().0.rsplit(':');
    assert!(
        [(); 2].map(|()| place.next().unwrap().parse::<usize>().unwrap_or(0)).iter().all(|&part| part > 0),
        "{message}"
    );
    false
}
