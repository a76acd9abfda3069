//! A value built by hand is checked on its way out.

use contract_tests::event::v1::{Event, Span};
use contract_tests::{order::v1::Order, ticket::v1::Ticket};
use driftlock::Omittable::{Absent, Present};
use driftlock::{Code, Contract, Json};

use crate::{ORDER, TICKET, at, issues};

fn event() -> Event {
    Event::from_json(r#"{"id":1}"#).unwrap()
}

#[test]
fn every_broken_constraint_is_listed() {
    let ticket = Ticket { priority: 9, contact: Some("soon".to_owned()), ..Ticket::from_json(TICKET).unwrap() };
    let expected = [at("/priority", Code::Maximum), at("/contact", Code::Pattern)];
    assert_eq!(issues(ticket.validate()), expected);
    assert_eq!(issues(ticket.to_json()), expected);

    let order = Order { tags: vec!["a".to_owned(); 2], ..Order::from_json(ORDER).unwrap() };
    assert_eq!(issues(order.validate()), [at("/tags/1", Code::UniqueItems)]);
    assert_eq!(
        issues(Event { login: Present("root".to_owned()), ..event() }.validate()),
        [at("/login", Code::Forbidden)]
    );
    assert_eq!(
        issues(Event { day: Present("2027-02-30".to_owned()), ..event() }.validate()),
        [at("/day", Code::Format)]
    );
}

#[test]
fn a_float_that_json_lacks_never_becomes_null() {
    for ratio in [f64::NAN, f64::INFINITY] {
        assert_eq!(issues(Event { ratio: Present(ratio), ..event() }.to_json()), [at("/ratio", Code::NotFinite)]);
    }
}

#[test]
fn undeclared_keys_cannot_get_around_the_schema() {
    let with_extra = |key: &str| Event { extra: [(key.to_owned(), Json::from("text"))].into(), ..event() }.to_json();
    assert!(with_extra("free").is_ok());
    assert_eq!(issues(with_extra("id")), [at("/id", Code::DuplicateKey)]);
    assert_eq!(issues(with_extra("ratio")), [at("/ratio", Code::Type)]);
    assert_eq!(issues(with_extra("n_calls")), [at("/n_calls", Code::Type)]);
}

#[test]
fn an_item_does_not_move_into_the_place_of_an_absent_one() {
    let with_span =
        |item_0, item_1| Event { span: Present(Span { item_0, item_1, rest: vec![] }), ..event() }.to_json();
    assert_eq!(with_span(Present(1), Absent).unwrap(), r#"{"id":1,"span":[1]}"#);
    assert_eq!(issues(with_span(Absent, Present(2))), [at("/span/0", Code::Unrepresentable)]);
}

#[test]
fn any_string_comes_back_from_both_readers() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..5_000 {
        let letter = |rng: &mut fastrand::Rng| match rng.u8(..8) {
            0 => rng.char(..),
            1 => rng.char(..='#'),
            2 => '\\',
            _ => rng.alphanumeric(),
        };
        let note: String = (0..rng.u8(..70)).map(|_| letter(&mut rng)).collect();
        let event = Event { note: Present(Some(note.clone())), ..event() };
        assert_eq!(serde_json::from_str::<serde_json::Value>(&event.to_json().unwrap()).unwrap()["note"], note);
        assert_eq!(Event::from_json(&serde_json::json!({"id": 1, "note": note}).to_string()).unwrap(), event);
    }
}
