//! What a stream reports, and how soon.

use driftlock::{Code, Contract, Event, Mode};
use reply_tests::{Chore, Chores, Command, Numbers, Order, Outline, Visit};

use crate::harness::expand;

/// Each event, with how many bytes had been pushed when it came.
fn timeline<T: Contract>(mode: Mode, raw: &str) -> Vec<(usize, Event)> {
    let mut stream = T::stream(mode);
    (1..)
        .zip(raw.bytes())
        .flat_map(|(count, byte)| stream.push([byte]).into_iter().map(move |event| (count, event)))
        .collect()
}

fn summary<T: Contract>(template: &str) -> Vec<String> {
    let describe = |(_, event)| match event {
        Event::Item(item) => format!("{}/{}", item.list(), item.index()),
        Event::Violation(issue) => issue.code().to_string(),
        _ => "restart".to_owned(),
    };
    timeline::<T>(Mode::FreeText, &expand(template)).into_iter().map(describe).collect()
}

/// The first violation comes with the last byte of `template`.
#[track_caller]
fn is_doomed_by_its_last_byte<T: Contract>(template: &str, code: Code, path: &str) {
    let raw = expand(template);
    let events = timeline::<T>(Mode::Bare, &raw);
    let first =
        events.iter().find_map(|(count, event)| event.violation().map(|issue| (*count, issue.code(), issue.path())));
    assert_eq!(first, Some((raw.len(), code, path)));
}

#[test]
fn a_violation_comes_as_soon_as_nothing_could_mend_it() {
    is_doomed_by_its_last_byte::<Visit>("[", Code::Type, "");
    is_doomed_by_its_last_byte::<Visit>("Sure,", Code::Syntax, "");
    is_doomed_by_its_last_byte::<Visit>("$A\n x", Code::Syntax, "");
    is_doomed_by_its_last_byte::<Visit>(r#"{"kind": "rex"#, Code::Enum, "/kind");
    is_doomed_by_its_last_byte::<Visit>(r#"{"kind": "re""#, Code::Enum, "/kind");
    is_doomed_by_its_last_byte::<Visit>(r#"{"urgency": ""#, Code::Type, "/urgency");
    is_doomed_by_its_last_byte::<Visit>(r#"{"note": 4"#, Code::Type, "/note");
    is_doomed_by_its_last_byte::<Visit>(r#"{"urgency": 60,"#, Code::Maximum, "/urgency");
    is_doomed_by_its_last_byte::<Visit>(r#"{"plu"#, Code::UnknownKey, "/plu");
    is_doomed_by_its_last_byte::<Visit>(r#"{"paid": true, "paid""#, Code::DuplicateKey, "/paid");
    is_doomed_by_its_last_byte::<Visit>(&format!("$HEAD \"{}\\n", "é".repeat(120)), Code::MaxLength, "/note");
    is_doomed_by_its_last_byte::<Order>(r#"{"buyer": {"phone": "12x"#, Code::Pattern, "/buyer/phone");
    is_doomed_by_its_last_byte::<Order>(r#"{"buyer": {"phone": null}"#, Code::MissingKey, "/buyer/name");
    is_doomed_by_its_last_byte::<Order>(r#"{"lines": []"#, Code::MinItems, "/lines");
    is_doomed_by_its_last_byte::<Order>(r#"{"labels": ["a", "b", "\u0061""#, Code::UniqueItems, "/labels/2");
    let line = r#"{"name": "a", "count": 1},"#;
    is_doomed_by_its_last_byte::<Order>(&format!("{{\"lines\": [{}{{", line.repeat(4)), Code::MaxItems, "/lines");
    is_doomed_by_its_last_byte::<Outline>(r#"{"scores": {"a": 1, "b": 2, "c""#, Code::MaxProperties, "/scores");
    is_doomed_by_its_last_byte::<Outline>(r#"{"scores": {"longer""#, Code::PropertyNames, "/scores/longer");
    is_doomed_by_its_last_byte::<Outline>(
        r#"{"next": {"children": [{"title": {"#,
        Code::Type,
        "/next/children/0/title",
    );
}

#[test]
fn a_union_narrows_as_its_members_come() {
    is_doomed_by_its_last_byte::<Command>(r#"{"op": "sx"#, Code::Enum, "/op");
    is_doomed_by_its_last_byte::<Command>(r#"{"op": "move", "te"#, Code::UnknownKey, "/te");
    is_doomed_by_its_last_byte::<Command>(r#"{"to": "a", "op": "s"#, Code::Enum, "/op");
    is_doomed_by_its_last_byte::<Command>(r#"{"text": "12345678901"#, Code::MaxLength, "/text");
}

#[test]
fn an_item_comes_with_its_last_byte() {
    let raw = expand("```json\n[$ONE, {what: 'Sweep', done: True, tags: [],}");
    let events = timeline::<Chores>(Mode::FreeText, &raw);
    let chores = events.iter().filter_map(|(count, event)| match event {
        Event::Item(item) if item.list().is_empty() => Some((*count, item.parse::<Chore>().unwrap())),
        _ => None,
    });
    let [one, two] = ["$ONE", "$TWO"].map(|chore| serde_json::from_str::<Chore>(&expand(chore)).unwrap());
    assert_eq!(chores.collect::<Vec<_>>(), [(raw.find('}').unwrap() + 1, one), (raw.len(), two)]);
}

#[test]
fn only_complete_and_valid_items_are_handed_out() {
    assert_eq!(
        summary::<Chores>("[$TWO, {\"what\": 1}, $ONE, {\"what\": \"a"),
        ["/0", "type", "missing_key", "missing_key", "/2/tags/0", "/2"]
    );
    assert_eq!(summary::<Numbers>("[1, 23"), ["/0"]);
}

#[test]
fn a_restart_withdraws_what_was_not_the_answer() {
    assert_eq!(summary::<Chores>("<think>$LIST</think>[$TWO]"), ["/0"]);
    assert_eq!(summary::<Chores>("Perhaps [$TWO]?</think>[$TWO]"), ["/0", "restart", "/0"]);
    assert_eq!(summary::<Chores>("See [1] and {this}. [$TWO] Again: [$TWO] {\"a\": 1}"), ["/0"]);
    let events = summary::<Visit>("$SCHEMA $A");
    assert_eq!((events[0].as_str(), events.last().unwrap().as_str()), ("unknown_key", "restart"));
}

#[test]
fn only_bare_mode_is_doomed_by_a_wrong_answer() {
    let raw = expand("{\"kind\": \"fix\"}\n</think>\n$A");
    let [mut free, mut bare] = [Mode::FreeText, Mode::Bare].map(Visit::stream);
    free.push(&raw[..12]);
    bare.push(&raw[..12]);
    assert_eq!((free.is_doomed(), bare.is_doomed()), (false, true));
    free.push(&raw[12..]);
    assert_eq!(free.finish(), Ok(Visit::from_reply(&raw).unwrap()));
    assert_eq!(bare.finish().unwrap_err().issues()[0].code(), Code::Enum);
}

#[test]
fn bytes_that_are_not_text_refuse_the_reply() {
    for (tail, code) in [(&b"\xff"[..], Code::Syntax), (&"好".as_bytes()[..2], Code::CutOff)] {
        let mut stream = Visit::stream(Mode::FreeText);
        stream.push(expand("$A"));
        stream.push(tail);
        assert_eq!(stream.finish().unwrap_err().issues()[0].code(), code);
    }
}

#[test]
fn a_stream_can_be_held_across_an_await() {
    let mut stream = <Order as driftlock::PartialView>::stream_with_view(Mode::Bare);
    stream.push(expand("$ORDER"));
    assert!(std::thread::spawn(move || stream.finish()).join().unwrap().is_ok());
}
