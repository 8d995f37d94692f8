//! The envelope round every stored file: its kind, its version and its checksum.
//!
//! The compact form is a 32-byte header and then deflated CBOR. The header is the kind's mark (8 bytes), and in
//! little-endian order the version (4), the body's stored length (8), its inflated length (8), and the CRC-32 of
//! all the other bytes (4). The readable form is RON under a comment line with the kind, version and checksum.

use std::io::{BufRead, BufReader, BufWriter, Read};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::writer::FileDraft;
use crate::source::{decode, tidy};

/// The version of every stored format. It rises with each release that stores something new, so that an earlier one
/// refuses the file, and does not pass over the fields that it does not know.
const VERSION: u32 = 2;

const HEADER: usize = 32;

const CHECKSUM_AT: usize = 28;
/// The body passes through a buffer of this size, and is never in memory whole.
const BUFFER: usize = 1 << 16;

const READABLE_MARK: &str = "// temperament ";

/// The noun and the mark of each kind of stored file, and how one is named where another kind was expected.
const KINDS: [(&str, &[u8; 8], &str); 3] = [
    ("save", b"TMPRSAVE", "a save"),
    ("recording", b"TMPRTAPE", "a recording"),
    ("agent", b"TMPRAGNT", "a saved agent"),
];

const EDITING: &str = ". If you have edited it, change the checksum on its first line to `none`";

/// Why a save or a recording could not be read or written.
#[derive(Debug, thiserror::Error)]
pub struct SaveError {
    kind: &'static str,
    path: Option<PathBuf>,
    fault: SaveFault,
    advice: &'static str,
    /// The kind of stored file that it is, if that is not the one expected.
    found: Option<&'static str>,
}

impl std::fmt::Display for SaveError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { kind, path, fault, advice, found } = self;
        let subject = path.as_ref().map_or_else(|| format!("the {kind}"), |path| path.display().to_string());
        match found {
            Some(found) => write!(formatter, "{subject}: it is not a temperament {kind}, but {found}"),
            None => write!(formatter, "{subject}: {fault}{advice}"),
        }
    }
}

/// The cause of a [`SaveError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveFault {
    /// There is nothing in it.
    #[error("it is empty")]
    Empty,
    /// It is some other kind of file. Holds the kind that was expected.
    #[error("it is not a temperament {0}, or its first bytes are damaged")]
    WrongKind(&'static str),
    /// It is shorter than it says.
    #[error("it is cut short")]
    CutShort,
    /// Its checksum does not match.
    #[error("it is damaged: its checksum does not match")]
    Damaged,
    /// It was written in this later format.
    #[error("it is from a newer version: its format is {0}, and this version reads up to {VERSION}")]
    Newer(u32),
    /// It is whole, but what it holds makes no sense.
    #[error("its contents are not valid: {0}")]
    Invalid(String),
    /// The file could not be read or written.
    #[error("{0}")]
    Io(#[source] std::io::Error),
}

impl SaveError {
    pub(crate) fn invalid(kind: &'static str, reason: impl Into<String>) -> Self {
        Self { kind, path: None, fault: SaveFault::Invalid(reason.into()), advice: "", found: None }
    }

    /// The cause.
    pub fn fault(&self) -> &SaveFault {
        &self.fault
    }

    /// Whether it is a stored file of another kind, such as a save in place of a recording.
    #[cfg(feature = "unstable-tools")]
    pub fn is_other_kind(&self) -> bool {
        self.found.is_some()
    }

    /// The file, if it came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

/// A kind of stored file.
#[derive(Clone, Copy)]
pub(crate) struct Stored {
    pub noun: &'static str,
    pub mark: &'static [u8; 8],
}

impl Stored {
    fn error(self, fault: SaveFault) -> SaveError {
        SaveError { kind: self.noun, path: None, fault, advice: "", found: None }
    }

    pub(crate) fn compact(self, contents: &impl Serialize) -> Vec<u8> {
        const SURE: &str = "writing plain data to memory cannot fail";
        let mut plain = BufWriter::with_capacity(BUFFER, DeflateEncoder::new(vec![0; HEADER], Compression::fast()));
        ciborium::into_writer(contents, &mut plain).expect(SURE);
        let mut encoder = plain.into_inner().map_err(|error| error.into_error()).expect(SURE);
        encoder.try_finish().expect(SURE);
        let (lengths, mut bytes) =
            ([encoder.total_out(), encoder.total_in()].map(u64::to_le_bytes), encoder.finish().expect(SURE));
        let start = [&self.mark[..], &VERSION.to_le_bytes(), lengths.as_flattened()].concat();
        let sum = checksum([&start, &bytes[HEADER..]]);
        bytes[..HEADER].copy_from_slice(&[&start[..], &sum.to_le_bytes()].concat());
        bytes
    }

    pub(crate) fn readable(self, contents: &impl Serialize) -> String {
        let style = ron::ser::PrettyConfig::new().depth_limit(4).new_line("\n");
        let body = ron::ser::to_string_pretty(contents, style).expect("plain data has a RON form") + "\n";
        let title = format!("{READABLE_MARK}{} format {VERSION} checksum ", self.noun);
        format!("{title}{:08x}\n{body}", checksum([title.as_bytes(), body.as_bytes()]))
    }

    /// Reads either form.
    pub(crate) fn parse<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, SaveError> {
        if bytes.is_empty() {
            return Err(self.error(SaveFault::Empty));
        } else if bytes.starts_with(self.mark) {
            return parse_compact(bytes).map_err(|fault| self.error(fault));
        }
        let (title, text) = (format!("{READABLE_MARK}{} format ", self.noun), decode(bytes));
        let is_kind = |(noun, mark, _): &(&str, &[u8; 8], &str)| {
            let title = format!("{READABLE_MARK}{noun} format ");
            *noun != self.noun && (bytes.starts_with(*mark) || text.as_ref().is_ok_and(|text| text.starts_with(&title)))
        };
        let found = KINDS.into_iter().find(is_kind).map(|(.., name)| name);
        let parsed = match text {
            Ok(text) if text.starts_with(&title) => parse_readable(&text),
            Ok(text) if title.starts_with(&text) || self.mark.starts_with(bytes) => Err(SaveFault::CutShort),
            Err(bad) if bad.text.starts_with(&title) => Err(SaveFault::Invalid(bad.to_string())),
            _ => Err(SaveFault::WrongKind(self.noun)),
        };
        parsed.map_err(|fault| {
            let advice = if matches!(fault, SaveFault::Damaged) { EDITING } else { "" };
            SaveError { advice, found, ..self.error(fault) }
        })
    }

    pub(crate) fn read<T: DeserializeOwned>(self, path: &Path) -> Result<T, SaveError> {
        let bytes = std::fs::read(path).map_err(|error| self.error(SaveFault::Io(error)));
        bytes.and_then(|bytes| self.parse(&bytes)).map_err(|error| SaveError { path: Some(path.to_owned()), ..error })
    }

    pub(crate) fn write(self, contents: &impl Serialize, path: &Path) -> Result<(), SaveError> {
        let is_ron = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
        let bytes = if is_ron { self.readable(contents).into_bytes() } else { self.compact(contents) };
        FileDraft::new(path, &bytes)
            .and_then(FileDraft::commit)
            .map_err(|error| SaveError { path: Some(path.to_owned()), ..self.error(SaveFault::Io(error)) })
    }
}

fn checksum(pieces: [&[u8]; 2]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    pieces.iter().for_each(|piece| hasher.update(piece));
    hasher.finalize()
}

fn parse_compact<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, SaveFault> {
    let (header, body) = bytes.split_at_checked(HEADER).ok_or(SaveFault::CutShort)?;
    let number = |range: std::ops::Range<usize>| {
        header[range].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    let (version, stored, inflated) = (number(8..12) as u32, number(12..20), number(20..CHECKSUM_AT));
    if number(CHECKSUM_AT..HEADER) as u32 != checksum([&header[..CHECKSUM_AT], body]) {
        return Err(if (body.len() as u64) < stored { SaveFault::CutShort } else { SaveFault::Damaged });
    }
    if version > VERSION {
        return Err(SaveFault::Newer(version));
    }
    // A few megabytes can inflate to gigabytes. Reading as it comes refuses nonsense before it fills memory.
    let mut plain = BufReader::with_capacity(BUFFER, DeflateDecoder::new(body).take(inflated.saturating_add(1)));
    let contents = ciborium::from_reader(&mut plain).map_err(|error| {
        SaveFault::Invalid(match error {
            ciborium::de::Error::Semantic(_, reason) => tidy(&reason),
            _ => "its body cannot be decoded".to_owned(),
        })
    })?;
    let is_at_end = plain.fill_buf().is_ok_and(<[u8]>::is_empty) && plain.get_ref().limit() == 1;
    if !is_at_end || body.len() as u64 != stored {
        return Err(SaveFault::Invalid("its length is not the one in its header".to_owned()));
    }
    Ok(contents)
}

fn parse_readable<T: DeserializeOwned>(text: &str) -> Result<T, SaveFault> {
    // Version control and editors change line ends, and the spaces and blank lines before them.
    let lines = text.trim_end_matches([' ', '\t', '\r', '\n']).lines();
    let text: String = lines.flat_map(|line| [line.trim_end_matches([' ', '\t']), "\n"]).collect();
    let (line, body) = text.split_once('\n').filter(|(_, body)| !body.is_empty()).ok_or(SaveFault::CutShort)?;
    let (title, sum) = line.split_at(line.rfind(' ').map_or(0, |space| space + 1));
    let version = title.strip_suffix(" checksum ").and_then(|title| title.rsplit(' ').next()?.parse::<u32>().ok());
    match version.ok_or(SaveFault::Damaged)? {
        version if version > VERSION => return Err(SaveFault::Newer(version)),
        _ if sum == "none" || sum == format!("{:08x}", checksum([title.as_bytes(), body.as_bytes()])) => {}
        _ if body.ends_with("\n)\n") => return Err(SaveFault::Damaged),
        _ => return Err(SaveFault::CutShort),
    }
    ron::from_str(&text).map_err(|error| SaveFault::Invalid(tidy(&error.to_string())))
}

/// Gives a public wrapper of stored contents its ways to and from bytes, files and serde.
macro_rules! stored_file {
    ($name:ident($contents:ty), $noun:literal, $mark:literal) => {
        impl $name {
            const STORED: $crate::persist::Stored = $crate::persist::Stored { noun: $noun, mark: $mark };

            /// The compact form.
            pub fn to_bytes(&self) -> Vec<u8> {
                Self::STORED.compact(&self.0)
            }

            /// The readable form. To edit it by hand, change the checksum on its first line to `none`.
            pub fn to_ron(&self) -> String {
                Self::STORED.readable(&self.0)
            }

            /// Reads either form.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, $crate::SaveError> {
                Self::STORED.parse::<$contents>(bytes).map(Self)
            }

            /// Reads a file of either form.
            pub fn read(path: impl AsRef<std::path::Path>) -> Result<Self, $crate::SaveError> {
                Self::STORED.read::<$contents>(path.as_ref()).map(Self)
            }

            /// Replaces a file in one step: in the readable form if its name ends in `.ron`, and otherwise compact.
            ///
            /// It writes through symbolic links and keeps the file's mode. It refuses a read-only file, and anything
            /// that is not a regular file. After an error the old file is whole.
            pub fn write(&self, path: impl AsRef<std::path::Path>) -> Result<(), $crate::SaveError> {
                Self::STORED.write(&self.0, path.as_ref())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_bytes(&self.to_bytes())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
                Self::from_bytes(&bytes).map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use stored_file;
