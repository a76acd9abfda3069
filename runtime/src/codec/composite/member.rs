//! The kinds of member that a table has.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::mem;
use std::ops::ControlFlow::{self, Break, Continue};

use driftlock_core::pattern::Pattern;
use driftlock_core::table::Node;
use driftlock_core::text::is_plain;

use super::Layout;
use super::table::{Members, Need, Selector, Turn, Writing};
use crate::Omittable;
use crate::codec::writer::ArrayWriter;
use crate::codec::{Codec, Decoded, Failed, Reader};

/// A key with what stands around it in compact JSON, as in `,"id":`.
#[derive(Clone, Copy)]
struct Lead {
    text: &'static str,
    /// Whether the key needs no escapes, so that `text` is JSON.
    is_plain: bool,
}

impl Lead {
    const fn new(text: &'static str) -> Self {
        let [_, _, key @ .., _, _] = text.as_bytes() else { return Self { text, is_plain: false } };
        Self { text, is_plain: is_plain(key) }
    }

    /// Reads the member at `index` with `read`, if it is its turn.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_turn<'a, S>(
        self,
        index: usize,
        seen: &mut bool,
        turn: &mut Turn<'_, 'a, S>,
        read: impl FnOnce(&mut Turn<'_, 'a, S>) -> Decoded<()>,
    ) -> ControlFlow<Decoded<()>> {
        if turn.is_running {
            if !(self.is_plain && turn.input.cursor.eat_lead(self.text)) {
                return Break(Ok(()));
            }
        } else if turn.first != index {
            return Continue(());
        }
        if mem::replace(seen, true) || read(turn).is_err() {
            return Break(Err(Failed));
        }
        turn.is_running = turn.may_run;
        if turn.may_run { Continue(()) } else { Break(Ok(())) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write<T>(self, value: &T, codec: &impl Codec<T>, writing: &mut Writing<'_>) {
        let output = &mut *writing.output;
        match writing.layout {
            Layout::Object(_) if self.is_plain => output.member(&self.text[1..], value, codec),
            Layout::Object(_) => output.escaped_member(&self.text[2..self.text.len() - 2], value, codec),
            Layout::Array => ArrayWriter { output, has_gap: writing.has_gap }.item(value, codec),
            Layout::Value | Layout::Union(_) => codec.encode(value, output),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_if_present<T>(self, value: &Omittable<T>, codec: &impl Codec<T>, writing: &mut Writing<'_>) {
        match value {
            Omittable::Present(value) => self.write(value, codec, writing),
            Omittable::Absent => writing.has_gap = true,
        }
    }
}

/// Reads one value as the selector wants it, and gives it to `keep` if it has been built.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_value<'a, T, S: Selector<'a>>(
    index: usize,
    codec: &impl Codec<T>,
    input: &mut Reader<'a>,
    selector: &mut S,
    keep: impl FnOnce(T),
) -> Decoded<Need> {
    let need = selector.select(index, input)?;
    if S::EVER_BUILDS && matches!(need, Need::Value) {
        keep(codec.decode(input)?);
    }
    if S::EVER_CHECKS && matches!(need, Need::Verdict) {
        codec.check(input)?;
    }
    Ok(need)
}

/// Fills a slot that is known to be empty, without code to drop what it held.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fill<T>(slot: Option<&mut Option<T>>, value: T) {
    if let Some(slot) = slot {
        mem::forget(slot.replace(value));
    }
}

/// Fills a slot unless it has a value.
#[cfg_attr(not(debug_assertions), inline(always))]
fn settle<T>(slot: Option<&mut Option<T>>, empty: impl FnOnce() -> T) -> bool {
    if let Some(slot) = slot {
        slot.get_or_insert_with(empty);
    }
    true
}

/// A key or item that has to be there, the one field of a newtype, or a variant.
pub struct Required<C> {
    lead: Lead,
    pub(crate) codec: C,
}

impl<C> Required<C> {
    /// `lead` is as in `,"id":`, with the key unescaped.
    pub const fn new(lead: &'static str, codec: C) -> Self {
        Self { lead: Lead::new(lead), codec }
    }
}

impl<T: 'static, C: Codec<T> + 'static> Members<Option<T>> for Required<C> {
    const LEN: usize = 1;
    type Seen = bool;
    type Values<'v> = &'v T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'a, S: Selector<'a>>(
        &self,
        index: usize,
        slot: Option<&mut Option<T>>,
        seen: &mut bool,
        turn: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>> {
        self.lead.take_turn(
            index,
            seen,
            turn,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |turn| read_value(index, &self.codec, turn.input, turn.selector, |value| fill(slot, value)).map(drop),
        )
    }

    #[inline]
    fn present(seen: &bool) -> u128 {
        (*seen).into()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(&self, _: Option<&mut Option<T>>, seen: &bool) -> bool {
        *seen
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, value: &T, writing: &mut Writing<'_>) {
        self.lead.write(value, &self.codec, writing);
    }
}

/// A key or item that may be absent.
pub struct Optional<C> {
    lead: Lead,
    pub(crate) codec: C,
}

impl<C> Optional<C> {
    /// `lead` is as in `,"id":`, with the key unescaped.
    pub const fn new(lead: &'static str, codec: C) -> Self {
        Self { lead: Lead::new(lead), codec }
    }
}

impl<T: 'static, C: Codec<T> + 'static> Members<Option<Omittable<T>>> for Optional<C> {
    const LEN: usize = 1;
    type Seen = bool;
    type Values<'v> = &'v Omittable<T>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'a, S: Selector<'a>>(
        &self,
        index: usize,
        slot: Option<&mut Option<Omittable<T>>>,
        seen: &mut bool,
        turn: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>> {
        let keep = |value| fill(slot, Omittable::Present(value));
        self.lead.take_turn(
            index,
            seen,
            turn,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |turn| read_value(index, &self.codec, turn.input, turn.selector, keep).map(drop),
        )
    }

    #[inline]
    fn present(seen: &bool) -> u128 {
        (*seen).into()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(&self, slot: Option<&mut Option<Omittable<T>>>, _: &bool) -> bool {
        settle(slot, || Omittable::Absent)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, value: &Omittable<T>, writing: &mut Writing<'_>) {
        self.lead.write_if_present(value, &self.codec, writing);
    }
}

/// A key that only a condition declares. A value that its schema refuses is an undeclared key's.
pub struct Conditional<C> {
    key: &'static str,
    node: Node<'static>,
    codec: C,
}

impl<C: Copy> Conditional<C> {
    /// Its key is not among those that the struct lists, so it has no lead.
    pub const fn new(_lead: &str, (key, node, codec): (&'static str, Node<'static>, C)) -> Self {
        Self { key, node, codec }
    }
}

impl<T: 'static, C: Codec<T> + 'static> Members<Option<Omittable<T>>> for Conditional<C> {
    const LEN: usize = 1;
    const TAKES_OTHER_KEYS: bool = true;
    type Seen = bool;
    type Values<'v> = &'v Omittable<T>;

    #[inline]
    fn read<'a, S: Selector<'a>>(
        &self,
        _: usize,
        _: Option<&mut Option<Omittable<T>>>,
        _: &mut bool,
        _: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>> {
        Continue(())
    }

    fn read_other<'a, S: Selector<'a>>(
        &self,
        index: usize,
        slot: Option<&mut Option<Omittable<T>>>,
        seen: &mut bool,
        key: &mut Cow<'a, str>,
        turn: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>> {
        if key != self.key {
            return Continue(());
        }
        if *seen {
            return Break(Err(Failed));
        }
        let keep = |value| fill(slot, Omittable::Present(value));
        let read = |input: &mut Reader<'a>| read_value(index, &self.codec, input, turn.selector, keep);
        match turn.input.if_accepted(self.node, read) {
            Ok(None) => Continue(()),
            outcome => {
                *seen = true;
                Break(outcome.map(drop))
            }
        }
    }

    #[inline]
    fn finish(&self, slot: Option<&mut Option<Omittable<T>>>, _: &bool) -> bool {
        settle(slot, || Omittable::Absent)
    }

    fn write(&self, value: &Omittable<T>, writing: &mut Writing<'_>) {
        if let Omittable::Present(value) = value {
            writing.output.escaped_member(self.key, value, &self.codec);
        }
    }
}

/// The undeclared keys that match a pattern, or without one all that are left.
pub struct Rest<C> {
    pattern: Option<&'static Pattern<'static>>,
    codec: C,
}

impl<C: Copy> Rest<C> {
    /// It has many keys, and so no lead.
    pub const fn new(_lead: &str, (pattern, codec): (Option<&'static Pattern<'static>>, C)) -> Self {
        Self { pattern, codec }
    }
}

impl<T: 'static, C: Codec<T> + 'static> Members<Option<BTreeMap<String, T>>> for Rest<C> {
    const LEN: usize = 1;
    const TAKES_OTHER_KEYS: bool = true;
    type Seen = ();
    type Values<'v> = &'v BTreeMap<String, T>;

    #[inline]
    fn read<'a, S: Selector<'a>>(
        &self,
        _: usize,
        _: Option<&mut Option<BTreeMap<String, T>>>,
        (): &mut (),
        _: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>> {
        Continue(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_other<'a, S: Selector<'a>>(
        &self,
        index: usize,
        slot: Option<&mut Option<BTreeMap<String, T>>>,
        (): &mut (),
        key: &mut Cow<'a, str>,
        turn: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>> {
        if self.pattern.is_some_and(|pattern| !pattern.is_match(key)) {
            return Continue(());
        }
        let mut is_new = true;
        let keep = |value| {
            let map = slot.map(Option::get_or_insert_default);
            is_new = map.is_some_and(|map| map.insert(mem::take(key).into_owned(), value).is_none());
        };
        let need = read_value(index, &self.codec, turn.input, turn.selector, keep);
        if matches!(need, Ok(Need::Verdict)) {
            turn.input.hashes.push(key.as_bytes());
        }
        Break(if need.is_ok() && is_new { Ok(()) } else { Err(Failed) })
    }

    #[inline]
    fn finish(&self, slot: Option<&mut Option<BTreeMap<String, T>>>, (): &()) -> bool {
        settle(slot, BTreeMap::new)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, map: &BTreeMap<String, T>, writing: &mut Writing<'_>) {
        let Layout::Object(keys) = writing.layout else { return };
        // With several patterns the validator judges the whole object, so the first is all that is tested here.
        let (pattern, should_match) = writing.first_pattern.map_or((self.pattern, true), |first| (Some(first), false));
        writing.first_pattern = pattern;
        let belongs = |key: &str| pattern.is_none_or(|pattern| pattern.is_match(key) == should_match);
        writing.output.members(map, &self.codec, |key| keys.find(key).is_none() && belongs(key));
    }
}

/// The items after those that each have a field.
pub struct Further<C>(C);

impl<C> Further<C> {
    /// Items have no lead.
    pub const fn new(_lead: &str, codec: C) -> Self {
        Self(codec)
    }
}

impl<T: 'static, C: Codec<T> + 'static> Members<Option<Vec<T>>> for Further<C> {
    const LEN: usize = 1;
    const TAKES_FURTHER_ITEMS: bool = true;
    type Seen = ();
    type Values<'v> = &'v Vec<T>;

    #[inline]
    fn read<'a, S: Selector<'a>>(
        &self,
        index: usize,
        slot: Option<&mut Option<Vec<T>>>,
        (): &mut (),
        turn: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>> {
        let keep = |item| {
            if let Some(items) = slot {
                items.get_or_insert_default().push(item);
            }
        };
        Break(read_value(index, &self.0, turn.input, turn.selector, keep).map(drop))
    }

    #[inline]
    fn finish(&self, slot: Option<&mut Option<Vec<T>>>, (): &()) -> bool {
        settle(slot, Vec::new)
    }

    #[inline]
    fn write(&self, items: &Vec<T>, writing: &mut Writing<'_>) {
        ArrayWriter { output: writing.output, has_gap: writing.has_gap }.items(items, &self.0);
    }
}
