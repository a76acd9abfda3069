//! Holds each tool's risk and result contract against those that it was last released with.

use super::{History, HistoryEntry};
use crate::schema::load::{Safeguard, Settings, version_section};
use crate::versions::lock::{Line, Record, ToolChange, ToolRecord, ToolTerms, Waivers};
use crate::{Diagnostic, Severity};

impl History {
    /// An error for each weakening that has no reason, and a warning for each tool that the lock cannot guard yet.
    pub(super) fn weakened_tools(&self, settings: &Settings) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for (key, own) in &settings.tools {
            let name = key.get_ref();
            let Some(terms) = self.tools.get(name) else { continue };
            if self.predates_its_line(name, terms) {
                let message = format!("the lock does not hold the `risk` and the `result` of `{name}` yet");
                let warning = settings.error(key, message).help("add them with `cargo driftlock lock`");
                diagnostics.push(Diagnostic { code: "unlocked_tool", severity: Severity::Warning, ..warning });
            }
            for change in self.weakenings(name, terms).filter(|change| self.reason(name, terms, change).is_none()) {
                let message = format!("the tool `{name}` is released, but {change}");
                let (error, way_back) = match change.safeguard {
                    Safeguard::Risk => (settings.error(&own.risk, message), "restore its `risk`"),
                    _ => (
                        settings.error(own.result.as_ref().unwrap_or(key), message),
                        "keep the released one with `result` and `result_version`",
                    ),
                };
                diagnostics.push(Diagnostic { code: "dropped_safeguard", ..error }.help(way_back).help(format!(
                    "if it is meant, set `{} = \"<why>\"` under {}",
                    change.safeguard.waiver_key(&change.is),
                    version_section(name, terms.version)
                )));
            }
        }
        diagnostics
    }

    /// The line that each tool needs whose terms are not the ones that it was last released with.
    pub(super) fn tool_drafts(&self) -> impl Iterator<Item = Line> {
        self.tools.iter().filter_map(|(name, terms)| {
            let latest = self.latest_releases(name);
            if matches!(&latest[..], [(_, only)] if only == terms) {
                return None;
            }
            let goes_back = latest.iter().any(|(_, released)| terms.version < released.version);
            let earlier = self.entry(name, terms.version).filter(|_| goes_back);
            let mut waived = earlier.map_or_else(Waivers::new, HistoryEntry::waived_marks);
            for change in self.weakenings(name, terms) {
                let reason = self.reason(name, terms, &change).map(|reason| (change.is, reason.to_owned()));
                waived.entry(change.safeguard).or_default().extend(reason);
            }
            let revision = latest.first().map_or(1, |(revision, _)| revision.saturating_add(1));
            let record = Record::Tool(ToolRecord::new(revision, terms, waived));
            Some(Line { contract: name.clone(), version: terms.version, record })
        })
    }

    /// For each tool, the version that it was last released with, and the one that the settings give it.
    pub(super) fn tool_moves(&self) -> impl Iterator<Item = [&HistoryEntry; 2]> {
        self.tools.iter().flat_map(move |(name, terms)| {
            let pair = move |(_, released): (u32, ToolTerms)| {
                Some([self.entry(name, released.version)?, self.entry(name, terms.version)?])
            };
            self.latest_releases(name).into_iter().filter_map(pair)
        })
    }

    /// Whether the tool was released into a lock whose format had no lines for tools.
    pub(super) fn predates_its_line(&self, name: &str, terms: &ToolTerms) -> bool {
        self.lock.has_format_1() && self.lock.schema(name, terms.version).is_some()
    }

    /// The terms with the highest revision. Two branches that were merged may each have added one.
    fn latest_releases(&self, name: &str) -> Vec<(u32, ToolTerms)> {
        let highest = self.lock.tools(name).map(|(_, record)| record.revision).max();
        let latest = self.lock.tools(name).filter(|(_, record)| Some(record.revision) == highest);
        latest.map(|(version, record)| (record.revision, record.terms(version))).collect()
    }

    fn weakenings(&self, name: &str, terms: &ToolTerms) -> impl Iterator<Item = ToolChange> {
        let changes = self.latest_releases(name).into_iter().flat_map(|(_, released)| released.changes_to(terms));
        changes.filter(|change| change.needs_reason)
    }

    /// The reason that the settings give, unless an earlier release of this version has used it up.
    fn reason(&self, name: &str, terms: &ToolTerms, change: &ToolChange) -> Option<&str> {
        let reason = self.entry(name, terms.version)?.settings.waiver(change.safeguard, &change.is)?;
        let releases = self.lock.tools(name).filter(|&(version, _)| version == terms.version);
        let mut used = releases.filter_map(|(_, record)| record.waived.get(&change.safeguard)?.get(&change.is));
        used.all(|earlier| earlier != reason).then_some(reason)
    }
}

/// Such as `the tool refund 1.0.0`.
pub(super) fn tool_title(line: &Line) -> String {
    format!("the tool {} {}", line.contract, line.version)
}
