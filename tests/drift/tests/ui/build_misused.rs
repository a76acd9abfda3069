use drift_tests::Colour;
use drift_tests::chat::v1::{Block, Text};
use driftlock::build;

#[cfg(not(test))]
fn misused() {
    build!(Colour { 0: "red" });
    //~ error: `Colour` is not a struct that driftlock generated
    //~   help: to keep `build!` from reading a literal, put it in parentheses
    build!(Block { text: "hi" });
    //~ error: `Block` is not a struct that driftlock generated
    //~   schema: schemas/chat/1.0.0.json:23
    //~   help: it is an enum: name one of its variants, or build the struct that a variant holds
    build!(Text { text: "hi", text: "ho" });
    //~ error: `Text` is given the field `text` twice
    build!(Text { type: "text" });
    //~ error: `type` is a keyword
    //~   help: write `r#type`
    build!(Text { text: "hi", .. });
    //~ error: the fields that are not named need no `..`
    build!("hi");
    //~ error: expected a struct literal
}

fn near_miss() -> Block {
    build!(Block::Text(Text { text: "hi" }))
}
