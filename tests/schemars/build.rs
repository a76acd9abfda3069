//! Generates the types whose `JsonSchema` is tested.

fn main() {
    driftlock_build::compile("schemas");
}
