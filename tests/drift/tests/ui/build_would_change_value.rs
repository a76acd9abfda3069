use drift_tests::chat::v1::{Chat, Image, Key};
use driftlock::{Omittable, build};

#[cfg(not(test))]
fn lossy(big: u64, topic: Option<String>) {
    build!(Image { url: "", width: big });
    //~ error: `build!` cannot put a value of type `u64` where `Omittable<i64>` belongs
    build!(Image { url: "", width: true });
    //~ error: `build!` cannot put a value of type `bool` where `Omittable<i64>` belongs
    build!(Chat { id: 1, blocks: [], reply_to: None, topic });
    //~ error: `build!` cannot put an `Option<
    //~   into an optional
    //~   to leave the key out for `None`, write `Omittable::absent_if_none(..)`
}

#[cfg(not(test))]
fn absent_as_null(topic: Omittable<String>) {
    build!(Chat { id: 1, blocks: [], reply_to: topic });
    //~ error: `build!` cannot put a value of type `Omittable<
    //~   where `Option<
}

#[cfg(not(test))]
fn absent_into_null(topic: Omittable<String>) {
    build!(Chat { id: 1, blocks: [], reply_to: None, mood: topic.into() });
    //~ error[E0277]
}

#[cfg(not(test))]
fn invented() {
    build!(Image { url: "", width: Default::default() });
    //~ error[E0277]
}

#[cfg(not(test))]
fn two_branches_fit(parts: Vec<String>) {
    build!(Chat { id: 1, blocks: [], reply_to: None, key: parts });
    //~ error[E0283]
}

fn near_miss(small: u32, topic: Option<String>, parts: Vec<String>) {
    build!(Image { url: "", width: small });
    build!(Chat { id: 1, blocks: [], reply_to: None, mood: topic.clone().into() });
    build!(Chat { id: 1, blocks: [], reply_to: None, topic: Omittable::absent_if_none(topic), key: Key::Crate(parts) });
}
