//! What can be known to go wrong before a request is sent.

use std::cell::LazyCell;

use driftlock::{Contract, Provider};
use driftlock_core::limits::WIDEST;
use driftlock_core::text::{Document, Value, View};

use super::{Request, ToolChoice, Turn};
use crate::api::{Api, ChoiceForm};
use crate::object::Object;
use crate::{ErrorKind, ProviderError};

/// The room that is kept for the reply of a request that sets no limit.
const REPLY_TOKENS: u32 = 512;

/// The members that a request cannot do without, in groups that say the same, each with its portable method.
const ESSENTIAL_MEMBERS: [(&[&str], &str); 4] = [
    (&["messages", "input", "contents", "prompt", "previous_response_id", "conversation", "cachedContent"], "user"),
    (&["system", "instructions", "systemInstruction"], "system"),
    (&["tools", "functions"], "tools"),
    (&["tool_choice", "toolConfig"], "tool_choice"),
];

impl<T: Contract> Request<T> {
    /// Says whether the body is fit to send. [`Recovery`](crate::Recovery)'s drivers do this for you.
    ///
    /// # Errors
    ///
    /// | Kind | When |
    /// |---|---|
    /// | `BadRequest` | It lacks a model, a token limit or a message that the provider needs, a call lacks its result, or the list of a [run-time enum](Self::narrowed) is missing or empty. It has what the provider cannot take: a type of file, a forced call, too many cache marks, or JSON that was written for another provider. |
    /// | `TooLong` | It is over its [size limit](Self::size_limit). Or the provider is `ollama` and the conversation may not fit its [context](Self::context_window), since that endpoint would answer without having read the start. |
    pub fn check(&self) -> Result<(), ProviderError> {
        self.check_size()?;
        self.check_lists()?;
        let fault = self.fault_in_turns().or_else(|| self.fault_in_tools()).or_else(|| self.member_left_behind());
        if let Some(cause) = fault {
            return Err(ProviderError::because(ErrorKind::BadRequest, cause));
        }
        let (api, plain) = (Api::of(self.provider()), self.plain_members());
        // A conversation may hold large files, so it is written only where nothing else can tell.
        let body = LazyCell::new(|| self.members());
        let user_has_spoken = self.turns.iter().any(|turn| matches!(turn, Turn::User(_) | Turn::File(_)));
        let has = |keys: &[&str]| {
            keys.iter().any(|&key| if key == api.layout.turns { user_has_spoken } else { plain.has(key) })
                || keys.iter().any(|key| body.has(key))
        };
        if let Some(required) = api.requirements.required_keys.iter().find(|required| !has(required.keys)) {
            return Err(ProviderError::because(ErrorKind::BadRequest, required.message));
        }
        let Some(default) = api.requirements.silent_window else { return Ok(()) };
        let window = self.context_window.unwrap_or(default);
        // A generous limit says little about how long the reply will be.
        let reply = self.limit().unwrap_or(REPLY_TOKENS).min(window / 4);
        let tokens = member_tokens(&body, api.layout.turns) + member_tokens(&body, "tools");
        if tokens > (window - reply) as usize {
            let cause = format!(
                "about {tokens} tokens and a reply may not fit a context of {window}, and this endpoint would silently \
                 drop the start; use the provider `ollama-native`, or give the server's size to `Request::context_window`"
            );
            return Err(ProviderError::because(ErrorKind::TooLong, cause));
        }
        Ok(())
    }

    fn check_size(&self) -> Result<(), ProviderError> {
        let Some(limit) = self.max_size() else { return Ok(()) };
        let history = self.members.get(Api::of(self.provider()).layout.turns);
        let system = self.system.as_deref().or(self.system_member());
        let texts = [self.instructions.as_deref(), system, history].into_iter().flatten();
        match texts.map(str::len).chain(self.turns.iter().map(|turn| self.size_of(turn))).sum::<usize>() {
            size if size > limit => {
                let cause = format!("the conversation has {size} bytes, and its `size_limit` is {limit}");
                Err(ProviderError::because(ErrorKind::TooLong, cause))
            }
            _ => Ok(()),
        }
    }

    /// The bytes of a turn that count against the size limit.
    fn size_of(&self, turn: &Turn) -> usize {
        match turn {
            Turn::User(text) | Turn::Assistant(text) | Turn::Example(text) | Turn::Native(text) => text.len(),
            Turn::File(file) => file.size(),
            Turn::Tools(turn) => {
                // As it came, it also has the model's reasoning and all that the provider's own tools have fetched.
                let said: usize = if self.wrote(turn) {
                    turn.original.messages.iter().map(String::len).sum()
                } else {
                    turn.calls().map(|(call, _)| call.arguments.len()).chain([turn.text.len()]).sum()
                };
                said + turn.calls().filter_map(|(_, result)| Some(result?.text.len())).sum::<usize>()
            }
            Turn::CacheMark => 0,
        }
    }

    fn system_member(&self) -> Option<&str> {
        self.members.get(Api::of(self.provider()).layout.system?)
    }

    fn fault_in_turns(&self) -> Option<String> {
        let (provider, forms) = (self.provider(), &Api::of(self.provider()).forms);
        if let Some(other) = self.native_to.filter(|&other| other != provider) {
            return Some(format!("it has a message that only `{other}` can read; give results to `Request::results`"));
        }
        let marks = self.turns.iter().filter(|&turn| *turn == Turn::CacheMark).count();
        if let Some(limit) = (forms.marks)(self.model_name()).map(|marks| marks.limit).filter(|&limit| marks > limit) {
            return Some(format!("it has {marks} cache marks, and `{provider}` takes {limit}"));
        }
        if self.has_stray_result {
            return Some("it was given a result that answers no open call, or could answer several".to_owned());
        }
        if self.instructions.is_some() && self.system_member().is_some() {
            return Some("the prompt's instructions would replace a member; give that to `Request::system`".to_owned());
        }
        self.turns.iter().enumerate().find_map(|(index, turn)| match turn {
            Turn::File(file) => match file.file_type {
                None => Some("an attached file is no PNG, JPEG, GIF, WebP or PDF".to_owned()),
                Some(known) if forms.file_types.contains(&known) => None,
                Some(known) => Some(format!("`{provider}` takes no file of the type {}", known.media_type())),
            },
            Turn::Tools(turn) if !matches!(self.turns.get(index + 1), Some(Turn::Native(_))) => {
                turn.open_calls().next().map(|_| "a tool call has no result; call `Request::results`".to_owned())
            }
            _ => None,
        })
    }

    fn fault_in_tools(&self) -> Option<String> {
        let (provider, form) = (self.provider(), Api::of(self.provider()).forms.choice);
        if let Some(tools) = self.tools.as_ref().filter(|tools| tools.definitions(provider, Some("")).is_none()) {
            let set = tools.set_name();
            return Some(format!("the tool set `{set}` is not exported for `{provider}`; add that to its `providers`"));
        }
        let is_on_offer = |name| self.tools.as_ref().is_some_and(|tools| tools.names().contains(&name));
        let may_be_raw = self.has_raw_tools() && matches!(form, ChoiceForm::Member(..));
        match self.tool_choice {
            choice if !choice.is_forced() => None,
            _ if matches!(form, ChoiceForm::Unsupported) => Some(format!("`{provider}` cannot force a tool call")),
            _ if self.tools.is_none() && !self.has_raw_tools() => {
                Some("it forces a tool call and has no tools; call `Request::tools`".to_owned())
            }
            ToolChoice::Tool(name) if !is_on_offer(name) && !may_be_raw => {
                Some(format!("it forces the tool `{name}`, which is not on offer"))
            }
            _ if provider == Provider::Anthropic && self.is_set_to(&["thinking", "type"], r#""enabled""#) => {
                Some("`anthropic` cannot force a tool call while `thinking` is enabled".to_owned())
            }
            _ => None,
        }
    }

    /// A member for another provider without which this one would be asked something else.
    fn member_left_behind(&self) -> Option<String> {
        let holders = self.holders();
        let is_set = |key: &&str| holders.iter().any(|holder| holder.get(key).is_some());
        let uncovered = ESSENTIAL_MEMBERS.iter().filter(|(keys, _)| !keys.iter().any(is_set));
        uncovered.flat_map(|&(keys, method)| keys.iter().map(move |key| (key, method))).find_map(|(key, method)| {
            let of_members = self.other_members.iter().filter(|(_, members)| members.has(key)).map(|&(other, _)| other);
            let settings = self.suggested.settings.iter().chain(&self.chosen.settings);
            let of_settings = settings.filter(|setting| setting.key == *key).map(|setting| setting.provider);
            let other = of_members.chain(of_settings).find(|&other| other != self.provider())?;
            Some(format!(
                "its member `{key}` was written for `{other}`; use `Request::{method}`, or set it for this provider too"
            ))
        })
    }
}

/// About how many tokens of a member the model has to read.
fn member_tokens(body: &Object, key: &str) -> usize {
    let json = body.get(key).unwrap_or_default();
    Document::parse(json, &WIDEST).map_or_else(|_| text_tokens(json), |document| value_tokens(document.root()))
}

/// Each item and member takes about one more for the punctuation or the chat template around it.
fn value_tokens(value: Value<'_>) -> usize {
    match value.view() {
        View::Array(items) => items.map(|item| 1 + value_tokens(item)).sum(),
        // The length of an encoded image says nothing of its tokens.
        View::Object(members) => members
            .filter(|&(key, _)| key != "image_url")
            .map(|(key, value)| 1 + text_tokens(key) + value_tokens(value))
            .sum(),
        _ => text_tokens(value.as_str().unwrap_or(value.source())),
    }
}

/// Errs on the high side, except for base64. A token holds four bytes of English, and as little as one of digits.
fn text_tokens(text: &str) -> usize {
    let is_one_run = |before: &u8, byte: &u8| match byte {
        b'a'..=b'z' => before.is_ascii_alphabetic() || *before == b' ',
        b'A'..=b'Z' => before.is_ascii_uppercase() || *before == b' ',
        b' ' => *before == b' ',
        _ => !byte.is_ascii() && !before.is_ascii(),
    };
    let bytes_per_token = |run: &[u8]| if run.is_ascii() { 5 } else { 2 };
    text.as_bytes().chunk_by(is_one_run).map(|run| run.len().div_ceil(bytes_per_token(run))).sum()
}
