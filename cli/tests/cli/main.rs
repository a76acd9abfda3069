//! The commands, as a user runs them.

mod accuracy;
mod base;
mod bundle;
mod causes;
mod checked_in;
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
mod sample;
mod tree;
mod versions;
mod yaml;
