//! Two versions at once.

use driftlock::{Code, Contract, Origin, Received, Traced, VersionError};
use versions_tests::{alert, order};

use crate::migrations::Rules;

const FIRST: &str = r#"{"note":"hi","status":"open","lines":[{"sku":"a"}]}"#;

fn stamped(version: &str, data: &str) -> String {
    format!(r#"{{"schema_version":"{version}","producer":"shop","data":{data}}}"#)
}

#[test]
fn any_version_is_read_as_the_current_one_and_stamped_in_format_1() {
    let received = order::migrate::read(&stamped("1.0.0", FIRST), &Rules).unwrap();
    assert_eq!((received.schema_version, received.producer.as_deref()), ("1.0.0", Some("shop")));
    let text = received.into_traced().to_stamped("mill \"2\"").unwrap();
    assert_eq!(
        text,
        r#"{"stamp_format":1,"contract":"order","schema_version":"3.0.0","producer":"mill \"2\"","origins":{"/items/0/unit":"rule"},"data":{"items":[{"sku":"a","unit":"piece"}],"comment":"hi","status":"open"}}"#
    );
    assert_eq!(
        Received::<order::v3::Order>::from_stamped(&text).unwrap().origins.get("/items/0/unit"),
        Some(Origin::Rule)
    );
}

#[test]
fn an_older_version_is_written_for_readers_that_are_behind() {
    let current = order::migrate::read(&stamped("1.0.0", FIRST), &Rules).unwrap().into_traced();
    let text = order::migrate::write(&current, "1.0.0", "mill", &Rules).unwrap();
    assert_eq!(text, Traced::new(order::v1_0_0::Order::from_json(FIRST).unwrap()).to_stamped("mill").unwrap());
    assert!(matches!(
        order::migrate::write(&current, "0.1.0", "mill", &Rules),
        Err(VersionError::UnknownVersion { .. })
    ));
}

#[test]
fn a_stamp_that_cannot_be_honoured_is_refused() {
    let refusal = |text: &str| order::migrate::read(text, &Rules).unwrap_err().to_string();
    let with = |member: &str| refusal(&stamped("1.0.0", FIRST).replacen('{', &format!("{{{member},"), 1));
    assert_eq!(
        refusal(&stamped("4.0.0", "{}")),
        "unknown version `4.0.0`: this program knows 1.0.0, 1.1.0, 2.0.0, 3.0.0"
    );
    assert!(refusal(&stamped("2.0.0", FIRST)).starts_with("not a valid order 2.0.0: /lines/0/unit"));
    assert!(refusal(FIRST).starts_with("not a valid stamped document"));
    assert!(with(r#""contract":"alert""#).contains("stamped as `alert`"));
    assert!(with(r#""stamp_format":2,"novel":true"#).contains("a format that this driftlock cannot read"));
    assert!(with(r#""origins":{"/note":"guess"}"#).contains("enum"));
    assert!(with(r#""schema_version":"2.0.0""#).contains("duplicate_key"));

    let retired = alert::migrate::read(&stamped("0.9.0", r#"{"text":""}"#), &Rules);
    assert!(matches!(retired, Err(VersionError::UnknownVersion { .. })));
    assert!(Received::<order::v1_1_0::Order>::from_stamped(&stamped("1.0.0", FIRST)).is_err());
}

/// `1.0` is the same format as `1`, but has the stamp parsed whole before its data is read.
#[test]
fn a_stamp_means_the_same_whether_or_not_it_is_read_in_one_pass() {
    const DATA: &str = r#""data":{"items":[{"sku":"a","unit":"kg"}],"comment":"hi","status":"open"}"#;
    let usual = [r#""contract":"order""#, r#""schema_version":"3.0.0""#, r#""producer":"a \"b\"""#, DATA];
    let unusual = [
        r#""origins":{"/comment":"user","/items/0":"rule"}"#,
        r#""origins":{"/comment":"user","/comment":"rule"}"#,
        r#""origins":{"/comment":"guess"}"#,
        r#""origins":{}"#,
        r#""contract":"alert""#,
        r#""schema_version":"3.1.0""#,
        r#""schema_version":"2.0.0""#,
        r#""schema_version":"1.1.1""#,
        r#""pr\u006fducer" : "c""#,
        r#""producer":7"#,
        r#""data":{"items":[],"comment":"hi","status":"lost"}"#,
        r#""data":{"items":[],"comment":"hi","status":"open"} 1"#,
        r#""other":1"#,
        "",
    ];
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..2000 {
        let mut members: Vec<_> = usual.into_iter().filter(|_| rng.u8(..8) > 0).collect();
        members.extend((0..rng.usize(..3)).map(|_| unusual[rng.usize(..unusual.len())]));
        rng.shuffle(&mut members);
        let (start, end) = (["", "\u{feff}", " "][rng.usize(..3)], ["}", " }\r\n", "}", "}}", ""][rng.usize(..5)]);
        let members = members.join([",", " ,\n "][rng.usize(..2)]);
        let read = |format| {
            let text = format!(r#"{start}{{"stamp_format":{format},{members}{end}"#);
            order::migrate::read(&text, &Rules).map_err(|error| error.to_string())
        };
        assert_eq!(read("1  "), read("1.0"), "{members}{end}");
        accepted += usize::from(read("1").is_ok());
    }
    assert!(accepted > 200, "only {accepted} were valid");
}

#[test]
fn a_later_patch_or_minor_version_is_read_by_the_newest_known_one_before_it() {
    let read = |version, data: &str| order::migrate::read(&stamped(version, data), &Rules);
    for (version, known) in [("1.0.7", "1.0.0"), ("1.1.1", "1.1.0"), ("1.10.0", "1.1.0")] {
        let received = read(version, FIRST).unwrap();
        assert_eq!((received.schema_version, received.stamped_version.as_deref()), (known, Some(version)));
        assert_eq!(received.value.comment, "hi");
    }
    assert!(matches!(read("1.2.0", &FIRST.replace("open", "lost")), Err(VersionError::Invalid(_))));
    for version in ["0.9.0", "1.2", "1.2.0.0", "1.02.0", "1.+2.0", "1.2.0-rc1", "v1.2.0", "1.99999999999.0"] {
        assert!(matches!(read(version, FIRST), Err(VersionError::UnknownVersion { .. })), "{version}");
    }
    let alone = Received::<order::v1_0_0::Order>::from_stamped;
    assert!(alone(&stamped("1.0.1", FIRST)).is_ok() && alone(&stamped("2.0.0", FIRST)).is_err());
}

#[test]
fn an_unstamped_document_is_read_only_if_it_has_one_meaning() {
    let received = order::migrate::read_unstamped(FIRST, &Rules).unwrap();
    assert_eq!((received.schema_version, received.producer, received.value.comment.as_str()), ("1.1.0", None, "hi"));

    let read = |text| alert::migrate::read_unstamped(text, &Rules);
    assert_eq!(read(r#"{"urgency":3}"#).unwrap().schema_version, "2.1.0");
    let Err(VersionError::Ambiguous { versions }) = read(r#"{"priority":3}"#) else { panic!("3 has two meanings") };
    assert_eq!(versions, ["1.0.0", "2.0.0", "2.1.0"]);
    assert!(matches!(read("[]"), Err(VersionError::Invalid(rejection)) if rejection.issues()[0].code() == Code::Type));
}
