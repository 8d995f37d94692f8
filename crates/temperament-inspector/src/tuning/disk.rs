//! Writing changed texts into a project's files.

use std::fs;

use temperament::{FileDraft, Rewrite, TextFile};

use crate::Error;

/// A file's path, the text that was loaded from it, and the text that it is to have.
pub(crate) type Change<'t> = [&'t str; 3];

/// Replaces each file in one step, in its own encoding. Nothing is written unless all are as they were loaded.
pub(crate) fn write(rewrites: &[Rewrite]) -> Result<(), Error> {
    write_changes(&rewrites.iter().map(|file| [&*file.path, &file.before, &file.after]).collect::<Vec<_>>())
}

pub(crate) fn write_changes(changes: &[Change]) -> Result<(), Error> {
    let drafts = changes.iter().map(draft).collect::<Result<Vec<_>, _>>()?;
    for (draft, [path, ..]) in drafts.into_iter().zip(changes) {
        draft.commit().map_err(Error::in_file(path))?;
    }
    Ok(())
}

fn draft(&[path, before, after]: &Change) -> Result<FileDraft, Error> {
    let refuse = |cause| Err(Error::Refused(format!("Nothing was saved: {path} {cause}.")));
    let metadata = fs::metadata(path).map_err(Error::in_file(path))?;
    if !metadata.is_file() {
        return refuse("is not a regular file");
    }
    let file = TextFile::read(path.as_ref()).map_err(Error::in_file(path))?;
    if file.text != before {
        return refuse("has changed on disk");
    } else if metadata.permissions().readonly() {
        return refuse("is read-only");
    }
    FileDraft::new(path.as_ref(), &file.bytes_for(after)).map_err(Error::in_file(path))
}
