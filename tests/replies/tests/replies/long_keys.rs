//! One long key costs its length once, and not once for each thing below it.

use driftlock::partial::State;
use driftlock::{Code, Contract, Event, Mode, PartialView, Rules};
use reply_tests::{Patient, Transfer};

/// A map of lists, whose one key is as long as its list.
fn document(size: usize, item: &str) -> String {
    format!(r#"{{"by_name":{{"{}":[{}]}}}}"#, "k".repeat(size * 20), vec![item; size].join(","))
}

/// Asserts that ten times the size allocates not much more than ten times the bytes.
#[track_caller]
fn assert_linear(job: impl Fn(usize)) {
    job(1);
    let [small, large] = [300, 3_000].map(|size| allocation_counter::measure(|| job(size)).bytes_total);
    assert!(large <= small * 15, "{small} bytes became {large}");
}

#[test]
fn a_rejection_holds_few_copies_of_a_long_key() {
    let key = "k".repeat(1 << 20);
    let text = format!(r#"{{"by_name":{{"{key}":[{}null]}}}}"#, "null,".repeat(200));
    for read in [|text| Patient::from_json(text).unwrap_err(), |text| Patient::from_reply(text).unwrap_err()] {
        let heap = allocation_counter::measure(|| {
            let rejection = read(&text);
            assert!(rejection.is_truncated() && rejection.issues()[0].path() == format!("/by_name/{key}/0"));
        });
        assert!(heap.bytes_max < 16 << 20, "{} bytes", heap.bytes_max);
    }
    assert_eq!(Patient::from_json(&document(200, "null")).unwrap_err().issues().len(), 100);
}

#[test]
fn a_stream_does_not_copy_a_long_key_for_each_item() {
    let stream = |text: String| {
        let mut stream = Patient::stream_with_view(Mode::Bare);
        text.as_bytes().chunks(16).flat_map(|chunk| stream.push(chunk)).collect::<Vec<_>>()
    };
    assert_linear(|size| {
        let events = stream(document(size, "1"));
        assert_eq!(events.iter().filter(|event| matches!(event, Event::Item(_))).count(), size);
    });
    assert_linear(|size| assert!(stream(document(size, r#""a""#))[0].violation().is_some()));
    assert_linear(|size| {
        let repeats = vec![r#""role":"a""#; size + 1].join(",");
        assert_eq!(stream(format!(r#"{{"by_role":{{"{}":{{{repeats}"#, "k".repeat(size * 20))).len(), 1);
    });
}

#[test]
fn a_stream_does_not_copy_a_long_key_for_each_list() {
    assert_linear(|size| {
        let key = "k/".repeat(size * 10);
        let text = format!(r#"{{"raw":{{"{key}":[{}]}}}}"#, vec![r#"{"a":[1]}"#; size].join(","));
        let events = Patient::stream(Mode::Bare).push(text.as_bytes());
        let [.., Event::Item(inner), Event::Item(outer)] = &events[..] else { panic!("{events:?}") };
        assert_eq!(outer.list(), format!("/raw/{}", key.replace('/', "~1")));
        assert_eq!(inner.list(), format!("{}/{}/a", outer.list(), size - 1));
    });
}

#[test]
fn long_keys_that_start_alike_keep_their_own_slots() {
    let key = |end: usize| format!("{}{end}", "é".repeat(400));
    let members =
        [5, 1, 7, 3, 9, 2, 8].map(|end| format!(r#""{}":[{end},{}]"#, key(end), if end == 3 { "null" } else { "0" }));
    let view = Patient::view_of_reply(&format!(r#"{{"by_name":{{{}}}}}"#, members.join(",")));
    for end in [1, 2, 3, 5, 7, 8, 9] {
        let slot = &view.by_name.parts().unwrap()[&key(end)];
        assert_eq!(slot.parts().unwrap()[0].value().map(ToString::to_string), Some(end.to_string()));
        assert_eq!(slot.state(), if end == 3 { State::Wrong } else { State::Valid });
    }
}

#[test]
fn a_long_key_above_many_quotes_is_refused() {
    let rules = Rules::<Transfer, str>::new().source("email", |email| email);
    let read = |key: &str| {
        rules.read(&format!(r#"{{"iban":"","evidence":{{"{key}":[{}"7"]}}}}"#, r#""7","#.repeat(1_999)), "7")
    };
    assert_eq!(read(&"k".repeat(100)).unwrap().quotes.len(), 2_000);
    let heap = allocation_counter::measure(|| {
        assert_eq!(read(&"k".repeat(40_000)).unwrap_err().issues()[0].code(), Code::TooLarge);
    });
    assert!(heap.bytes_max < 4 << 20, "{} bytes", heap.bytes_max);
}
