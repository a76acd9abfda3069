//! The build step that turns versioned JSON Schema files into strict Rust types.
//!
//! Most users need one line, in `build.rs`:
//!
//! ```no_run
//! driftlock_build::compile("schemas");
//! ```
//!
//! [`Project`] and [`Schema`] are the same pipeline for tools that report in their own way.

mod argument;
mod build_script;
#[cfg(feature = "tooling")]
mod bundle;
mod checks;
mod components;
mod diagnostic;
mod diff;
mod emit;
mod project;
mod providers;
#[cfg(feature = "tooling")]
mod review;
mod schema;
mod standalone;
#[cfg(feature = "tooling")]
mod tooling;
mod types;
mod versions;

pub use argument::SchemaOptions;
pub use build_script::compile;
#[cfg(feature = "tooling")]
pub use bundle::{Bundled, bundle};
pub use diagnostic::{Colour, Diagnostic, Level, Lint, Severity, Snippet};
pub use project::{Arena, Checked, Project};
pub use providers::export::{Counts, Exported, Moved, Purpose};
#[cfg(feature = "tooling")]
pub use review::{Base, Status, VersionChange};
pub use schema::load::yaml::{is_yaml, validate_yaml};
pub use schema::load::{BadVersion, Bump, Formats, Numbering, Source, Version};
pub use schema::search::Verdict;
pub use standalone::Schema;
#[cfg(feature = "schemars")]
pub use tooling::adopt::{Difference, assert_matches_contract, differences, write_first_schema};
#[cfg(feature = "tooling")]
pub use tooling::{
    catalog::{Fit, ListedRoot, ListedTool, ListedVersion, Listing, Property, Stage},
    fix::{Fix, FixedFile, Fixes},
    sample::{NoSample, sample},
    specimens::{Flaw, Specimen, specimens, specimens_of},
    survey::{Placement, Proposal, Survey},
};
pub use types::coverage::Coverage;
pub use versions::compat::{Change, ChangeKind, Comparison, DefinitionVerdicts, Rollout};
pub use versions::history::Release;
pub use versions::lock::{LOCK_FILE, locked_files};
