//! What every generated prompt template can do.

mod characters;
mod escape;

pub use self::characters::{is_angle_bracket, is_unseen};
pub use self::escape::fill_prompt;
pub(crate) use self::escape::reference;
use crate::Contract;

/// One revision of the prompt for one version of a contract, with a value for each of its variables.
///
/// The build step implements it for each `<version>.prompt-<n>.md`, as a struct with one field for
/// each `{{variable}}`. The template was split at build time, so a value is never read as template.
/// Nor can it close a tag or a fence of the template: the `<` of such a tag is written as `&lt;`.
pub trait Prompt {
    /// The version that a reply has to keep to.
    type Reply: Contract;

    /// The number in the file's name.
    const REVISION: u32;
    /// The `model` of the front matter.
    const MODEL: Option<&'static str>;
    /// The rest of the front matter, such as `temperature`, as a JSON object.
    const SETTINGS: &'static str;
    /// The text before the first variable. It is the same bytes in every call, on every system.
    const PREFIX: &'static str;
    /// A SHA-256 digest, in hexadecimal, of the template, the model, the settings and the version's fingerprint.
    const FINGERPRINT: &'static str;
    /// The `size_limit` of the front matter: the most bytes that a conversation with this prompt may have.
    const SIZE_LIMIT: Option<usize> = None;
    /// The instructions and examples before the [last turn](Self::last_turn). A prompt without roles has none.
    const LEADING_TURNS: &'static [PromptTurn] = &[];

    /// The text that follows [`PREFIX`](Self::PREFIX), with the values filled in.
    fn suffix(&self) -> String;

    /// The whole prompt as one text. If it has roles, they are lost, and a blank line stands between its turns.
    fn render(&self) -> String {
        [Self::PREFIX, &self.suffix()].concat()
    }

    /// The user's last turn, with the values filled in. No other turn has a variable.
    fn last_turn(&self) -> String {
        self.render()
    }
}

/// A fixed turn of a [`Prompt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromptTurn {
    /// The instructions.
    System(&'static str),
    /// The input of an example.
    User(&'static str),
    /// The answer to an example, which the build has found valid.
    Assistant(&'static str),
    /// The end of a prefix that is worth caching.
    CacheMark,
}
