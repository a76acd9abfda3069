//! `#[handler]` keeps the check of the arguments, and names a method that it does not know.

use drift_tests::read_note::v2::ReadNote;
use driftlock_llm::tools::handler;

struct Desk;

#[handler]
impl Desk {
    fn principal(&self) -> (&str, &str) {
        ("acme", "ada")
    }
}

#[cfg(test)]
#[handler(ReadNote { folder: "793adf", title: "d13c17" })]
impl Desk {
    fn scope(&self, _: &ReadNote) -> bool {
        true
    }

    fn run(&self, note: &ReadNote) -> std::io::Result<String> {
        Ok(note.title.clone())
    }
}

#[cfg(not(test))]
#[handler(ReadNote { title: "d13c17" })]
//~ error: the argument `folder` of read_note 2.0.0 is new to this handler, or has changed
//~   help: see that `scope` and `run` deal with it, then write `folder: "793adf"`
impl Desk {
    fn scope(&self, _: &ReadNote) -> bool {
        true
    }

    fn run(&self, note: &ReadNote) -> std::io::Result<String> {
        Ok(note.title.clone())
    }

    fn lookup(&self) {}
    //~ error: `lookup` is no method of a handler, which has `scope`, `run`, `ledger`, `key` and `look_up`
}

#[cfg(not(test))]
#[handler(ReadNote)]
impl Desk {}
//~ error: the block of a tool set needs a `principal`; for a tool's methods, put braces after its name, as in `#[handler(Refund {})]`
