//! Varied valid documents of any schema, for users' tests.

use std::collections::HashSet;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use bumpalo::Bump;
use driftlock::Contract;
use driftlock::low_level::schema_of;
use driftlock_core::table::Node;

use crate::schema::graph::Graph;
use crate::schema::load::{Element, FileOrigin};
use crate::schema::search::{Sampler, Search};

/// After so many unusable documents in a row, no usable one is expected.
const MAX_MISSES: usize = 100;
/// After so many repeats in a row, the schema is taken to have no more documents, and they may all come again.
const MAX_REPEATS: usize = 50;
/// When the documents so far have taken this much memory, it is freed and the sampler starts afresh.
const MAX_ARENA_BYTES: usize = 64 << 20;

/// No valid document was found. The schema may have none, or be beyond the search that also compares versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NoSample;

impl fmt::Display for NoSample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("found no document that the schema accepts within its limits")
    }
}

impl std::error::Error for NoSample {}

/// `count` varied values of a contract. The same seed gives the same ones, until the schema or driftlock changes.
///
/// Each value is steered to a branch, a key or an enum value that those before it have not used.
///
/// ```
/// use driftlock::Contract;
///
/// fn survives_a_round_trip<T: Contract + PartialEq>() -> Result<bool, driftlock_build::NoSample> {
///     let values = driftlock_build::sample::<T>(100, 7)?;
///     Ok(values.iter().all(|value| value.to_json().and_then(|json| T::from_json(&json)).as_ref() == Ok(value)))
/// }
/// ```
///
/// # Errors
///
/// When no document is found that both the schema and its Rust type take.
pub fn sample<T: Contract>(count: usize, seed: u64) -> Result<Vec<T>, NoSample> {
    let mut values = Vec::new();
    if count > 0 {
        // A schema may allow a value that its Rust type cannot hold.
        let read = |json: String| T::from_json(&json).ok();
        each_sample(schema_of::<T>(), seed, read, |value| {
            values.push(value);
            if values.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
    }
    Ok(values)
}

/// Hands what `read` makes of each document to `take`, until that breaks off.
pub(crate) fn each_sample<T, B>(
    root: Node<'_>,
    seed: u64,
    read: impl Fn(String) -> Option<T>,
    mut take: impl FnMut(T) -> ControlFlow<B>,
) -> Result<B, NoSample> {
    let (mut seeds, mut misses) = (fastrand::Rng::with_seed(seed), 0);
    loop {
        let arena = Bump::new();
        let nowhere = Element::parse(&arena, Path::new(""), "true", FileOrigin::Named).map_err(|_| NoSample)?;
        let search = Search::new(Graph::of_nodes(&arena, root.table().nodes, nowhere));
        let mut sampler = Sampler::new(search, root.id(), seeds.u64(..));
        let limit = arena.allocated_bytes() + MAX_ARENA_BYTES;
        let (mut given, mut repeats) = (HashSet::<&str>::new(), 0);
        while arena.allocated_bytes() < limit {
            let document = sampler.document().map(|document| document.to_string());
            if let Some(document) = document.as_deref().filter(|_| repeats < MAX_REPEATS) {
                if !given.insert(arena.alloc_str(document)) {
                    repeats += 1;
                    continue;
                }
                repeats = 0;
            }
            let value = document.and_then(&read);
            misses = if value.is_some() { 0 } else { misses + 1 };
            match value.map(&mut take) {
                Some(ControlFlow::Break(outcome)) => return Ok(outcome),
                None if misses == MAX_MISSES => return Err(NoSample),
                _ => {}
            }
        }
    }
}
