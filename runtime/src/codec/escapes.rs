//! Strings with escapes, read without an allocation.

use driftlock_core::text::{Cursor, plain_run_end};
use smallvec::SmallVec;

use super::{Decoded, Failed};

/// Takes the string whose opening quote has been peeked, and hands its content to `take` piece by piece.
#[inline]
fn pieces(cursor: &mut Cursor<'_>, mut take: impl FnMut(&[u8])) -> Decoded<()> {
    cursor.at += 1;
    loop {
        let start = cursor.at;
        cursor.at = plain_run_end(cursor.bytes(), start);
        take(cursor.bytes().get(start..cursor.at).ok_or(Failed)?);
        match cursor.rest().first() {
            Some(b'"') => {
                cursor.at += 1;
                return Ok(());
            }
            Some(b'\\') => take(cursor.escape()?.encode_utf8(&mut [0; 4]).as_bytes()),
            _ => return Err(Failed),
        }
    }
}

/// Takes the string whose opening quote has been peeked, and gives the number of bytes in its content.
pub(super) fn content_length(cursor: &mut Cursor<'_>) -> Decoded<usize> {
    let mut length = 0;
    pieces(cursor, |piece| length += piece.len()).map(|()| length)
}

/// Takes the string whose opening quote has been peeked, and lends its content, from the stack unless it is long.
#[inline(never)]
pub(super) fn with_content<R>(cursor: &mut Cursor<'_>, read: impl FnOnce(&str) -> R) -> Decoded<R> {
    let mut content = SmallVec::<[u8; 4096]>::new();
    pieces(cursor, |piece| content.extend_from_slice(piece))?;
    str::from_utf8(&content).map(read).map_err(|_| Failed)
}
