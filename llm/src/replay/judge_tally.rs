//! The running counts of one judge.

use std::collections::BTreeMap;

use driftlock_core::text::Value;

use super::accuracy::Scores;
use super::figures::{Failure, Figures, MAX_KINDS, Occurrences};
use super::judge::{FailureKind, Judge, Verdict};
use super::labels::{Checks, Labels};
use super::line::{Author, Line, Recorded, Submission};
use super::sources::Sources;

pub(super) struct JudgeTally<'r> {
    judge: &'r Judge<'r>,
    figures: Figures,
    failures: BTreeMap<FailureKind, Occurrences>,
    counts: Vec<u64>,
    labels: Labels<'r>,
    scores: Scores,
    sources: Sources,
    callees: Sources,
}

impl<'r> JudgeTally<'r> {
    pub(super) fn new(judge: &'r Judge<'r>) -> Self {
        Self {
            judge,
            figures: Figures::default(),
            failures: BTreeMap::new(),
            counts: judge.counter.empty_counts(),
            labels: Labels::of(judge.final_root),
            scores: Scores::default(),
            sources: Sources::default(),
            callees: Sources::default(),
        }
    }

    /// Counts one document, and says whether it is valid. Its `author` may be a fallback of the `callee`.
    pub(super) fn judge(
        &mut self,
        submission: &Submission<'_>,
        line: &Line<'_>,
        author: Option<Author<'_>>,
        callee: Author<'_>,
    ) -> bool {
        let Self { judge, figures, counts, labels, .. } = self;
        let mut checks = None;
        let verdict = judge.judge(submission, line, |value| {
            judge.counter.count(value, counts);
            checks = submission.expected.map(|expected| labels.compare(expected, Some(value)));
            match submission.expected.filter(|_| submission.is_final) {
                Some(expected) if expected == value => figures.correct += 1,
                Some(_) => figures.incorrect.add(line.number),
                None => {}
            }
        });
        let checks = checks.or_else(|| submission.expected.map(|expected| labels.compare(expected, None)));
        let is_valid = matches!(verdict, Verdict::Valid(_));
        if let Some(recorded) =
            submission.recorded.filter(|&recorded| recorded != Recorded::BrokeARule || judge.has_rules)
        {
            figures.since_recorded.add(line.number, recorded == Recorded::Valid, is_valid);
        }
        self.add_verdict(line.number, verdict);
        if let Some(checks) = checks.as_ref().filter(|_| submission.is_final) {
            self.add_checks(line.number, is_valid, checks, Some(callee));
        }
        if let Some(source) = author.and_then(|author| self.sources.of(author)) {
            source.valid.total += 1;
            source.valid.count += u64::from(is_valid);
            if let Some(checks) = &checks {
                source.scores.add(line.number, is_valid, &checks.all);
            }
        }
        is_valid
    }

    /// Counts the label of a call that had no answer. Else a model that fails on all hard inputs would look the best.
    pub(super) fn miss(&mut self, line: u64, expected: Value<'_>, callee: Author<'_>) {
        let (checks, callee) = (self.labels.compare(expected, None), callee.model.is_some().then_some(callee));
        self.add_checks(line, false, &checks, callee);
        if let Some(source) = callee.and_then(|callee| self.sources.of(callee)) {
            source.scores.add(line, false, &checks.all);
        }
    }

    fn add_checks(&mut self, line: u64, is_valid: bool, checks: &Checks, callee: Option<Author<'_>>) {
        self.scores.add(line, is_valid, &checks.all);
        if let Some(source) = callee.and_then(|callee| self.callees.of(callee)) {
            source.scores.add(line, is_valid, &checks.all);
        }
        if checks.unknown_key.is_some() {
            self.figures.unknown_labels.add(line);
        }
    }

    fn add_verdict(&mut self, line: u64, verdict: Verdict) {
        let figures = &mut self.figures;
        figures.total += 1;
        match verdict {
            Verdict::Valid(mut repairs) => {
                (figures.parsed, figures.valid) = (figures.parsed + 1, figures.valid + 1);
                figures.mended += u64::from(!repairs.is_empty());
                repairs.sort_unstable_by_key(|repair| repair.kind);
                repairs.dedup_by_key(|repair| repair.kind);
                for repair in repairs {
                    *figures.repairs.entry(repair.kind.as_str()).or_default() += 1;
                }
            }
            Verdict::Invalid { is_parsed, failures } => {
                figures.parsed += u64::from(is_parsed);
                for kind in failures {
                    self.failures.entry(kind).or_default().add(line);
                }
            }
        }
    }

    /// Adds the counts of the lines that follow.
    pub(super) fn append(&mut self, later: Self) {
        let (own, more) = (&mut self.figures, later.figures);
        own.total += more.total;
        own.parsed += more.parsed;
        own.mended += more.mended;
        own.valid += more.valid;
        own.correct += more.correct;
        own.incorrect.append(more.incorrect);
        own.unknown_labels.append(more.unknown_labels);
        own.since_recorded.append(more.since_recorded);
        for (kind, count) in more.repairs {
            *own.repairs.entry(kind).or_default() += count;
        }
        for (kind, documents) in later.failures {
            if self.failures.len() < MAX_KINDS || self.failures.contains_key(&kind) {
                self.failures.entry(kind).or_default().append(documents);
            } else {
                own.unlisted_failures += documents.count;
            }
        }
        self.counts.iter_mut().zip(later.counts).for_each(|(count, more)| *count += more);
        self.scores.append(later.scores);
        self.sources.append(later.sources);
        self.callees.append(later.callees);
    }

    pub(super) fn into_figures(self) -> Figures {
        let failure = |(FailureKind { path, code, rule }, documents)| Failure { path, code, rule, documents };
        let mut failures: Vec<_> = self.failures.into_iter().map(failure).collect();
        failures.sort_by_key(|failure| std::cmp::Reverse(failure.documents.count));
        let (matched, (accuracy, list_lengths)) = (self.scores.matched, self.scores.into_figures());
        Figures {
            schema: self.judge.title.clone(),
            expected: matched.total,
            matched: matched.count,
            accuracy,
            list_lengths,
            failures,
            fields: self.judge.counter.fields(&self.counts),
            sources: self.sources.into_figures(),
            callees: self.callees.into_figures(),
            ..self.figures
        }
    }
}
