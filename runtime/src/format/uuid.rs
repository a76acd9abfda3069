//! UUIDs in their hyphenated form (RFC 9562).

const SHAPE: &[u8; 36] = b"00000000-0000-0000-0000-000000000000";

#[expect(clippy::needless_bitwise_bool, reason = "without branches, each block becomes a few vector instructions")]
pub(super) fn is_uuid(text: &str) -> bool {
    let block_fits = |start: usize| {
        let pairs = text.as_bytes()[start..start + 16].iter().zip(&SHAPE[start..]);
        pairs.fold(true, |fits, (&byte, &shape)| {
            let is_hex = (byte.wrapping_sub(b'0') < 10) | ((byte | 0x20).wrapping_sub(b'a') < 6);
            fits & ((is_hex & (shape != b'-')) | (byte == shape))
        })
    };
    text.len() == SHAPE.len() && block_fits(0) && block_fits(16) && block_fits(20)
}
