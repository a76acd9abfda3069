use contracts::triage::v1::Triage;
use driftlock_llm::{Failure, Request, ToolCall};
fn post(_: &str, _: String) -> std::io::Result<(u16, Vec<u8>)> { given() }
fn dispatch(_: Triage) {}
fn run_tools(_: Vec<ToolCall>) {}
fn queue_for_a_person(_: Failure) {}
let (ticket, url, request, rules): (&str, &str, Request<Triage>, driftlock::Rules<Triage, str>) = given();
fn try_again_later() {}
fn url_of(_: driftlock::Provider) -> &'static str { given() }
