//! Generates the contract that the conversions are timed on.

fn main() {
    driftlock_build::compile("schemas");
}
