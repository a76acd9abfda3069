//! The handler of the three tools, for one customer's conversation.

use std::sync::Arc;

use driftlock_llm::ledger::Ledger;
use driftlock_llm::tools::{
    Cleared, Decision, Effect, Finding, Handle, Idempotent, Key, Principal, Session, ToolError, arguments,
};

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
    /// Add an argument to the schema, or change one, and the build stops here.
    type WrittenFor = arguments!(FindOrder { order: "85ede5" });

    async fn scope(&self, arguments: &FindOrder) -> Result<Decision, ToolError> {
        Ok(self.owns(&arguments.order))
    }

    async fn run(&self, call: Cleared<'_, FindOrder>) -> Result<Order, ToolError> {
        let FindOrder { order } = call.arguments();
        let Purchase { item, cents, note, .. } = purchase(order).ok_or("the order has been deleted")?;
        Ok(Order { item: item.to_owned(), cents, note: note.to_owned() })
    }
}

impl Handle<CreateTicket> for Desk {
    type WrittenFor = arguments!(CreateTicket { order: "85ede5", summary: "94c458" });

    async fn scope(&self, arguments: &CreateTicket) -> Result<Decision, ToolError> {
        Ok(self.owns(&arguments.order))
    }

    async fn run(&self, call: Cleared<'_, CreateTicket>) -> Result<String, ToolError> {
        let CreateTicket { order, summary } = call.arguments();
        Ok(opened(self.shop.open_ticket(&call.effect().id, format!("{order}: {summary}"))))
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

    async fn look_up(&self, _: &CreateTicket, effect: &Effect) -> Result<Finding<String>, ToolError> {
        let number = self.shop.books().tickets.get(&effect.id).map(|ticket| ticket.0);
        Ok(number.map_or(Finding::RuledOut, |number| Finding::Happened(opened(number))))
    }
}

impl Handle<Refund> for Desk {
    type WrittenFor = arguments!(Refund { order: "85ede5", cents: "de1ddc" });

    async fn scope(&self, arguments: &Refund) -> Result<Decision, ToolError> {
        Ok(self.owns(&arguments.order))
    }

    async fn run(&self, call: Cleared<'_, Refund>) -> Result<Receipt, ToolError> {
        let (Refund { order, cents }, effect_id) = (call.arguments(), &call.effect().id);
        if purchase(order).is_none_or(|own| own.cents < *cents) {
            return Err(ToolError::declined("that is more than was paid"));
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

    async fn look_up(&self, _: &Refund, effect: &Effect) -> Result<Finding<Receipt>, ToolError> {
        Ok(match self.shop.books().refunds.get(&effect.id) {
            Some(&cents) => Finding::Happened(receipt(&effect.id, cents)),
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
