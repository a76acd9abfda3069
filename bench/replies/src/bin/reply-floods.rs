//! The time and memory that it takes to refuse 1 MB and 10 MB of junk.

use cpu_time::ThreadTime;
use driftlock::Contract;
use peak_alloc::PeakAlloc;
use reply_tests::Visit;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// What each flood starts with, and what it repeats.
const FLOODS: [(&str, &str); 16] = [
    ("", "{"),
    ("", "}"),
    ("", "{}"),
    ("", "["),
    ("", "{\"a\":"),
    ("", "\""),
    ("", "'"),
    ("", "{\""),
    ("", "“"),
    ("", "Some words. "),
    ("", "<think>"),
    ("", "```\n"),
    ("", "{/*"),
    ("{\"note\": \"", "a"),
    ("{\"note\": \"", "\n"),
    ("[", "'',"),
];

fn main() {
    println!("{:22} {:>9} {:>9} {:>15}  code", "flood", "1 MB, ms", "10 MB, ms", "10 MB, heap KB");
    for (start, unit) in FLOODS {
        let [(small, ..), (large, heap, code)] = [1_000_000, 10_000_000].map(|bytes| {
            let raw = start.to_owned() + &unit.repeat(bytes / unit.len());
            HEAP.reset_peak_usage();
            let (before, clock) = (HEAP.current_usage(), ThreadTime::now());
            let rejection = Visit::from_reply(&raw).expect_err("junk is refused");
            (clock.elapsed().as_secs_f64() * 1e3, (HEAP.peak_usage() - before) / 1000, rejection.issues()[0].code())
        });
        println!(
            "{:22} {small:9.1} {large:9.1} {heap:15}  {code}",
            format!("{start}{unit}{unit}").escape_debug().to_string()
        );
    }
}
