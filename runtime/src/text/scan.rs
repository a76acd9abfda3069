//! Finds the end of a run of plain string bytes, a block at a time.

/// The index of the first quote, backslash or control character at or after `from`, or the length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn plain_run_end(bytes: &[u8], from: usize) -> usize {
    let mut at = from;
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        if let Some(index) = first_special(block) {
            return at + index;
        }
        at += block.len();
    }
    tail_end(bytes, at)
}

fn tail_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        if let Some(index) = first_special_in_word(word) {
            return at + index;
        }
        at += word.len();
    }
    while bytes.get(at).is_some_and(|&byte| !needs_escape(byte)) {
        at += 1;
    }
    at
}

/// Whether a JSON string cannot hold this byte as it is.
pub(crate) const fn needs_escape(byte: u8) -> bool {
    matches!(byte, b'"' | b'\\' | ..0x20)
}

#[inline]
#[expect(clippy::trivially_copy_pass_by_ref, reason = "stands in for the 16-byte version")]
fn first_special_in_word(word: &[u8; 8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(*word);
    // A borrow can only raise false flags above a true one, and the lowest flag is the one used.
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word;
    let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let flags = (below(word, 0x20) | equal(b'"') | equal(b'\\')) & (ONES << 7);
    (flags != 0).then(|| flags.trailing_zeros() as usize / 8)
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use first_special_in_word as first_special;

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline]
#[expect(unsafe_code, reason = "stable Rust has no safe SIMD; docs/performance.md gives the gain")]
fn first_special(block: &[u8; 16]) -> Option<usize> {
    use std::arch::x86_64::{
        _mm_cmpeq_epi8, _mm_loadu_si128, _mm_min_epu8, _mm_movemask_epi8, _mm_or_si128, _mm_set1_epi8,
    };
    // SAFETY: the `cfg` guarantees SSE2, and the unaligned load reads exactly the 16 bytes of `block`.
    let flags = unsafe {
        let block = _mm_loadu_si128(block.as_ptr().cast());
        let quote = _mm_cmpeq_epi8(block, _mm_set1_epi8(b'"'.cast_signed()));
        let backslash = _mm_cmpeq_epi8(block, _mm_set1_epi8(b'\\'.cast_signed()));
        let control = _mm_cmpeq_epi8(block, _mm_min_epu8(block, _mm_set1_epi8(0x1f)));
        _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(quote, backslash), control))
    };
    (flags != 0).then(|| flags.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use super::{needs_escape, plain_run_end};

    #[test]
    fn every_byte_is_judged_alike_at_every_place() {
        for length in 1..48 {
            for place in 0..length {
                for byte in 0..=u8::MAX {
                    let mut bytes = vec![0xa0; length];
                    bytes[place] = byte;
                    let expected = if needs_escape(byte) { place } else { length };
                    assert_eq!(plain_run_end(&bytes, 0), expected, "{byte:#x} at {place} of {length}");
                }
            }
        }
    }
}
