//! A value reads the same whichever pass of the decoder gets to it.

use contract_tests::wide::v1::Wide;
use driftlock::low_level::{check_quickly, decode_carefully, decode_quickly};
use driftlock::{Code, Contract};

use crate::{at, issues};

/// Rounding under a `not` sends a document to the guided pass.
const ROUNDED: &str = r#""ratio":0.10000000000000001"#;

#[test]
fn a_value_that_one_variant_cannot_hold_goes_to_the_next_in_both_passes() {
    for members in [r#""size":1e30"#, r#""sizes":[1e30]"#] {
        let text = format!("{{{members}}}");
        let quick: Wide = decode_quickly(&text, &Wide::LIMITS).unwrap();
        assert_eq!(decode_carefully(&text, &Wide::LIMITS).as_ref(), Ok(&quick));

        let beside = format!("{{{members},{ROUNDED}}}");
        let nested = (0..20).fold(text, |inner, _| format!(r#"{{"parts":[{inner},{{"serial":1}}]}}"#));
        for text in [beside, nested] {
            assert!(Wide::from_json(&text).unwrap().to_json().unwrap().contains("1e+30"), "{text}");
            assert_eq!(Wide::check_json(&text), Ok(()));
        }
    }
}

#[test]
fn a_value_goes_to_no_variant_whose_schema_refuses_it() {
    // Only the list of integers may have two items.
    for rest in [r#""serial":1"#, ROUNDED] {
        let text = format!(r#"{{"sizes":[1,1e30],{rest}}}"#);
        assert_eq!(issues(Wide::from_json(&text)), [at("/sizes/1", Code::IntegerRange)]);
        assert_eq!(issues(Wide::check_json(&text)), [at("/sizes/1", Code::IntegerRange)]);
    }
}

#[test]
fn a_later_variant_is_held_to_its_one_of() {
    let one = Wide::from_json(r#"{"owners":[{"id":1e30,"user":"a"}]}"#).unwrap();
    assert_eq!(decode_carefully(&one.to_json().unwrap(), &Wide::LIMITS), Ok(one));

    let both = r#"{"owners":[{"id":1e30,"user":"a","team":"b"}]}"#;
    assert_eq!(issues(Wide::from_json(both)), [at("/owners/0/id", Code::IntegerRange)]);
}

#[test]
fn the_issue_is_that_of_the_first_variant_that_accepts_the_value() {
    // The other variant has to try twice for the first item, and refuses the second.
    assert_eq!(issues(Wide::from_json(r#"{"pair":[1e30,1e30]}"#)), [at("/pair/1", Code::IntegerRange)]);
}

#[test]
fn a_multiple_is_not_rounded_by_a_later_variant() {
    let text = r#"{"priced":[1e30,90071992547409.93]}"#;
    assert_eq!(issues(Wide::from_json(text)), [at("/priced/1", Code::NumberRange)]);
    assert_eq!(issues(Wide::check_json(text)), [at("/priced/1", Code::NumberRange)]);
    assert!(Wide::from_json(r#"{"priced":[1e30,19.99]}"#).is_ok());
}

#[test]
fn a_list_after_a_second_variant_is_read_as_before() {
    let text =
        r#"{"size":1e30,"parts": [{"serial":1},{"parts": [{},{"ratio": 0.25}]}],"owners":[ {"id":0.5,"team":"b"}]}"#;
    assert_eq!(decode_carefully(text, &Wide::LIMITS), Ok(decode_quickly::<Wide>(text, &Wide::LIMITS).unwrap()));
}

#[test]
fn items_that_differ_only_past_the_digits_of_a_float_need_no_second_pass() {
    let text = r#"{"parts":[{"serial":1152921504606846976,"size":1.5},{"serial":1152921504606846977,"size":1.5}]}"#;
    assert!(check_quickly::<Wide>(text, &Wide::LIMITS));
    assert!(decode_quickly::<Wide>(text, &Wide::LIMITS).is_some());

    let fractions = r#"{"parts":[{"size":0.1},{"size":0.10000000000000001}]}"#;
    assert_eq!(issues(Wide::check_json(fractions)), issues(Wide::from_json(fractions)));
}

#[test]
fn a_repeat_is_found_in_a_list_of_any_length() {
    for length in [2, 24, 25, 512, 513, 3_000] {
        let list = |last| {
            let items: Vec<_> = (1..length).chain([last]).map(|serial| format!(r#"{{"serial":{serial}}}"#)).collect();
            format!(r#"{{"parts":[{}]}}"#, items.join(","))
        };
        assert!(check_quickly::<Wide>(&list(0), &Wide::LIMITS));
        assert_eq!(issues(Wide::check_json(&list(1))), [at(&format!("/parts/{}", length - 1), Code::UniqueItems)]);
    }
}

#[test]
fn an_exponent_that_makes_up_for_a_long_run_of_zeros_counts_in_full() {
    let zeros = "0".repeat(700_000);
    let literals =
        [(format!("0.{zeros}25e700001"), 2.5), (format!("-25{zeros}e-700001"), -2.5), (format!("0.{zeros}"), 0.0)];
    for (literal, value) in literals {
        assert_eq!(Wide::from_json(&format!(r#"{{"ratio":{literal}}}"#)).unwrap().ratio.present(), Some(value));
    }
}
