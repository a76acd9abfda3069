//! Generates the tool set of the example.

fn main() {
    driftlock_build::compile("../../examples/tools/schemas");
}
