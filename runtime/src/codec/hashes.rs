//! Finds repeated keys and items without keeping them.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use smallvec::SmallVec;

/// Up to about here, comparing every pair is quicker than sorting.
const FEW: usize = 24;

/// A hash of each key or item of the objects and lists that are open, the innermost last.
///
/// Equal hashes prove nothing, so they only send the document to a slower, exact pass.
#[derive(Default)]
pub(super) struct Hashes(SmallVec<[u64; 512]>);

/// Where the hashes of one object or list start.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl Hashes {
    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark(self.0.len())
    }

    #[inline]
    pub(super) fn push(&mut self, bytes: &[u8]) {
        let mut hasher = FixedState::default().build_hasher();
        hasher.write(bytes);
        self.0.push(hasher.finish());
    }

    #[inline]
    pub(super) fn forget(&mut self, Mark(start): Mark) {
        self.0.truncate(start);
    }

    /// Forgets the hashes from `mark` on, and says whether they all differed.
    #[inline]
    pub(super) fn close(&mut self, mark: Mark) -> bool {
        let own = self.0.get_mut(mark.0..).unwrap_or_default();
        let all_differ = own.len() < 2 || all_differ(own);
        self.forget(mark);
        all_differ
    }
}

fn all_differ(hashes: &mut [u64]) -> bool {
    if hashes.len() <= FEW {
        return (1..hashes.len()).all(|index| hashes[..index].iter().all(|&earlier| earlier != hashes[index]));
    }
    hashes.sort_unstable();
    hashes.windows(2).all(|pair| pair[0] != pair[1])
}
