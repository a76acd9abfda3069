//! Entry points for tools and libraries that build on driftlock. Applications use [`Contract`].
//!
//! Some read against a schema that has no generated type. Such a schema is a [`Node`] of `driftlock-core`, so this
//! module, like that crate, may change in any release.
//!
//! ```
//! use driftlock::low_level::read_reply;
//! use driftlock_core::table::Node;
//!
//! let reply = read_reply(Node::ANY, "Here is the answer: {'done': True}")?;
//! assert_eq!(reply.value, r#"{"done": true}"#);
//! # Ok::<(), driftlock::Rejection>(())
//! ```

use driftlock_core::table::Node;

#[cfg(doc)]
use crate::Contract;
use crate::codec::Wire;
pub use crate::codec::{check_quickly, decode_carefully, decode_quickly};
pub use crate::interop::serde::serialize_parsed;
pub use crate::prompt::{is_angle_bracket, is_unseen};
pub use crate::reply::{find_answer, from_wrapped_json, read_reply, read_reply_with, read_wrapped_reply};
pub use crate::rules::RuntimeEnums;

/// The schema of a generated type.
#[must_use]
pub const fn schema_of<T: Wire>() -> Node<'static> {
    T::NODE
}
