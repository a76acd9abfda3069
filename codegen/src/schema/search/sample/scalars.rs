//! Random strings and numbers.

use std::collections::BTreeMap;

use driftlock_core::format::Format;
use driftlock_core::pattern::{Dfa, Engine};
use driftlock_core::table::{Bound, Keyword as K, Literal, Types};

use super::super::Fact;
use super::coverage::below;
use super::{Plan, Sampler};

const WORDS: [&str; 24] = [
    "amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "harbor", "iris", "juniper", "kelp", "lark",
    "maple", "north", "oak", "pine", "quartz", "river", "slate", "tide", "Umber", "Vale", "café", "東京",
];
/// How many of the words are in lower-case ASCII.
const PLAIN_WORDS: usize = 20;
/// How many characters a string gets beyond its least length, unless a pattern needs more.
const EXTRA_LENGTH: usize = 24;
/// How many characters a walk through a pattern may go on for without a match.
const MAX_DETOUR: usize = 200;
const ATTEMPTS: usize = 8;

impl<'a> Sampler<'a> {
    pub(super) fn string(&mut self, plan: &Plan<'a, '_>, bare: &str) -> Option<Literal<'a>> {
        let (mut least, mut most, mut format, mut pattern) = (0, usize::MAX, None, None);
        for &keyword in &plan.keywords {
            match keyword {
                K::MinLength(length) => least = least.max(length as usize),
                K::MaxLength(length) => most = most.min(length as usize),
                K::Format(own) => format = Some(own),
                K::Pattern(own) => pattern = Some(own.engine()),
                _ => {}
            }
        }
        (0..ATTEMPTS).find_map(|attempt| {
            let length = (least + 1 + below(EXTRA_LENGTH, &mut self.random)).min(most);
            let text = match (format, &pattern) {
                _ if attempt >= ATTEMPTS / 2 => self.scrambled(bare, format.is_none()),
                (Some(format), _) => self.formatted(format),
                (None, Some(Engine::Dfa(dfa))) => self.matching(dfa, least, length)?,
                (None, _) => self.words(least, length, most),
            };
            self.fits(plan, &Literal::String(&text)).then(|| Literal::String(self.search.graph.arena.alloc_str(&text)))
        })
    }

    fn words(&mut self, least: usize, wanted: usize, most: usize) -> String {
        let (mut words, mut length) = (Vec::new(), 0);
        while length <= least.max(wanted / 2) {
            let word = WORDS[below(WORDS.len(), &mut self.random)];
            length += word.chars().count() + 1;
            words.push(word);
        }
        words.join(" ").chars().take(most).collect()
    }

    /// Addresses stay under the names and in the ranges that are reserved for examples.
    fn formatted(&mut self, format: Format) -> String {
        let (word, number) = (WORDS[below(PLAIN_WORDS, &mut self.random)], self.random.u8(1..255));
        let mut digits = |range| format!("{:02}", self.random.u8(range));
        let date = format!("20{}-{}-{}", digits(0..40), digits(1..13), digits(1..29));
        let time = format!("{}:{}:{}Z", digits(0..24), digits(0..60), digits(0..60));
        match format.name() {
            "date" => date,
            "time" => time,
            "date-time" => format!("{date}T{time}"),
            "email" | "idn-email" => format!("{word}{number}@example.com"),
            "hostname" | "idn-hostname" => format!("{word}{number}.example.com"),
            "uri" | "uri-reference" | "iri" | "iri-reference" => format!("https://example.com/{word}/{number}"),
            "ipv4" => format!("192.0.2.{number}"),
            "ipv6" => format!("2001:db8::{number:x}"),
            "uuid" => {
                let hex = format!("{:032x}", self.random.u128(..));
                format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
            }
            _ => self.scrambled(format.example(), false),
        }
    }

    /// A text with some of its digits replaced, and perhaps some of its letters.
    fn scrambled(&mut self, text: &str, with_letters: bool) -> String {
        let other = |character: char| match character {
            _ if self.random.bool() => character,
            '0'..='9' => self.random.digit(10),
            'a'..='z' if with_letters => self.random.lowercase(),
            'A'..='Z' if with_letters => self.random.uppercase(),
            _ => character,
        };
        text.chars().map(other).collect()
    }

    /// The longest match on a random walk through a pattern, which ends at the first one of `wanted` characters.
    fn matching(&mut self, dfa: &Dfa<'_>, least: usize, wanted: usize) -> Option<String> {
        let (mut text, mut state, mut matched) = (String::new(), 0, None);
        while text.len() < wanted + MAX_DETOUR {
            if dfa.finish(state) && text.len() >= least {
                matched = Some(text.len());
                if text.len() >= wanted {
                    break;
                }
            }
            // Each next state is as likely as any other, so a loop over many characters is soon left.
            let mut ways = BTreeMap::<_, Vec<_>>::new();
            for character in ' '..='~' {
                ways.entry(dfa.step(state, dfa.column(character)).unwrap_or(state)).or_default().push(character);
            }
            ways.remove(&Dfa::REJECT);
            let way = below(ways.len(), &mut self.random);
            let Some((next, mut characters)) = ways.into_iter().nth(way) else { break };
            if characters.iter().any(char::is_ascii_alphanumeric) {
                characters.retain(char::is_ascii_alphanumeric);
            }
            text.push(characters[below(characters.len(), &mut self.random)]);
            state = next;
        }
        text.truncate(matched?);
        Some(text)
    }

    pub(super) fn number(&mut self, plan: &Plan<'a, '_>, class: Types) -> Option<Literal<'a>> {
        let (mut low, mut high, mut edges) = (f64::NEG_INFINITY, f64::INFINITY, Vec::new());
        for &keyword in &plan.keywords {
            match keyword {
                K::Minimum(bound) => low = low.max(bound.literal.parse().ok()?),
                K::Maximum(bound) => high = high.min(bound.literal.parse().ok()?),
                _ => continue,
            }
            // Past 2^53, many readers would change a number.
            edges.extend([low, high].into_iter().filter(|edge| edge.abs() < 9e15));
        }
        let span = (high - low).min(10_f64.powi(self.random.i32(1..5)));
        let start = if low < 0.0 && high > 0.0 && (low.is_infinite() || self.random.bool()) { 0.0 } else { low };
        let start = start.max(-span).min(high - span).max(low);
        let number = match edges.get(below(8 * edges.len(), &mut self.random)) {
            Some(&edge) => edge,
            None => start + span * self.random.f64(),
        };
        if !number.is_finite() {
            return None;
        }
        let text =
            if class == Types::FRACTION { format!("{number:.2}") } else { format!("{:.0}", number.round() + 0.0) };
        let literal = &*self.search.graph.arena.alloc_str(&text);
        if self.fits(plan, &Literal::Number(literal)) {
            return Some(Literal::Number(literal));
        }
        // The search finds the nearest multiple, or the nearest number inside an exclusive bound.
        let bound = Bound::inclusive(literal.parse().ok()?, literal);
        let beyond = if number < 0.0 { K::Maximum(bound) } else { K::Minimum(bound) };
        let facts: Vec<_> = plan.keywords.iter().copied().chain([beyond]).map(Fact::Keeps).collect();
        self.search.number(&facts, class).ok().filter(|number| self.fits(plan, number))
    }
}
