use contracts::triage::v1::Triage;
fn post(_: &str, _: String) -> std::io::Result<(u16, Vec<u8>)> { given() }
fn dispatch(_: Triage) {}
let (ticket, url, chunks): (&str, &str, Vec<Vec<u8>>) = given();
