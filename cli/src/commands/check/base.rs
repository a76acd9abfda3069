//! The schemas folder as it is in another commit.

use std::path::{Path, PathBuf};

use anyhow::Context;
use driftlock_build::{Base, LOCK_FILE, is_yaml};

use crate::git::Commit;
use crate::output;

/// A temporary copy of the folder.
pub(super) struct BaseCopy {
    pub(super) commit: Commit,
    name: String,
    folder: PathBuf,
}

impl BaseCopy {
    pub(super) fn new(folder: &Path, reference: &str) -> anyhow::Result<Self> {
        // The folder itself may have been deleted.
        let absolute = std::path::absolute(folder)?;
        let present = absolute.ancestors().find(|path| path.is_dir()).context("there is no such folder")?;
        let commit = Commit::find(present, reference)?;
        let real = present.canonicalize()?.join(absolute.strip_prefix(present)?);
        let own = real.strip_prefix(&commit.repository).context("the folder is outside the repository")?;
        // A link on the way may be new, or may have led elsewhere. The name is what a build goes by.
        let named = absolute.strip_prefix(&commit.repository).map_or(Ok(None), |path| commit.resolve(path))?;
        let former = match named.filter(|place| commit.files.contains(&place.join(LOCK_FILE))) {
            Some(place) => place,
            None => former_place(&commit, own, folder, reference)?,
        };
        let lock = commit.resolve(&former.join(LOCK_FILE))?;
        commit.copy(|file| file.starts_with(&former) || lock.as_deref() == Some(file))?;
        Ok(Self { folder: commit.root().join(former), commit, name: reference.to_owned() })
    }

    pub(super) fn base(&self) -> Base<'_> {
        Base { folder: &self.folder, name: &self.name }
    }

    pub(super) fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    /// Copies the schema files that the folder may read beyond itself.
    pub(super) fn complete(&self) -> anyhow::Result<()> {
        let (root, others) = (self.commit.root(), self.base().other_folders());
        self.commit.copy(|file| {
            let is_schema = file.extension().is_none_or(|own| own.eq_ignore_ascii_case("json")) || is_yaml(file);
            is_schema && others.iter().any(|folder| root.join(file).starts_with(folder))
        })
    }
}

/// Where the commit has the folder that is now at `own`: there, unless a lock of one of its contracts has gone elsewhere.
fn former_place(commit: &Commit, own: &Path, folder: &Path, name: &str) -> anyhow::Result<PathBuf> {
    if commit.files.contains(&own.join(LOCK_FILE)) {
        return Ok(own.to_owned());
    }
    let is_lost = |file: &Path| file.ends_with(LOCK_FILE) && !commit.repository.join(file).exists();
    commit.copy(is_lost)?;
    let places = commit.files.iter().filter(|file| is_lost(file)).filter_map(|lock| lock.parent());
    let is_it = |place: &&Path| Base { folder: &commit.root().join(place), name }.shares_a_contract_with(folder);
    // Several folders may have moved at once. The one with the most names of its path in common is taken.
    let likeness = |place: &&Path| place.iter().filter(|part| own.iter().any(|other| other == *part)).count();
    let former = places.filter(is_it).max_by_key(likeness);
    match former {
        Some(place) => output::status("Moved", format_args!("{} is {} at {name}", folder.display(), place.display())),
        None => output::status("Note", format_args!("nothing in {} is released at {name}", folder.display())),
    }
    Ok(former.unwrap_or(own).to_owned())
}
