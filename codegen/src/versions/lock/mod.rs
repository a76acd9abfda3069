//! `driftlock.lock`: the released versions with their names, prompts and tools, one to a line.

mod outline;
mod record;
mod tool;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub(crate) use outline::{edits, outline};
pub(crate) use record::{Line, PromptRecord, ProofRecord, Record, SchemaRecord, Subject, Waivers};
use serde::Deserialize;
pub(crate) use tool::{ToolChange, ToolRecord, ToolTerms};

use crate::Diagnostic;
use crate::schema::load::{Settings, Version, find_companions, find_contracts, tidy};
use crate::types::model::Pins;

/// The name of the lock in a schemas folder.
pub const LOCK_FILE: &str = "driftlock.lock";

/// The newest format. Each has all the lines of the one before.
const FORMAT: u64 = 2;

/// The last line. Without it, a file that was cut short would turn released versions into drafts.
const END: &str = r#"{"end":true}"#;

const RESTORE: &str = "restore it from version control; `cargo driftlock lock` never overwrites a lock it cannot read";

#[derive(Deserialize)]
struct Header {
    driftlock_lock: u64,
}

/// The lock of a schemas folder. Without a file, it is empty.
#[derive(Clone, Default)]
pub(crate) struct Lock {
    /// The format of the file, or 0 if there is none.
    format: u64,
    lines: BTreeMap<(String, Version, Subject), Line>,
}

impl Lock {
    pub(crate) fn load(folder: &Path) -> Result<Self, Box<Diagnostic>> {
        let path = folder.join(LOCK_FILE);
        match fs::read_to_string(&path) {
            Ok(text) => Self::parse(&path, text.trim_start_matches('\u{feff}')),
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => Ok(Self::default()),
            Err(error) => Err(Diagnostic::error("damaged_lock", path, format!("cannot read the lock: {error}"))
                .help(RESTORE)
                .into()),
        }
    }

    fn parse(path: &Path, text: &str) -> Result<Self, Box<Diagnostic>> {
        let error =
            |code, span: &Range<usize>, message: &str| Diagnostic::error(code, path, message).at(text, span.clone());
        let damaged = |span: &Range<usize>, reason: &str| {
            error("damaged_lock", span, &format!("the lock is damaged: {reason}")).help(RESTORE)
        };
        let lines = filled_lines(text);
        if let Some((span, _)) =
            lines.iter().find(|(_, line)| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)))
        {
            return Err(error("conflicted_lock", span, "the lock has an unresolved merge conflict")
                .help("keep the lines of both sides, delete the markers, and run `cargo driftlock lock`")
                .into());
        }

        let format_of = |span: &Range<usize>, line: &str| match serde_json::from_str(line) {
            Ok(Header { driftlock_lock: format }) if format > FORMAT => {
                let message = format!("the lock has format {format}, and this driftlock reads up to format {FORMAT}");
                Err(Box::new(
                    error("newer_lock", span, &message).help("update `driftlock-build` and `cargo-driftlock`"),
                ))
            }
            Ok(Header { driftlock_lock: format @ 1.. }) => Ok(Some(format)),
            _ => Ok(None),
        };
        let ((span, header), rest) = lines.split_first().ok_or_else(|| damaged(&(0..0), "it is empty"))?;
        let format =
            format_of(span, header)?.ok_or_else(|| damaged(span, "its first line does not name its format"))?;
        let Some(((_, END), records)) = rest.split_last() else {
            return Err(damaged(rest.last().map_or(span, |(span, _)| span), "its last line is missing").into());
        };

        let mut lock = Self { format, ..Self::default() };
        // A merge may keep the first and last lines of both sides, in different formats too.
        for (span, line) in records.iter().filter(|(_, line)| *line != END) {
            let Ok(line) = serde_json::from_str::<Line>(line) else {
                let format = format_of(span, line)?.ok_or_else(|| damaged(span, "this line is not a record"))?;
                lock.format = lock.format.max(format);
                continue;
            };
            if !line.record.is_intact() {
                return Err(damaged(span, "this line does not match its own fingerprint").into());
            }
            if lock
                .get(&line.contract, line.version, line.record.subject())
                .is_some_and(|other| other.fingerprint() != line.record.fingerprint())
            {
                let message = format!("{} {} was released twice, with different contents", line.contract, line.version);
                return Err(error("conflicted_lock", span, &message)
                    .help("keep the line and the file that are in use, and give the other file a new number")
                    .into());
            }
            lock.insert(line);
        }
        let orphan = lock.lines().find(|line| lock.schema(&line.contract, line.version).is_none());
        match orphan.map(|line| format!("the line that releases {} {} is missing", line.contract, line.version)) {
            Some(reason) => Err(damaged(span, &reason).into()),
            None => Ok(lock),
        }
    }

    /// Adds a line, unless there is one on its subject already. Says whether it did.
    pub(crate) fn insert(&mut self, line: Line) -> bool {
        let before = self.lines.len();
        self.lines.entry((line.contract.clone(), line.version, line.record.subject())).or_insert(line);
        self.lines.len() > before
    }

    pub(crate) fn get(&self, contract: &str, version: Version, subject: Subject) -> Option<&Record> {
        self.lines.get(&(contract.to_owned(), version, subject)).map(|line| &line.record)
    }

    pub(crate) fn schema(&self, contract: &str, version: Version) -> Option<&SchemaRecord> {
        match self.get(contract, version, Subject::Schema)? {
            Record::Schema(schema) => Some(schema),
            _ => None,
        }
    }

    /// The released digest of each other file of a version in which nothing that it reaches has changed since.
    pub(crate) fn files_as_released(
        &self,
        contract: &str,
        version: Version,
        reached_parts: &BTreeMap<String, String>,
    ) -> Vec<(String, String)> {
        let (Some(schema), Some(Record::Reach { files })) =
            (self.schema(contract, version), self.get(contract, version, Subject::Reach))
        else {
            return Vec::new();
        };
        let is_kept = |path: &String| reached_parts.get(path).is_some_and(|now| files.get(path) == Some(now));
        schema.inventory.files.clone().into_iter().filter(|(path, _)| is_kept(path)).collect()
    }

    /// The releases of a tool, by version and then by revision.
    pub(crate) fn tools<'l>(&'l self, contract: &str) -> impl Iterator<Item = (Version, &'l ToolRecord)> + use<'l> {
        let name = contract.to_owned();
        let later = self.lines.range((name.clone(), Version::MIN, Subject::Schema)..).map(|(_, line)| line);
        later.take_while(move |line| line.contract == name).filter_map(|line| match &line.record {
            Record::Tool(tool) => Some((line.version, tool)),
            _ => None,
        })
    }

    /// Whether it has only lines for schemas, proofs and prompts, so that a missing one of another kind is no draft.
    pub(crate) fn has_format_1(&self) -> bool {
        self.format == 1
    }

    pub(crate) fn pins(&self, contract: &str, version: Version) -> Pins {
        match self.get(contract, version, Subject::Names) {
            Some(Record::Names(names)) => Pins::Recorded(names.clone()),
            _ if self.schema(contract, version).is_some() => Pins::Unrecorded,
            _ => Pins::Draft,
        }
    }

    /// By contract and version.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.values()
    }

    pub(crate) fn to_text(&self) -> String {
        let header = format!(r#"{{"driftlock_lock":{FORMAT},"note":"Written by `cargo driftlock lock`. Commit it."}}"#);
        let records = self.lines().map(|line| serde_json::to_string(line).expect("a record has only strings for keys"));
        [header].into_iter().chain(records).chain([END.to_owned(), String::new()]).collect::<Vec<_>>().join("\n")
    }
}

/// The lines that are not blank, trimmed, each with its place.
fn filled_lines(text: &str) -> Vec<(Range<usize>, &str)> {
    let mut at = 0;
    let lines = text.split_inclusive('\n').map(|line| {
        at += line.len();
        (at - line.len()..at, line.trim())
    });
    lines.filter(|(_, line)| !line.is_empty()).collect()
}

/// The canonical paths of the files in which `int32` is only an annotation, as it was when they were released.
///
/// Their minor and patch versions are among them, since those promise to accept the same documents. Going by files
/// and not by versions keeps a shared definition one type.
pub(crate) fn int32_exempt_files(folder: &Path, settings: &Settings) -> Vec<PathBuf> {
    // What is wrong with the lock is reported where it is needed whole.
    let lock = folder.join(LOCK_FILE).is_file().then(|| Lock::load(folder).ok()).flatten().unwrap_or_default();
    let (mut releases, mut paths) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for line in lock.lines() {
        if let Record::Schema(SchemaRecord { knows_int32: false, inventory, .. }) = &line.record {
            releases.entry(&line.contract).or_default().push(line.version);
            paths.extend(inventory.files.keys().map(|file| tidy(&folder.join(file))));
        }
    }
    if releases.is_empty() {
        return Vec::new();
    }
    for contract in find_contracts(folder, settings, &mut Vec::new()) {
        let versions = releases.get(&contract.name).map_or(&[][..], Vec::as_slice);
        let is_exempt = |own: Version| versions.iter().any(|&other| own == other || own.shares_series(other));
        paths.extend(contract.versions.into_iter().filter(|&(own, _)| is_exempt(own)).map(|(_, path)| path));
    }
    paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// The files that a released version or prompt is made of. A tool that rewrites files must leave these alone.
///
/// Each path is canonical, as [`Path::canonicalize`] makes it.
///
/// # Errors
///
/// When the folder has a lock that cannot be read.
pub fn locked_files(folder: impl AsRef<Path>) -> Result<BTreeSet<PathBuf>, Box<Diagnostic>> {
    let folder = folder.as_ref();
    let lock = Lock::load(folder)?;
    let mut paths = Vec::new();
    for contract in find_contracts(folder, &Settings::load(folder).unwrap_or_default(), &mut Vec::new()) {
        let is_locked = |version, subject| lock.get(&contract.name, version, subject).is_some();
        for (version, companions) in find_companions(&contract, &mut Vec::new()) {
            let locked =
                companions.prompts.into_iter().filter(|&(revision, _)| is_locked(version, Subject::Prompt(revision)));
            paths.extend(locked.map(|(_, path)| path));
        }
        for (&version, path) in &contract.versions {
            if let Some(schema) = lock.schema(&contract.name, version) {
                paths.push(path.clone());
                paths.extend(schema.inventory.files.keys().map(|file| tidy(&folder.join(file))));
            }
        }
    }
    Ok(paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect())
}
