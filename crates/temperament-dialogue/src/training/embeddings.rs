//! Embeds the training lines, through a cache file: the encoder takes minutes over them all.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::OpenOptions;
use std::io::{Read, Write};
use std::path::Path;

use crate::encoder::{Encoder, SUMMARY};
use crate::features::hash;

use super::Fault;

/// The sentence's hash, then its embedding.
const RECORD: usize = 8 + 4 * SUMMARY;
const BATCH: usize = 256;

pub(super) fn embed_all(
    sentences: impl Iterator<Item = String>,
    encoder: &Encoder,
    cache: &Path,
) -> Result<BTreeMap<String, Vec<f32>>, Fault> {
    let opened = OpenOptions::new().read(true).append(true).create(true).open(cache);
    let mut file = opened.map_err(|fault| format!("{}: {fault}", cache.display()))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let (records, rest) = bytes.as_chunks::<RECORD>();
    if !rest.is_empty() {
        return Err(
            format!("{}: not a whole cache of embeddings; delete it or name another file", cache.display()).into()
        );
    }
    let cached: HashMap<&[u8], &[u8]> = records.iter().map(|record| record.split_at(8)).collect();
    let key = |sentence: &str| hash(sentence.as_bytes()).to_le_bytes();

    let (mut embeddings, mut missing) = (BTreeMap::new(), Vec::new());
    for sentence in sentences.collect::<BTreeSet<_>>() {
        if let Some(values) = cached.get(key(&sentence).as_slice()) {
            embeddings.insert(sentence, values.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect());
        } else {
            missing.push(sentence);
        }
    }
    // Sentences of one length share a batch.
    missing.sort_by_key(|sentence| sentence.split(' ').count());
    for batch in missing.chunks(BATCH) {
        for (sentence, embedding) in batch.iter().zip(encoder.summarise(batch)?) {
            let values = embedding.iter().flat_map(|value| value.to_le_bytes());
            file.write_all(&key(sentence).into_iter().chain(values).collect::<Vec<_>>())?;
            embeddings.insert(sentence.clone(), embedding);
        }
    }
    Ok(embeddings)
}
