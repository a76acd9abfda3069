//! A tool set, and a handler that can be told how to misbehave.
//!
//! An effect is a line in a journal file. Nothing there keeps a line from being written twice.

mod journal;

use std::time::Duration;

use driftlock_llm::ToolCall;
use driftlock_llm::ledger::{Ledger, LedgerError};
use driftlock_llm::tools::{
    Cleared, Decision, Effect, Finding, Handle, Idempotent, Key, Principal, Session, ToolError, arguments,
};
pub use journal::Journal;

driftlock::include_contracts!();
pub use pay::v1::Pay;
pub use save::v1::Save;
pub use search::v1::{Folder, Search};
use slip::v1::Slip;
use sum::v1::Sum;
pub use tool_sets::{office, reading};
pub use total::v1::Total;

/// Stands for internal text, which no model may see.
pub const SECRET: &str = "db.internal:5432";

/// What a handler does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conduct {
    /// Its work.
    Work,
    /// Nothing, and it tells the model why.
    Decline,
    /// Nothing, because of an error.
    FailCleanly,
    /// It gives an error before the effect, without saying so.
    FailBefore,
    /// It gives an error after the effect.
    FailAfter,
    /// It panics after the effect.
    PanicAfter,
    /// It has its effect, and gives a result that breaks the contract.
    BreakResult,
    /// It waits, and then works.
    Wait(Duration),
    /// It has its effect and never returns.
    HangAfter,
    /// At this point it prints `paused`, and blocks its thread until a line comes on standard input.
    Pause(Point),
}

/// A point in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// Before the ledger is asked.
    Scope,
    /// After the claim.
    BeforeEffect,
    /// When the journal shows that the effect has begun.
    DuringEffect,
    /// Before the result is recorded.
    AfterEffect,
}

/// What a look-up says when the journal has no finished effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It rules the attempt out.
    RuleOut,
    /// It rules the attempt out unless the effect has begun.
    RuleOutUnlessBegun,
    /// It has not seen it.
    NotSeen,
    /// It panics.
    Panic,
}

/// The handler.
#[derive(Clone)]
pub struct Clerk {
    /// Whom it acts for. With an empty id, asking for it panics.
    pub principal: Principal<'static>,
    /// Whether its principal may write. `None` if that cannot be found out.
    pub may_write: Option<bool>,
    /// Goes before each key.
    pub key_prefix: &'static str,
    /// What its tools do.
    pub conduct: Conduct,
    /// What its look-ups say.
    pub verdict: Verdict,
    /// Its ledger.
    pub ledger: Ledger,
    /// Its effects.
    pub journal: Journal,
}

/// Opens the ledger at a PostgreSQL URL, or else in a file.
///
/// # Errors
///
/// When it cannot be opened.
pub async fn open(place: &str) -> Result<Ledger, LedgerError> {
    if place.starts_with("postgres://") { Ledger::postgres(place).await } else { Ledger::sqlite(place).await }
}

/// A call with an id.
#[must_use]
pub fn call(name: &str, arguments: &str) -> ToolCall {
    ToolCall { id: Some("call_1".to_owned()), name: name.to_owned(), arguments: arguments.to_owned() }
}

/// A call of `save` under a key.
#[must_use]
pub fn saving(key: &str) -> ToolCall {
    call("save", &format!(r#"{{"key":"{key}","text":"milk","weight":1500}}"#))
}

impl Clerk {
    /// A clerk that does its work.
    #[must_use]
    pub fn new(ledger: Ledger, journal: Journal) -> Self {
        let (principal, verdict) = (Principal { tenant: "acme", id: "ada" }, Verdict::RuleOutUnlessBegun);
        Self { principal, may_write: Some(true), key_prefix: "", conduct: Conduct::Work, verdict, ledger, journal }
    }

    fn reach(&self, point: Point) {
        if self.conduct == Conduct::Pause(point) {
            println!("paused");
            std::io::stdin().read_line(&mut String::new()).unwrap();
        }
    }

    fn write_scope(&self) -> Result<Decision, ToolError> {
        self.reach(Point::Scope);
        Ok(Decision::allow_if(self.may_write.ok_or(SECRET)?, "read-only user"))
    }

    async fn work(&self, effect: &Effect) -> Result<Slip, ToolError> {
        match self.conduct {
            Conduct::Decline => return Err(ToolError::declined("the <books> are closed")),
            Conduct::FailCleanly => return Err(ToolError::no_effect(SECRET)),
            Conduct::FailBefore => return Err(SECRET.into()),
            Conduct::Wait(duration) => tokio::time::sleep(duration).await,
            _ => {}
        }
        self.reach(Point::BeforeEffect);
        // As a request to another service would, which gives the gates a chance to stop it.
        tokio::task::yield_now().await;
        self.journal.begin(&effect.id);
        self.reach(Point::DuringEffect);
        let mark = format!("attempt-{}-in-{}", effect.attempt, std::process::id());
        self.journal.finish(&effect.id, &mark);
        self.reach(Point::AfterEffect);
        match self.conduct {
            Conduct::FailAfter => Err(std::io::Error::other(SECRET).into()),
            Conduct::PanicAfter => panic!("{SECRET}"),
            Conduct::BreakResult => Ok(slip(String::new())),
            Conduct::HangAfter => std::future::pending().await,
            _ => Ok(slip(mark)),
        }
    }

    fn find(&self, Effect { id, .. }: &Effect) -> Finding<Slip> {
        match (self.journal.mark_of(id), self.verdict) {
            (Some(mark), _) => Finding::Happened(slip(mark)),
            (None, Verdict::RuleOutUnlessBegun) if self.journal.has_begun(id) => Finding::NotSeen,
            (None, Verdict::RuleOut | Verdict::RuleOutUnlessBegun) => Finding::RuledOut,
            (None, Verdict::NotSeen) => Finding::NotSeen,
            (None, Verdict::Panic) => panic!("{SECRET}"),
        }
    }
}

fn slip(mark: String) -> Slip {
    Slip { mark, amount: driftlock::Omittable::Absent }
}

impl office::Handler for Clerk {}
impl reading::Handler for Clerk {}

impl Session for Clerk {
    fn principal(&self) -> Principal<'_> {
        assert!(!self.principal.id.is_empty(), "{SECRET}");
        self.principal
    }
}

impl Handle<Search> for Clerk {
    type WrittenFor = arguments!(Search { folder: "4f70a7", query: "876b46", limit: "2fcb53" });

    async fn scope(&self, arguments: &Search) -> Result<Decision, ToolError> {
        assert_ne!(arguments.query, "panic in scope", "{SECRET}");
        Ok(Decision::allow_if(arguments.folder != Folder::Payroll, "not in personnel"))
    }

    async fn run(&self, call: Cleared<'_, Search>) -> Result<String, ToolError> {
        match call.query.as_str() {
            "panic" => panic!("{SECRET}"),
            "fail" => Err(SECRET.into()),
            query => Ok(query.to_owned()),
        }
    }
}

impl Handle<Total> for Clerk {
    type WrittenFor = arguments!(Total { self: "5aa08a" });

    async fn scope(&self, _: &Total) -> Result<Decision, ToolError> {
        Ok(Decision::Allow)
    }

    async fn run(&self, call: Cleared<'_, Total>) -> Result<Sum, ToolError> {
        Ok(Sum(call.0.iter().sum()))
    }
}

macro_rules! writes {
    ($tool:ident $arguments:tt, $key:ident) => {
        impl Handle<$tool> for Clerk {
            type WrittenFor = arguments!($tool $arguments);

            async fn scope(&self, _: &$tool) -> Result<Decision, ToolError> {
                self.write_scope()
            }

            async fn run(&self, call: Cleared<'_, $tool>) -> Result<Slip, ToolError> {
                self.work(call.effect()).await
            }
        }

        impl Idempotent<$tool> for Clerk {
            fn ledger(&self) -> &Ledger {
                &self.ledger
            }

            fn key(&self, arguments: &$tool) -> Key {
                match arguments.$key.as_str() {
                    "per arguments" => Key::per_arguments("chat"),
                    "panic" => panic!("{SECRET}"),
                    key => Key::new([self.key_prefix, key].concat()),
                }
            }

            async fn look_up(&self, _: &$tool, effect: &Effect) -> Result<Finding<Slip>, ToolError> {
                Ok(self.find(effect))
            }
        }
    };
}

writes!(Save { key: "08d483", text: "283b32", weight: "b50ba0" }, key);
writes!(Pay { invoice: "488391", cents: "02f20b" }, invoice);
