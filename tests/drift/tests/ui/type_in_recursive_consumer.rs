use drift_tests::tree::v1::Tree;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Tree, partial)]
struct Row {
    weight: bool,
    next: Option<Box<Self>>,
}

#[derive(Consumer)]
#[contract(Tree, partial)]
struct NearMiss {
    weight: i8,
    next: Option<Box<Self>>,
}

fn main() {}
