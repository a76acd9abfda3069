use drift_tests::chat::v1::Chat;
use driftlock::build;

#[cfg(not(test))]
fn chat() -> Chat {
    build!(Chat { id: 1 })
    //~ error: `Chat` is built without `blocks`, `replyTo`, which chat 1.0.0 requires
    //~   schema: schemas/chat/1.0.0.json:8
    //~   schema: schemas/chat/1.0.0.json:9
    //~   note: a key that may be null still has to be there; `None` is sent as null
    //~   help: add the fields `blocks: Vec<chat::v1_0_0::Block>`, `reply_to: Option<String>`
}

fn near_miss() -> Chat {
    build!(Chat { id: 1, blocks: [], reply_to: None })
}
