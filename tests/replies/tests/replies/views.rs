//! The partial view, of a stream and of a refused reply.

use driftlock::partial::State::{Missing, Unfinished, Valid, Wrong};
use driftlock::{Code, Json, Mode, PartialView};
use reply_tests::{Chores, Command, Kind, Line, Order, Outline, Visit};

use crate::harness::expand;

#[test]
fn a_string_grows_and_a_number_waits_for_its_end() {
    let mut stream = Visit::stream_with_view(Mode::FreeText);
    stream.push("Sure: {kind: 'repair', note: \"caf\\u00");
    let view = stream.view();
    assert_eq!((view.kind.value(), view.urgency.state()), (Some(&Kind::Repair), Missing));
    assert_eq!((view.note.state(), view.note.parts().unwrap().as_str(), view.note.value()), (Unfinished, "caf", None));

    stream.push("e9\", place: null, days: 1");
    let view = stream.view();
    assert_eq!((view.note.value().unwrap().as_str(), view.place.value()), ("café", Some(&None)));
    assert_eq!((view.days.state(), view.days.value()), (Unfinished, None));

    stream.push("4,");
    assert_eq!(stream.view().days.value(), Some(&Some(14)));
}

#[test]
fn a_restart_empties_the_view() {
    let mut stream = Visit::stream_with_view(Mode::FreeText);
    stream.push(expand("$B"));
    assert_eq!(stream.view().kind.value(), Some(&Kind::Survey));
    stream.push("</think>");
    assert_eq!(stream.view().kind.state(), Missing);
}

#[test]
fn a_refused_reply_shows_what_is_valid_missing_and_wrong() {
    let view = Order::view_of_reply(
        "<think>{id: 'draft'}</think>{id: 'K', lines: [{name: 'a', count: 0}, {name: 'b', count: 2}], labels: ['x', 'x'], \
         buyer: {name: 'Depot', phone: null, fax: 1}}",
    );
    assert_eq!(
        [view.id.state(), view.lines.state(), view.total.state(), view.labels.state()],
        [Valid, Wrong, Missing, Wrong]
    );
    assert_eq!((view.id.value().unwrap().as_str(), view.total.issues()[0].code()), ("K", Code::MissingKey));

    let lines = view.lines.parts().unwrap();
    assert_eq!(lines.valid().collect::<Vec<_>>(), [&Line { name: "b".into(), count: 2 }]);
    let first = lines[0].parts().unwrap();
    assert_eq!(
        (first.name.state(), first.count.value(), first.count.issues()[0].path()),
        (Valid, None, "/lines/0/count")
    );

    assert_eq!((view.buyer.value(), view.buyer.issues()[0].code()), (None, Code::UnknownKey));
    assert_eq!(view.buyer.parts().unwrap().phone.value(), Some(&None));
}

#[test]
fn what_is_cut_off_is_never_valid() {
    let view = Chores::view_of_reply(&expand("[$ONE, {\"what\": \"a\", \"tags\": [\"b\""));
    assert_eq!(
        [view[0].state(), view[1].state(), view[1].parts().unwrap().tags.state()],
        [Valid, Unfinished, Unfinished]
    );
    assert_eq!(Visit::view_of_reply("{paid: true, days: 1").days.state(), Unfinished);
    assert_eq!(Visit::view_of_reply("{paid: true, days: 1\n```").days.value(), None);
    assert_eq!(Visit::view_of_reply("{paid: true, note: ‘the owners’").note.value(), None);
}

#[test]
fn a_value_in_doubt_is_wrong() {
    for raw in ["{days: 1,500}", "{days: 1, days: 2}", "{days: 1e30}", "{days: NaN}", "{days: 1 or 2}", "{days: 1 ...}"]
    {
        let days = Visit::view_of_reply(raw).days;
        assert_eq!((days.state(), days.value(), days.issues().len()), (Wrong, None, 1), "{raw}");
    }
    assert_eq!(Visit::view_of_reply(r#"{"note": "the "big" gate"}"#).note.state(), Wrong);
}

#[test]
fn of_two_answers_neither_is_shown() {
    assert_eq!(Visit::view_of_reply(&expand("$A $B")).kind.state(), Missing);
}

#[test]
fn maps_recursion_and_unions_have_views() {
    let view = Outline::view_of_reply("{scores: {a: 1, b: 'x'}, at: [1, 2], next: {next: {title: 'de");
    let scores = view.scores.parts().unwrap();
    assert_eq!((scores["a"].value(), scores["b"].state(), view.at.value()), (Some(&1), Wrong, Some(&(1.0, 2.0))));
    assert_eq!(view.next.parts().unwrap().next.parts().unwrap().title.parts().unwrap(), "de");

    let view = Command::view_of_reply("{op: 'say', text: 'he");
    assert_eq!(view.members["op"].value(), Some(&Json::from("say")));
    assert_eq!(view.members["text"].parts().unwrap().text, "he");
}
