//! Consumers as flat as a database row: `flatten`, `path`, enums as strings and `int32`.

use std::sync::Arc;

use drift_tests::shipment::v1::Shipment;
use drift_tests::{beacon, command, ticket, tree};
use driftlock::Omittable::{Absent, Present};
use driftlock::{Code, Consumer, Contract, Omittable, Rejection};
use serde_json::{Value, json};
use ticket::v2::Ticket;

fn party(name: &str, floor: i64) -> Value {
    json!({"fullName": name, "address": {"city": "Ulm", "floor": floor}})
}

fn shipment(changes: &Value) -> Result<Shipment, Rejection> {
    let mut document = json!({"pieces": 2, "grams": 5, "sender": party("Ada", 1), "receiver": null, "speed": 1});
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Shipment::from_json(&document.to_string())
}

fn ticket() -> Ticket {
    let text =
        r#"{"category": "power", "priority": 4, "summary": "dark", "place": null, "cost": 900, "needOnsite": true}"#;
    Ticket::from_json(text).unwrap()
}

#[derive(Consumer, Debug, PartialEq)]
#[contract(ticket::v1::Ticket, Ticket, partial)]
struct Rank {
    category: String,
    priority: u8,
}

#[test]
fn flattened_consumers_share_the_properties() {
    #[derive(Consumer, Debug, PartialEq)]
    #[contract(Ticket, ignore(summary, cost, need_onsite))]
    struct Head {
        #[contract(flatten)]
        rank: Rank,
        place: Option<String>,
    }

    #[derive(Consumer, Debug, PartialEq)]
    #[contract(Ticket, ignore(need_onsite))]
    struct Row {
        #[contract(local)]
        id: u8,
        #[contract(flatten)]
        head: Head,
        summary: String,
        cost: u32,
    }

    let head = Head { rank: Rank { category: "power".into(), priority: 4 }, place: None };
    assert_eq!(Row::from_contract(ticket(), 7), Row { id: 7, head, summary: "dark".into(), cost: 900 });
}

#[test]
fn a_flattened_consumer_serves_each_version_and_passes_its_error_on() {
    #[derive(Consumer, Debug)]
    #[contract(ticket::v1::Ticket, Ticket, partial)]
    struct Cost {
        #[contract(try_from, rename = "cost")]
        _cost: u8,
    }

    #[derive(Consumer, Debug)]
    #[contract(ticket::v1::Ticket, Ticket, partial, try_from)]
    struct Row(#[contract(flatten)] Rank, #[contract(flatten)] Cost);

    assert_eq!(Row::try_from(ticket()).unwrap_err().issues()[0].path(), "/cost");
    let old = r#"{"category": "electric", "priority": 1, "title": "", "location": null, "cost": 9, "fax": []}"#;
    let Row(rank, _cost) = Row::try_from(ticket::v1::Ticket::from_json(old).unwrap()).unwrap();
    assert_eq!(rank, Rank { category: "electric".into(), priority: 1 });
}

#[test]
fn a_variant_can_flatten() {
    #[derive(Consumer, Debug, PartialEq)]
    #[contract(command::v1::Lock, ignore(until))]
    struct Door {
        door: String,
    }

    #[derive(Consumer, Debug, PartialEq)]
    #[contract(command::v1::Command, partial, try_from)]
    enum Action {
        Lock {
            #[contract(flatten)]
            which: Door,
            until: Option<String>,
        },
    }

    let lock = command::v1::Command::from_json(r#"{"kind": "lock", "door": "a", "until": null}"#).unwrap();
    assert_eq!(Action::try_from(lock).unwrap(), Action::Lock { which: Door { door: "a".into() }, until: None });
}

#[test]
fn a_path_is_absent_or_null_where_an_object_on_it_is() {
    #[derive(Consumer, Debug, PartialEq)]
    #[contract(Shipment, ignore(pieces, grams, speed, "/sender/phone", "/receiver/address", "/payer/full_name"))]
    #[contract(ignore("/payer/address/city"))]
    struct Row {
        #[contract(path = "/sender/fullName")]
        sender: String,
        #[contract(path = "/sender/address/city", with = shout)]
        city: String,
        #[contract(path = "/sender/address/floor")]
        floor: Option<i16>,
        #[contract(path = "/receiver/full_name")]
        receiver: Option<String>,
        #[contract(path = "/receiver/phone")]
        receiver_phone: Omittable<Option<String>>,
        #[contract(path = "/payer/phone", absent_as_none)]
        payer_phone: Option<String>,
        #[contract(path = "/payer/address/floor")]
        payer_floor: Omittable<Option<i16>>,
    }

    fn shout(mut text: String) -> String {
        text.make_ascii_uppercase();
        text
    }

    let bare = Row {
        sender: "Ada".into(),
        city: "ULM".into(),
        floor: Some(1),
        receiver: None,
        receiver_phone: Present(None),
        payer_phone: None,
        payer_floor: Absent,
    };
    assert_eq!(Row::from(shipment(&json!({})).unwrap()), bare);

    let mut payer = party("Cy", 3);
    payer["phone"] = json!("110");
    let full = Row::from(shipment(&json!({"receiver": party("Bo", 2), "payer": payer})).unwrap());
    let (receiver, payer_phone) = (Some("Bo".into()), Some("110".into()));
    assert_eq!(full, Row { receiver, receiver_phone: Absent, payer_phone, payer_floor: Present(Some(3)), ..bare });
}

#[test]
fn an_error_has_the_whole_path() {
    #[derive(Consumer, Debug)]
    #[contract(Shipment, partial)]
    struct Row(#[contract(path = "/receiver/address/floor", try_from)] Option<u8>);

    let row = |floor| Row::try_from(shipment(&json!({"receiver": party("Bo", floor)})).unwrap());
    assert_eq!(row(3).unwrap().0, Some(3));
    assert_eq!(row(-1).unwrap_err().issues()[0].path(), "/receiver/address/floor");
}

#[test]
fn a_path_leads_through_boxes_and_differs_by_contract() {
    #[derive(Consumer)]
    #[contract(tree::v1::Tree, Ticket, partial)]
    struct Row {
        #[contract(path(tree::v1::Tree = "/next/next/weight"))]
        priority: Option<u8>,
    }

    let node = |weight, next| json!({"weight": weight, "next": next, "children": [], "rule": true});
    let read = |tree: Value| Row::from(tree::v1::Tree::from_json(&tree.to_string()).unwrap()).priority;
    assert_eq!(read(node(1, node(2, node(3, Value::Null)))), Some(3));
    assert_eq!(read(node(1, Value::Null)), None);
    assert_eq!(Row::from(ticket()).priority, Some(4));
}

#[test]
fn a_string_holds_a_label_known_or_not() {
    #[derive(Consumer)]
    #[contract(Ticket, partial)]
    struct Nullable {
        category: Option<String>,
    }

    #[derive(Consumer)]
    #[contract(beacon::v1::Beacon)]
    struct Open {
        #[contract(absent_as_none)]
        signal: Option<Arc<str>>,
    }

    assert_eq!(Nullable::from(ticket()).category.as_deref(), Some("power"));
    for label in ["red", "amber"] {
        let beacon = beacon::v1::Beacon::from_json(&json!({"signal": label}).to_string()).unwrap();
        assert_eq!(Open::from(beacon).signal.as_deref(), Some(label));
    }
}

#[test]
fn a_row_is_the_same_when_it_is_read_straight_from_text() {
    #[derive(Consumer, Debug, PartialEq)]
    #[contract(Shipment, partial)]
    struct Load {
        pieces: i32,
        #[contract(path = "/receiver/phone")]
        phone: Omittable<Option<String>>,
    }

    #[derive(Consumer, Debug, PartialEq)]
    #[contract(Shipment, partial, from_json)]
    struct Row {
        #[contract(path = "/payer/address/floor", absent_as_none)]
        floor: Option<i16>,
        #[contract(flatten)]
        load: Load,
        grams: u32,
    }

    #[derive(Consumer, Debug, PartialEq)]
    #[contract(Ticket, partial, from_json)]
    struct Labelled<'a> {
        category: std::borrow::Cow<'a, str>,
    }

    for changes in [json!({}), json!({"receiver": party("Bo", 2), "payer": party("Cy", 3)})] {
        let shipment = shipment(&changes).unwrap();
        let text = shipment.to_json().unwrap();
        assert_eq!(Row::from_json(&text).unwrap(), Row::from(shipment));
        let too_many = Row::from_json(&text.replace(r#""pieces":2"#, r#""pieces":2147483648"#));
        assert_eq!(too_many.unwrap_err().issues()[0].code(), Code::Maximum);
    }
    assert_eq!(Labelled::from_json(&ticket().to_json().unwrap()).unwrap(), Labelled::from(ticket()));
}

#[test]
fn int32_is_a_range_unless_a_stated_bound_is_past_it() {
    #[derive(Consumer)]
    #[contract(Shipment, partial)]
    struct Row {
        pieces: i32,
        grams: u32,
    }

    for (pieces, code) in [(i32::MIN, Code::Minimum), (i32::MAX, Code::Maximum)] {
        let mut read = shipment(&json!({"pieces": pieces, "grams": u32::MAX})).unwrap();
        let row = Row::from(read.clone());
        assert_eq!((row.pieces, row.grams), (pieces, u32::MAX));

        read.pieces += read.pieces.signum();
        for rejection in [read.to_json().unwrap_err(), shipment(&json!({"pieces": read.pieces})).unwrap_err()] {
            assert_eq!((rejection.issues()[0].code(), rejection.issues()[0].path()), (code, "/pieces"));
        }
    }
}
