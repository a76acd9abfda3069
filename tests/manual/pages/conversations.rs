use contracts::triage::v1::Triage;
use driftlock_llm::{ledger::Ledger, tools::handler};
use support_desk::{create_ticket::v1::CreateTicket, find_order::v1::FindOrder, order::v1::Order};
use support_desk::{receipt::v1::Receipt, refund::v1::Refund, tool_sets::support};
struct Desk;
#[handler(support)]
impl Desk {
    fn principal(&self) -> (&str, &str) { given() }
}
#[handler(FindOrder { order: "85ede5" })]
impl Desk {
    fn scope(&self, _: &FindOrder) -> driftlock_llm::tools::Decision { given() }
    fn run(&self, _: &FindOrder) -> Result<Order, driftlock_llm::tools::ToolError> { given() }
}
#[handler(CreateTicket { order: "85ede5", summary: "94c458" })]
impl Desk {
    async fn scope(&self, _: &CreateTicket) -> std::io::Result<bool> { given() }
    async fn run(&self, _: &CreateTicket) -> std::io::Result<String> { given() }
    fn ledger(&self) -> &Ledger { given() }
    fn key(&self, _: &CreateTicket) -> driftlock_llm::tools::Key { given() }
    fn look_up(&self, _: &CreateTicket, _: &str) -> std::io::Result<driftlock_llm::tools::Finding<String>> { given() }
}
#[handler(Refund { order: "85ede5", cents: "de1ddc" })]
impl Desk {
    fn scope(&self, _: &Refund) -> bool { given() }
    async fn run(&self, _: &Refund, _: &str) -> std::io::Result<Receipt> { given() }
    fn ledger(&self) -> &Ledger { given() }
    fn key(&self, _: &Refund) -> String { given() }
    async fn look_up(&self, _: &Refund, _: &str) -> std::io::Result<Option<Receipt>> { given() }
}
struct Http;
struct Reply { status: u16, headers: Vec<(String, String)> }
impl Http {
    async fn post(&self, _: driftlock::Provider, _: String) -> std::io::Result<Reply> { given() }
}
impl Reply {
    async fn chunk(&mut self) -> std::io::Result<Option<Vec<u8>>> { given() }
}
async fn sleep(_: std::time::Duration) {}
fn dispatch(_: Triage) {}
fn ask_the_user(_: String) {}
fn ask_an_approver(_: String, _: String) {}
fn try_again_later() {}
fn queue_for_a_person(_: String) {}
let (desk, client, telemetry, message, digest): (Desk, Http, driftlock_llm::Telemetry, &str, String) = given();
let offer = support::ANTHROPIC.with_all();
