//! Compares two schemas: which documents each takes that the other refuses, and what has changed.

mod assumption;
mod changes;
mod culprits;

use std::collections::{HashMap, HashSet};

pub(crate) use changes::Changes;
pub(crate) use changes::annotations::differences_in_files;
pub(crate) use changes::safeguards::texts;
pub use changes::{Change, ChangeKind};
pub(crate) use culprits::{Refuser, culprits};
use driftlock_core::table::{Keyword, NodeId};
use driftlock_core::text::pointer_key;

use crate::schema::load::{Bump, Numbering};
use crate::schema::search::{Effort, Search, Verdict, includes};

const LABEL_CHANGES: [ChangeKind; 4] =
    [ChangeKind::EnumValueAdded, ChangeKind::EnumValueRemoved, ChangeKind::VariantAdded, ChangeKind::VariantRemoved];
const WRITERS_KEEP_TO_LABELS: &str =
    "a label of an open enum or union is only written as the version that lists it says";

/// Who has to run the new version first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rollout {
    /// Each side reads what the other writes.
    AnyOrder,
    /// New readers take old documents, but old readers may refuse new ones.
    ReadersFirst,
    /// Old readers take new documents, but new readers may refuse old ones.
    WritersFirst,
    /// No order is known to be safe, so readers have to take both versions for a while.
    BothVersions,
}

/// How a new version of a schema relates to an old one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Whether every old document is valid under the new schema.
    pub backward: Verdict,
    /// Whether every new document is valid under the old schema.
    pub forward: Verdict,
    /// [`backward`](Self::backward) for the old documents that keep to the [`assumptions`](Self::assumptions).
    pub backward_as_assumed: Verdict,
    /// What is taken for granted about old documents, in words.
    pub assumptions: Vec<String>,
    /// What has changed, outermost first.
    pub changes: Vec<Change>,
    /// For two libraries, the definitions that both have and that accept other documents, or may.
    ///
    /// Each path of the changes then starts with a definition's name, and each witness above has that name as its one key.
    pub definitions: Vec<DefinitionVerdicts>,
    /// Who numbers the new version, and so whether the build holds that number to [`bump`](Self::bump).
    pub numbering: Numbering,
}

/// How one definition of a library relates to the one of its name in an older version.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DefinitionVerdicts {
    /// Its name.
    pub name: String,
    /// Whether every old document is valid under the new definition.
    pub backward: Verdict,
    /// Whether every new document is valid under the old definition.
    pub forward: Verdict,
}

/// How many nodes the definitions of two libraries may reach in all, each counted anew, before the rest stay undecided.
///
/// Where every definition reaches every other, the work would otherwise grow with the square of their number.
const MAX_COMPARED_NODES: usize = 100_000;

impl DefinitionVerdicts {
    pub(crate) fn between(search: &mut Search<'_>, libraries: [NodeId; 2]) -> Vec<Self> {
        let [old, new] = libraries.map(|node| search.graph.indexed_roots(node).unwrap_or_default());
        let old: HashMap<_, _> = old.iter().copied().collect();
        let mut nodes_left = MAX_COMPARED_NODES;
        let compare = |&(name, new): &(&str, NodeId)| {
            let old = old.get(name).copied().filter(|&old| !search.same(search.graph.as_written(old), new))?;
            if nodes_left == 0 {
                return Some(Self { name: name.to_owned(), backward: Verdict::Undecided, forward: Verdict::Undecided });
            }
            let [backward, forward] = [[old, new], [new, old]]
                .map(|[from, to]| includes(search, search.graph.as_written(from), to, Effort::Quick));
            // A search that stays undecided has spent all its steps.
            let weight = if backward == Verdict::Undecided || forward == Verdict::Undecided { 20 } else { 1 };
            nodes_left = nodes_left.saturating_sub(weight * search.graph.reachable([old, new]).len());
            let differs = backward != Verdict::Compatible || forward != Verdict::Compatible;
            differs.then(|| Self { name: name.to_owned(), backward, forward })
        };
        new.iter().filter_map(compare).collect()
    }
}

impl Comparison {
    pub(crate) fn new<'a>(
        search: &mut Search<'a>,
        [old, new]: [NodeId; 2],
        found: Changes<'a>,
        effort: Effort,
    ) -> Self {
        // A writer keeps to the labels that its version lists. Where only one version is open, the others are the point.
        let has = |kinds: &[ChangeKind]| found.list.iter().any(|change| kinds.contains(&change.kind));
        let [old_written, new_written] = [(old, ChangeKind::Closed), (new, ChangeKind::Opened)]
            .map(|(node, kind)| if has(&[kind]) { node } else { search.graph.as_written(node) });
        let relies_on_writers = [old_written, new_written] != [old, new] && has(&LABEL_CHANGES);
        let [old_reader, new_reader] = [old, new].map(|node| changed_first(search, node, &found.list));
        let (backward, forward) =
            (includes(search, old_written, new_reader, effort), includes(search, new_written, old_reader, effort));
        let mut comparison = Self {
            backward_as_assumed: backward.clone(),
            backward,
            forward,
            assumptions: Vec::new(),
            changes: found.list,
            definitions: Vec::new(),
            numbering: Numbering::Own,
        };

        if comparison.backward != Verdict::Compatible && !found.newly_declared.is_empty() {
            let unused = assumption::owners(
                &search.graph,
                [old, new].map(|node| search.graph.as_written(node)),
                &found.newly_declared,
            );
            let keys: Vec<_> = unused.iter().map(|&(owner, property)| (owner, property.key)).collect();
            let assumed = search.without_keys(old_written, &keys);
            comparison.backward_as_assumed = includes(search, assumed, new_reader, effort);
            if comparison.backward_as_assumed.witness().is_none() {
                let mut seen = HashSet::new();
                let paths = unused.iter().map(|(_, property)| &property.path).filter(|&path| seen.insert(path));
                let keys: Vec<_> = paths.map(|path| format!("`{path}`")).collect();
                let (plural, list) = (if keys.len() > 1 { "s" } else { "" }, keys.join(", "));
                let assumption = format!("no old document uses the undeclared key{plural} {list} for something else");
                comparison.assumptions.extend((!keys.is_empty()).then_some(assumption));
            }
        }
        comparison.assumptions.extend(relies_on_writers.then(|| WRITERS_KEEP_TO_LABELS.to_owned()));
        let is_explained = comparison.changes.iter().any(|change| change.kind.can_change_a_verdict());
        if !is_explained && (comparison.backward.witness().is_some() || comparison.forward.witness().is_some()) {
            let message = "the rules that documents have to meet have changed".to_owned();
            comparison.changes.push(Change::at_root(ChangeKind::Changed, message));
        }
        comparison
    }

    /// The least rise in the version number that is known to tell the truth. `None` if only a major one is.
    #[must_use]
    pub fn bump(&self) -> Option<Bump> {
        if self.has_rename() {
            return Some(Bump::Major);
        }
        Some(match self.backward_as_assumed.is_compatible()? {
            true if self.backward == Verdict::Compatible
                && self.forward == Verdict::Compatible
                && self.assumptions.is_empty() =>
            {
                Bump::Patch
            }
            true => Bump::Minor,
            false => Bump::Major,
        })
    }

    /// A reader of the other version would look for the value under the wrong key, even in a document that it accepts.
    fn has_rename(&self) -> bool {
        self.changes.iter().any(|change| change.kind == ChangeKind::Renamed)
    }

    /// Whether a number keeps its name while its scale, unit or description changes, or null means something else.
    /// No validator notices that.
    #[must_use]
    pub fn changes_meaning(&self) -> bool {
        self.changes.iter().any(|change| change.is_silent() || change.kind == ChangeKind::NullRedefined)
    }

    /// Whether a mark is gone or a tool is weaker, which stops the build until the settings give a reason.
    #[must_use]
    pub fn drops_safeguard(&self) -> bool {
        self.changes.iter().any(|change| change.kind.safeguard().is_some())
    }

    /// Who has to deploy first.
    #[must_use]
    pub fn rollout(&self) -> Rollout {
        match (&self.backward_as_assumed, &self.forward) {
            _ if self.changes_meaning() || self.has_rename() => Rollout::BothVersions,
            (Verdict::Compatible, Verdict::Compatible) => Rollout::AnyOrder,
            (Verdict::Compatible, _) => Rollout::ReadersFirst,
            (_, Verdict::Compatible) => Rollout::WritersFirst,
            _ => Rollout::BothVersions,
        }
    }
}

/// The same schema. If it is a library's index, the definitions that hold a change come first.
///
/// The search goes depth first, and could spend its steps on the way to a change from a definition far from it.
fn changed_first(search: &mut Search<'_>, node: NodeId, changes: &[Change]) -> NodeId {
    let paths = changes.iter().filter(|change| change.kind.can_change_a_verdict()).map(|change| &change.path);
    let names: HashSet<_> = paths.filter_map(|path| path.split('/').nth(1)).map(pointer_key).collect();
    let (&[object, Keyword::Members { properties, patterns, additional }], Some(_), false) =
        (search.graph.keywords(node), search.graph.indexed_roots(node), names.is_empty())
    else {
        return node;
    };
    let mut properties = properties.to_vec();
    properties.sort_by_key(|&(name, _)| !names.contains(name));
    search.node(&[object, Keyword::Members { properties: search.keep(&properties), patterns, additional }])
}
