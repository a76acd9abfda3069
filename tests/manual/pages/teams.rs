use contracts::triage::v2::Triage;
