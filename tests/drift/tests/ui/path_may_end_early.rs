use drift_tests::shipment::v1::Shipment;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Shipment, partial)]
struct Row {
    #[contract(path = "/receiver/fullName")]
    receiver: String,
    //~ error: `Row::receiver` is a `String`, but `fullName` may be null in `Party` of shipment 1.0.0
    //~   schema: schemas/shipment/1.0.0.json:17
    //~   note: the path leads through `receiver`, which may be null
    //~   help: make the field an `Option<String>`
    #[contract(path = "/payer/address/city")]
    city: Option<String>,
    //~ error: `Row::city` is an `Option<String>`, but `city` may be absent
    //~   schema: schemas/_shared/address.json:4
    //~   note: the path leads through `payer`, which may be absent
    //~   note: `Option` stands for null, and an absent key is not null
    //~   help: make the field an `Omittable<String>`, or add `#[contract(absent_as_none)]` to read an absent key as `None`
}

#[derive(Consumer)]
#[contract(Shipment, partial)]
struct NearMiss {
    #[contract(path = "/receiver/fullName")]
    receiver: Option<String>,
    #[contract(path = "/payer/address/city", absent_as_none)]
    city: Option<String>,
}
