//! The commands, as a user runs them.

mod commands;
mod fix;
mod init;
mod replay;
mod tree;
mod versions;
