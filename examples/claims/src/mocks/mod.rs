//! Stand-ins for the company's records and queues, its bank and its models. All they keep is in one folder.

mod bank;
mod models;

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use driftlock::Contract;

pub use self::bank::Bank;
pub use self::models::Models;
use crate::contracts::claim::v1::Claim;

/// The letter that the scripted models know.
pub const LETTER: &str = "About policy P-1042: a pipe burst on Monday. It ruined the oak\n\
    floor (1,200 euros) and my wheelchair (450 euros).";

/// The account that the customer names.
pub const ACCOUNT: &str = "NL91TEST0417164300";

/// What the web server has received about a claim, from someone whom it has authenticated.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the fields are those of the approver's form")]
pub enum Input<'a> {
    /// A job starts the settlement, or tries again.
    GoOn,
    /// The customer writes.
    Message(&'a str),
    /// An approver says yes to the payment with this digest.
    Yes { digest: &'a str, person: &'a str },
    /// An approver says no.
    No { digest: &'a str, person: &'a str },
}

/// One claim in the company's systems.
pub struct Case {
    pub(crate) folder: PathBuf,
    pub(crate) id: String,
    pub(crate) tenant: String,
    pub(crate) customer: String,
    /// The policies that the customer holds.
    pub policies: Vec<String>,
    /// The providers.
    pub models: Models,
    /// Where payments go.
    pub bank: Bank,
    /// The number of the reply that is on the customer's screen.
    shown: Mutex<u32>,
}

impl Case {
    /// The claim with this id, with models that follow a script.
    #[must_use]
    pub fn new(folder: &Path, id: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            id: id.to_owned(),
            tenant: "harbour-mutual".to_owned(),
            customer: "customer-7".to_owned(),
            policies: vec!["P-1042".to_owned()],
            models: Models::Scripted { down: Vec::new() },
            bank: Bank::at(folder),
            shown: Mutex::new(0),
        }
    }

    /// What has been sent to people and queues so far, each as `whom: what`.
    #[must_use]
    pub fn outbox(&self) -> Vec<String> {
        fs::read_to_string(self.path("outbox")).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// The digest in the last form that an approver was sent.
    #[must_use]
    pub fn digest_to_approve(&self) -> Option<String> {
        self.outbox().iter().rev().find_map(|line| Some(line.strip_prefix("approver: ")?.split(' ').next()?.to_owned()))
    }

    /// The replies that the customer has watched arrive, one to a line.
    #[must_use]
    pub fn screen(&self) -> String {
        fs::read_to_string(self.path("screen")).unwrap_or_default()
    }

    pub(crate) fn show(&self, reply: u32, text: &str) {
        let is_new = self.shown.lock().is_ok_and(|mut shown| std::mem::replace(&mut *shown, reply) != reply);
        // A preview that is lost does no harm.
        let _ = append(&self.path("screen"), &format!("{}{text}", if is_new { "\n" } else { "" }));
    }

    pub(crate) fn file(&self, claim: &Claim) -> Result<()> {
        Ok(fs::write(self.path("claim"), claim.to_json()?)?)
    }

    pub(crate) fn claim(&self) -> Result<Claim> {
        Ok(Claim::from_json(&fs::read_to_string(self.path("claim")).context("no claim has been filed")?)?)
    }

    pub(crate) fn terms_of(&self, policy: &str) -> Result<String> {
        let held = self.policies.iter().find(|held| *held == policy).context("there is no such policy")?;
        Ok(format!("{held} covers water damage in full."))
    }

    pub(crate) fn stored_conversation(&self) -> Result<Option<String>> {
        match fs::read_to_string(self.path("conversation")) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            stored => Ok(Some(stored?)),
        }
    }

    pub(crate) fn store_conversation(&self, json: &str) -> Result<()> {
        Ok(fs::write(self.path("conversation"), json)?)
    }

    pub(crate) fn ask_customer(&self, question: &str) -> Result<()> {
        self.send("customer", question)
    }

    pub(crate) fn ask_approver(&self, digest: &str, arguments: &str) -> Result<()> {
        self.send("approver", &format!("{digest} {arguments}"))
    }

    pub(crate) fn retry_later(&self, why: &str) -> Result<()> {
        self.send("retry queue", why)
    }

    pub(crate) fn send_to_review(&self, why: &str) -> Result<()> {
        self.send("review queue", why)
    }

    pub(crate) fn close(&self, message: &str) -> Result<()> {
        self.send("closed", message)
    }

    fn send(&self, whom: &str, what: &str) -> Result<()> {
        append(&self.path("outbox"), &format!("{whom}: {}\n", what.replace(char::is_control, " ")))
    }

    fn path(&self, kind: &str) -> PathBuf {
        self.folder.join(format!("{}.{kind}", self.id))
    }
}

fn append(path: &Path, text: &str) -> Result<()> {
    Ok(OpenOptions::new().create(true).append(true).open(path)?.write_all(text.as_bytes())?)
}
