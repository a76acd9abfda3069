//! Consumers that read text directly, and the law that they and `check_json` keep. The fuzz target shares both.

#![expect(missing_docs, reason = "the fields are those of the schema")]

use std::borrow::Cow;
use std::collections::BTreeMap;

use driftlock::{Consumer, Contract, Json, Omittable};

use crate::thread::v1 as contract;

/// Uses every property, in each way that a field can.
#[derive(Consumer, Debug, PartialEq)]
#[contract(contract::Thread, from_json)]
pub struct Whole<'a> {
    pub title: Title<'a>,
    pub code: Option<Cow<'a, str>>,
    #[contract(absent_as_none)]
    pub note: Option<Option<Cow<'a, str>>>,
    #[contract(absent_as_none)]
    pub owner: Option<Cow<'a, str>>,
    #[contract(try_from)]
    pub votes: u8,
    pub state: Cow<'static, str>,
    pub tags: Vec<Cow<'a, str>>,
    pub floors: Omittable<Vec<i64>>,
    pub counts: Omittable<BTreeMap<Cow<'a, str>, u8>>,
    #[contract(with = is_given)]
    pub place: bool,
    pub posts: Omittable<Vec<Post<'a>>>,
    pub events: Omittable<Vec<Event<'a>>>,
    pub sizes: Omittable<contract::Sizes>,
    pub rival: Omittable<contract::Rival>,
    pub link: Omittable<Link<'a>>,
    pub extra: BTreeMap<String, Json>,
}

fn is_given<T>(value: Omittable<T>) -> bool {
    value.present().is_some()
}

#[derive(Consumer, Debug, PartialEq)]
#[contract(transparent)]
pub struct Title<'a>(pub Cow<'a, str>);

#[derive(Consumer, Debug, PartialEq)]
#[contract(contract::Post, ignore(likes))]
pub struct Post<'a> {
    pub text: Cow<'a, str>,
    #[contract(absent_as_none)]
    pub reply: Option<Box<Self>>,
}

#[derive(Consumer, Debug, PartialEq)]
#[contract(contract::Event)]
pub enum Event<'a> {
    Lock,
    #[contract(ignore(why))]
    Move {
        to: Cow<'a, str>,
    },
    String(Cow<'a, str>),
}

#[derive(Consumer, Debug, PartialEq)]
#[contract(contract::Link, try_from)]
pub enum Link<'a> {
    Short(Short),
    #[contract(partial)]
    Long {
        url: Omittable<Cow<'a, str>>,
    },
}

/// Cannot hold every id, and one that it cannot must not end up as the other variant.
#[derive(Consumer, Debug, PartialEq)]
#[contract(contract::Short, partial)]
pub struct Short {
    #[contract(try_from)]
    pub id: u8,
}

/// Uses two properties.
#[derive(Consumer, Debug, PartialEq)]
#[contract(contract::Thread, partial, from_json)]
pub struct Headline<'a> {
    pub title: Cow<'a, str>,
    #[contract(flatten)]
    pub score: Score,
}

#[derive(Consumer, Debug, PartialEq)]
#[contract(contract::Thread, partial)]
pub struct Score {
    pub votes: i64,
}

/// Each direct reading of a text gives what `from_json` and then the conversion give.
///
/// # Panics
///
/// If one does not.
pub fn assert_readings_agree(text: &str) {
    let read = || contract::Thread::from_json(text);
    assert_eq!(contract::Thread::check_json(text), read().map(drop), "{text}");
    assert_eq!(Headline::from_json(text), read().map(Headline::from), "{text}");
    assert_eq!(Whole::from_json(text), read().and_then(Whole::try_from), "{text}");
}
