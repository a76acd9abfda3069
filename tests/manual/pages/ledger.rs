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
    type WrittenFor = tools::arguments!(Refund { order: "85ede5", cents: "de1ddc" });
    async fn scope(&self, _: &Refund) -> Result<Decision, tools::ToolError> { given() }
    async fn run(&self, _: Cleared<'_, Refund>) -> Result<Receipt, tools::ToolError> { given() }
}
