//! Exports each case for each provider, and counts the outcomes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Context;
use clap::ValueEnum;
use driftlock::Provider;
use driftlock_build::{Arena, Exported, Fixes, Purpose, Schema, SchemaOptions};

use conformance::Case;

/// What is exported.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Text {
    /// The schema as it is
    Written,
    /// The schema after `fix`
    Fixed,
}

/// How often each provider and purpose had each outcome.
pub(crate) type Tally = BTreeMap<(Provider, &'static str), BTreeMap<&'static str, usize>>;

/// The outcome that fails the run.
pub(crate) const WRONG: &str = "WRONG";

pub(crate) fn run(case: &Case, folder: &Path, text: Text) -> anyhow::Result<Tally> {
    let path = folder.join("case/1.0.0.json");
    fs::create_dir_all(folder.join("case"))?;
    fs::write(&path, case.schema.get())?;
    fs::write(folder.join("driftlock.toml"), &case.settings)?;
    for file in (text == Text::Fixed).then(|| Fixes::find(folder).files).into_iter().flatten() {
        fs::write(file.path, file.text)?;
    }
    let arena = Arena::default();
    let Some(schema) = Schema::load(&arena, &path, &SchemaOptions::default()).value else {
        anyhow::bail!("cannot read {}", case.id)
    };
    let valid: Vec<_> =
        case.tests.iter().map(|test| test.data.get()).filter(|data| schema.validate(data).is_ok()).collect();

    let mut tally = Tally::new();
    for &provider in Provider::ALL {
        for (purpose, name) in [(Purpose::Output, "output"), (Purpose::Tool, "tool")] {
            let outcome = match schema.export(provider, purpose) {
                Ok(exported) => check(&exported, purpose, &valid, folder).map(|()| "exported"),
                Err(refusal) => refusal.snippet.map(|_| refusal.code).context("a refusal has no place"),
            };
            let outcome = outcome.inspect_err(|reason| eprintln!("{} for {provider}, {name}: {reason:#}", case.id));
            tally.entry((provider, name)).or_default().insert(outcome.unwrap_or(WRONG), 1);
        }
    }
    Ok(tally)
}

/// Holds what is sent against the provider's subset, and against the documents that it has to accept.
fn check(exported: &Exported, purpose: Purpose, valid: &[&str], folder: &Path) -> anyhow::Result<()> {
    let sent = serde_json::from_str(&exported.schema)?;
    export_tests::check_subset(exported.provider, purpose == Purpose::Tool, &sent).map_err(anyhow::Error::msg)?;
    let (arena, path) = (Arena::default(), folder.join("sent.json"));
    fs::write(&path, &exported.schema)?;
    let sent = Schema::load(&arena, &path, &SchemaOptions::default()).value.context("what is sent is no schema")?;
    for &document in valid {
        let answer = if exported.is_wrapped { format!(r#"{{"value":{document}}}"#) } else { document.to_owned() };
        sent.validate(answer).context("a valid document is refused")?;
    }
    Ok(())
}

/// Prints the sum of all tallies, and says whether nothing was wrong.
pub(crate) fn print_table(tallies: Vec<Tally>) -> bool {
    let mut total = Tally::new();
    for (row, outcomes) in tallies.into_iter().flatten() {
        for (outcome, count) in outcomes {
            *total.entry(row).or_default().entry(outcome).or_default() += count;
        }
    }
    for ((provider, purpose), outcomes) in &total {
        let outcomes: Vec<_> = outcomes.iter().map(|(outcome, count)| format!("{outcome} {count}")).collect();
        println!("{provider:16} {purpose:6}  {}", outcomes.join(", "));
    }
    total.values().all(|outcomes| !outcomes.contains_key(WRONG))
}
