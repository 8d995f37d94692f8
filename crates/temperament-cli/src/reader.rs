//! Choosing a text reader, and the lines of standard input that it reads.

use std::io::{BufRead, Read};
use std::path::PathBuf;

use temperament_dialogue::{BuiltinReader, Reader};

use crate::failure::Failure;

/// The bytes that are kept of one line. A reader has no confidence left long before this.
const LONGEST_LINE: u64 = 1 << 16;

/// The option that chooses the reader.
#[derive(Debug, clap::Args)]
pub struct Model {
    /// Read with all-MiniLM-L6-v2, by its name on the model hub or from a folder, in place of the built-in reader
    #[arg(long, value_name = "NAME")]
    model: Option<PathBuf>,
}

impl Model {
    /// The reader that was asked for.
    pub fn reader(&self) -> Result<Box<dyn Reader>, Failure> {
        match &self.model {
            None => Ok(Box::new(BuiltinReader::new())),
            #[cfg(feature = "minilm")]
            Some(name) => match temperament_dialogue::MiniLmReader::load(name) {
                Ok(reader) => Ok(Box::new(reader)),
                Err(error) => Err(Failure::Fault(error.to_string())),
            },
            #[cfg(not(feature = "minilm"))]
            Some(_) => Err(Failure::Fault(
                "this build has only the built-in reader. For --model, install with `cargo install --path \
                 crates/temperament-cli --features minilm`; `--model sentence-transformers/all-MiniLM-L6-v2` then \
                 downloads the model once"
                    .to_owned(),
            )),
        }
    }
}

/// The next line without its line break, or `None` at the end. Bytes that are not UTF-8 are replaced.
pub fn next_line(input: &mut impl BufRead) -> Result<Option<String>, Failure> {
    let failed = |error| Failure::Fault(format!("cannot read standard input: {error}"));
    let mut bytes = Vec::new();
    if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(failed)? == 0 {
        return Ok(None);
    }
    if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(failed)?;
    }
    Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']).to_owned()))
}
