//! The handler of the three tools, for one customer's conversation.
//!
//! Each `run` takes its arguments apart by name, so one that is added to a schema stops the build here.

use std::sync::Arc;

use driftlock_llm::ledger::Ledger;
use driftlock_llm::tools::{Attempt, Cleared, Decision, Failure, Finding, Handle, Idempotent, Key, Principal, Session};

use crate::contracts::create_ticket::v1::CreateTicket;
use crate::contracts::find_order::v1::FindOrder;
use crate::contracts::order::v1::Order;
use crate::contracts::receipt::v1::Receipt;
use crate::contracts::refund::v1::Refund;
use crate::contracts::tool_sets::support;
use crate::shop::{Purchase, Shop, purchase};

#[derive(Clone)]
pub struct Desk {
    pub customer: &'static str,
    pub conversation: &'static str,
    pub shop: Arc<Shop>,
    pub ledger: Ledger,
}

impl support::Handler for Desk {}

impl Session for Desk {
    fn principal(&self) -> Principal<'_> {
        Principal { tenant: "shop", id: self.customer }
    }
}

impl Desk {
    /// An order that does not exist is denied like another customer's, so a model cannot tell them apart.
    fn owns(&self, order: &str) -> Decision {
        Decision::allow_if(purchase(order).is_some_and(|own| own.customer == self.customer), "not the customer's order")
    }
}

impl Handle<FindOrder> for Desk {
    async fn scope(&self, arguments: &FindOrder) -> Result<Decision, Failure> {
        Ok(self.owns(&arguments.order))
    }

    async fn run(&self, call: Cleared<'_, FindOrder>) -> Result<Order, Failure> {
        let FindOrder { order } = call.arguments();
        let Purchase { item, cents, note, .. } = purchase(order).ok_or("the order has been deleted")?;
        Ok(Order { item: item.to_owned(), cents, note: note.to_owned() })
    }
}

impl Handle<CreateTicket> for Desk {
    async fn scope(&self, arguments: &CreateTicket) -> Result<Decision, Failure> {
        Ok(self.owns(&arguments.order))
    }

    async fn run(&self, call: Cleared<'_, CreateTicket>) -> Result<String, Failure> {
        let CreateTicket { order, summary } = call.arguments();
        Ok(opened(self.shop.open_ticket(&call.attempt().effect_id, format!("{order}: {summary}"))))
    }
}

impl Idempotent<CreateTicket> for Desk {
    fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// A conversation may open several tickets, but not the same one twice.
    fn key(&self, _: &CreateTicket) -> Key {
        Key::per_arguments(self.conversation)
    }

    async fn look_up(&self, _: &CreateTicket, attempt: &Attempt) -> Result<Finding<String>, Failure> {
        let number = self.shop.books().tickets.get(&attempt.effect_id).map(|ticket| ticket.0);
        Ok(number.map_or(Finding::RuledOut, |number| Finding::Happened(opened(number))))
    }
}

impl Handle<Refund> for Desk {
    async fn scope(&self, arguments: &Refund) -> Result<Decision, Failure> {
        Ok(self.owns(&arguments.order))
    }

    async fn run(&self, call: Cleared<'_, Refund>) -> Result<Receipt, Failure> {
        let (Refund { order, cents }, effect_id) = (call.arguments(), &call.attempt().effect_id);
        if purchase(order).is_none_or(|own| own.cents < *cents) {
            return Err(Failure::declined("that is more than was paid"));
        }
        self.shop.pay_back(effect_id, *cents)?;
        Ok(receipt(effect_id, *cents))
    }
}

impl Idempotent<Refund> for Desk {
    fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// An order is refunded once, in whichever conversation.
    fn key(&self, arguments: &Refund) -> Key {
        Key::new(&arguments.order)
    }

    async fn look_up(&self, _: &Refund, attempt: &Attempt) -> Result<Finding<Receipt>, Failure> {
        Ok(match self.shop.books().refunds.get(&attempt.effect_id) {
            Some(&cents) => Finding::Happened(receipt(&attempt.effect_id, cents)),
            // The payment service takes each id once, so even a request that is still on its way can do no harm.
            None => Finding::RuledOut,
        })
    }
}

fn opened(number: usize) -> String {
    format!("Ticket {number} is open.")
}

fn receipt(effect_id: &str, cents: i64) -> Receipt {
    Receipt { reference: format!("R-{effect_id:.8}"), cents }
}
