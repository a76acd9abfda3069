//! Members that come in schema order, as models write them, read without a look-up.

use super::{Codec, Decoded, Failed, Reader};

/// Reads one member of an object, and if that is the first one declared, all that follow it in order.
///
/// Generated code offers it each member in turn. Once that is inlined, members in order are straight code, and each key
/// is a comparison with a constant.
#[must_use]
pub struct Run<'r, 'a> {
    input: &'r mut Reader<'a>,
    /// The member whose key has been taken.
    first: usize,
    offered: usize,
    is_going: bool,
    has_failed: bool,
}

impl<'a> Reader<'a> {
    /// Starts at the value of the member that is declared at `index`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(&mut self, index: usize) -> Run<'_, 'a> {
        Run { input: self, first: index, offered: 0, is_going: false, has_failed: false }
    }
}

impl Run<'_, '_> {
    /// Offers the next declared member. `lead` is a comma, its key as JSON, and a colon.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn member<T>(mut self, lead: &str, slot: &mut Option<T>, codec: &impl Codec<T>) -> Self {
        let is_next = self.offered == self.first || (self.is_going && self.input.cursor.eat_lead(lead));
        self.has_failed |= is_next && self.input.fill(slot, codec).is_err();
        self.is_going = is_next && self.first == 0 && !self.has_failed;
        self.offered += 1;
        self
    }

    /// Ends the run.
    ///
    /// # Errors
    ///
    /// When a key has been seen before, or a value is wrong.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(self) -> Decoded<()> {
        if self.has_failed { Err(Failed) } else { Ok(()) }
    }
}
