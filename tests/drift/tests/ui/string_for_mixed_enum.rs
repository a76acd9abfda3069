use drift_tests::shipment::v1::Shipment;
use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Shipment, partial)]
struct Row {
    speed: String,
    //~ error: `Row::speed` is a `String`, but `speed` is an enum (`shipment::v1_0_0::Speed`) in shipment 1.0.0
    //~   schema: schemas/shipment/1.0.0.json:9
    //~   help: make the field a `shipment::v1_0_0::Speed`, or convert it with `#[contract(with = function)]`
    //~   help: a type of your own can stand for `shipment::v1_0_0::Speed` if it derives `Consumer` with that contract
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    category: String,
}
