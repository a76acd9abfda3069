use support_desk::{find_order::v1::FindOrder, tool_sets::support};
struct Desk;
impl driftlock_llm::tools::Session for Desk {
    fn principal(&self) -> driftlock_llm::tools::Principal<'_> { given() }
}
impl driftlock_llm::tools::Dispatch<Desk> for support::Set {
    async fn dispatch<'a>(_: Self::Call<'a>, _: driftlock_llm::tools::__private::Errand<'a, Desk>) -> driftlock_llm::tools::ToolOutcome { given() }
}
fn post(_: &str, _: String) -> std::io::Result<(u16, Vec<u8>)> { given() }
let (ticket, url, desk, offer): (&str, &str, Desk, driftlock_llm::tools::Offer<support::Set>) = given();
