//! A schemas folder as plain data, for tools that show it to people.

mod properties;

use std::path::PathBuf;

use driftlock_core::table::Mark;

use self::properties::Definitions;
pub use self::properties::Property;
use crate::Project;
use crate::schema::load::{Version, find_companions, find_contracts};
use crate::schema::search::{Effort, Search, Verdict, includes};
use crate::versions::compat::{Changes, Comparison};
use crate::versions::history::HistoryEntry;

/// Every pair of versions is compared, so only this many of the newest are.
const MAX_COMPARED: usize = 40;

/// One contract of a [`Project`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The name of its folder.
    pub name: String,
    /// Oldest first, the retired ones included.
    pub versions: Vec<ListedVersion>,
    /// For each of the newest 40 versions, how each of those reads its documents. Both run oldest first.
    pub matrix: Vec<Vec<Fit>>,
    /// The tool whose arguments it describes, if there is one.
    pub tool: Option<ListedTool>,
}

/// The tool of a [`Listing`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedTool {
    /// The version of its arguments.
    pub version: Version,
    /// `read`, `write` or `irreversible`.
    pub risk: &'static str,
    /// The tool sets that offer it.
    pub sets: Vec<String>,
}

/// One version of a [`Listing`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedVersion {
    /// Its number.
    pub version: Version,
    /// Its schema file.
    pub path: PathBuf,
    /// Its files of samples.
    pub samples: Vec<PathBuf>,
    /// What generated code has as `Contract::FINGERPRINT`.
    pub fingerprint: String,
    /// How far it has got.
    pub stage: Stage,
    /// The schema's `description`, or else its `title`.
    pub description: Option<String>,
    /// The file's own schema, or the definitions of a library.
    pub roots: Vec<ListedRoot>,
    /// How it relates to the version before it.
    pub since_previous: Option<Comparison>,
}

/// A schema of a [`ListedVersion`] that whole documents are checked against.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedRoot {
    /// The name of the definition, or `None` for the file's own schema.
    pub definition: Option<String>,
    /// Its `description`.
    pub description: Option<String>,
    /// Its places, each followed by those inside it. It is among them itself unless it is a plain object.
    pub properties: Vec<Property>,
    /// Whether it has more places than are listed.
    pub has_more_properties: bool,
}

/// How far a version has got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It is not in the lock.
    Draft,
    /// It is in the lock.
    Released,
    /// Holds the note from the settings.
    Deprecated(String),
    /// It has no code any more.
    Retired,
}

/// How one version reads the documents of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It is proved to accept them all.
    All,
    /// It accepts them all, but a number has changed its scale between the two and kept its name.
    Rescaled,
    /// It refuses some.
    NotAll,
    /// There is neither a proof nor a witness.
    Undecided,
}

impl Project<'_> {
    /// Describes each contract, and compares its versions with each other.
    #[must_use]
    pub fn catalog(&self) -> Vec<Listing> {
        let (mut search, marks) = (Search::new(self.model.graph.clone()), self.model.graph.marks());
        let folders = find_contracts(&self.folder, &self.settings, &mut Vec::new());
        let listing = |entries: &[HistoryEntry]| {
            let folder = folders.iter().find(|folder| folder.name == entries[0].contract.name);
            let mut companions = folder.map(|folder| find_companions(folder, &mut Vec::new())).unwrap_or_default();
            let listed = |entry: &HistoryEntry| {
                let samples = companions.remove(&entry.contract.version).unwrap_or_default().samples;
                self.listed(entry, samples, &marks)
            };
            let mut versions: Vec<_> = entries.iter().map(listed).collect();
            for (pair, listed) in entries.windows(2).zip(&mut versions[1..]) {
                let nodes = [pair[0].contract.node, pair[1].contract.node];
                let changes = Changes::between(&mut search, &nodes[..1], &nodes[1..]);
                let comparison = Comparison::new(&mut search, nodes, changes, Effort::Full);
                listed.since_previous = Some(Comparison { numbering: pair[1].contract.rules.numbering, ..comparison });
            }
            let compared = entries.len().saturating_sub(MAX_COMPARED)..entries.len();
            let row = |from| compared.clone().map(|to| fit(&mut search, entries, &versions, from, to)).collect();
            let matrix = compared.clone().map(row).collect();
            let name = entries[0].contract.name.clone();
            Listing { tool: self.listed_tool(&name), name, versions, matrix }
        };
        self.history.entries.chunk_by(|left, right| left.contract.name == right.contract.name).map(listing).collect()
    }

    fn listed_tool(&self, name: &str) -> Option<ListedTool> {
        let (index, tool) =
            self.toolbox.tools.iter().enumerate().find(|(_, tool)| tool.arguments.contract.name == name)?;
        let sets = self.toolbox.sets.iter().filter(|set| set.tools.contains(&index)).map(|set| set.name.clone());
        Some(ListedTool { version: tool.arguments.contract.version, risk: tool.risk.as_str(), sets: sets.collect() })
    }

    fn listed(&self, entry: &HistoryEntry, samples: Vec<PathBuf>, marks: &[Mark]) -> ListedVersion {
        let (graph, root) = (&self.model.graph, entry.contract.node);
        let stage = match &entry.settings.deprecated {
            _ if entry.settings.retired => Stage::Retired,
            Some(note) => Stage::Deprecated(note.get_ref().clone()),
            None if entry.is_locked => Stage::Released,
            None => Stage::Draft,
        };
        let definitions = Definitions::of(graph, &entry.contract.roots);
        let roots = entry.contract.roots.iter().map(|root| {
            let (properties, has_more_properties) = properties::list(graph, marks, &definitions, root);
            let description = graph.annotation(root.node, "description").map(str::to_owned);
            ListedRoot { definition: root.definition.clone(), description, properties, has_more_properties }
        });
        // An OpenAPI document describes itself under `info`.
        let about = |name| graph.annotation(root, name).or_else(|| graph.schema(root).get("info")?.text_of(name));
        ListedVersion {
            version: entry.contract.version,
            path: graph.schema(root).file.path.to_owned(),
            samples,
            fingerprint: entry.fingerprint.clone(),
            stage,
            description: about("description").or_else(|| about("title")).map(str::to_owned),
            roots: roots.collect(),
            since_previous: None,
        }
    }
}

fn fit(search: &mut Search<'_>, entries: &[HistoryEntry], versions: &[ListedVersion], from: usize, to: usize) -> Fit {
    let neighbours = versions[from.max(to)].since_previous.as_ref().filter(|_| from.abs_diff(to) == 1);
    let verdict = match neighbours {
        Some(comparison) if from < to => comparison.backward.clone(),
        Some(comparison) => comparison.forward.clone(),
        None => includes(
            search,
            search.graph.as_written(entries[from].contract.node),
            entries[to].contract.node,
            Effort::Quick,
        ),
    };
    let rescales = |step: usize| {
        let mut changes = versions[step].since_previous.iter().flat_map(|comparison| &comparison.changes);
        changes.any(|change| change.is_silent() && !entries[step].excuses(change))
    };
    match verdict {
        Verdict::Compatible if (from.min(to) + 1..=from.max(to)).any(rescales) => Fit::Rescaled,
        Verdict::Compatible => Fit::All,
        Verdict::Incompatible(_) => Fit::NotAll,
        Verdict::Undecided => Fit::Undecided,
    }
}
