//! Raw replies, through generated types. The replies are model-labelled.

mod accepted;
mod build_checks;
mod harness;
mod large;
mod long_keys;
mod probe;
mod properties;
mod quotes;
mod refused;
mod reports;
mod rules;
mod sensitive;
mod streams;
mod views;
