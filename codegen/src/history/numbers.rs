//! Whether each version's number tells the truth, and whether each change of meaning shows.

use std::collections::BTreeMap;

use super::verify::section;
use super::{Edition, History};
use crate::compat::{Change, Changes, Comparison, Effort, Search, Verdict};
use crate::graph::Graph;
use crate::load::{Bump, Element, Settings, Version};
use crate::lock::{Line, ProofRecord, Record, Subject};
use crate::{Diagnostic, Severity};

/// How much of a witness a message shows, and the longest that the lock stores.
const WITNESS_LENGTH: usize = 400;
/// The most changes that a message names.
const MAX_NAMED: usize = 4;

/// What the comparison of neighbouring versions found.
#[derive(Default)]
pub(crate) struct Judgement {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// An error for each version whose number could be neither proved nor refuted.
    pub(crate) undecided: Vec<Diagnostic>,
    pub(crate) proofs: Vec<Line>,
}

impl History {
    /// Compares each version with the one before it, unless the lock has that comparison.
    pub(crate) fn judge_numbers(&self, graph: &Graph<'_>, settings: &Settings, effort: Effort) -> Judgement {
        let mut judgement = Judgement::default();
        let mut search = None;
        for steps in self.stretches() {
            let (old, new) = (&steps[0], &steps[steps.len() - 1]);
            let (name, nodes) = (&new.contract.name, [old.contract.node, new.contract.node]);
            if self.lock.get(name, new.contract.version, Subject::ProofAfter(old.contract.version)).is_some() {
                continue;
            }
            let search = search.get_or_insert_with(|| Search::new(graph.clone()));
            let changes = Changes::between(search, &nodes[..1], &nodes[1..]);
            let unexcused = changes.list.iter().filter(|change| {
                change.is_silent()
                    && !steps[1..].iter().any(|step| step.settings.same_meaning.contains_key(change.path.as_str()))
            });
            judgement.diagnostics.extend(unexcused.map(|change| rescaled(graph, old, new, change)));
            if steps.len() > 2 {
                continue;
            }
            if effort == Effort::Quick {
                judgement.diagnostics.extend(idle_excuses(settings, new, &changes.list));
            }
            // A major version promises nothing, so a build has nothing more to check.
            if effort == Effort::Full || claimed(old, new) != Bump::Major {
                let comparison = Comparison::new(search, nodes, changes, effort);
                judgement.add(graph, old, new, &comparison);
            }
        }
        judgement
    }

    /// Each two neighbours, and each two versions in use with only retired ones between them.
    fn stretches(&self) -> Vec<&[Edition]> {
        let mut stretches = Vec::new();
        for versions in self.editions.chunk_by(|left, right| left.contract.name == right.contract.name) {
            stretches.extend(versions.windows(2));
            let in_use: Vec<_> = (0..versions.len()).filter(|&index| !versions[index].settings.retired).collect();
            stretches
                .extend(in_use.windows(2).map(|pair| &versions[pair[0]..=pair[1]]).filter(|steps| steps.len() > 2));
        }
        stretches
    }
}

impl Judgement {
    fn add(&mut self, graph: &Graph<'_>, old: &Edition, new: &Edition, comparison: &Comparison) {
        let claimed = claimed(old, new);
        let promises = match claimed {
            Bump::Patch => vec![
                (&comparison.backward_as_assumed, old, new),
                (&comparison.forward, new, old),
                (&comparison.backward, old, new),
            ],
            Bump::Minor => vec![(&comparison.backward_as_assumed, old, new)],
            Bump::Major => Vec::new(),
        };
        let root = graph.schema(new.contract.node);
        let is_undecided = promises.iter().any(|(verdict, ..)| **verdict == Verdict::Undecided);
        let decision = new.settings.compatible.as_ref().filter(|_| is_undecided).map(|reason| reason.get_ref().clone());

        if let Some((witness, takes, refuses)) =
            promises.iter().find_map(|(verdict, from, to)| Some((verdict.witness()?, from, to)))
        {
            let needed = comparison.bump().unwrap_or(Bump::Major);
            let changes: Vec<_> =
                comparison.changes.iter().filter(|change| change.kind.can_change_a_verdict()).collect();
            let message = format!(
                "{} is numbered as a {claimed} version, but it is a {needed} change from {}",
                new.title(),
                old.contract.version
            );
            let place = changes.first().map_or(root, |change| place_of(graph, new, change));
            let mut error = place
                .error("untrue_version", message)
                .help(format!("number it {}, or undo the change", next(old.contract.version, needed)));
            for change in changes.iter().take(MAX_NAMED) {
                error = error.help(format!("{}: {}", shown(&change.path), change.message));
            }
            let (start, rest) = witness.split_at(witness.floor_char_boundary(WITNESS_LENGTH));
            let [takes, refuses] = [takes, refuses].map(|edition| edition.contract.version);
            let ellipsis = if rest.is_empty() { "" } else { "…" };
            self.diagnostics.push(error.help(format!("{takes} accepts and {refuses} refuses {start}{ellipsis}")));
        } else if is_undecided && decision.is_none() {
            let message = format!(
                "{} could be neither proved nor refuted to be a {claimed} change from {}",
                new.title(),
                old.contract.version
            );
            self.undecided.push(
                root.error("undecided_version", message)
                    .help(format!("number it {}, which promises nothing", next(old.contract.version, Bump::Major)))
                    .help(format!(
                        "or set `compatible = \"<why it is>\"` under {}",
                        section(&new.contract.name, new.contract.version)
                    )),
            );
        } else if claimed == Bump::Minor {
            self.diagnostics.extend(comparison.assumptions.iter().map(|assumption| Diagnostic {
                severity: Severity::Advice,
                ..root.error("assumed_minor", format!("{} is a minor version as long as {assumption}", new.title()))
            }));
        }
        self.proofs.push(proof(old, new, comparison, decision));
    }
}

fn proof(old: &Edition, new: &Edition, comparison: &Comparison, decision: Option<String>) -> Line {
    let witness = |verdict: &Verdict| verdict.witness().filter(|text| text.len() <= WITNESS_LENGTH).map(str::to_owned);
    let excuses =
        new.settings.same_meaning.iter().map(|(path, reason)| (path.get_ref().clone(), reason.get_ref().clone()));
    let record = ProofRecord {
        after: old.contract.version,
        backward: comparison.backward.is_compatible(),
        forward: comparison.forward.is_compatible(),
        bump: comparison.bump(),
        backward_witness: witness(&comparison.backward),
        forward_witness: witness(&comparison.forward),
        assumptions: comparison.assumptions.clone(),
        decision,
        same_meaning: excuses.collect::<BTreeMap<_, _>>(),
    };
    Line { contract: new.contract.name.clone(), version: new.contract.version, record: Record::Proof(record) }
}

fn rescaled(graph: &Graph<'_>, old: &Edition, new: &Edition, change: &Change) -> Diagnostic {
    let message = format!("{} keeps its name from {}, but {}", shown(&change.path), old.title(), change.message);
    place_of(graph, new, change)
        .error("changed_scale", message)
        .help("a value now means something else, and no validator or reader would notice")
        .help("rename the property, or make it a string enum")
        .help(format!(
            "if each value means what it did, set `same_meaning.{:?} = \"<why>\"` under {}",
            change.path,
            section(&new.contract.name, new.contract.version)
        ))
}

/// Warns of each `same_meaning` that names no change of scale.
fn idle_excuses(settings: &Settings, new: &Edition, changes: &[Change]) -> Vec<Diagnostic> {
    let paths = || changes.iter().filter(|change| change.is_silent()).map(|change| change.path.as_str());
    let idle = new.settings.same_meaning.keys().filter(|path| paths().all(|other| other != path.get_ref()));
    let warning = |path: &toml::Spanned<String>| Diagnostic {
        severity: Severity::Warning,
        ..settings.error(path, format!("{} changes no scale at `{path}`", new.title())).suggest(
            path.get_ref(),
            paths(),
            "remove this setting",
        )
    };
    idle.map(warning).collect()
}

fn place_of<'a>(graph: &Graph<'a>, new: &Edition, change: &Change) -> &'a Element<'a> {
    graph.schema(change.node.unwrap_or(new.contract.node))
}

fn shown(path: &str) -> String {
    if path.is_empty() { "the document".to_owned() } else { format!("`{path}`") }
}

/// What the two numbers promise.
fn claimed(old: &Edition, new: &Edition) -> Bump {
    let (old, new) = (old.contract.version, new.contract.version);
    if old.major != new.major {
        Bump::Major
    } else if old.minor != new.minor {
        Bump::Minor
    } else {
        Bump::Patch
    }
}

fn next(old: Version, bump: Bump) -> Version {
    match bump {
        Bump::Major => Version { major: old.major.saturating_add(1), minor: 0, patch: 0 },
        Bump::Minor => Version { minor: old.minor.saturating_add(1), patch: 0, ..old },
        Bump::Patch => Version { patch: old.patch.saturating_add(1), ..old },
    }
}
