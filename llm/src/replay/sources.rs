//! The running counts of each version, prompt and model.

use super::accuracy::Scores;
use super::figures::{MAX_KINDS, Rate, Source, short};
use super::line::Author;

/// In the order of their authors.
#[derive(Default)]
pub(super) struct Sources(Vec<SourceTally>);

#[derive(Default)]
pub(super) struct SourceTally {
    version: String,
    prompt: Option<u64>,
    model: Option<String>,
    pub(super) valid: Rate,
    pub(super) scores: Scores,
}

impl Sources {
    /// The counts of an author, unless there are too many of those.
    pub(super) fn of(&mut self, Author { version, prompt, model }: Author<'_>) -> Option<&mut SourceTally> {
        let author = Author { version: short(version), prompt, model: model.map(short) };
        let at = match self.0.binary_search_by(|known| known.author().cmp(&author)) {
            Ok(at) => at,
            Err(at) if self.0.len() < MAX_KINDS => {
                let (version, model) = (author.version.to_owned(), author.model.map(str::to_owned));
                self.0.insert(at, SourceTally { version, prompt, model, ..SourceTally::default() });
                at
            }
            Err(_) => return None,
        };
        Some(&mut self.0[at])
    }

    /// Adds the counts of the lines that follow.
    pub(super) fn append(&mut self, later: Self) {
        for more in later.0 {
            if let Some(source) = self.of(more.author()) {
                source.valid = [source.valid, more.valid].into_iter().sum();
                source.scores.append(more.scores);
            }
        }
    }

    pub(super) fn into_figures(self) -> Vec<Source> {
        self.0.into_iter().map(SourceTally::into_source).collect()
    }
}

impl SourceTally {
    fn author(&self) -> Author<'_> {
        Author { version: &self.version, prompt: self.prompt, model: self.model.as_deref() }
    }

    fn into_source(self) -> Source {
        let Self { version, prompt, model, valid, scores } = self;
        let (matched, (accuracy, list_lengths)) = (scores.matched, scores.into_figures());
        Source { version, prompt, model, valid, matched, accuracy, list_lengths }
    }
}
