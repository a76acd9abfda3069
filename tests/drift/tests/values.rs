//! Building values with `build!`, and what unions, inner types, `Omittable` and `Json` offer.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;

use drift_tests::chat::v1::{Block, Chat, Filter, Image, Key, StringOrInteger as Id, Text};
use drift_tests::shared::address::Address;
use drift_tests::{Colour, event, tree};
use driftlock::Omittable::{Absent, Present};
use driftlock::{Code, Contract, Json, Omittable, build};
use serde_json::{Value, json};
use uuid::Uuid;

fn written(value: &impl Contract) -> Value {
    serde_json::from_str(&value.to_json().unwrap()).unwrap()
}

/// What one field of a chat is written as.
macro_rules! field {
    ($key:literal, $($field:tt)+) => {
        written(&build!(Chat { id: 1, blocks: [], reply_to: None, $($field)+ })).get($key).cloned()
    };
}

#[test]
fn what_is_not_named_is_absent_or_constant() {
    let chat = build!(Chat { id: "a", blocks: vec![], reply_to: None });
    let expected =
        json!({"protocol": "chat/1", "revision": 3, "final": true, "id": "a", "blocks": [], "replyTo": null});
    assert_eq!(written(&chat), expected);
}

#[test]
fn a_wrong_constant_is_kept_for_the_validator() {
    let chat = build!(Chat { id: 1, blocks: [], reply_to: None, revision: 4 });
    assert_eq!(chat.validate().unwrap_err().issues()[0].path(), "/revision");
}

#[test]
#[expect(deprecated, reason = "the warning is part of the test")]
fn a_deprecated_field_warns_when_it_is_named() {
    assert_eq!(field!("draft", draft: true), Some(json!(true)));
}

#[test]
fn null_and_absence_stay_apart() {
    assert_eq!(field!("mood", mood: None), Some(Value::Null));
    assert_eq!(field!("mood", mood: Absent), None);
    assert_eq!(field!("mood", mood: Present(None)), Some(Value::Null));
    assert_eq!(field!("mood", mood: Omittable::<String>::Absent), None);
    assert_eq!(field!("topic", topic: Omittable::absent_if_none(None::<&str>)), None);
    for calm in [
        field!("mood", mood: "calm"),
        field!("mood", mood: Some("calm")),
        field!("mood", mood: Some("calm".into())),
        field!("mood", mood: String::from("calm")),
        field!("mood", mood: Present("calm")),
    ] {
        assert_eq!(calm, Some(json!("calm")));
    }
}

#[test]
fn the_field_guides_inference() -> Result<(), Box<dyn Error>> {
    assert_eq!(field!("topic", topic: "a".into()), Some(json!("a")));
    assert_eq!(field!("weight", weight: "2.5".parse()?), Some(json!(2.5)));
    assert_eq!(field!("labels", labels: "a b".split(' ').map(String::from).collect()), Some(json!(["a", "b"])));
    assert_eq!(field!("labels", labels: Vec::new()), Some(json!([])));
    assert_eq!(field!("labels", labels: serde_json::from_str(r#"["a"]"#)?), Some(json!(["a"])));
    assert_eq!(field!("k", extra: [("k".into(), 1.into())].into()), Some(json!(1)));
    assert_eq!(build!(Image { url: "", width: 5_000_000_000 }).width, Present(5_000_000_000));
    Ok(())
}

#[test]
fn an_integer_literal_is_as_wide_as_its_place() {
    let chat = written(&build!(Chat { id: 1 << 31, blocks: [], reply_to: None, data: [1 << 31, 5_000_000_000] }));
    assert_eq!(json!([chat["id"], chat["data"]]), json!([1_i64 << 31, [1_i64 << 31, 5_000_000_000_i64]]));
    assert_eq!(field!("data", data: 1 << 31), Some(json!(1_i64 << 31)));
}

#[test]
fn values_convert_where_nothing_is_lost() {
    let names = vec!["a".to_owned()];
    for labels in [
        field!("labels", labels: ["a"]),
        field!("labels", labels: vec!["a"; 1]),
        field!("labels", labels: &["a"]),
        field!("labels", labels: &names),
        field!("labels", labels: vec![&names[0]]),
        field!("labels", labels: [format!(" {} ", names[0]).trim()]),
    ] {
        assert_eq!(labels, Some(json!(["a"])));
    }
    assert_eq!(field!("weight", weight: 2), Some(json!(2)));
    assert_eq!(field!("weight", weight: 0.1_f32), Some(json!(0.1)));
    assert_eq!(field!("data", data: [1, "a", [true]]), Some(json!([1, "a", [true]])));
    assert_eq!(field!("data", data: json!({"a": [1.5]})), Some(json!({"a": [1.5]})));
    assert_eq!(field!("data", data: &names[0]), Some(json!("a")));
    assert_eq!(field!("data", data: &names[..]), Some(json!(["a"])));
    assert_eq!(field!("data", data: HashMap::from([("k".to_owned(), 1)])), Some(json!({"k": 1})));
    assert_eq!(field!("data", data: serde_json::Map::new()), Some(json!({})));
    assert_eq!(field!("k", extra: HashMap::from([("k", "v")])), Some(json!("v")));
    assert_eq!(
        build!(Address { city: Uuid::nil(), floor: 3_u8 }),
        Address { city: Uuid::nil().to_string(), floor: Some(3) }
    );
}

#[test]
fn literals_nest_and_go_into_unions_and_boxes() {
    let chat = build!(Chat {
        id: 7_u8,
        blocks: vec![
            Text { text: "hi" },
            Image { url: "u" },
            Block::Text(Text { text: "ho" }),
            build!(Text { text: "!" })
        ],
        reply_to: Some("x"),
        quoted: Chat { id: "q", blocks: [], reply_to: None },
        filter: [Text { text: "deep" }],
    });
    let (chat, text) = (written(&chat), |text| json!({"type": "text", "text": text}));
    assert_eq!(chat["blocks"], json!([text("hi"), {"type": "image", "url": "u"}, text("ho"), text("!")]));
    assert_eq!((&chat["id"], &chat["quoted"]["id"], &chat["filter"]), (&json!(7), &json!("q"), &json!([text("deep")])));

    assert_eq!(
        field!("filter", filter: [true, vec![], [Image { url: "u" }]]),
        Some(json!([true, [], [{"type": "image", "url": "u"}]]))
    );

    let leaf = build!(tree::v1::Tree { weight: 0, next: None, children: [], rule: true });
    let tree = build!(tree::v1::Tree {
        weight: 1,
        next: Some(Box::new(leaf.clone())),
        children: [tree::v1::Tree { weight: 2, next: leaf.clone(), children: [], rule: tree::v1::Not { not: false } }],
        rule: false,
    });
    assert_eq!((tree.next.as_deref(), tree.children[0].next.as_deref()), (Some(&leaf), Some(&leaf)));
    assert_eq!(written(&tree.children[0])["rule"], json!({"not": false}));
}

#[test]
#[expect(clippy::init_numbered_fields, reason = "it is the only type here whose literal is not generated")]
fn mapped_types_tuples_and_raw_names_are_taken() {
    let (id, r#type) = (Uuid::nil(), "tick");
    let event = build!(event::v1::Event {
        id,
        r#type,
        day: "2025-03-14",
        count: -1,
        offset: 0,
        huge: u64::MAX,
        ratio: 0.5,
        mass: 1.0,
        tags: [],
        readings: [1, None],
        totals: BTreeMap::from([("x", 3_u8)]),
        point: ("north", 360),
        route: event::v1::Route { item_0: "start" },
        site: Address { city: "Ulm", floor: None },
        visits: [],
        owner: 12,
        trace: id,
        colour: (Colour { 0: "red".into() }),
        port: 443,
        payload: Json::Null,
    });
    let event = written(&event);
    let picked = ["type", "readings", "totals", "point", "route", "trace", "colour"].map(|key| event[key].clone());
    assert_eq!(json!(picked), json!(["tick", [1, null], {"x": 3}, ["north", 360], ["start"], id.to_string(), "red"]));
}

#[test]
fn it_is_written_like_any_struct_literal() {
    type Picture = Image;
    trait Blank {
        fn blank() -> Self;
    }
    impl Blank for Image {
        fn blank() -> Self {
            build!(Self { url: "" })
        }
    }
    fn generic<T: ToString>(url: &T) -> Image {
        build!(::drift_tests::chat::v1::Image { url: url.to_string() },)
    }
    macro_rules! passed_on {
        ($type:path, $name:ident, $value:expr) => {
            build!($type { id: 1, reply_to: None, $name: $value })
        };
    }

    let (draft, target, given) = ("a", 1_i64, 2_i64);
    let compared = build!(Picture { width: i64::from(target < given) << 1, url: draft });
    assert_eq!(
        compared,
        build!(Image { url: "a", width: HashMap::<u8, u8>::new().len().try_into().unwrap_or(0_i64) + 2 })
    );
    assert_eq!(generic(&""), Image::blank());
    assert_eq!(passed_on!(Chat, blocks, [Image { url: "" }]).blocks, [Image::blank().into()]);
    assert_eq!(build!(Image { url: compared.url.repeat(2), ..compared }), build!(Image { url: "aa", width: 2 }));
    assert_eq!(
        build!(Image {
            url: "",
            #[cfg(not(test))]
            width: 1
        }),
        Image::blank()
    );

    let mut order = Vec::new();
    let mut note = |step: &'static str| {
        order.push(step);
        step
    };
    build!(Chat { topic: note("first"), id: note("second"), blocks: [], reply_to: note("third") });
    assert_eq!(order, ["first", "second", "third"]);
}

#[test]
fn a_union_converts_from_its_branches_and_gives_them_back() {
    let text = build!(Text { text: "hi" });
    let block = Block::from(text.clone());
    assert_eq!((block.as_text(), block.as_image()), (Some(&text), None));
    assert_eq!((block.clone().into_image(), block.into_text()), (None, Some(text)));
    assert_eq!([Id::from("a"), 7.into()], [Id::String("a".into()), Id::Integer(7)]);
    assert_eq!(Filter::from(vec![true.into()]).as_array().map(Vec::len), Some(1));
    assert_eq!(Key::Crate(vec![]).into_crate(), Some(vec![]));

    let not = build!(tree::v1::Not { not: true });
    assert_eq!(tree::v1::Rule::from(not.clone()).into_not(), Some(not));
}

#[test]
fn an_inner_type_is_read_and_written_under_its_own_schema() {
    let text = r#"{"type":"text","text":"hi"}"#;
    assert_eq!(Block::from_json(text).unwrap().to_json().unwrap(), text);
    assert_eq!(Image::from_json(r#"{"type": "image"}"#).unwrap_err().issues()[0].path(), "/url");
    assert_eq!(build!(Text { text: "" }).to_json().unwrap_err().issues()[0].code(), Code::MinLength);
}

#[test]
fn omittable_does_what_option_does() {
    macro_rules! agree {
        ($option:ident: $($call:ident($($argument:expr),*) $(.$then:ident())?),+) => {$(
            assert_eq!(Omittable::absent_if_none($option).$call($($argument),*)$(.$then())?, $option.$call($($argument),*));
        )+};
    }
    for option in [None, Some(1_u8), Some(2)] {
        agree!(option: unwrap_or(9), unwrap_or_else(|| 9), unwrap_or_default(), map_or(9, |n| n + 1), ok_or('e'));
        agree!(option: ok_or_else(|| 'e'), map_or_else(|| 9, |n| n + 1), filter(|n| *n > 1).present());
        let mut own = Omittable::absent_if_none(option);
        assert_eq!(own.is_present_and(|n| n > 1), option.is_some_and(|n| n > 1));
        assert_eq!(own.is_absent_or(|n| n > 1), option.is_none_or(|n| n > 1));
        assert_eq!(own.or(9.into()), Present(option.unwrap_or(9)));
        assert_eq!(own.and_then(|n| Present(n + 1)).present(), option.map(|n| n + 1));
        assert_eq!(own.map(|n| n.checked_sub(2).ok_or('e')).transpose().is_err(), option == Some(1));
        assert!(own.iter().eq(option.iter()) && Option::from(own.as_ref().copied()) == option);
        *own.get_or_insert_default() += 1;
        assert_eq!((own.replace(7), own.take(), own), (Present(option.unwrap_or(0) + 1), Present(7), Absent));
    }
    let null: Omittable<Option<u8>> = None.into();
    assert_eq!((null, null.unwrap_or(Some(1)), null.is_present()), (Present(None), None, true));
    assert_eq!(Present(String::from("a")).as_deref().unwrap(), "a");
}

#[test]
fn json_agrees_with_serde_json() {
    let value = json!({"a/b": [1, -2.5, u64::MAX, null, true, [], {}], "q\"\n": {"é": "\u{1}"}});
    let json = Json::from(&value);
    assert_eq!(json, value.to_string().parse::<Json>().unwrap());
    assert_eq!((format!("{json}"), format!("{json:#}")), (format!("{value}"), format!("{value:#}")));
    for pointer in ["", "/", "a", "/a~1b/1", "/a~1b/01", "/a~1b/+1", "/a~1b/9", "/q\"\n/é", "/q\"\n/é/x"] {
        assert_eq!(json.pointer(pointer).cloned(), value.pointer(pointer).map(Json::from), "{pointer}");
    }
    let items = &json["a/b"];
    assert!(items[0] == 1 && items[4] == true && items[3].is_null() && json["q\"\n"]["é"] == "\u{1}");
    assert_eq!((items[1].as_f64(), items[2].as_i64(), items[2].as_u64()), (Some(-2.5), None, Some(u64::MAX)));
    assert_eq!(Value::try_from(json).unwrap(), value);
}

#[test]
fn a_number_becomes_a_value_whole_or_not_at_all() {
    for literal in ["123456789012345678901234567890", "0.12345678901234567890123", "0.30000000000000005", "1e400"] {
        let json = Json::from_json(literal).unwrap();
        assert!(Value::try_from(&json).map_or(true, |value| Json::from(value) == json), "{literal}");
    }
}

#[test]
fn no_document_makes_indexing_panic() {
    let key = String::from("a");
    for value in [json!({"a": [7]}), json!({"a": null}), json!({"a": []}), json!([7]), json!("a")] {
        assert_eq!(Json::from(&value)[&key][0].as_i64(), value[&key][0].as_i64());
    }
}
