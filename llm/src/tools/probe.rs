//! A test helper: throws valid and malformed calls at a tool set, and reports where each one stops.

use std::collections::BTreeMap;
use std::fmt;

use driftlock::Rejection;
use driftlock_build::{Flaw, Specimen, specimens_of};

use super::set::Purpose;
use super::{Course, Dispatch, Gate, Includes, Offer, Session, Tool, ToolInfo, ToolSet};
use crate::ToolCall;

/// Tries each tool of a set with documents made from its contract. It needs the feature `testing`.
///
/// Only scope checks are called: no tool is run, and the ledger is not asked.
#[derive(Debug)]
#[must_use]
pub struct Probe<S: ToolSet> {
    offer: Offer<S>,
    examples: Examples,
}

/// JSON text, for each tool of the set.
struct Examples(Vec<Vec<String>>);

/// One call that a [`Probe`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// The tool that was called.
    pub tool: ToolInfo,
    /// The arguments, and what is wrong with them.
    pub specimen: Specimen,
    /// The gate that stopped it, or `None` if it reached the handler.
    pub stopped_at: Option<Gate>,
}

/// Every call that a [`Probe`] made. It displays as a table, with a line for each tool, flaw and gate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trials(pub Vec<Trial>);

impl<S: ToolSet> Probe<S> {
    /// The tools that are not on offer are tried too.
    pub fn new(offer: Offer<S>) -> Self {
        Self { offer, examples: Examples(vec![Vec::new(); S::TOOLS.len()]) }
    }

    /// Varies these arguments where it can. Made-up ones, such as the order `A-0000`, seldom get past a scope check.
    ///
    /// # Errors
    ///
    /// When they break their contract.
    pub fn with_example<T: Tool>(mut self, arguments: &T) -> Result<Self, Rejection>
    where
        S: Includes<T>,
    {
        self.examples.0[S::INDEX].push(arguments.to_json()?);
        Ok(self)
    }

    /// Makes the calls for the principal of `handler`.
    pub async fn run<H: Session>(&self, handler: &H) -> Trials
    where
        S: Dispatch<H>,
    {
        let mut trials = Vec::new();
        for ((&tool, &schema), examples) in S::TOOLS.iter().zip(S::SCHEMAS).zip(&self.examples.0) {
            for specimen in specimens_of(schema, examples) {
                let call = ToolCall { id: None, name: tool.name.to_owned(), arguments: specimen.json.clone() };
                let course = self.offer.pass(handler, &call, Purpose::Probe, None).await.course();
                let stopped_at = if let Course::Stopped(gate) = course { Some(gate) } else { None };
                trials.push(Trial { tool, specimen, stopped_at });
            }
        }
        Trials(trials)
    }
}

impl Trials {
    /// The calls that reached the handler.
    pub fn reached(&self) -> impl Iterator<Item = &Trial> {
        self.0.iter().filter(|trial| trial.stopped_at.is_none())
    }

    /// The calls that this gate stopped.
    pub fn stopped_at(&self, gate: Gate) -> impl Iterator<Item = &Trial> {
        self.0.iter().filter(move |trial| trial.stopped_at == Some(gate))
    }
}

impl fmt::Display for Trials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = BTreeMap::<_, usize>::new();
        for Trial { tool, specimen, stopped_at } in &self.0 {
            *counts.entry((tool.name, specimen.flaw, *stopped_at)).or_default() += 1;
        }
        let width = counts.keys().map(|(tool, ..)| tool.len()).max().unwrap_or(0);
        for ((tool, flaw, gate), count) in counts {
            let flaw = flaw.as_ref().map_or("valid".to_owned(), Flaw::to_string);
            let end = gate.map_or("reached the handler".to_owned(), |gate| format!("stopped at {gate}"));
            writeln!(f, "{tool:width$}  {flaw:12} {count:4}  {end}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Examples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().map(Vec::len).sum::<usize>().fmt(f)
    }
}
