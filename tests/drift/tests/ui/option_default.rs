use drift_tests::event::v1::Event;
use driftlock::Consumer;
use driftlock::Omittable;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    #[contract(default)]
    //~ error: there is no `default`, because it would invent a value
    //~   help: a field takes `with`, `try_with`, `produce_with`, `try_produce_with`, `try_from`, `rename`, `path`, `flatten`, `local`, `absent_as_none`, `none_as_absent`
    note: String,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    note: Omittable<String>,
}
