use contracts::triage::v1::Triage;
fn send(_: &driftlock_llm::Request<Triage>) -> Result<driftlock_llm::Response, driftlock_llm::ProviderError> { given() }
let (export, rules): (driftlock::Export<Triage>, driftlock::Rules<Triage, str>) = given();
