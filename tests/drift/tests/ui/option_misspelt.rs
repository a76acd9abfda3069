use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Address, ingore(floor))]
//~ error: `ingore` is not an option of `#[contract(..)]`
//~   help: a struct or enum takes `ignore`, `partial`, `rename_all`, `try_from`, `transparent`, `deserialize`, `from_json`, `crate`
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
