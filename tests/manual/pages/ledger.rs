use driftlock_llm::tools::{self, Cleared, Decision};
use support_desk::{receipt::v1::Receipt, refund::v1::Refund};
struct Desk { ledger: driftlock_llm::ledger::Ledger }
impl Desk {
    async fn find_payment(&self, _: &str) -> std::io::Result<Option<Receipt>> { given() }
}
impl tools::Session for Desk {
    fn principal(&self) -> tools::Principal<'_> { given() }
}
impl tools::Handle<Refund> for Desk {
    async fn scope(&self, _: &Refund) -> Result<Decision, tools::Failure> { given() }
    async fn run(&self, _: Cleared<'_, Refund>) -> Result<Receipt, tools::Failure> { given() }
}
