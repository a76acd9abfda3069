use drift_tests::chat::v1::Chat;
use drift_tests::ticket::v2::{Category, Ticket};
use driftlock::build;

#[cfg(not(test))]
fn renamed(category: Category) -> Ticket {
    build!(Ticket {
        category,
        priority: 1,
        summary: "dark",
        location: None,
        //~ error: `Ticket` is built with the field `location`, which ticket 2.0.0 does not have
        //~   schema: schemas/ticket/2.0.0.json:7
        //~   note: `location` was renamed to `place`
        //~   help: call the field `place`
        cost: 0,
        need_onsite: false,
        fax: [true],
        //~ error: `Ticket` is built with the field `fax`, which ticket 2.0.0 does not have
        //~   schema: schemas/ticket/2.0.0.json:1
        //~   note: `fax` was removed after version 1.0.0
        //~   help: remove it
    })
}

#[cfg(not(test))]
fn undeclared() -> Chat {
    build!(Chat { id: 1, blocks: [], reply_to: None, channel: "a" })
    //~ error: `Chat` is built with the field `channel`, which chat 1.0.0 does not have
    //~   schema: schemas/chat/1.0.0.json:1
    //~   help: remove it; a key that the schema does not declare goes in `extra`
}

#[cfg(not(test))]
fn spelt_as_key() -> Chat {
    build!(Chat { id: 1, blocks: [], replyTo: None })
    //~ error: `replyTo` is a key of chat 1.0.0, but a literal takes the name of its field
    //~   schema: schemas/chat/1.0.0.json:9
    //~   help: call the field `reply_to`
}

fn near_miss(category: Category) -> Ticket {
    build!(Ticket { category, priority: 1, summary: "dark", place: None, cost: 0, need_onsite: false })
}
