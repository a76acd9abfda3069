use driftlock::Producer;

#[cfg(not(test))]
#[derive(Producer)]
#[contract(drift_tests::wide::v1::Wide)]
struct Row {
    k0: Option<i64>,
}

#[derive(Producer)]
#[contract(drift_tests::wide::v1::Wide)]
struct NearMiss {
    #[contract(none_as_absent)]
    k0: Option<i64>,
}

fn main() {}
