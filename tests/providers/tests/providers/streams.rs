//! Streams, however they are split, saved or cut.

use std::io::Write;

use driftlock::Provider::{self, Gemini, OllamaNative, OpenAi, OpenAiResponses};
use driftlock_llm::{EventStream, Response};
use provider_tests::VISIT;
use provider_tests::bodies::{APIS, events, normal_stop, streamed, whole};
use serde_json::json;

use crate::outcome;

fn good(provider: Provider) -> String {
    streamed(provider, VISIT, normal_stop(provider))
}

#[test]
fn every_split_and_line_end_gives_the_same_text() {
    let mut random = fastrand::Rng::with_seed(1);
    for provider in APIS {
        let clean = good(provider);
        let mut forms = vec![clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}\n{clean}")];
        forms.extend([clean.trim_end().to_owned(), clean.replace("data: ", "data:")]);
        if provider != OllamaNative {
            forms.push(format!(": keep alive\n\n{}", clean.replace("data: {", "id: 1\ndata: {\ndata: ")));
        }
        for form in forms {
            for longest in [1, 7, 5000] {
                let (mut stream, mut shown, mut rest) =
                    (EventStream::new(provider, 200), String::new(), form.as_bytes());
                while !rest.is_empty() {
                    let (chunk, after) = rest.split_at(random.usize(..=longest.min(rest.len())));
                    shown += stream.push(chunk);
                    rest = after;
                }
                let response = stream.finish();
                assert_eq!((outcome(&response).as_str(), shown.as_str()), ("value", VISIT), "{provider}: {form}");
            }
        }
    }
}

#[test]
fn a_stream_that_ends_before_its_stop_reason_is_interrupted() {
    for provider in APIS {
        let stream = streamed(provider, "[1]", normal_stop(provider));
        let stop_at = stream.rfind(&format!("\"{}\"", normal_stop(provider))).unwrap();
        let end_of_event = stop_at + stream[stop_at..].find('\n').unwrap();
        for end in "event: ".len()..end_of_event {
            let mut reader = EventStream::new(provider, 200);
            reader.write_all(&stream.as_bytes()[..end]).unwrap();
            assert_eq!(outcome(&reader.finish()), "interrupted", "{provider}: {}", &stream[..end]);
        }
    }
}

#[test]
fn a_late_filter_outranks_a_normal_end_and_not_the_other_way() {
    let finish = |reason| json!({"choices": [{"delta": {"content": VISIT}, "finish_reason": reason}]});
    for reasons in [["stop", "content_filter"], ["content_filter", "stop"], ["length", "content_filter"]] {
        assert_eq!(outcome(&Response::read(OpenAi, 200, events(&reasons.map(finish)))), "blocked");
    }
}

#[test]
fn a_stop_reason_that_more_text_follows_was_no_end() {
    let chunk =
        |text: &str, reason: Option<&str>| json!({"choices": [{"delta": {"content": text}, "finish_reason": reason}]});
    let after = |last| outcome(&Response::read(OpenAi, 200, events(&[chunk(VISIT, Some("stop")), last])));
    assert_eq!(after(chunk(" No, wait", None)), "interrupted");
    assert_eq!([after(chunk("", None)), after(chunk(" Done.", Some("stop")))], ["value", "value"]);
}

#[test]
fn the_last_event_of_responses_does_not_undo_a_refusal() {
    let end = json!({"type": "response.completed", "response": whole(OpenAiResponses, VISIT, "completed")});
    let stream = events(&[json!({"type": "response.refusal.delta", "delta": "No."}), end]);
    assert_eq!(outcome(&Response::read(OpenAiResponses, 200, stream)), "refusal");
}

#[test]
fn a_count_of_nothing_is_no_count() {
    let stream = |usages: &[_]| good(OpenAi) + &events(usages);
    let output = |stream| Response::read(OpenAi, 200, stream).usage().map(|usage| usage.output);
    assert_eq!(output(stream(&[json!({"usage": {}}), json!({"usage": {"completion_tokens": 0}})])), Some(12));
    assert_eq!(output(stream(&[json!({"usage": {"completion_tokens": 14.0}})])), Some(14));
}

#[test]
fn a_whole_body_may_come_in_place_of_a_stream_in_any_layout() {
    for provider in APIS {
        let body = whole(provider, VISIT, normal_stop(provider));
        for text in [format!("{body}"), format!("\u{feff}{body:#}\n").replace('\n', "\r\n")] {
            let mut stream = EventStream::new(provider, 200);
            text.as_bytes().chunks(1).for_each(|byte| stream.write_all(byte).unwrap());
            assert_eq!(outcome(&stream.finish()), "value", "{provider}: {text}");
        }
    }
}

#[test]
fn only_the_first_of_several_choices_is_read() {
    let piece = |index: u8, text: &str| json!({"choices": [{"index": index, "delta": {"content": text}}]});
    let finish = |index: u8, reason: &str| json!({"choices": [{"index": index, "finish_reason": reason}]});
    let stream =
        events(&[piece(1, "x"), piece(0, "a"), piece(1, "y"), piece(0, "b"), finish(1, "length"), finish(0, "stop")]);
    let response = Response::read(OpenAi, 200, stream);
    assert_eq!((response.raw_text(), response.stop_reason()), ("ab", Some("stop")));
}

#[test]
fn events_that_a_client_has_split_are_read_too() {
    let mut stream = EventStream::new(OpenAi, 200);
    let shown: String = good(OpenAi)
        .lines()
        .filter_map(|line| Some(stream.push_event(line.strip_prefix("data: ")?).to_owned()))
        .collect();
    assert_eq!((outcome(&stream.finish()).as_str(), shown.as_str()), ("value", VISIT));
}

#[test]
fn gemini_may_stream_as_one_array() {
    let (start, end) = VISIT.split_at(10);
    let body = json!([{"candidates": [{"content": {"parts": [{"text": start}]}}]}, whole(Gemini, end, "STOP")]);
    assert_eq!(outcome(&Response::read(Gemini, 200, body.to_string())), "value");
}

#[test]
fn reasoning_without_end_is_refused_at_the_limit() {
    let event = events(&[json!({"choices": [{"delta": {"reasoning": "a".repeat(1 << 20)}}]})]);
    let mut stream = EventStream::new(OpenAi, 200);
    for _ in 0..70 {
        stream.push(&event);
    }
    assert!(stream.finish().text().unwrap_err().to_string().ends_with("longer than 67108864 bytes"));
}

#[test]
fn a_line_without_end_is_refused_at_the_limit() {
    for start in ["data: ", "<html>"] {
        let mut stream = EventStream::new(OpenAi, 200);
        stream.push(start);
        let filler = vec![b'a'; 1 << 20];
        for _ in 0..70 {
            stream.push(&filler);
        }
        assert!(stream.finish().text().unwrap_err().to_string().ends_with("longer than 67108864 bytes"));
    }
}
