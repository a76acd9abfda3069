use drift_tests::shipment::v1::Party;
use driftlock::{Consumer, Producer};

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Party, partial)]
struct Row<T> {
    #[contract(path = "address.city")]
    //~ error: a `path` is a JSON Pointer
    //~   help: put a `/` before each key, as in `"/address/city"`
    city: String,
    #[contract(flatten, rename = "address")]
    //~ error: `rename` has no effect on a flattened field, which stands for no one property
    //~   help: put it on a field of the type that is flattened
    near: NearMiss,
    #[contract(flatten)]
    rest: T,
    //~ error: `T` is a parameter, so `cargo check` cannot know which properties it uses
    //~   help: flatten a concrete type
}

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Party)]
struct Sent {
    #[contract(path = "/address/city")]
    //~ error: `path` is for consumers
    //~   help: give the producer a field for each property, and a producer of its own for a nested object
    city: String,
}

#[derive(Consumer)]
#[contract(Party, partial)]
struct NearMiss {
    #[contract(path = "/address/city")]
    city: String,
}
