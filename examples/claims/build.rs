//! Generates the contracts' types, and stops the build if a schema is wrong.

fn main() {
    driftlock_build::compile("schemas");
}
