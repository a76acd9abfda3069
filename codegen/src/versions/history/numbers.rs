//! Compares each version with those before it: whether its number tells the truth.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::slice;

use toml::Spanned;

use super::meaning::{idle_excuses, place_of, shown, silent_changes, understated_null};
use super::renames::{skipped_renames, stray_renames, understated_rename};
use super::{History, HistoryEntry};
use crate::schema::graph::Graph;
use crate::schema::load::{Bump, Safeguard, Settings, Version, version_section};
use crate::schema::search::{Effort, Search, Verdict, includes};
use crate::versions::compat::{Change, ChangeKind, Changes, Comparison, Refuser, culprits};
use crate::versions::lock::{Line, ProofRecord, Record, Subject, Waivers};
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
    /// Each released version whose users are moved to an earlier one, with that: by retiring it, or by a tool's settings.
    fn fallbacks(&self) -> Vec<[&HistoryEntry; 2]> {
        let retired = self.entries.chunk_by(HistoryEntry::shares_series).filter_map(|versions| {
            let newest = versions.iter().rfind(|entry| entry.is_locked).filter(|newest| newest.settings.retired)?;
            Some([newest, versions.iter().rfind(|entry| !entry.settings.retired)?])
        });
        let mut pairs: Vec<_> = retired.chain(self.tool_moves()).collect();
        pairs.retain(|[from, to]| to.contract.version < from.contract.version);
        pairs.sort_by_key(|pair| pair.map(|entry| entry.contract.node));
        pairs.dedup_by_key(|pair| pair.map(|entry| entry.contract.node));
        pairs
    }

    /// Compares each version of each contract that `is_chosen` with the one before it, unless the lock has that comparison.
    pub(crate) fn judge_numbers(
        &self,
        graph: &Graph<'_>,
        settings: &Settings,
        effort: Effort,
        is_chosen: &dyn Fn(&str) -> bool,
    ) -> Judgement {
        let mut judge = Judge { graph, settings, effort, search: None, judgement: Judgement::default() };
        let is_proved = |old: &HistoryEntry, new: &HistoryEntry| {
            let line =
                self.lock.get(&new.contract.name, new.contract.version, Subject::ProofAfter(old.contract.version));
            matches!(line, Some(Record::Proof(proof))
                if (proof.numbering.is_own() || new.is_upstream()) && proof.covers(new.contract.selectors.as_deref()))
        };
        let contracts = self.entries.chunk_by(|left, right| left.contract.name == right.contract.name);
        for versions in contracts.filter(|versions| is_chosen(&versions[0].contract.name)) {
            let is_open = |&index: &usize| !is_proved(&versions[index - 1], &versions[index]);
            // For the path of each removed property, the last version that had it, and whether its key is still taken.
            let mut removed = HashMap::new();
            for index in 1..=(1..versions.len()).rfind(is_open).unwrap_or(0) {
                let mut changes = judge.changes(&versions[index - 1], &versions[index]);
                let added = changes.list.iter().filter(|change| change.kind == ChangeKind::Added);
                let returns: Vec<_> = added.filter_map(|change| removed.remove_entry(&change.path)).collect();
                removed.extend(changes.removed.drain(..).map(|(path, is_kept)| (path, (index - 1, is_kept))));
                if is_open(&index) {
                    judge.step(&versions[..=index], changes, &returns);
                }
            }
            for [old, new] in versions.array_windows() {
                judge.inner_roots(old, new);
            }
            // Versions with only retired ones between them are neighbours too.
            let in_use: Vec<_> = (0..versions.len()).filter(|&index| !versions[index].settings.retired).collect();
            for steps in in_use.windows(2).map(|pair| &versions[pair[0]..=pair[1]]) {
                if let [old, _, .., new] = steps
                    && !is_proved(old, new)
                {
                    let changes = judge.changes(old, new);
                    let each: Vec<_> = steps.windows(2).map(|pair| judge.changes(&pair[0], &pair[1])).collect();
                    // What one of the steps has changed is judged there, and was settled when that was released.
                    let stepwise = each.iter().flat_map(|step| &step.list).filter(|change| change.needs_reason());
                    let judged: HashSet<_> = stepwise.map(Change::subject).collect();
                    let is_open = |change: &&Change| (change.is_silent() && !new.is_upstream()) || !new.is_locked;
                    let hidden = changes.list.iter().filter(is_open).filter(|own| !judged.contains(&own.subject()));
                    judge.judgement.diagnostics.extend(silent_changes(graph, old, &steps[1..], hidden));
                    judge.judgement.diagnostics.extend(skipped_renames(graph, steps, &each, &changes));
                }
            }
        }
        for [from, to] in self.fallbacks() {
            let mut changes = judge.changes(from, to).list;
            changes.retain(|change| {
                matches!(change.kind, ChangeKind::Unmasked | ChangeKind::Unquoted | ChangeKind::Unlisted)
            });
            judge.judgement.diagnostics.extend(silent_changes(graph, from, slice::from_ref(to), &changes));
        }
        judge.judgement
    }
}

struct Judge<'j, 'a> {
    graph: &'j Graph<'a>,
    settings: &'j Settings,
    effort: Effort,
    /// It copies the graph, which a folder without drafts is spared.
    search: Option<Search<'a>>,
    judgement: Judgement,
}

impl<'a> Judge<'_, 'a> {
    fn search(&mut self) -> &mut Search<'a> {
        self.search.get_or_insert_with(|| Search::new(self.graph.clone()))
    }

    fn changes(&mut self, old: &HistoryEntry, new: &HistoryEntry) -> Changes<'a> {
        Changes::between(self.search(), &[old.contract.node], &[new.contract.node])
    }

    fn compare(&mut self, old: &HistoryEntry, new: &HistoryEntry, changes: Changes<'a>) -> Comparison {
        let effort = self.effort;
        Comparison::new(self.search(), [old.contract.node, new.contract.node], changes, effort)
    }

    /// Judges the roots that lie inside the file's own schema, which can stay the same while they change places.
    fn inner_roots(&mut self, old: &HistoryEntry, new: &HistoryEntry) {
        let claimed = claimed(old, new);
        if claimed == Bump::Major || old.contract.selectors.is_some() || new.is_upstream() {
            return;
        }
        for root in old.contract.roots.iter().filter(|root| root.definition.is_some()) {
            let later = new.contract.roots.iter().find(|own| own.key() == root.key());
            let problem = match later.map(|later| includes(self.search(), root.node, later.node, Effort::Quick)) {
                None => "is gone".to_owned(),
                Some(Verdict::Incompatible(witness)) => format!("now refuses {}", shortened(&witness)),
                Some(Verdict::Compatible | Verdict::Undecided) => continue,
            };
            let message =
                format!("{} is numbered as a {claimed} version, but its root `{}` {problem}", new.title(), root.key());
            let error =
                self.graph.schema(later.map_or(new.contract.node, |own| own.node)).error("untrue_version", message);
            let remedy = format!("number it {}, or undo the change", old.contract.version.next(Bump::Major));
            self.judgement.diagnostics.push(error.help(remedy));
        }
    }

    /// Judges the last of `versions`. `returns` are its properties that an earlier one had.
    fn step(&mut self, versions: &[HistoryEntry], changes: Changes<'a>, returns: &[(String, (usize, bool))]) {
        let (graph, [.., old, new]) = (self.graph, versions) else { return };
        let mut found = silent_changes(graph, old, slice::from_ref(new), &changes.list);
        found.extend(stray_renames(graph, old, new, &changes));
        found.extend(understated_null(graph, old, new, &changes.list));
        if let Some(objection) = understated_rename(graph, old, new, &changes) {
            found.push(objection);
            if !new.is_upstream() {
                return self.judgement.diagnostics.extend(found);
            }
        }

        // Where its key was still taken, old documents hold a removed property, and migrations carry it along.
        // Elsewhere only its marks have to come back with it.
        let mut since_removal = Vec::new();
        for (path, (index, is_kept)) in returns {
            let earlier = &versions[*index];
            let mut changes = self.changes(earlier, new);
            changes.list.retain(|change| is_within(change, path) && (*is_kept || change.kind.safeguard().is_some()));
            found.extend(silent_changes(graph, earlier, &versions[index + 1..], &changes.list));
            since_removal.extend(changes.list.iter().cloned());
            if *is_kept && claimed(earlier, new) != Bump::Major {
                let comparison = self.compare(earlier, new, changes);
                found.extend(untruth(graph, earlier, new, &comparison));
            }
        }
        if self.effort == Effort::Quick {
            found.extend(idle_excuses(self.settings, new, changes.list.iter().chain(&since_removal)));
        }
        self.judgement.diagnostics.extend(found);
        // A major version promises nothing, so a build has nothing more to check.
        if self.effort == Effort::Full || claimed(old, new) != Bump::Major {
            let comparison = self.compare(old, new, changes);
            self.judgement.add(graph, old, new, &comparison);
        }
    }
}

fn is_within(change: &Change, path: &str) -> bool {
    change.path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Judgement {
    fn add(&mut self, graph: &Graph<'_>, old: &HistoryEntry, new: &HistoryEntry, comparison: &Comparison) {
        let (claimed, root) = (claimed(old, new), graph.schema(new.contract.node));
        let is_undecided = promises(old, new, comparison).iter().any(|(verdict, _)| **verdict == Verdict::Undecided);
        let decision = new.settings.compatible.as_ref().filter(|_| is_undecided).map(|reason| reason.get_ref().clone());

        if let Some(error) = untruth(graph, old, new, comparison) {
            self.diagnostics.push(error);
        } else if claimed == Bump::Patch && !is_undecided && comparison.bump() == Some(Bump::Minor) {
            let message =
                format!("{} is numbered as a patch, but an open enum or union lists other labels", new.title());
            let remedy = format!("number it {}", old.contract.version.next(Bump::Minor));
            self.diagnostics.push(new.objection(root.error("untrue_version", message), remedy));
        } else if is_undecided && decision.is_none() {
            let message = format!(
                "{} could be neither proved nor refuted to be a {claimed} change from {}",
                new.title(),
                old.contract.version
            );
            let remedy = format!("number it {}, which promises nothing", old.contract.version.next(Bump::Major));
            self.undecided.push(new.objection(root.error("undecided_version", message), remedy).help(format!(
                "or set `compatible = \"<why it is>\"` under {}",
                version_section(&new.contract.name, new.contract.version)
            )));
        } else if new.is_upstream() {
            let message = format!("{} is a major change from {}", new.title(), old.contract.version);
            let advice = root.error("upstream_break", message).help("`cargo driftlock diff` lists what breaks");
            let advice = Diagnostic { severity: Severity::Advice, ..advice };
            self.diagnostics.extend((comparison.bump() == Some(Bump::Major)).then_some(advice));
        } else if claimed == Bump::Minor {
            self.diagnostics.extend(comparison.assumptions.iter().map(|assumption| Diagnostic {
                severity: Severity::Advice,
                ..root.error("assumed_minor", format!("{} is a minor version as long as {assumption}", new.title()))
            }));
        }
        self.proofs.push(proof(old, new, comparison, decision));
    }
}

/// The verdicts that the two numbers promise, each with the version that has to be read and the one that reads it.
fn promises<'c>(
    old: &HistoryEntry,
    new: &HistoryEntry,
    comparison: &'c Comparison,
) -> Vec<(&'c Verdict, [Version; 2])> {
    let (up, down) = ([old.contract.version, new.contract.version], [new.contract.version, old.contract.version]);
    match claimed(old, new) {
        Bump::Patch => {
            vec![(&comparison.backward_as_assumed, up), (&comparison.forward, down), (&comparison.backward, up)]
        }
        Bump::Minor => vec![(&comparison.backward_as_assumed, up)],
        Bump::Major => Vec::new(),
    }
}

/// An error if a witness breaks one of the promises.
fn untruth(graph: &Graph<'_>, old: &HistoryEntry, new: &HistoryEntry, comparison: &Comparison) -> Option<Diagnostic> {
    let (witness, [takes, refuses]) =
        promises(old, new, comparison).into_iter().find_map(|(verdict, pair)| Some((verdict.witness()?, pair)))?;
    let needed = comparison.bump().unwrap_or(Bump::Major);
    let (side, entry) = if refuses == new.contract.version { (Refuser::New, new) } else { (Refuser::Old, old) };
    let changes = culprits(graph, &comparison.changes, side, entry.contract.node, witness);
    let message = format!(
        "{} is numbered as a {} version, but it is a {needed} change from {}",
        new.title(),
        claimed(old, new),
        old.contract.version
    );
    let place = changes.first().map_or(graph.schema(new.contract.node), |change| place_of(graph, new, change));
    let remedy = format!("number it {}, or undo the change", old.contract.version.next(needed));
    let mut error = new.objection(place.error("untrue_version", message), remedy);
    for change in changes.iter().take(MAX_NAMED) {
        error = error.help(format!("{}: {}", shown(&change.path), change.message));
    }
    Some(error.help(format!("{takes} accepts and {refuses} refuses {}", shortened(witness))))
}

fn shortened(witness: &str) -> String {
    let (start, rest) = witness.split_at(witness.floor_char_boundary(WITNESS_LENGTH));
    format!("{start}{}", if rest.is_empty() { "" } else { "…" })
}

fn proof(old: &HistoryEntry, new: &HistoryEntry, comparison: &Comparison, decision: Option<String>) -> Line {
    let witness = |verdict: &Verdict| verdict.witness().filter(|text| text.len() <= WITNESS_LENGTH).map(str::to_owned);
    let record = ProofRecord {
        after: old.contract.version,
        numbering: new.contract.rules.numbering,
        roots: new.contract.selectors.clone(),
        backward: comparison.backward.is_compatible(),
        forward: comparison.forward.is_compatible(),
        bump: comparison.bump(),
        backward_witness: witness(&comparison.backward),
        forward_witness: witness(&comparison.forward),
        assumptions: comparison.assumptions.clone(),
        decision,
        same_meaning: unspanned(&new.settings.same_meaning),
        waived: new.waived_marks(),
    };
    Line { contract: new.contract.name.clone(), version: new.contract.version, record: Record::Proof(record) }
}

impl HistoryEntry {
    /// The reasons that its settings give for marks that it lacks.
    pub(super) fn waived_marks(&self) -> Waivers {
        let marks = self.settings.waived.iter().filter(|(own, _)| Safeguard::MARKS.contains(own));
        marks.map(|(&mark, reasons)| (mark, unspanned(reasons))).collect()
    }
}

fn unspanned(reasons: &BTreeMap<Spanned<String>, Spanned<String>>) -> BTreeMap<String, String> {
    reasons.iter().map(|(path, reason)| (path.get_ref().clone(), reason.get_ref().clone())).collect()
}

/// What the two numbers promise.
fn claimed(old: &HistoryEntry, new: &HistoryEntry) -> Bump {
    old.contract.version.bump_to(new.contract.version)
}
