//! The running counts of one batch of lines, or of all so far. Their size does not grow with the input.

use driftlock::Limits;
use driftlock_core::text::{Document, Syntax};

use super::calls::CallTally;
use super::figures::{Changes, MAX_KINDS, Rate, short};
use super::judge_tally::JudgeTally;
use super::line::{Answer, Attempt, Author, Damage, Entry, Line, Outcome, Recorded, Submission, Trace};
use super::report::{Reasks, Report};
use super::{Replay, shifts};

pub(super) struct Tally<'r> {
    replay: &'r Replay<'r>,
    contract: Option<&'r str>,
    limits: Limits,
    sides: Vec<JudgeTally<'r>>,
    changed: Changes,
    calls: CallTally,
    /// The parts that are about the input, not about a judge.
    report: Report,
}

impl<'r> Tally<'r> {
    pub(super) fn new(replay: &'r Replay<'r>) -> Self {
        Self {
            replay,
            contract: replay.contract(),
            limits: replay.line_limits(),
            sides: replay.judges().map(JudgeTally::new).collect(),
            changed: Changes::default(),
            calls: CallTally::default(),
            report: Report::default(),
        }
    }

    pub(super) fn read(&mut self, number: u64, line: Result<&str, &[u8]>) {
        let text = line.map_err(|bytes| Damage::of_bytes(bytes, self.limits.max_bytes()));
        if let Err(damage) = text.and_then(|text| self.try_read(number, text)) {
            self.report.damaged.add(1, [(number, damage)]);
        }
    }

    fn try_read(&mut self, number: u64, text: &str) -> Result<(), Damage> {
        let mut document = Document::parse(text, &self.limits);
        let is_deep = document.as_ref().is_err_and(|error| error.syntax == Syntax::TooDeep);
        if is_deep {
            document = Document::parse(text, &self.limits.with_max_depth(Limits::DEPTH_CEILING));
        }
        let document = document.map_err(|error| Damage::of_syntax(error.syntax, error.offset))?;
        let line = Line { number, root: document.root() };
        match Entry::of(line.root)? {
            Entry::Trace(trace) if self.takes(&trace) => self.read_trace(&trace, &line)?,
            Entry::Sample(mut submission, author) if !self.replay.takes_only_traces => {
                if let (Answer::Parsed(data), true) = (submission.answer, is_deep) {
                    submission.answer = Answer::Json(data.source());
                }
                self.judge(&submission, &line, author, author.unwrap_or_default());
            }
            _ => self.report.passed_over.other_contracts += 1,
        }
        Ok(())
    }

    fn takes(&self, trace: &Trace<'_>) -> bool {
        trace.contract.is_some_and(|name| self.contract.is_none_or(|own| own == name))
            && self.replay.version.as_ref().is_none_or(|version| version == trace.version)
    }

    fn read_trace(&mut self, trace: &Trace<'_>, line: &Line<'_>) -> Result<(), Damage> {
        let attempts = trace.attempts()?;
        self.report.reasks.append(reasks(&attempts));
        if let Some(state) = trace.state.filter(|_| !attempts.is_empty()) {
            let issues = attempts.iter().filter_map(|attempt| attempt.rule_issues);
            self.calls.add(line.number, state, issues, self.replay.judge.root.table());
        }
        // To count a refusal from a record without text, and not the answers beside it, would skew every rate.
        let is_captured = attempts.iter().any(|attempt| attempt.has_text)
            && !attempts.iter().any(|attempt| matches!(attempt.outcome, Outcome::NotCaptured));
        let is_unanswered = attempts.iter().all(|attempt| matches!(attempt.outcome, Outcome::NoAnswer));
        if !is_captured && !is_unanswered {
            self.report.passed_over.not_captured += 1;
            return Ok(());
        }
        let model = attempts.iter().find_map(|attempt| attempt.model);
        let callee = Author { version: trace.version, prompt: trace.prompt, model };
        // Else an outage in all but a few calls could pass a threshold on accuracy.
        if let Some(expected) = trace.expected.filter(|_| is_unanswered) {
            self.sides.iter_mut().for_each(|side| side.miss(line.number, expected, callee));
        }
        for attempt in &attempts {
            match &attempt.outcome {
                Outcome::Answered(submission) => {
                    let was_accepted = submission.recorded == Some(Recorded::Valid);
                    self.add_recorded(short(trace.version), Rate { count: was_accepted.into(), total: 1 });
                    self.judge(submission, line, Some(Author { model: attempt.model, ..callee }), callee);
                }
                Outcome::NotCaptured | Outcome::NoAnswer => self.report.passed_over.no_answer += 1,
            }
        }
        Ok(())
    }

    fn judge(&mut self, submission: &Submission<'_>, line: &Line<'_>, author: Option<Author<'_>>, callee: Author<'_>) {
        let mut verdicts = self.sides.iter_mut().map(|side| side.judge(submission, line, author, callee));
        if let (Some(is_valid), Some(was_valid)) = (verdicts.next(), verdicts.next()) {
            self.changed.add(line.number, was_valid, is_valid);
        }
    }

    fn add_recorded(&mut self, version: &str, accepted: Rate) {
        let versions = &mut self.report.as_recorded;
        if let Some(rate) = versions.get_mut(version) {
            *rate = [*rate, accepted].into_iter().sum();
        } else if versions.len() < MAX_KINDS {
            versions.insert(version.to_owned(), accepted);
        }
    }

    /// Adds the counts of the lines that follow.
    pub(super) fn append(&mut self, later: Self) {
        self.sides.iter_mut().zip(later.sides).for_each(|(side, later)| side.append(later));
        self.changed.append(later.changed);
        self.calls.append(later.calls);
        let Report { as_recorded, reasks, passed_over, damaged, .. } = later.report;
        for (version, accepted) in as_recorded {
            self.add_recorded(&version, accepted);
        }
        self.report.reasks.append(reasks);
        self.report.damaged.add(damaged.count, damaged.lines);
        self.report.passed_over.not_captured += passed_over.not_captured;
        self.report.passed_over.other_contracts += passed_over.other_contracts;
        self.report.passed_over.no_answer += passed_over.no_answer;
    }

    pub(super) fn into_report(self) -> Report {
        let mut sides = self.sides.into_iter().map(JudgeTally::into_figures);
        let (figures, against) = (sides.next().unwrap_or_default(), sides.next());
        Report {
            changed: against.is_some().then_some(self.changed),
            shifts: against.as_ref().map_or(Vec::new(), |against| shifts::between(&against.fields, &figures.fields)),
            calls: self.calls.into_calls(),
            figures,
            against,
            ..self.report
        }
    }
}

fn reasks(attempts: &[Attempt<'_>]) -> Reasks {
    let later = attempts.get(1..).unwrap_or_default();
    let tokens = |attempts: &[Attempt<'_>]| {
        attempts.iter().fold([0_u64; 2], |[input, output], attempt| {
            [input.saturating_add(attempt.input_tokens), output.saturating_add(attempt.output_tokens)]
        })
    };
    let ([input_tokens, output_tokens], [all_input, all_output]) = (tokens(later), tokens(attempts));
    Reasks {
        calls: Rate { count: (!later.is_empty()).into(), total: 1 },
        attempts: later.len() as u64,
        input_tokens,
        output_tokens,
        tokens: Rate { count: input_tokens.saturating_add(output_tokens), total: all_input.saturating_add(all_output) },
    }
}
