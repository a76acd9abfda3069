//! Messages for people. They go to standard error, in colour only on a terminal.

use std::fmt::Display;
use std::io::Write;

use clap::builder::styling::{AnsiColor, Style};
use driftlock::__private::Printable;
use driftlock_build::{Colour, Diagnostic, Severity};

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();

fn say(text: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// A line in the manner of cargo's `Compiling ...`.
pub(crate) fn status(verb: &str, text: impl Display) {
    say(format_args!("{GOOD}{verb:>12}{GOOD:#} {}", Printable(&text.to_string())));
}

pub(crate) fn error(text: impl Display) {
    say(format_args!("{BAD}error{BAD:#}: {}", Printable(&text.to_string())));
}

pub(crate) fn failure(failure: &anyhow::Error) {
    error(format_args!("{failure:#}"));
}

/// Shows the diagnostics that matter at least as much as `least`.
pub(crate) fn diagnostics(diagnostics: &[Diagnostic], least: Severity) {
    for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.severity >= least) {
        say(format_args!("{}\n", diagnostic.render(Colour::Always)));
    }
}

/// Such as `1 error` or `3 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
