//! Contracts for the tests of providers, and the bodies that each API would send.

mod contracts {
    driftlock::include_contracts!();
}
pub mod bodies;
pub mod counters;

pub use contracts::claim::v1::Claim;
pub use contracts::claim::v1::prompts::Revision1 as ClaimPrompt;
pub use contracts::expense::v1::Expense;
pub use contracts::order::v1::Order;
pub use contracts::outline::v1::Outline;
pub use contracts::sizes::v1::Sizes;
pub use contracts::sizes::v1::prompts::Revision1 as SizesPrompt;
pub use contracts::visit::v1::Visit;
pub use contracts::visit::v1::prompts::Revision1;

/// A valid `Visit`.
pub const VISIT: &str = r#"{"urgency": 2, "rooms": ["hall", "Küche 🍳"], "phone": null, "note": "a \"quoted\"\nline"}"#;
