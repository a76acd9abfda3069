//! Times contenders side by side.

use cpu_time::ThreadTime;

use crate::documents::{Maker, Style, Tree};

/// Each workload has about this much text, in distinct documents, so that no branch predictor can learn it.
const CORPUS_BYTES: usize = 6 << 20;
const ROUNDS: usize = 7;

/// Makes a document with this many records.
pub(crate) type Make = fn(&mut Maker, usize) -> Tree;

pub(crate) fn corpus(make: Make, count: usize, style: Style) -> Vec<String> {
    let (mut maker, mut corpus, mut bytes) = (Maker::new(style), Vec::new(), 0);
    while bytes < CORPUS_BYTES {
        let tree = make(&mut maker, count);
        corpus.push(maker.write(tree));
        bytes += corpus.last().map_or(0, String::len);
    }
    corpus
}

/// Whether the program's arguments, if it has any, select a workload.
pub(crate) fn is_wanted(label: &str) -> bool {
    std::env::args().len() == 1 || std::env::args().skip(1).any(|wanted| label.contains(&wanted))
}

/// The CPU seconds that each contender takes over all inputs. They take turns, and each keeps its best round.
pub(crate) fn race<T, const N: usize>(inputs: &[T], contenders: [&dyn Fn(&T) -> bool; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..ROUNDS {
        for (index, (contender, best)) in contenders.iter().zip(&mut best).enumerate() {
            let start = ThreadTime::now();
            assert!(inputs.iter().all(contender), "contender {index} gave the wrong verdict");
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}
