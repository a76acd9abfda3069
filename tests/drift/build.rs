//! Generates the contracts that the tests consume.

fn main() {
    driftlock_build::compile("schemas");
    // Set for the compile-fail cases. Without it, each case is only its near miss.
    println!("cargo::rustc-check-cfg=cfg(trybuild)");
}
