//! The commands, as a user runs them.

mod accuracy;
mod causes;
mod commands;
mod export;
mod files;
mod fix;
mod init;
mod libraries;
mod manners;
mod published;
mod replay;
mod report;
mod tree;
mod versions;
mod yaml;
