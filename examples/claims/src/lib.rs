//! An insurer's service: it reads a claim from a letter, and settles it with a payment that a person confirms.
//!
//! `service.rs` is the glue, and `http.rs` a client. `mocks` stands for the rest of the company, and for the models.

mod contracts {
    driftlock::include_contracts!();
}
mod http;
pub mod mocks;
#[expect(clippy::missing_errors_doc, reason = "an example, whose errors are those of its storage")]
mod service;

pub use service::Desk;
