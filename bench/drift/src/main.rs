//! Measures what `#[derive(Consumer)]` costs: `cargo run --release -p drift-bench`.

mod check_time;
mod conversion;
mod row;

mod contracts {
    driftlock::include_contracts!();
}

fn main() -> anyhow::Result<()> {
    conversion::report()?;
    check_time::report()
}
