use anyhow::Result;
use driftlock::{Route, Rules};
use driftlock_llm::{Conversation, Request, Step, Telemetry, ledger::Ledger, tools::handler};

use crate::contracts::claim::v1::{Claim, prompts::Revision1};
use crate::contracts::{find_policy::v1::FindPolicy, pay::v1::Pay, settlement::v1::Settlement, tool_sets::desk};
use crate::mocks::{Case, Input};

/// Works on one claim.
pub struct Desk {
    case: Case,
    ledger: Ledger,
    telemetry: Telemetry,
}

#[handler(desk)]
impl Desk {
    /// Every record that it makes has the claim's id.
    pub async fn open(case: Case) -> Result<Self> {
        let telemetry = Telemetry::to_file(case.folder.join("trace.jsonl"))?.with_id("claim", &case.id);
        Ok(Self { ledger: Ledger::sqlite(case.folder.join("ledger.db")).await?, telemetry, case })
    }

    /// Reads the claim from a letter, and files it.
    pub async fn read(&self, letter: &str) -> Result<()> {
        let rules = Rules::<Claim, str>::new().source("letter", |letter| letter).rule("sum", |claim, _, findings| {
            if claim.items.iter().map(|item| item.cents).sum::<i64>() != claim.total_cents {
                findings.report(Route::Retry, "/total_cents", "the sum of the items", "another amount");
            }
        });
        let spare = |request: Request<_>| request.aimed_at(Claim::ANTHROPIC).model("claude-haiku-4-5");
        let mut reading = Conversation::new(Request::new(Claim::OPENAI).prompt(&Revision1 { letter }))
            .recovery(|recovery| recovery.rules(&rules, letter).reasks(2).local_repair().retries(1).fallback(spare))
            .on_text(|reply, text| self.case.show(reply, text))
            .telemetry(&self.telemetry);
        self.route(reading.run(&self.case.models).await, |claim| self.case.file(&claim))
    }

    /// Takes the settlement as far as it can go. Any process can do the next part.
    pub async fn settle(&self, input: Input<'_>) -> Result<()> {
        let Claim { policy, total_cents, .. } = self.case.claim()?;
        let spare = |request: Request<_>| request.aimed_at(Settlement::ANTHROPIC).model("claude-sonnet-4-5");
        let request = Request::new(Settlement::OPENAI).model("gpt-4.1").system(include_str!("orders.txt"));
        let mut talk = Conversation::new(request.token_limit(400).user(format!("{policy}: {total_cents} cents")))
            .recovery(|recovery| recovery.reasks(1).retries(1).fallback(spare))
            .tools(desk::OPENAI.with_all(), self)
            .allow_text()
            .telemetry(&self.telemetry);
        if let Some(stored) = self.case.stored_conversation()? {
            talk.restore(&stored)?;
        }
        match input {
            Input::GoOn => {}
            Input::Message(text) => talk.user(text),
            Input::Yes { digest, person } => talk.confirm(digest, person)?,
            Input::No { digest, person } => talk.refuse(digest, person)?,
        }
        let step = talk.run(&self.case.models).await;
        self.case.store_conversation(&talk.to_json())?;
        self.route(step, |settlement| self.case.close(&settlement.message))
    }

    fn route<T>(&self, step: Step<T>, accept: impl FnOnce(T) -> Result<()>) -> Result<()> {
        match step {
            Step::Answer(answer) => accept(answer.value),
            Step::Text(question) => self.case.ask_customer(&question),
            Step::Confirm(pending) => self.case.ask_approver(&pending.digest(), &pending.arguments_json()),
            Step::Outage(_) | Step::InDoubt(_) => self.case.retry_later(&step.to_string()),
            _ => self.case.send_to_review(&step.to_string()),
        }
    }

    fn principal(&self) -> (&str, &str) {
        (&self.case.tenant, &self.case.customer)
    }
}

#[handler(FindPolicy { policy: "01f5c6" })]
impl Desk {
    fn scope(&self, find: &FindPolicy) -> bool {
        self.case.policies.contains(&find.policy)
    }

    fn run(&self, find: &FindPolicy) -> Result<String> {
        self.case.terms_of(&find.policy)
    }
}

#[handler(Pay { account: "825be6", cents: "dcdb19" })]
impl Desk {
    fn scope(&self, pay: &Pay) -> Result<bool> {
        self.case.claim().map(|claim| self.case.policies.contains(&claim.policy) && pay.cents <= claim.total_cents)
    }

    async fn run(&self, pay: &Pay, effect_id: &str) -> Result<String> {
        self.case.bank.transfer(effect_id, &pay.account, pay.cents).await
    }

    fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    fn key(&self, _: &Pay) -> &str {
        &self.case.id
    }

    async fn look_up(&self, _: &Pay, effect_id: &str) -> Result<Option<String>> {
        self.case.bank.find(effect_id).await
    }
}
