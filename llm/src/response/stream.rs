//! A response that is read while it arrives.

use std::{fmt, io};

use driftlock::Provider;

use super::body::{LIMITS, read_body, read_error_event, read_event, too_large, under_status};
use super::sse::{Event, Lines};
use super::{RequestContext, Response};
use crate::api::{Api, Draft, is_success};
use crate::{ErrorKind, Failure, ProviderError};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Reads a provider's event stream from chunks that are split anywhere.
///
/// It also takes the whole body, or the error page, that a server sends in place of a stream. It is an
/// [`io::Write`], so [`io::copy`] can fill it.
///
/// ```
/// use driftlock::Provider;
/// use driftlock_llm::{Answer, EventStream};
///
/// let mut stream = EventStream::new(Provider::OpenAi, 200);
/// assert_eq!(stream.push("data: {\"choices\":[{\"delta\":{\"content\":\"Hel"), "");
/// assert_eq!(stream.push("lo\"}}]}\n\n"), "Hello");
/// stream.push("data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n");
/// assert_eq!(stream.finish().text()?, Answer::Value("Hello"));
/// # Ok::<(), driftlock_llm::Failure>(())
/// ```
pub struct EventStream {
    provider: Provider,
    status: u16,
    context: Option<RequestContext>,
    framing: Framing,
    lines: Lines,
    event: Event,
    draft: Draft,
}

enum Framing {
    /// Too little has come to tell.
    Unknown(Vec<u8>),
    Whole(Vec<u8>),
    Events,
    JsonLines,
}

/// What follows the byte order mark and blank space at the start of a body.
pub(super) fn content_of(body: &[u8]) -> &[u8] {
    body.strip_prefix(BYTE_ORDER_MARK).unwrap_or(body).trim_ascii_start()
}

impl EventStream {
    /// Starts to read a response that has this HTTP status.
    #[must_use]
    pub fn new(provider: Provider, status: u16) -> Self {
        let (context, lines, event, draft) = Default::default();
        Self { provider, status, context, framing: Framing::Unknown(Vec::new()), lines, event, draft }
    }

    pub(crate) fn answering(self, context: RequestContext) -> Self {
        Self { context: Some(context), ..self }
    }

    /// Takes the next bytes, and gives the text that they add to the answer.
    ///
    /// That text is for showing, or for a [`driftlock::Stream`]. A refusal or a cut may still follow it, so act only
    /// on what [`finish`](Self::finish) gives. The reply to a [local repair](crate::Recovery::local_repair) gives no
    /// text here, since its parts are not the answer.
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) -> &str {
        let shown = self.draft.text.len();
        self.take(chunk.as_ref());
        self.text_from(shown)
    }

    /// Takes the data of one event, from a client that has split the stream itself. It gives what [`push`](Self::push) does.
    pub fn push_event(&mut self, data: impl AsRef<[u8]>) -> &str {
        let shown = self.draft.text.len();
        self.framing = Framing::Events;
        if self.draft.failure.is_none() {
            read_data(Api::of(self.provider), self.status, data.as_ref(), &mut self.draft);
            self.check_size(0);
        }
        self.text_from(shown)
    }

    fn text_from(&self, start: usize) -> &str {
        let is_for_parts = self.context.as_ref().is_some_and(|context| context.mode.is_none());
        self.draft.text.get(start..).filter(|_| !is_for_parts).unwrap_or_default()
    }

    /// Ends the stream. It is complete only if it has had its stop reason, and ends between events.
    #[must_use]
    pub fn finish(mut self) -> Response {
        let api = Api::of(self.provider);
        let was_sound = self.draft.failure.is_none() && self.draft.calls.is_empty();
        match &self.framing {
            Framing::Unknown(body) | Framing::Whole(body) => read_body(api, self.status, body, &mut self.draft),
            Framing::Events | Framing::JsonLines => {
                // A last event without its blank line counts if it is whole. If not, reading it fails.
                if !is_part_of_the_end(self.lines.unfinished()) {
                    self.take(b"\n\n");
                }
                if !is_success(self.status) {
                    self.draft.fail(under_status(ProviderError::new(ErrorKind::Other), self.status));
                } else if self.draft.stop.is_none() {
                    self.draft
                        .fail(ProviderError::because(ErrorKind::Interrupted, "the stream ends before its stop reason"));
                }
            }
        }
        let mut response = Response::of(self.provider, self.draft);
        let is_interrupted =
            matches!(&response.ending, Err(Failure::Provider(error)) if error.kind() == ErrorKind::Interrupted);
        response.is_broken_off = was_sound && is_interrupted;
        self.context.iter().fold(response, Response::answering)
    }

    fn take(&mut self, chunk: &[u8]) {
        let Self { framing, lines, event, draft, .. } = self;
        let (api, status) = (Api::of(self.provider), self.status);
        match framing {
            _ if draft.failure.is_some() => {}
            Framing::Unknown(start) => {
                start.extend_from_slice(chunk);
                let start = std::mem::take(start);
                self.choose_framing(&start);
            }
            Framing::Whole(body) => {
                let size = body.len().saturating_add(chunk.len());
                if size <= LIMITS.max_bytes() {
                    body.extend_from_slice(chunk);
                }
                self.check_size(size);
            }
            Framing::Events | Framing::JsonLines => {
                let has_events = matches!(framing, Framing::Events);
                lines.push(chunk, |line| match line {
                    _ if draft.failure.is_some() => {}
                    _ if !has_events => read_data(api, status, line, draft),
                    [] => dispatch(api, status, event, draft),
                    _ => event.add(line),
                });
                self.check_size(self.lines.unfinished().len() + self.event.data.len());
            }
        }
    }

    fn choose_framing(&mut self, start: &[u8]) {
        let content = content_of(start);
        self.framing = match Event::opens(content) {
            _ if BYTE_ORDER_MARK.starts_with(start) => return self.framing = Framing::Unknown(start.to_vec()),
            None => return self.framing = Framing::Unknown(content.to_vec()),
            Some(true) => Framing::Events,
            Some(false) if is_success(self.status) && Api::of(self.provider).streams_lines => match content {
                b"{" => return self.framing = Framing::Unknown(content.to_vec()),
                // A body that is laid out for reading has its first key on the next line.
                [b'{', b'"' | b' ', ..] => Framing::JsonLines,
                _ => Framing::Whole(Vec::new()),
            },
            Some(false) => Framing::Whole(Vec::new()),
        };
        self.take(content);
    }

    fn check_size(&mut self, pending: usize) {
        if self.draft.size().max(pending) > LIMITS.max_bytes() {
            self.draft.fail(too_large());
        }
    }
}

/// The event with which Chat Completions ends a stream. It says nothing of the reply.
const END: &[u8] = b"[DONE]";

fn is_part_of_the_end(line: &[u8]) -> bool {
    line.strip_prefix(b"data:").map(<[u8]>::trim_ascii).is_some_and(|data| !data.is_empty() && END.starts_with(data))
}

fn dispatch(api: &Api, status: u16, event: &mut Event, draft: &mut Draft) {
    if event.is_error {
        read_error_event(status, &event.data, draft);
    } else {
        read_data(api, status, &event.data, draft);
    }
    event.clear();
}

fn read_data(api: &Api, status: u16, data: &[u8], draft: &mut Draft) {
    match data.trim_ascii() {
        [] | END => {}
        json => read_event(api, status, json, draft),
    }
}

impl io::Write for EventStream {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        self.take(chunk);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Debug for EventStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventStream").field("provider", &self.provider).finish_non_exhaustive()
    }
}
