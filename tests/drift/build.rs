//! Generates the contracts that the tests consume.

fn main() {
    driftlock_build::compile("schemas");
    println!("cargo::rustc-env=TARGET={}", std::env::var("TARGET").unwrap());
}
