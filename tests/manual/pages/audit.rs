let (telemetry, ledger): (driftlock_llm::Telemetry, driftlock_llm::ledger::Ledger) = given();
let (outcome, request_id): (driftlock_llm::Outcome<contracts::triage::v1::Triage>, &str) = given();
