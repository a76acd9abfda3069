use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Address, ingore(floor))]
struct Row {
    city: String,
}

#[derive(Consumer)]
#[contract(Address, ignore(floor))]
struct NearMiss {
    city: String,
}

#[cfg(not(test))]
fn use_it(address: Address) -> Row {
    address.into()
}

fn main() {}
