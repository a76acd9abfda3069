//! Contracts in every draft, with references of every kind.

driftlock::include_contracts!();
