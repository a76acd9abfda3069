//! What producers give at run time.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use drift_tests::shared::address::Address;
use drift_tests::{Colour, batch, command, event, ticket, tree};
use driftlock::{Code, Consumer, Contract, Json, Omittable, Producer, Rejection};
use serde_json::{Value, json};
use ticket::v2::Ticket;
use uuid::Uuid;

fn sent<C: Contract + TryFrom<T, Error = Rejection>, T>(value: T) -> Value {
    serde_json::from_str(&C::try_from(value).unwrap().to_json().unwrap()).unwrap()
}

fn issues(rejection: &Rejection) -> Vec<(&str, Code)> {
    rejection.issues().iter().map(|issue| (issue.path(), issue.code())).collect()
}

#[derive(Producer, Clone, Copy)]
#[contract(ticket::v2::Category)]
enum Team {
    #[contract(rename = "power")]
    Grid,
}

#[derive(Producer, Clone, Copy)]
#[contract(transparent)]
struct Level(u8);

#[derive(Producer, Clone, Copy)]
#[contract(Ticket)]
struct Draft<'a> {
    #[contract(local)]
    _author: u32,
    need_onsite: bool,
    category: Team,
    priority: Level,
    summary: &'a str,
    place: &'a str,
    cost: u64,
}

const DRAFT: Draft = Draft {
    _author: 1,
    need_onsite: true,
    category: Team::Grid,
    priority: Level(5),
    summary: "dark",
    place: "yard",
    cost: 9,
};

#[derive(Producer, Clone)]
#[contract(Address)]
struct Site {
    city: Arc<str>,
    floor: Option<u8>,
}

fn site(floor: u8) -> Site {
    Site { city: "Ulm".into(), floor: Some(floor) }
}

#[test]
fn each_property_gets_its_own_field() {
    let expected =
        json!({"category": "power", "priority": 5, "summary": "dark", "place": "yard", "cost": 9, "needOnsite": true});
    assert_eq!(sent::<Ticket, _>(DRAFT), expected);
}

#[test]
fn bounds_are_checked_at_run_time() {
    let rejection = Ticket::try_from(Draft { priority: Level(6), summary: "", ..DRAFT }).unwrap_err();
    assert_eq!(issues(&rejection), [("/priority", Code::Maximum), ("/summary", Code::MinLength)]);
    let rejection = Ticket::try_from(Draft { cost: u64::MAX, ..DRAFT }).unwrap_err();
    assert_eq!(issues(&rejection), [("/cost", Code::Unrepresentable)]);
}

#[test]
fn a_nested_producer_is_checked_as_part_of_the_whole() {
    #[derive(Producer)]
    #[contract(batch::v1::Batch)]
    struct Sites<'a>(&'a [Site]);
    let rejection = batch::v1::Batch::try_from(Sites(&[site(1), site(201)])).unwrap_err();
    assert_eq!(issues(&rejection), [("/1/floor", Code::Maximum)]);
}

#[derive(Producer)]
#[contract(event::v1::Event)]
struct Report {
    id: Uuid,
    r#type: Box<str>,
    #[contract(with = date)]
    day: (u16, u8, u8),
    count: usize,
    offset: Box<i8>,
    huge: u128,
    ratio: f32,
    mass: i64,
    #[contract(none_as_absent)]
    note: Option<String>,
    patch: Omittable<Option<&'static str>>,
    tags: BTreeSet<String>,
    readings: [u16; 2],
    totals: HashMap<Box<str>, u8>,
    point: (&'static str, u16),
    route: event::v1::Route,
    site: Arc<Site>,
    visits: Vec<Site>,
    owner: Owner,
    trace: Uuid,
    colour: Colour,
    port: u8,
    payload: Json,
}

#[derive(Producer)]
#[contract(event::v1::Owner)]
enum Owner {
    #[contract(rename = "Integer")]
    Id(#[contract(try_with = str::parse)] &'static str),
}

fn date((year, month, day): (u16, u8, u8)) -> String {
    format!("{year}-{month:02}-{day:02}")
}

fn report() -> Report {
    Report {
        id: Uuid::max(),
        r#type: "tick".into(),
        day: (2025, 3, 14),
        count: 7,
        offset: Box::new(-3),
        huge: u64::MAX.into(),
        ratio: 0.1,
        mass: 1 << 53,
        note: None,
        patch: Omittable::Present(None),
        tags: ["b".into(), "a".into()].into(),
        readings: [1, 2],
        totals: [("x".into(), 3)].into(),
        point: ("north", 360),
        route: event::v1::Route { item_0: "start".into(), rest: vec![1] },
        site: Arc::new(site(1)),
        visits: vec![site(2)],
        owner: Owner::Id("12"),
        trace: Uuid::nil(),
        colour: Colour("teal".into()),
        port: 80,
        payload: Json::from_json("[true]").unwrap(),
    }
}

#[test]
fn every_kind_of_value_is_sent_unchanged() {
    let expected = json!({
        "id": Uuid::max().to_string(), "type": "tick", "day": "2025-03-14", "count": 7, "offset": -3, "huge": u64::MAX,
        "ratio": 0.1, "patch": null, "tags": ["a", "b"], "readings": [1, 2], "totals": {"x": 3}, "mass": 1_u64 << 53,
        "point": ["north", 360], "route": ["start", 1], "site": {"city": "Ulm", "floor": 1},
        "visits": [{"city": "Ulm", "floor": 2}], "owner": 12, "trace": Uuid::nil().to_string(), "colour": "teal",
        "port": 80, "payload": [true],
    });
    let expected = event::v1::Event::from_json(&expected.to_string()).unwrap();
    assert_eq!(event::v1::Event::try_from(report()).unwrap(), expected);
    assert_eq!(sent::<event::v1::Event, _>(Report { note: Some("hi".into()), ..report() })["note"], "hi");
}

#[test]
fn a_value_that_would_change_is_refused() {
    for (report, path, code) in [
        (Report { mass: (1 << 53) + 1, ..report() }, "/mass", Code::Unrepresentable),
        (Report { huge: u128::MAX, ..report() }, "/huge", Code::Unrepresentable),
        (Report { owner: Owner::Id("twelve"), ..report() }, "/owner", Code::Unrepresentable),
        (Report { ratio: f32::NAN, ..report() }, "/ratio", Code::NotFinite),
        (Report { day: (2025, 2, 30), ..report() }, "/day", Code::Format),
    ] {
        assert_eq!(issues(&event::v1::Event::try_from(report).unwrap_err()), [(path, code)]);
    }
}

#[test]
fn the_tag_of_a_union_is_supplied() {
    #[derive(Producer)]
    #[contract(command::v1::Dim)]
    struct Dim {
        level: u8,
    }
    #[derive(Producer)]
    #[contract(command::v1::Command)]
    enum Action {
        Ping,
        Dim(Dim),
        Lock { door: &'static str, until: Option<String> },
    }
    let sent = sent::<command::v1::Command, Action>;
    assert_eq!(sent(Action::Ping), json!({"kind": "ping"}));
    assert_eq!(sent(Action::Dim(Dim { level: 3 })), json!({"kind": "dim", "level": 3}));
    assert_eq!(
        sent(Action::Lock { door: "back", until: None }),
        json!({"kind": "lock", "door": "back", "until": null})
    );
}

#[test]
fn a_type_with_both_derives_gives_back_what_it_read() {
    #[derive(Consumer, Producer)]
    #[contract(tree::v1::Rule)]
    enum Rule {
        Boolean(bool),
        Not { not: Box<Rule> },
    }
    #[derive(Consumer, Producer)]
    #[contract(tree::v1::Tree)]
    struct Node {
        #[contract(with = std::convert::identity, produce_with = i64::abs)]
        weight: i64,
        next: Option<Box<Self>>,
        children: Vec<Self>,
        rule: Rule,
    }
    let leaf = json!({"weight": 2, "next": null, "children": [], "rule": {"not": {"not": true}}});
    let document = json!({"weight": 1, "next": leaf, "children": [leaf], "rule": false});
    let node = Node::from(tree::v1::Tree::from_json(&document.to_string()).unwrap());
    assert_eq!(sent::<tree::v1::Tree, _>(Node { weight: -1, ..node }), document);
}
