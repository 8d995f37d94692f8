//! `temperament read`: what each line of standard input does to the one who hears it.

use crate::console::{Console, FAINT, Line, STRONG};
use crate::failure::Failure;
use crate::json::{Object, short};
use crate::reader::{Model, next_line};
use crate::words::joined;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: Model,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    let (reader, mut input) = (arguments.model.reader()?, std::io::stdin().lock());
    while !console.is_closed()
        && let Some(line) = next_line(&mut input)?
    {
        let reading = reader.read(&line);
        if arguments.json {
            let emotions =
                reading.emotions().fold(Object::new(), |all, (emotion, level)| all.with(emotion.name(), short(level)));
            let object =
                Object::new().with("act", reading.act().name()).with("confidence", short(reading.confidence()));
            console.json(&object.with_object("emotions", &emotions));
        } else {
            let shown = reading.emotions().filter(|(emotion, _)| reading.shows(*emotion));
            let emotions = joined(shown.map(|(emotion, level)| format!("{emotion} {level:.2}")), ", ");
            let act = Line::new().styled(STRONG, format_args!("{:<8}", reading.act()));
            console.say(act.plain(format_args!("{:.2}  ", reading.confidence())).styled(FAINT, emotions));
        }
        console.flush();
    }
    Ok(())
}
