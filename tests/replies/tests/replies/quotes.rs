//! Quotes from documents as they really are.

use std::ops::Range;

use driftlock::{Code, Rejection, Route, Rules};
use reply_tests::Claim;
use serde_json::json;

fn spans(letter: &str, evidence: &[String]) -> Result<Vec<Range<usize>>, Rejection> {
    let rules = Rules::<Claim, str>::new().source("letter", |letter| letter).source("policy", |_| "");
    let answer = json!({"topic": "", "refund": null, "evidence": evidence, "clause": null});
    let quotes = rules.read(&answer.to_string(), letter)?.quotes;
    for quote in &quotes {
        let before = letter[..quote.span.start].trim_start_matches('\u{feff}');
        let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        assert_eq!((quote.position.line, quote.position.column), place);
    }
    Ok(quotes.into_iter().map(|quote| quote.span).collect())
}

/// The letter, with brackets around the place of the quote.
fn marked(letter: &str, quote: &str) -> Option<String> {
    match spans(letter, &[quote.to_owned()]) {
        Ok(spans) => {
            let Range { start, end } = spans[0];
            Some(format!("{}[{}]{}", &letter[..start], &letter[start..end], &letter[end..]))
        }
        Err(rejection) => {
            assert_eq!((rejection.issues()[0].code(), rejection.route()), (Code::Misquote, Some(Route::Retry)));
            None
        }
    }
}

#[test]
fn a_quote_is_found_at_its_true_place() {
    for (expected, quote) in [
        ("\u{feff}Grüße,\r\n\r\nit [came\r\n\t broken].", "came broken"),
        ("[came broken]", "\n came\n\nbroken "),
        ("pay [1\u{a0}000\u{202f}€] now", "1 000 €"),
        ("came\nbroken, [came broken]", "came broken"),
        ("it [came\nbroken], it came\tbroken", "came broken"),
        ("[a\n</b>\nc]\n", "a &lt;/b> c"),
        ("15, 5.50, 0,5 and [5]kg", "5"),
        ("I paid [30].", "30"),
        ("refunds, or a [refund]", "refund"),
        ("[the lamp came bro]ken", "the lamp came bro"),
        ("ein [Wasser]schaden", "Wasser"),
        ("asuu [Helsingi]ssä", "Helsingi"),
        ("و[المحكمة] قررت", "المحكمة"),
        ("a refunded fee, [refund\nit]", "refund it"),
        ("Lamp 2 [150.00] 300.00", "150.00"),
        ("Lamp [2] 150.00", "2"),
        ("[Lamp   2]   150.00", "Lamp 2"),
        ("Lamp   2   [150.00   300.00]", "150.00 300.00"),
        ("pay [1\u{202f}250] now", "1 250"),
        ("0.5 [010]", "010"),
        ("2024 [010]", "010"),
        ("pay [1 250\n000] now", "1\u{a0}250 000"),
        ("[pay\n12] 3456", "pay 12"),
        ("我要求[退款]。", "退款"),
        ("我[要求退\r\n  款]。", "要求退款"),
        ("我[要求退\n款]。", "要求退 款"),
        ("[退\n款共\n30]\n元", "退款共30"),
        ("[환불]을", "환불"),
    ] {
        assert_eq!(marked(&expected.replace(['[', ']'], ""), quote).as_deref(), Some(expected));
    }
}

#[test]
fn white_space_neither_appears_nor_vanishes() {
    for (one, other) in [
        ("1 000", "1000"),
        ("1\n000", "1000"),
        ("ask the therapist now", "ask the the rapist now"),
        ("now here", "nowhere"),
        ("三十 一万", "三十一万"),
        ("不\n\n同意", "不同意"),
        ("아버지가\n방에", "아버지가방에"),
    ] {
        assert_eq!([marked(one, other), marked(other, one)], [None, None], "{one}");
    }
    assert_eq!(marked("a therapist came by", " rapist came by"), None);
}

#[test]
fn a_scrap_proves_nothing() {
    let letter = "I am a therapist... 是的 <é> and paid €130.50 for it";
    for scrap in ["", " ", "I", " a ", "e", "é", "是", "...", "€", "&lt;", "ai", "her", "30", "130", "50"] {
        assert_eq!(marked(letter, scrap), None, "{scrap}");
    }
    for cut_number in ["and paid €13", "and paid €130", "and paid €130.", "0.50 for it"] {
        assert_eq!(marked(letter, cut_number), None, "{cut_number}");
    }
    for (letter, parts) in [
        ("paid 1 000 €", ["1", "000", "paid 1", "000 €"]),
        ("paid 1\u{a0}250\u{202f}300,50 €", ["paid 1", "250", "1 250", "300,50 €"]),
    ] {
        assert_eq!(parts.map(|part| marked(letter, part)), [None, None, None, None], "{letter}");
    }
}

#[test]
fn many_quotes_are_placed_as_a_search_word_by_word_places_them() {
    let mut random = fastrand::Rng::with_seed(20);
    for _ in 0..200 {
        // Few words make many partial matches. None is a part of another, so no quote can match by cutting one.
        let words: Vec<_> = (0..40).map(|_| random.choice(["ab", "ba", "éa", "12"]).unwrap()).collect();
        let (mut letter, mut starts) = (String::new(), Vec::new());
        for word in &words {
            starts.push(letter.len());
            letter.extend([word, random.choice(["\n", "\r\n", "\t", "  ", "\u{a0}"]).unwrap()]);
        }
        let (mut quotes, mut expected) = (Vec::new(), Vec::new());
        for _ in 0..10 {
            let passage = &words[random.usize(..34)..][..random.usize(1..=6)];
            let first = words.windows(passage.len()).position(|window| window == passage).unwrap();
            let last = first + passage.len() - 1;
            quotes.push(passage.join(" "));
            expected.push(starts[first]..starts[last] + words[last].len());
        }
        assert_eq!(spans(&letter, &quotes).unwrap(), expected);
    }
}
