use driftlock_llm::tools::{Effect, Finding, Idempotent, Key, Tool};
use support_desk::{create_ticket::v1::CreateTicket, find_order::v1::FindOrder, order::v1::Order};
use support_desk::{refund::v1::Refund, tool_sets::support};
struct Desk { tenant: String, user: String }
impl Desk {
    async fn owner_of(&self, _: &str) -> std::io::Result<String> { given() }
    async fn load(&self, _: &str) -> std::io::Result<Order> { given() }
}
macro_rules! handled {
    ($handler:ident: $($tool:ident $arguments:tt),*) => {$(
        const _: () = {
            use driftlock_llm::tools::{Cleared, Decision, ToolError, Handle};
            impl Handle<$tool> for $handler {
                type WrittenFor = driftlock_llm::tools::arguments!($tool $arguments);
                async fn scope(&self, _: &$tool) -> Result<Decision, ToolError> { given() }
                async fn run(&self, _: Cleared<'_, $tool>) -> Result<<$tool as Tool>::Output, ToolError> { given() }
            }
            impl Idempotent<$tool> for $handler {
                fn ledger(&self) -> &driftlock_llm::ledger::Ledger { given() }
                fn key(&self, _: &$tool) -> Key { given() }
                async fn look_up(&self, _: &$tool, _: &Effect) -> Result<Finding<<$tool as Tool>::Output>, ToolError> { given() }
            }
        };
    )*};
}
struct Till { tenant: String, user: String, orders: Vec<String>, ledger: driftlock_llm::ledger::Ledger }
use support_desk::receipt::v1::Receipt;
async fn pay(_: &str, _: i64) -> std::io::Result<Receipt> { given() }
async fn find(_: &str) -> std::io::Result<Option<Receipt>> { given() }
#[driftlock_llm::tools::handler(FindOrder { order: "85ede5" })]
impl Till {
    fn scope(&self, _: &FindOrder) -> bool { given() }
    fn run(&self, _: &FindOrder) -> std::io::Result<Order> { given() }
}
handled!(Till: CreateTicket { order: "85ede5", summary: "94c458" });
handled!(Desk: CreateTicket { order: "85ede5", summary: "94c458" }, Refund { order: "85ede5", cents: "de1ddc" });
let ledger: driftlock_llm::ledger::Ledger = given();
let (desk, calls, may_refund, said_yes): (Desk, Vec<driftlock_llm::ToolCall>, bool, bool) = given();
let (mut store, digest): (std::collections::HashMap<String, String>, String) = given();
let mut messages = Vec::new();
