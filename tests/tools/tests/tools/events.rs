//! Collects the security events of the current thread.

use std::cell::RefCell;
use std::fmt::{Debug, Write};

use tracing::field::Field;
use tracing::{Event, Metadata, Subscriber, span};

thread_local!(static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Listener;

/// One subscriber serves every test, since `tracing` remembers for all threads who wants an event.
pub(crate) fn listen() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| tracing::subscriber::set_global_default(Listener).unwrap());
}

/// The events since the last call, each as its fields.
pub(crate) fn take() -> Vec<String> {
    EVENTS.take()
}

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "driftlock::security"
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| write!(line, "{field}={value:?} ").unwrap());
        EVENTS.with_borrow_mut(|events| events.push(line.trim_end().replace('"', "")));
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
