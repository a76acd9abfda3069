//! Times contenders on a set of documents.

/// The CPU seconds that each contender takes for all of `texts`, which it is given by index.
pub(crate) fn race<const N: usize>(texts: &[String], contenders: [&dyn Fn(usize) -> bool; N]) -> [f64; N] {
    let passes = contenders.map(|contender| move || assert!((0..texts.len()).all(contender), "a verdict is wrong"));
    race::race(passes.each_ref().map(|pass| pass as &dyn Fn())).map(|nanoseconds| nanoseconds / 1e9)
}

#[expect(clippy::cast_precision_loss, reason = "sizes and counts are far below 2^53")]
pub(crate) fn real(count: usize) -> f64 {
    count as f64
}
