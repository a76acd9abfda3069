use contracts::triage::v1::Triage;
fn post(_: &str, _: String) -> std::io::Result<(u16, Vec<u8>)> { given() }
fn dispatch(_: Triage) {}
fn run_tools<T>(_: &[driftlock_llm::ToolCall]) -> Vec<T> { given() }
let (ticket, url, chunks): (&str, &str, Vec<Vec<u8>>) = given();
