use drift_tests::shipment::v1::{Party, Shipment};
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Shipment, partial)]
struct Row {
    sender: Party,
    #[contract(path = "/sender/fullName")]
    //~ error: `Row::sender` stands for `sender` in shipment 1.0.0, and the `path` of `Row::name` leads through it
    //~   schema: schemas/shipment/1.0.0.json:6
    //~   help: a value is moved and not copied, so take either the object or its properties
    name: String,
}

#[derive(Consumer)]
#[contract(Shipment, partial)]
struct NearMiss {
    sender: Party,
    #[contract(path = "/receiver/fullName")]
    name: Option<String>,
}
