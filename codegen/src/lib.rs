//! The build step that turns versioned JSON Schema files into strict Rust types.

mod pattern;
