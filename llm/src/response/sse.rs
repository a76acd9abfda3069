//! Server-sent events, from chunks that are split anywhere.

/// Splits bytes into lines that end in LF, CRLF or CR.
#[derive(Default)]
pub(super) struct Lines {
    unfinished: Vec<u8>,
    /// Whether the last chunk ended in a CR, whose LF may still come.
    is_after_return: bool,
}

impl Lines {
    pub(super) fn push(&mut self, mut chunk: &[u8], mut line: impl FnMut(&[u8])) {
        while let [first, rest @ ..] = chunk {
            if std::mem::take(&mut self.is_after_return) && *first == b'\n' {
                chunk = rest;
                continue;
            }
            let Some(end) = memchr::memchr2(b'\n', b'\r', chunk) else {
                return self.unfinished.extend_from_slice(chunk);
            };
            if self.unfinished.is_empty() {
                line(&chunk[..end]);
            } else {
                self.unfinished.extend_from_slice(&chunk[..end]);
                line(&self.unfinished);
                self.unfinished.clear();
            }
            self.is_after_return = chunk[end] == b'\r';
            chunk = &chunk[end + 1..];
        }
    }

    /// The line that has no end yet.
    pub(super) fn unfinished(&self) -> &[u8] {
        &self.unfinished
    }
}

/// The event that is being put together from its lines.
#[derive(Default)]
pub(super) struct Event {
    pub(super) data: Vec<u8>,
    pub(super) is_error: bool,
    /// Whether it is JSON with no field around it, as Gemini sends an error in the middle of a stream.
    is_bare: bool,
}

impl Event {
    /// The names that a line of an event stream can start with. `error` is llama.cpp's own.
    const FIELDS: [&[u8]; 6] = [b":", b"data:", b"event:", b"id:", b"retry:", b"error:"];

    /// Whether a body that starts with these bytes is an event stream, or `None` if more are needed to tell.
    pub(super) fn opens(start: &[u8]) -> Option<bool> {
        if Self::FIELDS.iter().any(|field| start.starts_with(field)) {
            Some(true)
        } else {
            (!Self::FIELDS.iter().any(|field| field.starts_with(start))).then_some(false)
        }
    }

    /// Takes a line that is not blank.
    pub(super) fn add(&mut self, line: &[u8]) {
        self.is_bare |= self.data.is_empty() && line.starts_with(b"{");
        let (field, value) = match memchr::memchr(b':', line) {
            _ if self.is_bare => (&b"data"[..], line),
            Some(colon) => (&line[..colon], &line[colon + 1..]),
            None => (line, &[][..]),
        };
        self.is_error |= field == b"error" || (field == b"event" && value.trim_ascii() == b"error");
        if matches!(field, b"data" | b"error") {
            self.data.extend_from_slice(value);
            self.data.push(b'\n');
        }
    }

    pub(super) fn clear(&mut self) {
        self.data.clear();
        (self.is_error, self.is_bare) = (false, false);
    }
}
