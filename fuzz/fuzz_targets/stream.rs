//! Any bytes as a stream. The first picks the contract, and the second the sizes of the chunks.

#![no_main]

use reply_tests::laws::chunking_changes_nothing;
use reply_tests::{Chores, Command, Mood, Numbers, Order, Outline, Visit, Words};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [contract, sizes, raw @ ..] = bytes else { return };
    let mut sizes = *sizes;
    let size = || {
        sizes = sizes.rotate_left(3);
        usize::from(sizes % 8)
    };
    match contract % 8 {
        0 => chunking_changes_nothing::<Visit>(raw, size),
        1 => chunking_changes_nothing::<Order>(raw, size),
        2 => chunking_changes_nothing::<Chores>(raw, size),
        3 => chunking_changes_nothing::<Command>(raw, size),
        4 => chunking_changes_nothing::<Outline>(raw, size),
        5 => chunking_changes_nothing::<Mood>(raw, size),
        6 => chunking_changes_nothing::<Numbers>(raw, size),
        _ => chunking_changes_nothing::<Words>(raw, size),
    }
});
