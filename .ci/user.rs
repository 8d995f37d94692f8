//! A game outside the checkout, in which each library does its main job. The step `packages` runs it.

use std::ptr::null_mut;

use bevy_app::{App, TaskPoolPlugin};
use temperament::{Crowd, Definitions};
use temperament_bevy::{ActionAppExt, Character, Doing, Minds, TemperamentPlugin};
use temperament_dialogue::{Act, BuiltinReader, Reader};
use temperament_ffi as c;
use temperament_link::Link;

const PROJECT: &str = r#"(
    include: ["std/ocean"],
    actions: {"sweep": ()},
    characters: {"porter": (brain: Do("sweep"))},
)"#;

struct Sweep;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Definitions::from_text(PROJECT)?;
    let mut crowd = Crowd::new(definitions.clone(), 1);
    let link = Link::open(&mut crowd, 0, None)?;
    let porter = crowd.spawn("porter")?;
    crowd.think();
    assert_eq!(crowd.running_actions(porter)?.count(), 1);
    assert!(link.address().starts_with("127.0.0.1:"));

    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, bevy_asset::AssetPlugin::default()))
        .add_plugins(TemperamentPlugin::default())
        .insert_resource(Minds::new(Crowd::new(definitions, 1)))
        .add_action::<Sweep>("sweep");
    let porter = app.world_mut().spawn(Character::new("porter")).id();
    app.update();
    assert!(app.world().get::<Doing<Sweep>>(porter).is_some());

    let file = c::TmFile { path: c"ai/main.ron".as_ptr(), bytes: PROJECT.as_ptr(), size: PROJECT.len() };
    let (mut definitions, mut crowd, mut commands) = (null_mut(), null_mut(), c::TmCommands::default());
    unsafe {
        assert_eq!(c::tm_definitions_load_memory(&file, 1, c"ai".as_ptr(), &mut definitions), c::TM_OK);
        assert_eq!(c::tm_crowd_new(definitions, 1, &mut crowd), c::TM_OK);
        assert_eq!(c::tm_agent_spawn(crowd, temperament::CharacterId::named("porter").to_bits(), &mut 0), c::TM_OK);
        assert_eq!(c::tm_crowd_think(crowd), c::TM_OK);
        assert_eq!(c::tm_crowd_take_commands(crowd, &mut commands), c::TM_OK);
        assert_eq!((commands.count, (**commands.items).kind), (1, c::TM_COMMAND_START));
    }

    assert_eq!(BuiltinReader::new().read("ur a useless idiot").act(), Act::Insult);
    println!("Each library has run.");
    Ok(())
}
