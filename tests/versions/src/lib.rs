//! Contracts with several versions each.

driftlock::include_contracts!();
