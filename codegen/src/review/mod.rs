//! A schemas folder against an earlier state of itself.

mod changes;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use self::changes::{Status, VersionChange};
use crate::Diagnostic;
use crate::project::Checked;
use crate::schema::load::{ContractFolder, SETTINGS_FILE, Settings, find_contracts, tidy};
use crate::versions::lock::{LOCK_FILE, Line, Lock, Record, ToolTerms};

/// A copy of a schemas folder as it was earlier, such as on the branch that a pull request goes to.
///
/// A lock guards the files, but anyone can delete it and make a new one. The base guards the lock.
#[derive(Clone, Copy, Debug)]
pub struct Base<'b> {
    /// Where the copy is. If there is no such folder, nothing was released.
    pub folder: &'b Path,
    /// What messages call it, such as `origin/main`.
    pub name: &'b str,
}

impl Base<'_> {
    /// The other folders that its settings let it read. [`changes`](Self::changes) needs copies of those too.
    #[must_use]
    pub fn other_folders(&self) -> Vec<PathBuf> {
        let settings = Settings::load(self.folder).unwrap_or_default();
        let named = settings.read_outside.iter().chain(settings.urls.values()).map(PathBuf::as_path);
        let of_versions = settings.placed().flat_map(|(_, files)| files.get_ref().bases());
        named.chain(of_versions).map(|path| tidy(&self.folder.join(path))).collect()
    }

    /// Whether `folder` has a contract that is released here, so that it may be this folder under another name.
    #[must_use]
    pub fn shares_a_contract_with(&self, folder: &Path) -> bool {
        let contracts = find_contracts(folder, &Settings::load(folder).unwrap_or_default(), &mut Vec::new());
        let lock = Lock::load(self.folder).unwrap_or_default();
        lock.lines().any(|line| contracts.iter().any(|own| own.name == line.contract))
    }

    /// Refuses each version, prompt and tool that is released here, and that the lock of `folder` lacks or has otherwise.
    ///
    /// It reads only the locks and the settings. [`Project::check`](crate::Project::check) holds the files against theirs.
    #[must_use]
    pub fn check(&self, folder: &Path) -> Checked<()> {
        let lock = folder.join(LOCK_FILE);
        let diagnostics = match (Lock::load(self.folder), Lock::load(folder)) {
            (Ok(was), Ok(is)) => {
                let contracts = find_contracts(folder, &Settings::load(folder).unwrap_or_default(), &mut Vec::new());
                let error = |line: &Line| {
                    let (code, problem) = departure(line, &was, &is)?;
                    let contract = contracts.iter().find(|own| own.name == line.contract);
                    let file = contract.and_then(|own| own.versions.get(&line.version));
                    let file = file.filter(|_| code == EDITED && matches!(line.record, Record::Schema(_)));
                    let message = format!("{} is released at `{}`, but {problem}", title(line), self.name);
                    let help = format!("restore it and {LOCK_FILE} from there, and put any change in a new version");
                    Some(Diagnostic::error(code, file.unwrap_or(&lock), message).help(help))
                };
                was.lines().filter_map(error).chain(self.tool_errors(&was, folder, &contracts)).collect()
            }
            (Err(error), _) => {
                vec![Diagnostic::error(error.code, lock, format!("at `{}`, {}", self.name, error.message))]
            }
            (_, Err(error)) => vec![*error],
        };
        Checked::new(Some(()), diagnostics, BTreeSet::new())
    }

    /// What only the settings show of a released tool: that it is gone, or is weaker than under a lock of format 1.
    fn tool_errors(&self, lock: &Lock, folder: &Path, contracts: &[ContractFolder]) -> Vec<Diagnostic> {
        let (Ok(was), Ok(is)) = (Settings::load(self.folder), Settings::load(folder)) else { return Vec::new() };
        let old_contracts = find_contracts(self.folder, &was, &mut Vec::new());
        let error = |name: &str| {
            let unrecorded = ToolTerms::planned(&was, &old_contracts, name)
                .filter(|terms| lock.has_format_1() && lock.schema(name, terms.version).is_some());
            let latest = lock.tools(name).max_by_key(|(_, record)| record.revision).map(|(version, _)| version);
            let version = latest.or(unrecorded.as_ref().map(|terms| terms.version))?;
            let (code, problem, help) = if is.tools.contains_key(name) {
                let changes = unrecorded?.changes_to(&ToolTerms::planned(&is, contracts, name)?);
                let weakening = changes.iter().find(|change| change.needs_reason)?;
                (EDITED, weakening.to_string(), "restore it, and merge the result of `cargo driftlock lock` first")
            } else if is.version(name, version).retired {
                return None;
            } else {
                let help = "restore it, or end its use by setting `retired = true` for that version";
                (DELETED, "the settings no longer have it".to_owned(), help)
            };
            let message = format!("the tool {name} {version} is released at `{}`, but {problem}", self.name);
            Some(Diagnostic::error(code, folder.join(SETTINGS_FILE), message).help(help))
        };
        was.tools.keys().filter_map(|name| error(name.get_ref())).collect()
    }
}

const EDITED: &str = "locked_edited";
const DELETED: &str = "locked_deleted";

/// The code and the words for how a newer lock departs from a line of an older one, if it does.
fn departure(line: &Line, was: &Lock, is: &Lock) -> Option<(&'static str, String)> {
    let fingerprint = |lock: &Lock| lock.schema(&line.contract, line.version).map(|own| own.fingerprint.clone());
    // What belongs to a version goes with it, and is not worth an error of its own.
    if !matches!(line.record, Record::Schema(_)) && fingerprint(was) != fingerprint(is) {
        return None;
    }
    let problem = match (&line.record, is.get(&line.contract, line.version, line.record.subject())) {
        // This line excuses edits of other files, so a new one would let the old fingerprint stand for other contents.
        (Record::Reach { files: old }, Some(Record::Reach { files: new })) => {
            let (path, _) = old.iter().find(|&(path, digest)| new.get(path) != Some(digest))?;
            format!("what it uses of `{path}` was changed")
        }
        // These follow from the versions.
        (Record::Proof(_) | Record::Reach { .. }, _) => return None,
        (Record::Names(_), None) => "the lock no longer has its Rust names".to_owned(),
        (_, None) => return Some((DELETED, "the lock no longer has it".to_owned())),
        (Record::Names(old), Some(Record::Names(new))) if old != new => "its Rust names were changed".to_owned(),
        (Record::Schema(old), Some(Record::Schema(new)))
            if old.fingerprint == new.fingerprint && old.knows_int32 != new.knows_int32 =>
        {
            "it was released again under other rules for `int32`".to_owned()
        }
        (old, Some(new)) if old.fingerprint() == new.fingerprint() => return None,
        (Record::Schema(old), Some(Record::Schema(new))) => {
            let (old, new) = (&old.inventory, &new.inventory);
            match old.files.iter().find(|&(path, digest)| new.files.get(path) != Some(digest)) {
                _ if old.schema != new.schema => "its schema was changed".to_owned(),
                Some((path, _)) => format!("`{path}`, which it refers to, was changed"),
                None => "its settings were changed".to_owned(),
            }
        }
        (Record::Tool(old), Some(Record::Tool(new))) => {
            let changes = old.terms(line.version).changes_to(&new.terms(line.version));
            changes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", and ")
        }
        _ => "it was changed".to_owned(),
    };
    Some((EDITED, problem))
}

fn title(Line { contract, version, record }: &Line) -> String {
    match record {
        Record::Prompt(prompt) => format!("prompt {} of {contract} {version}", prompt.revision),
        Record::Tool(_) => format!("the tool {contract} {version}"),
        _ => format!("{contract} {version}"),
    }
}
