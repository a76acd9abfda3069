//! Models and prompts side by side, as the text and the page show them.

use super::accuracy::Accuracy;
use super::figures::{Figures, Rate, Source};

/// One row of a table that compares sources field by field.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AccuracyRow<'f> {
    /// The figure of all answers together.
    pub overall: &'f Accuracy,
    /// Whether it is about how many items a list has.
    pub is_length: bool,
    /// One for each of [`Figures::labelled_sources`].
    pub by_source: Vec<Rate>,
}

impl Figures {
    /// The sources that had a labelled input, in the order of their models.
    #[must_use]
    pub fn labelled_sources(&self) -> Vec<&Source> {
        let mut sources: Vec<_> = self.sources.iter().filter(|source| source.matched.total > 0).collect();
        sources.sort_by_key(|source| &source.model);
        sources
    }

    /// The leaves and lengths together, the least accurate first.
    #[must_use]
    pub fn accuracy_rows<'f>(&'f self) -> Vec<AccuracyRow<'f>> {
        let sources = self.labelled_sources();
        let row = |(overall, is_length): (&'f Accuracy, bool)| {
            let rate = |source: &Source| {
                let list = if is_length { &source.list_lengths } else { &source.accuracy };
                list.binary_search_by(|own| own.path.cmp(&overall.path)).map_or(Rate::default(), |at| list[at].rate())
            };
            AccuracyRow { overall, is_length, by_source: sources.iter().copied().map(rate).collect() }
        };
        let leaves = self.accuracy.iter().map(|own| (own, false));
        let mut rows: Vec<_> = leaves.chain(self.list_lengths.iter().map(|own| (own, true))).map(row).collect();
        let fraction = |row: &AccuracyRow<'_>| row.overall.rate().fraction().unwrap_or_default();
        rows.sort_by(|left, right| fraction(left).total_cmp(&fraction(right)));
        rows
    }
}
