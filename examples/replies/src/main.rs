//! Reads a model's replies about a refund: whole, streamed, in part, and against the customer's email.

mod contracts {
    driftlock::include_contracts!();
}

use contracts::refund::v1::{Line, Refund};
use driftlock::{Contract, Event, Mode, PartialView, Rejection, Route, Rules};

struct Request {
    email: &'static str,
    ordered: &'static [&'static str],
}

const REQUEST: Request = Request {
    email: "Hello,\nthe box was crushed and both mugs are cracked. The teapot lost its lid.",
    ordered: &["mug", "teapot"],
};

const REPLY: &str = r#"<think>Perhaps {"reason": "late"}? No, things are broken.</think>
Here is the request:
```json
{
  reason: 'damaged',
  "evidence": "both mugs are cracked", // their words
  "lines": [{"article": "mug", "count": 2}, {"article": "teapot", "count": 1},]
}
```"#;

fn main() -> Result<(), Rejection> {
    read_whole()?;
    stream()?;
    stop_early();
    show_what_is_usable();
    apply_rules()
}

fn read_whole() -> Result<(), Rejection> {
    let reply = Refund::from_reply(REPLY)?;
    println!("{:?}", reply.value);
    for repair in &reply.repairs {
        println!("  mended {repair}");
    }
    Ok(())
}

fn stream() -> Result<(), Rejection> {
    println!("\nStreaming");
    let mut stream = Refund::stream_with_view(Mode::FreeText);
    for chunk in REPLY.as_bytes().chunks(24) {
        for event in stream.push(chunk) {
            match event {
                Event::Item(item) if item.list() == "/lines" => println!("  {:?}", item.parse::<Line>()?),
                Event::Restart => println!("  that was a draft"),
                _ => {}
            }
        }
        if let (Some(so_far), None) = (stream.view().evidence.parts(), stream.view().evidence.value()) {
            println!("  evidence so far: {so_far:?}");
        }
    }
    println!("  finished with {} lines", stream.finish()?.value.lines.len());
    Ok(())
}

fn stop_early() {
    let reply = r#"{"reason": "broken", "evidence": "the box was crushed", "lines": []}"#;
    let mut stream = Refund::stream(Mode::Bare);
    let violation =
        reply.as_bytes().chunks(4).flat_map(|chunk| stream.push(chunk)).find_map(|event| event.violation().cloned());
    if let Some(issue) = violation {
        println!("\nStopped after {} of {} bytes: {issue}", stream.text().len(), reply.len());
    }
}

fn show_what_is_usable() {
    let view =
        Refund::view_of_reply(r#"{"reason": "damaged", "lines": [{"article": "mug", "count": "2"}, {"article": "tea"#);
    println!("\nFor a person to finish\n  reason: {:?}\n  evidence: {:?}", view.reason, view.evidence);
    for line in view.lines.parts().into_iter().flat_map(|lines| lines.iter()) {
        println!("  line: {line:?}");
    }
}

fn apply_rules() -> Result<(), Rejection> {
    let rules = Rules::<Refund, Request>::new().source("email", |request| request.email).rule(
        "was_ordered",
        |refund, request, findings| {
            for (index, line) in refund.lines.iter().enumerate() {
                if !request.ordered.contains(&line.article.as_str()) {
                    findings.report(
                        Route::AskUser,
                        &format!("/lines/{index}/article"),
                        "an ordered article",
                        "another",
                    );
                }
            }
        },
    );
    for quote in rules.read(REPLY, &REQUEST)?.quotes {
        println!("\n{} is in the {} at {}", quote.path, quote.source, quote.position);
    }
    let made_up = REPLY.replace("both mugs are cracked", "all is in pieces").replace("teapot", "kettle");
    if let Err(rejection) = rules.read(&made_up, &REQUEST) {
        println!("{}\nNext: {:?}", rejection.detailed(), rejection.route());
    }
    Ok(())
}
