//! Writes a conversation as its provider's messages.

use std::cell::LazyCell;
use std::fmt::Write;

use driftlock::{Contract, Provider};
use driftlock_core::provider::WRAPPER_KEY;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Request, ToolResult, ToolTurn, Turn};
use crate::ToolCall;
use crate::api::{Api, Marks, Part, list, object_or_wrapped};
use crate::object::{Object, quoted};

/// The messages so far.
struct Messages {
    api: &'static Api,
    written: Vec<String>,
    /// How many calls have been given an id of ours.
    renamed: usize,
}

impl<T: Contract> Request<T> {
    /// The `note` joins the prompt's instructions or else the user's first turn, which stay the same all through.
    pub(super) fn add_conversation(&self, mut note: Option<String>, body: &mut Object) {
        let api = Api::of(self.provider());
        let marks = (api.forms.marks)(self.model_name());
        let mut messages = Messages { api, written: Vec::new(), renamed: 0 };
        let system = self.system_text(note.take_if(|_| self.instructions.is_some()).as_deref());
        // A tenant's lists are no part of the instructions.
        let mut note = note.into_iter().chain(self.lists_in_words()).reduce(|note, lists| format!("{note}\n\n{lists}"));
        let mut turns = &self.turns[..];
        let history = body.take(api.layout.turns);
        let leading_mark = marks.filter(|_| history.is_none() && turns.first() == Some(&Turn::CacheMark));
        messages.start(system.as_deref(), leading_mark, body);
        if let Some(history) = history {
            let items = history.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(&history);
            messages.written.extend(Some(items.trim().to_owned()).filter(|items| !items.is_empty()));
        }
        if !matches!(turns.iter().find(|&turn| *turn != Turn::CacheMark), Some(Turn::User(_) | Turn::File(_))) {
            note.take().inspect(|note| messages.say("user", note));
        }
        let preamble = LazyCell::new(|| self.preamble_digest());
        while let Some(turn) = turns.first() {
            let mut taken = 1;
            match turn {
                Turn::User(_) | Turn::File(_) => taken = messages.user(turns, note.take().as_deref()),
                Turn::Assistant(text) => messages.say(api.layout.assistant, text),
                Turn::Example(json) if self.export.is_wrapped() => messages.say(api.layout.assistant, &wrapped(json)),
                Turn::Example(json) => messages.say(api.layout.assistant, json),
                Turn::Tools(turn) if self.wrote(turn) => messages.original(turn, turn.original.preamble == *preamble),
                Turn::Tools(turn) => messages.foreign(turn, |call| self.arguments_of(call, turn.provider())),
                Turn::CacheMark => marks.into_iter().for_each(|marks| messages.mark(marks)),
                Turn::Native(json) => messages.written.push(json.clone()),
            }
            turns = &turns[taken..];
        }
        body.set(api.layout.turns, list(messages.written));
    }

    /// Whether the turn can go back as it came. Results in native messages refer to that form, so they keep it in use.
    pub(super) fn wrote(&self, turn: &ToolTurn) -> bool {
        let is_same_model = turn.original.model.as_deref().is_none_or(|model| Some(model) == self.model_name());
        turn.original.provider == self.provider() && (is_same_model || turn.open_calls().next().is_some())
    }

    /// The arguments of a call that `from` made, as this provider's definition has them. A model copies its history.
    fn arguments_of(&self, call: &ToolCall, from: Provider) -> String {
        let arguments = object_or_wrapped(&call.arguments);
        let wraps = |provider| self.tools.as_ref()?.wraps(provider, &call.name);
        let rewritten = match wraps(from).zip(wraps(self.provider())) {
            Some((false, true)) => Some(wrapped(&arguments)),
            Some((true, false)) => Object::parse(&arguments).and_then(|mut wrapper| wrapper.take(WRAPPER_KEY)),
            _ => None,
        };
        rewritten.filter(|json| json.starts_with('{')).unwrap_or_else(|| arguments.into_owned())
    }

    fn system_text(&self, note: Option<&str>) -> Option<String> {
        let parts: Vec<_> =
            [self.instructions.as_deref(), self.system.as_deref(), note].into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join("\n\n"))
    }

    /// Stands for what comes before the turns, which Anthropic signs together with a model's thinking.
    pub(super) fn preamble_digest(&self) -> String {
        let layout = &Api::of(self.provider()).layout;
        let tools = self.tools.as_ref().and_then(|tools| tools.definitions(self.provider(), None));
        let members = [layout.system, Some("tools"), Some(layout.turns)].map(|key| self.members.get(key?));
        let mut hasher = Sha256::new();
        for part in [self.system_text(None).as_deref(), tools.as_deref()].into_iter().chain(members) {
            hasher.update(Sha256::digest(part.unwrap_or_default()));
        }
        hasher.finalize()[..16].iter().fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
    }
}

impl Messages {
    fn content(&self, text: &str) -> String {
        match quoted(text) {
            text if self.api.layout.has_parts => format!(r#""parts":[{{"text":{text}}}]"#),
            text => format!(r#""content":{text}"#),
        }
    }

    fn say(&mut self, role: &str, text: &str) {
        self.written.push(format!(r#"{{"role":"{role}",{}}}"#, self.content(text)));
    }

    /// Writes the system prompt. A `mark` that no message precedes goes on that, or else on the tools.
    fn start(&mut self, system: Option<&str>, mark: Option<Marks>, body: &mut Object) {
        let layout = &self.api.layout;
        let takes_blocks = mark.is_some_and(|mark| mark.fits_the_preamble);
        match (system, layout.system) {
            (Some(text), Some(key)) if layout.has_parts => body.set(key, format!("{{{}}}", self.content(text))),
            (Some(text), Some(key)) if mark.is_none() || takes_blocks => body.set(key, quoted(text)),
            (Some(text), _) => self.say("system", text),
            (None, _) => {}
        }
        if let Some(mark) = mark.filter(|_| takes_blocks)
            && let Some(key) = layout.system.into_iter().chain(["tools"]).find(|key| body.has(key))
            && let Some(marked) = body.get(key).and_then(|content| mark.on_content(content))
        {
            body.set(key, marked);
        }
    }

    /// Writes one message from the start of `turns`, and says how many it took. Only a file joins two texts.
    fn user(&mut self, turns: &[Turn], note: Option<&str>) -> usize {
        let mut parts = Vec::new();
        for turn in turns {
            match turn {
                Turn::File(file) => parts.push(Part::File(file)),
                Turn::User(text) if !matches!(parts.last(), Some(Part::Text(_))) => parts.push(Part::Text(text)),
                _ => break,
            }
        }
        let taken = parts.len();
        match (&parts[..], note) {
            ([Part::Text(text)], None) => self.say("user", text),
            ([Part::Text(text)], Some(note)) => self.say("user", &format!("{text}\n\n{note}")),
            _ => {
                // Anthropic refuses an empty block of text.
                parts.retain(|part| !matches!(part, Part::Text("")));
                parts.extend(note.map(Part::Text));
                self.written.push((self.api.forms.with_files)(&parts));
            }
        }
        taken
    }

    /// Writes a turn as it came, but without its signed thinking unless that `is_still_signed`.
    fn original(&mut self, turn: &ToolTurn, is_still_signed: bool) {
        let requirements = &self.api.requirements;
        let keep = if is_still_signed { Some } else { requirements.drop_signed_thinking };
        self.written.extend(turn.original.messages.iter().cloned().filter_map(keep));
        let results: Vec<_> = turn.calls().filter_map(|(_, result)| result.cloned()).collect();
        let mut results = self.api.results(&results);
        (requirements.fit_results)(&turn.original.messages, &mut results);
        self.written.extend(results.iter().map(Value::to_string));
    }

    /// Writes a turn of another model, with ids and names that every provider takes.
    fn foreign(&mut self, turn: &ToolTurn, arguments_of: impl Fn(&ToolCall) -> String) {
        let (mut calls, mut results) = (Vec::new(), Vec::new());
        for (call, result) in turn.calls() {
            self.renamed += 1;
            // Mistral's models demand nine letters and digits. Gemini matches by order, and Vertex AI may refuse an id.
            let id = (!self.api.layout.has_parts).then(|| format!("call{:05}", self.renamed));
            let name = portable_name(&call.name);
            results.extend(result.map(|result| ToolResult {
                call_id: id.clone(),
                name: name.clone(),
                ..result.clone()
            }));
            calls.push(ToolCall { id, name, arguments: arguments_of(call) });
        }
        let text = turn.text.trim();
        if !calls.is_empty() {
            self.written.extend((self.api.forms.calls)(text, &calls));
        } else if !text.is_empty() {
            self.say(self.api.layout.assistant, text);
        }
        self.written.extend(self.api.results(&results).iter().map(Value::to_string));
    }

    /// Marks the last message that has a place for a mark.
    fn mark(&mut self, marks: Marks) {
        let found = self.written.iter_mut().rev().find_map(|message| Some((marks.on_message(message)?, message)));
        if let Some((marked, message)) = found {
            *message = marked;
        }
    }
}

fn wrapped(json: &str) -> String {
    format!("{{{}: {json}}}", quoted(WRAPPER_KEY))
}

/// A model may make up any name, and a provider refuses a history with one that no tool could have.
fn portable_name(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' };
    if name.is_empty() { "_".to_owned() } else { name.chars().map(plain).take(64).collect() }
}
