//! A `metrics` recorder that keeps counters.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use metrics::{Counter, Gauge, Histogram, Key, KeyName, Metadata, SharedString, Unit};

/// Each counter that `work` leaves, as its name, its labels' values and its count.
#[expect(clippy::missing_panics_doc, reason = "nothing panics while it holds the lock")]
pub fn counted(work: impl FnOnce()) -> Vec<String> {
    let counters = Counters::default();
    metrics::with_local_recorder(&counters, work);
    let counters = counters.0.into_inner().unwrap();
    counters.iter().map(|(name, count)| format!("{name} = {}", count.load(Ordering::Relaxed))).collect()
}

#[derive(Default)]
struct Counters(Mutex<BTreeMap<String, Arc<AtomicU64>>>);

impl metrics::Recorder for Counters {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn register_counter(&self, key: &Key, _: &Metadata<'_>) -> Counter {
        let name: Vec<_> = [key.name()].into_iter().chain(key.labels().map(metrics::Label::value)).collect();
        Counter::from_arc(self.0.lock().unwrap().entry(name.join(" ")).or_default().clone())
    }

    fn register_gauge(&self, _: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::noop()
    }

    fn register_histogram(&self, _: &Key, _: &Metadata<'_>) -> Histogram {
        Histogram::noop()
    }
}
