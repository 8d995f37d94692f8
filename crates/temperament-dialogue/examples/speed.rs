//! Prints how long each reader takes to start, and to read one of the held-out lines.

use std::hint::black_box;
use std::time::Instant;

use temperament_dialogue::{BuiltinReader, Reader};

fn measure<R: Reader>(name: &str, start: impl FnOnce() -> R) {
    let began = Instant::now();
    let reader = start();
    let starting = began.elapsed();
    let lines = include_str!("../data/held-out.txt").lines().filter(|line| line.starts_with(char::is_alphabetic));
    let time = |line| {
        let began = Instant::now();
        black_box(reader.read(line));
        began.elapsed()
    };
    let mut times: Vec<_> = lines.map(time).collect();
    times.sort();
    println!("{name}: {starting:.1?} to start, {:.1?} a line", times[times.len() / 2]);
}

fn main() {
    measure("built-in", BuiltinReader::new);
    #[cfg(feature = "minilm")]
    measure("MiniLM", || {
        use temperament_dialogue::MiniLmReader;
        MiniLmReader::load(MiniLmReader::MODEL).unwrap_or_else(|fault| {
            eprintln!("{fault}");
            std::process::exit(1)
        })
    });
}
