//! What is generated once for several schemas, which must still be told apart.

use contract_tests::booking::{v1_0_0, v1_0_1, v2_0_0};
use driftlock::__private::{Keyword, Table, Wire};
use driftlock::{Code, Contract};

use crate::{at, issues};

fn table<T: Wire>() -> &'static Table<'static> {
    T::NODE.table()
}

#[test]
fn equal_schemas_share_a_row() {
    let root = table::<v1_0_0::Booking>().keywords(v1_0_0::Booking::NODE.id());
    let Some(Keyword::Members { properties: [_, bags, boxes, prams, pins], .. }) = root.last() else {
        panic!("{root:?}")
    };
    assert_eq!([boxes, prams, pins].map(|other| other.1 == bags.1), [true, false, false]);

    let text = r#"{"bags":[24],"boxes":[23,25],"prams":[10],"pins":[77]}"#;
    let paths = ["/bags/0", "/boxes/1", "/prams/0", "/pins/0"];
    assert_eq!(issues(v1_0_0::Booking::from_json(text)), paths.map(|path| at(path, Code::Maximum)));
    let shown = v1_0_0::Booking::from_json(text).unwrap_err().detailed().to_string();
    assert!(shown.contains("24") && !shown.contains("77"), "{shown}");
}

#[test]
fn a_version_with_the_same_rules_shares_the_nodes_and_keeps_its_title() {
    assert!(std::ptr::eq(table::<v1_0_0::Booking>().nodes, table::<v1_0_1::Booking>().nodes));
    let text = r#"{"seat":"F12"}"#;
    assert!(v1_0_0::Booking::from_json(text).unwrap_err().to_string().contains("booking 1.0.0"));
    assert!(v1_0_1::Booking::from_json(text).unwrap_err().to_string().contains("booking 1.0.1"));
}

#[test]
fn a_version_with_other_rules_shares_only_patterns() {
    let pattern = |table: &Table<'static>| {
        table.nodes.iter().copied().flatten().find_map(|keyword| match *keyword {
            Keyword::Pattern(pattern) if pattern.source() == "^[0-9]+[A-F]$" => Some(pattern),
            _ => None,
        })
    };
    assert!(std::ptr::eq(pattern(table::<v1_0_0::Booking>()).unwrap(), pattern(table::<v2_0_0::Booking>()).unwrap()));
    assert!(v2_0_0::Booking::from_json(r#"{"gate":"B","place":"12F"}"#).is_ok());
    assert_eq!(issues(v2_0_0::Booking::from_json(r#"{"gate":"12F"}"#)), [at("/gate", Code::Pattern)]);
    assert!(!v2_0_0::Booking::from_json(r#"{"boxes":[]}"#).unwrap_err().to_string().contains("boxes"));
}
