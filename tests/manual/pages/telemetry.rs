use contracts::triage::{v1, v2};
let (outcome, upgraded): (driftlock_llm::Outcome<v1::Triage>, driftlock::Traced<v2::Triage>) = given();
let (response, results): (driftlock_llm::Response, Vec<driftlock_llm::tools::ToolOutcome>) = given();
