//! The shapes and names that schemas get.

use std::collections::{BTreeMap, HashSet};

use contract_tests::{Point, awkward, event, grid, limited, mapped, order, shared, ticket};
use driftlock::Omittable::{Absent, Present};
use driftlock::{Code, Contract, Json};

use crate::{ORDER, TICKET, at, issues};

#[test]
fn a_model_contract_is_a_plain_struct() {
    use ticket::v1::{Category, Phone, Ticket};
    let contact: Phone = None;
    let expected =
        Ticket { category: Category::Water, priority: 4, summary: "Burst pipe".to_owned(), contact, confidence: 0.75 };
    assert_eq!(Ticket::from_json(TICKET).unwrap(), expected);
    assert_eq!(Ticket::from_slice(format!("\u{feff}{TICKET}\r\n").as_bytes()).unwrap(), expected);
    assert_eq!(expected.to_json().unwrap(), TICKET);
    assert_eq!((Ticket::NAME, Ticket::VERSION), ("ticket", "1.0.0"));
    assert_eq!(Json::from_json(Ticket::SCHEMA), Json::from_json(include_str!("../../schemas/ticket/v1.json")));
}

#[test]
fn string_enums_list_show_and_parse_their_labels() {
    use ticket::v1::Category;
    assert_eq!(Category::ALL.iter().map(ToString::to_string).collect::<Vec<_>>(), ["water", "road", "other"]);
    assert_eq!("road".parse(), Ok(Category::Road));
    assert_eq!("Road".parse::<Category>().unwrap_err().issues()[0].suggestion(), Some("road"));
    assert!(Category::Water < Category::Road, "`enum_derives` adds `Ord`");
    assert_eq!(Category::ALL.iter().copied().collect::<HashSet<_>>().len(), 3);
}

#[test]
fn tuples_maps_mixed_enums_and_tagged_unions_are_typed() {
    use order::v1::{Currency, Money, Order, Ship, ShipAction, Size, Step};
    let expected = Order {
        total: Money { amount: 19.99, currency: Currency::Eur },
        at: ("dock".to_owned(), 3),
        tags: vec!["a".to_owned(), "b".to_owned()],
        stock: BTreeMap::from([("bolt".to_owned(), 7)]),
        size: Some(Size::N2),
        step: Step::Ship(Ship { action: ShipAction::Ship, parcels: 2 }),
    };
    assert_eq!(Order::from_json(ORDER).unwrap(), expected);
    assert_eq!(expected.to_json().unwrap(), ORDER);
    let tag_last = ORDER.replace(r#""action":"ship","parcels":2"#, r#""parcels":2, "action":"\u0073hip""#);
    assert_eq!(Order::from_json(&tag_last).unwrap(), expected);
}

#[test]
fn a_shared_definition_is_one_type() {
    let total: shared::money::Money = order::v1::Order::from_json(ORDER).unwrap().total;
    let event = event::v1::Event { fee: Present(total), ..event::v1::Event::from_json(r#"{"id":1}"#).unwrap() };
    assert_eq!(event.to_json().unwrap(), r#"{"id":1,"fee":{"amount":19.99,"currency":"EUR"}}"#);
}

#[test]
fn silence_is_not_null_and_no_default_is_applied() {
    for (text, note) in [
        (r#"{"id":1}"#, Absent),
        (r#"{"id":1,"note":null}"#, Present(None)),
        (r#"{"id":1,"note":"x"}"#, Present(Some("x".to_owned()))),
    ] {
        let event = event::v1::Event::from_json(text).unwrap();
        assert_eq!(event.note, note);
        assert_eq!(event.to_json().unwrap(), text);
    }
}

#[test]
fn a_service_contract_keeps_undeclared_keys() {
    let text = r#"{"id":1,"code":7,"span":[1,2,"x"],"n_calls":3,"zone":{"big":123456789012345678901234567890}}"#;
    let event = event::v1::Event::from_json(text).unwrap();
    assert_eq!(event.code, Present(event::v1::StringOrInteger::Integer(7)));
    assert_eq!(event.matching, BTreeMap::from([("n_calls".to_owned(), 3)]));
    assert!(matches!(event.extra["zone"].get("big"), Some(Json::Number(_))));
    assert_eq!(event.to_json().unwrap(), text);
}

#[test]
fn what_no_type_can_carry_is_still_enforced() {
    assert_eq!(event::v1::Event::from_json(r#"{"id":1,"login":"ann"}"#).unwrap().login, Present("ann".to_owned()));
    assert_eq!(issues(event::v1::Event::from_json(r#"{"id":1,"login":"root"}"#)), [at("/login", Code::Forbidden)]);
}

#[test]
fn a_root_that_is_no_object_is_a_newtype() {
    assert_eq!(grid::v1::Grid::from_json("[[1, 2.5], []]").unwrap().0, [vec![1.0, 2.5], vec![]]);
    assert_eq!(limited::v1::Limited::from_json("[null, []]").unwrap().0, [None, Some(vec![])]);
}

#[test]
fn any_key_or_label_gets_a_name() {
    use awkward::v1::{Awkward, Type};
    let value = Awkward {
        r#type: Type::CPlusPlus,
        self_: awkward::v1::String::Long,
        r#gen: awkward::v1::Option(vec![awkward::v1::Option(vec![])]),
        user_dash_id: true,
        user_underscore_id: false,
        地址: None,
        say_hi: (),
        count: 3,
    };
    let text = r#"{"type":"C++","self":"long","gen":[[]],"user-id":true,"user_id":false,"地址":null,"say \"hi\"\\":null,"others":3}"#;
    assert_eq!(value.to_json().unwrap(), text);
    assert_eq!(Awkward::from_json(text).unwrap(), value);
    assert_eq!(
        [Type::LessOrEqual, Type::水管, Type::Err, Type::Self_].map(Type::as_str),
        ["<=", "水管", "Err", "Self"]
    );
}

#[test]
fn labels_may_be_the_names_of_associated_types() {
    use contract_tests::refund::v1::Refund;
    assert_eq!(Refund::ALL, [Refund::Partial, Refund::Slots, Refund::Places, Refund::Error]);
}

#[test]
fn a_variant_hides_no_constant_of_its_union() {
    use contract_tests::thread::v1::Rival;
    assert!(matches!(serde_json::from_str(r#"{"a":"x"}"#), Ok(Rival::PREFERENCE(_))));
}

#[test]
fn a_users_type_may_not_drop_a_key() {
    let text = r#"{"id":"0b1e6f52-7c3d-4e8a-9f10-2a3b4c5d6e7f","place":{"lat":48.5,"lon":2,"height":35}}"#;
    assert_eq!(issues(mapped::v1::Mapped::from_json(text)), [at("/place/height", Code::Unrepresentable)]);
    assert!(mapped::v1::Mapped::from_json(&text.replace(":35", ":null")).is_ok());
}

#[test]
fn the_settings_put_users_types_in_place_and_the_schema_still_holds() {
    let text = r#"{"id":"0b1e6f52-7c3d-4e8a-9f10-2a3b4c5d6e7f","place":{"lat":48.5,"lon":2.0}}"#;
    let mut value = mapped::v1::Mapped::from_json(text).unwrap();
    assert_eq!(value.id, uuid::Uuid::from_u128(0x0b1e_6f52_7c3d_4e8a_9f10_2a3b_4c5d_6e7f));
    assert_eq!(value.place, Some(Point { lat: 48.5, lon: 2.0 }));
    assert_eq!(value.to_json().unwrap(), text);

    assert_eq!(issues(mapped::v1::Mapped::from_json(&text.replace('-', ""))), [at("/id", Code::Format)]);
    assert_eq!(issues(mapped::v1::Mapped::from_json(&text.replace("48.5", "91"))), [at("/place/lat", Code::Maximum)]);
    value.place = Some(Point { lat: 91.0, lon: 0.0 });
    assert_eq!(issues(value.to_json()), [at("/place/lat", Code::Maximum)]);
}
