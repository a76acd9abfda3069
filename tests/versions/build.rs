//! Generates the versions that the tests migrate between.

fn main() {
    driftlock_build::compile("schemas");
}
