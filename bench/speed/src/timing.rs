//! Times contenders side by side.

use cpu_time::ThreadTime;

const ROUNDS: usize = 7;
/// A round goes over a small set again until it has taken about this many seconds.
const SHORTEST_ROUND: f64 = 0.004;
/// A contender that needs more seconds than this for one pass gets no further round.
const LONGEST_ROUND: f64 = 2.0;

/// The CPU seconds that each contender takes for all of `texts`, which it is given by index.
///
/// They take turns, and each keeps its best round.
pub(crate) fn race<const N: usize>(texts: &[String], contenders: [&dyn Fn(usize) -> bool; N]) -> [f64; N] {
    let mut best = [None::<f64>; N];
    for _ in 0..ROUNDS {
        for (index, (contender, best)) in contenders.iter().zip(&mut best).enumerate() {
            if best.is_some_and(|best| best > LONGEST_ROUND) {
                continue;
            }
            let enough = |&passes: &usize| best.is_none_or(|best| real(passes) * best >= SHORTEST_ROUND);
            let passes = (0..20).map(|power| 1 << power).find(enough).unwrap_or(1);
            let start = ThreadTime::now();
            assert!((0..passes).all(|_| (0..texts.len()).all(contender)), "contender {index} gave the wrong verdict");
            let seconds = start.elapsed().as_secs_f64() / real(passes);
            *best = Some(best.map_or(seconds, |best| best.min(seconds)));
        }
    }
    best.map(Option::unwrap_or_default)
}

#[expect(clippy::cast_precision_loss, reason = "sizes and counts are far below 2^53")]
pub(crate) fn real(count: usize) -> f64 {
    count as f64
}
