//! Versions from the user's side: the lock, comparisons, numbers, migrations and prompts.

mod changes;
mod consumers;
mod folder;
mod growth;
mod int32;
mod lock;
mod migrations;
mod mutations;
mod numbers;
mod open_enums;
mod patches;
mod prompts;
mod renames;
mod replay;
mod safeguards;
mod stamps;
mod tools;
mod upstream;
mod verdicts;
