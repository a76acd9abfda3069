//! What a reviewer has to know about each version that differs from the base.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bumpalo::Bump;

use super::Base;
use crate::argument::SchemaOptions;
use crate::project::Project;
use crate::schema::load::Version;
use crate::schema::resolve::Unsaved;
use crate::versions::compat::Comparison;
use crate::versions::history::HistoryEntry;
use crate::versions::lock::PromptRecord;

/// A version that is not as it is in the [`Base`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VersionChange {
    /// The name of its contract.
    pub contract: String,
    /// Its number.
    pub version: Version,
    /// What has happened to it.
    pub status: Status,
    /// How it compares with an earlier version of its contract, or with itself in the base, and that version's number.
    pub comparison: Option<(Version, Comparison)>,
    /// In words, what has changed in its prompts, its tool and its settings, and the reasons that those give.
    pub notes: Vec<String>,
}

/// What has happened to a version since the [`Base`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is a draft that is new or was edited.
    Draft,
    /// It was released since.
    Released,
    /// It was released already, and its schema has changed.
    ReleaseEdited,
    /// It was released, and now is gone or is a draft.
    ReleaseDropped,
    /// It was a draft, and is gone.
    DraftDropped,
    /// Its schema is the same, but not all that belongs to it.
    Amended,
}

/// One version in one state of the folder.
#[derive(Clone, Copy)]
struct Side<'s> {
    project: &'s Project<'s>,
    entry: &'s HistoryEntry,
}

impl Base<'_> {
    /// Each version in which `folder` differs, by contract and number. It goes as far as the errors in either allow.
    #[must_use]
    pub fn changes(&self, folder: &Path) -> Vec<VersionChange> {
        let arena = Bump::new();
        let projects = [self.folder, folder].map(|folder| Project::read(&arena, folder, Unsaved::new()).0);
        let mut versions = BTreeMap::<_, [Option<Side<'_>>; 2]>::new();
        for (index, project) in projects.iter().enumerate().filter_map(|(index, own)| Some((index, own.as_ref()?))) {
            for entry in &project.history.entries {
                let key = (&entry.contract.name, entry.contract.version);
                versions.entry(key).or_default()[index] = Some(Side { project, entry });
            }
        }
        let change = |((contract, version), [was, is]): ((&String, Version), [Option<Side<'_>>; 2])| {
            let status = status(was.map(|own| own.entry), is.map(|own| own.entry));
            let mut notes = is.map(|is| notes(was, is)).unwrap_or_default();
            let earlier = match status {
                Status::Draft | Status::Released => {
                    is.and_then(Side::predecessor).or(was.filter(|was| was.differs(is)))
                }
                Status::ReleaseEdited => was,
                Status::ReleaseDropped | Status::DraftDropped | Status::Amended => None,
            };
            let comparison = earlier.zip(is).and_then(|(old, new)| {
                let comparison = old.compare(new);
                notes.extend(comparison.is_none().then(|| "it cannot be compared, since a file has errors".to_owned()));
                Some((old.entry.contract.version, comparison?))
            });
            let is_news = status != Status::Amended || !notes.is_empty();
            is_news.then(|| VersionChange { contract: contract.clone(), version, status, comparison, notes })
        };
        versions.into_iter().filter_map(change).collect()
    }
}

fn status(was: Option<&HistoryEntry>, is: Option<&HistoryEntry>) -> Status {
    let is_same = was.zip(is).is_some_and(|(was, is)| was.fingerprint == is.fingerprint);
    match (was.is_some_and(|was| was.is_locked), is.map(|is| is.is_locked)) {
        (true, Some(_)) if !is_same => Status::ReleaseEdited,
        (true, None | Some(false)) => Status::ReleaseDropped,
        (false, None) => Status::DraftDropped,
        (false, Some(true)) => Status::Released,
        (false, Some(false)) if !is_same => Status::Draft,
        _ => Status::Amended,
    }
}

fn notes<'s>(was: Option<Side<'s>>, is: Side<'s>) -> Vec<String> {
    let [old, new] = [was, Some(is)].map(|side| side.map(Side::prompts).unwrap_or_default());
    let mut notes = Vec::new();
    for revision in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        notes.extend(match (old.get(revision), new.get(revision)) {
            (None, _) => Some(format!("prompt {revision} is new")),
            (_, None) => Some(format!("prompt {revision} is gone")),
            (old, new) => (old != new).then(|| format!("prompt {revision} was edited")),
        });
    }
    let contract = &is.entry.contract;
    if let Some(was) = was {
        let changed = was.unlocked_settings().into_iter().zip(is.unlocked_settings()).filter(|(old, new)| old != new);
        notes.extend(changed.map(|((key, old), (_, new))| format!("its `{key}` went from {old} to {new}")));
        let [old, new] = [was, is].map(|side| side.project.history.tools.get(&contract.name));
        match (old, new) {
            (Some(old), Some(new)) if new.version == contract.version => {
                notes.extend(
                    (old.version != new.version).then(|| format!("the tool goes from {} to this version", old.version)),
                );
                notes.extend(old.changes_to(new).iter().map(|change| format!("as a tool, {change}")));
            }
            (Some(own), None) if own.version == contract.version => notes.push("it is no longer a tool".to_owned()),
            (None, Some(own)) if own.version == contract.version => notes.push("it is now a tool".to_owned()),
            _ => {}
        }
    }
    let [old, new] = [was, Some(is)].map(|side| side.map(Side::decisions).unwrap_or_default());
    notes.extend(new.difference(&old).map(|own| format!("the settings say {own}")));
    notes.extend(old.difference(&new).map(|own| format!("the settings no longer say {own}")));
    notes
}

impl Side<'_> {
    fn predecessor(self) -> Option<Self> {
        let own = &self.entry.contract;
        let earlier =
            self.project.history.versions_of(&own.name).iter().rfind(|other| other.contract.version < own.version);
        Some(Self { entry: earlier?, ..self })
    }

    fn differs(&self, other: Option<Side<'_>>) -> bool {
        other.is_some_and(|other| other.entry.fingerprint != self.entry.fingerprint)
    }

    fn compare(self, new: Side<'_>) -> Option<Comparison> {
        let argument = |Side { project, entry }: Side<'_>| {
            let options = SchemaOptions { folder: Some(project.folder.clone()), ..SchemaOptions::default() };
            (project.model.graph.schema(entry.contract.node).file.path.to_owned(), options)
        };
        let files = [argument(self), argument(new)];
        Comparison::of_each(files.each_ref().map(|(path, options)| (path.as_path(), options))).value
    }

    /// The fingerprint of each revision.
    fn prompts(self) -> BTreeMap<u32, String> {
        self.entry.prompts.iter().map(|prompt| (prompt.revision, PromptRecord::of(prompt, "").fingerprint)).collect()
    }

    /// The settings that the lock does not hold, although they decide what is accepted or compared. Values are in words.
    fn unlocked_settings(self) -> [(&'static str, String); 4] {
        let contract = &self.entry.contract;
        let roots = self.project.settings.selectors(&contract.name).map(|mut roots| {
            roots.sort_unstable();
            format!("`{}`", roots.join("`, `"))
        });
        [
            ("roots", roots.unwrap_or_else(|| "the whole file".to_owned())),
            ("numbering", if self.entry.is_upstream() { "upstream's" } else { "its own" }.to_owned()),
            ("max_bytes", contract.rules.limits.max_bytes().to_string()),
            ("max_depth", contract.rules.limits.max_depth().to_string()),
        ]
    }

    /// The settings that retire the version or excuse it from a check, in words.
    fn decisions(self) -> BTreeSet<String> {
        let settings = &self.entry.settings;
        let mut reasons = Vec::new();
        reasons.extend(settings.deprecated.iter().map(|note| ("deprecated".to_owned(), note)));
        reasons.extend(settings.compatible.iter().map(|reason| ("compatible".to_owned(), reason)));
        reasons.extend(
            settings.same_meaning.iter().map(|(path, why)| (format!("same_meaning.\"{}\"", path.get_ref()), why)),
        );
        for (safeguard, waivers) in &settings.waived {
            reasons.extend(waivers.iter().map(|(subject, reason)| (safeguard.waiver_key(subject.get_ref()), reason)));
        }
        let reasons = reasons.into_iter().map(|(key, reason)| format!("`{key}`: {}", reason.get_ref()));
        reasons.chain(settings.retired.then(|| "`retired`".to_owned())).collect()
    }
}
