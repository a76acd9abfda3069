//! Times contenders side by side, in CPU time, so that other work on the machine matters little.

use cpu_time::ThreadTime;

/// The least CPU time of each contender in nanoseconds, over rounds in which they take turns.
#[must_use]
pub fn race<const N: usize>(contenders: [&dyn Fn(); N]) -> [f64; N] {
    let time = |run: &dyn Fn(), repeats: u32| {
        let clock = ThreadTime::now();
        (0..repeats).for_each(|_| run());
        clock.elapsed().as_secs_f64() * 1e9 / f64::from(repeats)
    };
    let repeats = contenders.map(|run| {
        (0..20).map(|power| 1 << power).find(|&repeats| time(run, repeats) * f64::from(repeats) > 1e6).unwrap_or(1)
    });
    let (mut best, clock) = ([f64::INFINITY; N], ThreadTime::now());
    while clock.elapsed().as_millis() < 400 {
        best = std::array::from_fn(|index| best[index].min(time(contenders[index], repeats[index])));
    }
    best
}
