//! `check_json`, and consumers that read text directly.

use std::borrow::Cow::Borrowed;
use std::collections::HashSet;
use std::panic::{RefUnwindSafe, UnwindSafe};

use contract_tests::direct::{Event, Headline, Link, Whole, assert_readings_agree};
use contract_tests::{order::v1::Order, thread::v1::Thread, ticket::v1::Ticket};
use driftlock::{Code, Contract, Json, Limits, Omittable::Present};

use crate::{ORDER, TICKET, at, issues};

const THREAD: &str = r#"{"title":"Leak","code":"a/b","note":"wet","votes":3,"state":"open","tags":["x","y"],"floors":[1,-2,0],"counts":{"p":1,"q":2},"place":["hall",2,null],"events":[{"kind":"lock","by":"x"},{"to":"attic","kind":"move","why":"dry"},"seen"],"link":{"url":"u","id":1},"other":{"a":[1,{"b":2,"c":3}],"d":1e9},"more":true}"#;
/// The properties whose keywords need a value built or parsed.
const COSTLY: &str = r#"{"owner":"ada","posts":[{"text":"hi","likes":1,"reply":{"text":"yo"}},{"text":"hi","likes":2,"reply":{"text":"yo"}}],"#;

fn allocations(run: impl FnOnce()) -> u64 {
    allocation_counter::measure(run).count_total
}

#[test]
fn a_valid_document_is_checked_without_an_allocation() {
    let keys: Vec<_> = (0..400).map(|key| format!(r#""https://example.org/{key}/index.html":1"#)).collect();
    let escaped = THREAD.replace("a/b", r"\u00e9\/").replace("open", r"ferm\u00e9").replace("Leak", r"\ud83d\ude00\n");
    for text in [THREAD, &escaped.replace("votes", r"vot\u0065s"), &THREAD.replace(r#""p":1"#, &keys.join(", "))] {
        assert_eq!(allocations(|| Thread::check_json(text).unwrap()), 0, "{text}");
    }
    assert_eq!(allocations(|| Ticket::check_json(TICKET).and(Order::check_json(ORDER)).unwrap()), 0);
}

#[test]
fn unique_items_are_compared_as_json_without_being_built() {
    let with = |posts: &str| THREAD.replacen('{', &format!(r#"{{"posts":[{{"text":"hi","likes":10}},{posts}],"#), 1);
    let (distinct, repeated) = (with(r#"{"text":"hi","likes":11}"#), with(r#"{ "likes": 1e1, "text": "h\u0069" }"#));
    assert_eq!(allocations(|| Thread::check_json(&distinct).unwrap()), 0);
    assert_eq!(issues(Thread::check_json(&repeated)), [at("/posts/1", Code::UniqueItems)]);

    let one_float = THREAD.replace("-2,0]", "1152921504606846976,1152921504606846977]");
    assert!(matches!(Headline::from_json(&one_float).unwrap().title, Borrowed("Leak")));
    let mut thread = Thread::from_json(&distinct).unwrap();
    thread.posts.as_mut().present().unwrap()[1].likes = Present(10);
    assert_eq!(issues(thread.to_json()), [at("/posts/1", Code::UniqueItems)]);
}

#[test]
fn a_consumer_builds_only_its_own_fields() {
    assert_eq!(allocations(|| assert_eq!(Headline::from_json(THREAD).unwrap().score.votes, 3)), 0);
    let escaped = THREAD.replace("Leak", r"Le\u0061k");
    assert_eq!(allocations(|| assert_eq!(Headline::from_json(&escaped).unwrap().title, "Leak")), 1);
}

#[test]
fn strings_are_borrowed_at_any_depth() {
    let text = THREAD.replacen('{', COSTLY, 1);
    let thread = Whole::from_json(&text).unwrap();
    assert!(matches!((thread.title.0, thread.code), (Borrowed("Leak"), Some(Borrowed("a/b")))));
    assert!(matches!((thread.note, thread.owner), (Some(Some(Borrowed("wet"))), Some(Borrowed("ada")))));
    assert!(matches!(thread.tags[..], [Borrowed("x"), Borrowed("y")]));
    assert!(matches!(thread.counts.present().unwrap().pop_last(), Some((Borrowed("q"), 2))));
    assert!(matches!(thread.posts.present().unwrap().remove(1).reply.unwrap().text, Borrowed("yo")));
    assert!(matches!(thread.link, Present(Link::Long { url: Present(Borrowed("u")) })));
    assert!(matches!(
        thread.events.present().unwrap()[..],
        [Event::Lock, Event::Move { to: Borrowed("attic") }, Event::String(Borrowed("seen"))]
    ));
}

#[test]
fn what_is_not_built_is_still_enforced() {
    let cases = [
        (r#""y"]"#, r#""\u0078"]"#, at("/tags/1", Code::UniqueItems)),
        ("-2,0]", "-0,0]", at("/floors/2", Code::UniqueItems)),
        ("-2,0]", "1.0]", at("/floors/1", Code::UniqueItems)),
        ("-2,0]", "9223372036854775808]", at("/floors/1", Code::IntegerRange)),
        (r#""q""#, r#""\u0070""#, at("/counts/p", Code::DuplicateKey)),
        (r#""c":3"#, r#""b":3"#, at("/other/a/1/b", Code::DuplicateKey)),
        (r#""more""#, r#""other""#, at("/other", Code::DuplicateKey)),
        ("dry", r"\ud83d", at("/events/1/why", Code::LoneSurrogate)),
        ("a/b", r"a\u0041", at("/code", Code::Pattern)),
    ];
    for (from, to, issue) in cases {
        let text = THREAD.replace(from, to);
        assert_eq!(issues(Headline::from_json(&text)), [issue], "{text}");
        assert_readings_agree(&text);
    }
}

#[test]
fn a_value_that_a_variant_cannot_hold_goes_to_no_other_variant() {
    let text = THREAD.replace(r#"{"url":"u","id":1}"#, r#"{"id":300}"#);
    assert_eq!(issues(Whole::from_json(&text)), [at("/link/id", Code::Unrepresentable)]);
}

#[test]
fn a_failed_conversion_has_the_issue_that_try_from_gives() {
    // Only the second variant can hold this size, though the schemas of both accept it.
    let text = THREAD.replace(r#""votes":3"#, r#""sizes":[1e30],"votes":300"#);
    assert_eq!(issues(Whole::from_json(&text)), [at("/votes", Code::Unrepresentable)]);
    assert_readings_agree(&text);
}

#[test]
fn direct_readings_agree_with_from_json_on_edited_documents() {
    const PIECES: &str = r#"null 0 -0 1.0 300 1e999 true [] {} "" "x" "\u0078" "nobody" "lock" "move" "id" "url" "text" "kind" "note" "p" "fermé" "\ud83d\ude00\ud83d\ude00" "\x" "0123456789a\n" "0123456789ab\n" {"id":1} {"text":"yo"} , :"#;
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let whole = THREAD.replacen('{', COSTLY, 1);
    let is_sign = |letter| "{}[],:".contains(letter);
    let tokens: Vec<_> = whole
        .split_inclusive(is_sign)
        .flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.len() - 1)))
        .filter(|token| !token.is_empty())
        .collect();
    let (mut random, mut valid) = (fastrand::Rng::with_seed(21), 0);
    for _ in 0..3_000 {
        let mut edited = tokens.clone();
        for _ in 0..random.usize(1..3) {
            let place = random.usize(1..edited.len() - 4);
            match random.u8(..8) {
                0 => edited.insert(place, " \n"),
                1 => drop(edited.drain(place..place + 4)),
                _ if edited[place].starts_with(is_sign) => {}
                2 => edited[place] = tokens[random.usize(..tokens.len())],
                _ => edited[place] = pieces[random.usize(..pieces.len())],
            }
        }
        let text = edited.concat();
        assert_readings_agree(&text);
        valid += usize::from(text != whole && Thread::check_json(&text).is_ok());
    }
    assert!((300..2_000).contains(&valid), "{valid} edited documents were valid, which tests little");
}

#[test]
fn an_open_object_is_built_when_it_is_used() {
    let inner = format!(r#"{{"z":[{}{{}}],"a":{{"n":1.50}}}}"#, r#"{"k":"v"},"#.repeat(100));
    let text = THREAD.replace(r#""more":true"#, &format!(r#""more":{inner}"#));
    let read = |text| allocations(|| drop(Thread::from_json(text).unwrap()));
    assert_eq!(read(&text), read(THREAD) + 2);

    let (mut thread, built) = (Thread::from_json(&text).unwrap(), Json::from_json(&inner).unwrap());
    assert_eq!(thread.clone().extra["more"], built);
    assert!(thread.to_json().unwrap().contains(r#""more":{"a":{"n":1.50},"z":[{"k":"v"},"#));
    let Some(Json::Object(members)) = thread.extra.get_mut("more") else { panic!("no object") };
    assert!(members.remove("z").is_some());
    assert!(thread.to_json().unwrap().contains(r#""more":{"a":{"n":1.50}},"#));
}

#[test]
fn an_open_object_is_built_at_once_where_the_stack_is_short() {
    let allocations_on_use = |limits| {
        let thread = Thread::from_json_within(THREAD, limits).unwrap();
        allocations(|| assert!(thread.extra["other"].get("d").is_some()))
    };
    assert_ne!(allocations_on_use(Limits::STANDARD), 0);
    assert_eq!(allocations_on_use(Limits::STANDARD.with_max_stack(128 << 10)), 0);
}

#[test]
fn an_open_object_is_a_plain_value() {
    fn other(thread: &Thread) -> &(impl Send + Sync + UnwindSafe + RefUnwindSafe + Clone + Into<Json>) {
        &thread.extra["other"]
    }
    let thread = Thread::from_json(THREAD).unwrap();
    // clippy must not take it for a key that can change.
    let seen: HashSet<Json> = HashSet::from([other(&thread).clone().into()]);
    assert!(seen.contains(&Json::from_json(r#"{"d":1e9,"a":[1,{"c":3,"b":2}]}"#).unwrap()));
}
