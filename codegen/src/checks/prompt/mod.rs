//! Prompts: a template for one version of a contract, with the model and the settings that it is for.

mod examples;
mod mentions;
mod template;
mod turns;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use examples::check_examples;
pub(crate) use mentions::{Names, Vocabulary};
pub(crate) use turns::{Role, Turns};

use crate::Diagnostic;
use crate::schema::fingerprint::digest;
use crate::schema::load::read_text;

/// One revision of a prompt.
pub(crate) struct Prompt {
    pub(crate) revision: u32,
    pub(crate) path: PathBuf,
    /// The file, with plain line ends and without a byte order mark.
    text: String,
    /// Where the template is in `text`.
    body: Range<usize>,
    pub(crate) model: Option<String>,
    /// The other keys of the front matter, as a compact JSON object with sorted keys.
    pub(crate) settings: String,
    /// The same without `size_limit`, which no provider is sent.
    pub(crate) sent_settings: String,
    pub(crate) size_limit: Option<usize>,
    pub(crate) turns: Turns,
}

const FRONT_MATTER: &str = "front matter is TOML between two `+++` lines, with keys such as `model = \"name\"`";

impl Prompt {
    pub(crate) fn load(path: &Path, revision: u32) -> Result<Self, Box<Diagnostic>> {
        let text = read_text(path)?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let error = |span, message: &str| Diagnostic::error("bad_prompt", path, message).at(&text, span);

        let (front, body) =
            split(&text).ok_or_else(|| error(0..3, "the front matter is never closed").help(FRONT_MATTER))?;
        let mut settings: toml::Table = toml::from_str(&text[front.clone()]).map_err(|fault| {
            let span = fault.span().unwrap_or_default();
            error(front.start + span.start..front.start + span.end, fault.message()).help(FRONT_MATTER)
        })?;
        let model = match settings.remove("model") {
            Some(toml::Value::String(model)) => Some(model),
            Some(_) => return Err(error(front, "`model` must be a string").help(FRONT_MATTER).into()),
            None => None,
        };
        let all_settings = to_json(&toml::Value::Table(settings.clone()));
        let size_limit = match settings.remove("size_limit").map(|limit| limit.as_integer().map(u32::try_from)) {
            Some(Some(Ok(bytes @ 1..))) => Some(bytes as usize),
            Some(_) => {
                return Err(error(front, "`size_limit` must be a number of bytes, from 1 to 4,294,967,295").into());
            }
            None => None,
        };
        let Some((all_settings, sent_settings)) = all_settings.zip(to_json(&toml::Value::Table(settings))) else {
            let help = "write a date as a string, and use finite numbers";
            return Err(error(front, "a setting has no JSON form").help(help).into());
        };
        if body.is_empty() {
            return Err(error(body, "the prompt has no text").help("write it below the front matter").into());
        }
        let turns =
            Turns::parse(&text, body.clone()).map_err(|fault| error(fault.span, fault.message).help(fault.help))?;
        if size_limit.is_some_and(|limit| limit < turns.template.prefix.len()) {
            let message = "the prompt's fixed text is over its `size_limit`";
            return Err(error(front, message).help("the limit is in bytes, and is on the whole conversation").into());
        }
        Ok(Self {
            revision,
            path: path.to_owned(),
            text,
            body,
            model,
            settings: all_settings,
            sent_settings,
            size_limit,
            turns,
        })
    }

    pub(crate) fn text_digest(&self) -> String {
        digest(&self.text[self.body.clone()])
    }
}

/// The front matter, and the rest without the blank space around it. `None` if the front matter is not closed.
fn split(text: &str) -> Option<(Range<usize>, Range<usize>)> {
    let mut lines = text.split_inclusive('\n');
    let mut front = 0..0;
    let mut start = 0;
    if let Some(opener) = lines.next().filter(|line| matches!(line.trim_end(), "+++" | "---")) {
        front = opener.len()..opener.len();
        let closer = lines.find(|line| {
            let closes = line.trim_end() == opener.trim_end();
            front.end += if closes { 0 } else { line.len() };
            closes
        })?;
        start = front.end + closer.len();
    }
    let start = text.len() - text[start..].trim_start_matches('\n').len();
    Some((front, start..start + text[start..].trim_end().len()))
}

/// The one spelling of a setting's value, in which `1.0` is `1`.
///
/// Prompts' fingerprints hold it, with `serde_json`'s `\b` and `\f`, which `Literal` would spell otherwise.
fn to_json(value: &toml::Value) -> Option<String> {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    Some(match value {
        toml::Value::String(text) => quoted(text),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.is_finite().then(|| number.to_string())?,
        toml::Value::Boolean(flag) => flag.to_string(),
        toml::Value::Datetime(_) => return None,
        toml::Value::Array(items) => format!("[{}]", items.iter().map(to_json).collect::<Option<Vec<_>>>()?.join(",")),
        toml::Value::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|&(key, _)| key);
            let members = entries.into_iter().map(|(key, value)| Some(format!("{}:{}", quoted(key), to_json(value)?)));
            format!("{{{}}}", members.collect::<Option<Vec<_>>>()?.join(","))
        }
    })
}
