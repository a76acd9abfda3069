//! Counts the tokens that it takes a llama.cpp server to mend one item of 50, by a whole re-ask and by local repair.
//!
//! ```sh
//! cargo run -p repair -- http://127.0.0.1:8080/v1
//! ```
//!
//! The first answer is planted, so that both ways start from the same fault. Only the re-ask goes to the model.

mod contracts {
    driftlock::include_contracts!();
}

use anyhow::Context;
use contracts::order::v1::Order;
use driftlock::{Contract, Rules};
use driftlock_llm::{Outcome, ProviderError, Recovery, Request, Response, State};

const COLOURS: [&str; 5] = ["red", "blue", "green", "black", "white"];
const THINGS: [&str; 10] = ["chair", "table", "lamp", "shelf", "mirror", "rug", "vase", "clock", "bench", "stool"];

/// The items that are misspelt, one in each run.
const FAULTS: [usize; 3] = [3, 25, 47];

fn quantity(index: usize) -> usize {
    index * 7 % 9 + 1
}

/// The order as JSON. The product at `fault` gets an `s` that the catalogue does not have.
fn answer(catalogue: &[String], fault: Option<usize>) -> String {
    let item = |(index, product)| {
        let ending = if fault == Some(index) { "s" } else { "" };
        format!(r#"{{"product": "{product}{ending}", "quantity": {}}}"#, quantity(index))
    };
    format!(r#"{{"items": [{}]}}"#, catalogue.iter().enumerate().map(item).collect::<Vec<_>>().join(", "))
}

fn planted(request: &Request<Order>, answer: &str) -> Response {
    let text = answer.replace('"', "\\\"");
    request.read(200, format!(r#"{{"choices": [{{"message": {{"content": "{text}"}}, "finish_reason": "stop"}}]}}"#))
}

fn post(url: &str, request: &Request<Order>) -> Result<Response, ProviderError> {
    let call = ureq::post(format!("{url}/chat/completions")).config().http_status_as_error(false).build();
    let mut response = call.content_type("application/json").send(request.body()).map_err(ProviderError::permanent)?;
    let body = response.body_mut().read_to_vec().map_err(ProviderError::transient)?;
    Ok(request.read(response.status().as_u16(), body))
}

fn verdict(outcome: Outcome<Order>, right: &Order) -> anyhow::Result<String> {
    let changed = outcome.attempts().last().map_or(0, |attempt| attempt.changed().len());
    Ok(match outcome.state {
        State::Accepted(answer) => format!("accepted, {}", if answer.value == *right { "right" } else { "wrong" }),
        State::Failed(failure) => return Err(failure.into()),
        state if changed == 0 => {
            format!("{}, {}", state.as_str(), state.failure().map_or("", |failure| failure.code()))
        }
        state => format!("{}, changed {changed} valid values", state.as_str()),
    })
}

fn main() -> anyhow::Result<()> {
    let url =
        std::env::args().nth(1).context("give the base URL of a llama.cpp server, such as http://127.0.0.1:8080/v1")?;
    let catalogue: Vec<_> = THINGS.iter().flat_map(|thing| COLOURS.map(|colour| format!("{colour} {thing}"))).collect();
    let lines: Vec<_> =
        catalogue.iter().enumerate().map(|(index, product)| format!("{} x {product}", quantity(index))).collect();
    let request = Request::new(Order::LLAMA_CPP).model("local").setting("temperature", 0).token_limit(1500);
    let request = request.user(format!("Write this order as JSON.\n\n{}", lines.join("\n")));
    let rules = Rules::<Order, [String]>::new().runtime_enum("catalogue", |catalogue| catalogue);
    let right = Order::from_json(&answer(&catalogue, None))?;

    println!("re-ask  item  input  output  outcome");
    for (way, is_local) in [("local", true), ("whole", false)] {
        for fault in FAULTS {
            let recovery = Recovery::new(request.clone()).rules(&rules, &catalogue).reasks(1);
            let mut first = Some(planted(&request, &answer(&catalogue, Some(fault))));
            let outcome = if is_local { recovery.local_repair() } else { recovery }
                .run(|request| first.take().map_or_else(|| post(url.trim_end_matches('/'), request), Ok));
            let usage = outcome.usage();
            println!("{way:6} {fault:5} {:6} {:7}  {}", usage.input, usage.output, verdict(outcome, &right)?);
        }
    }
    Ok(())
}
