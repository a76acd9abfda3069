//! No document costs more than its size. Those here would not finish, or would overflow the stack, if one did.

use contract_tests::tree::v1::Tree;
use contract_tests::wide::v1::Wide;
use contract_tests::{event::v1::Event, order::v1::Order, ticket::v1::Ticket};
use driftlock::{Code, Contract, Limits};

use crate::{ORDER, TICKET, at, issues};

fn first_code<T: std::fmt::Debug>(outcome: Result<T, driftlock::Rejection>) -> Code {
    outcome.unwrap_err().issues()[0].code()
}

fn nested(depth: usize, core: &str) -> String {
    format!("{}{core}{}", r#"{"inner":"#.repeat(depth), r#","right":true}"#.repeat(depth))
}

#[test]
fn decoding_allocates_only_what_the_value_holds() {
    let shuffled = r#"{ "confidence": 1e-2, "contact": "5550100", "summary": "a \"b\"\n\u00e9", "priority": 4.0, "category": "road" }"#;
    for (text, strings) in [(TICKET, 1), (shuffled, 2)] {
        assert_eq!(allocation_counter::measure(|| drop(Ticket::from_json(text).unwrap())).count_total, strings);
    }
}

#[test]
fn nested_unions_do_not_multiply() {
    let text = nested(120, "1");
    assert_eq!(Tree::from_json(&text).unwrap().to_json().unwrap(), text);
    assert_eq!(first_code(Tree::from_json(&nested(120, "\"x\""))), Code::Type);
}

#[test]
fn a_value_that_no_variant_can_hold_is_not_judged_again_and_again() {
    let text = format!(r#"{{"nest":{}1e30{}{}}}"#, "[".repeat(40), ",0".repeat(50_000), "]".repeat(40));
    assert_eq!(issues(Wide::from_json(&text)), [at(&format!("/nest{}", "/0".repeat(40)), Code::IntegerRange)]);
}

#[test]
fn long_lists_are_checked_for_repeats() {
    let tags = |last: usize| {
        format!("[{}\"{last}\"]", (1..100_000).map(|tag| format!("\"{tag}\",")).collect::<Vec<_>>().concat())
    };
    assert!(Order::from_json(&ORDER.replace(r#"["a","b"]"#, &tags(0))).is_ok());
    assert_eq!(first_code(Order::from_json(&ORDER.replace(r#"["a","b"]"#, &tags(7)))), Code::UniqueItems);

    let wide = format!("{:?}", (0..50_000).collect::<Vec<_>>());
    assert!(Tree::from_json(&format!("{}{wide}{}", "[0,".repeat(100), "]".repeat(100))).is_ok());
    assert_eq!(
        first_code(Tree::from_json(r#"[{"inner":1,"left":true},{"left":true,"inner":1.0}]"#)),
        Code::UniqueItems
    );
}

#[test]
fn depth_is_refused_before_the_stack_runs_out() {
    assert!(Tree::from_json(&nested(128, "1")).is_ok());
    assert_eq!(first_code(Tree::from_json(&nested(129, "1"))), Code::TooDeep);
    assert_eq!(first_code(Event::from_json(&format!(r#"{{"id":1,"x":{}"#, "[".repeat(1_000_000)))), Code::TooDeep);

    let deep = Limits::STANDARD.with_max_depth(usize::MAX);
    assert!(Tree::from_json_within(&nested(200, "1"), deep).is_ok());
    assert_eq!(first_code(Tree::from_json_within(&nested(1_000, "1"), deep.with_max_stack(50_000))), Code::TooDeep);

    let built = (0..200).fold(Tree::Integer(1), |inner, _| Tree::Array(vec![inner]));
    assert_eq!(first_code(built.to_json()), Code::TooDeep);
}
