use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(transparent)]
struct Row(u8, u8);

#[derive(Consumer)]
#[contract(transparent)]
struct NearMiss(u8);

fn main() {}
