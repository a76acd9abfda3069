//! Keywords that look only at which keys an object has.

use contract_tests::parcel::v1::Parcel;
use driftlock::Contract;
use driftlock::low_level::{check_quickly, decode_quickly};

const MEMBERS: [&str; 7] = [
    r#""street":"Quay""#,
    r#""locker":4"#,
    r#""code":null"#,
    r#""signed":false"#,
    r#""fragile":true"#,
    r#""kg":2"#,
    r#""cm":9"#,
];

#[test]
fn every_set_of_keys_gets_its_verdict_in_one_pass() {
    for set in 0..1_u32 << MEMBERS.len() {
        let has: [_; MEMBERS.len()] = std::array::from_fn(|index| set >> index & 1 == 1);
        let [street, locker, code, signed, fragile, kg, cm] = has;
        let has_one_address = if locker { code && !street && !signed } else { street };
        let is_valid = has_one_address && (signed || !fragile) && (kg || !cm) && set.count_ones() <= 3;

        let members: Vec<_> = MEMBERS.into_iter().zip(has).filter_map(|(member, has)| has.then_some(member)).collect();
        let text = format!("{{{}}}", members.join(","));
        assert_eq!(Parcel::from_json(&text).is_ok(), is_valid, "{text}");
        assert_eq!(decode_quickly::<Parcel>(&text, &Parcel::LIMITS).is_some(), is_valid, "{text}");
        let check = || assert_eq!(check_quickly::<Parcel>(&text, &Parcel::LIMITS), is_valid, "{text}");
        assert_eq!(allocation_counter::measure(check).count_total, 0, "{text}");
    }
}

#[test]
fn a_value_with_the_wrong_keys_is_not_written() {
    let mut parcel = Parcel::from_json(r#"{"street":"Quay"}"#).unwrap();
    assert!(parcel.to_json().is_ok());
    parcel.fragile = true.into();
    assert_eq!(crate::issues(parcel.to_json()), [crate::at("/signed", driftlock::Code::MissingKey)]);
}
