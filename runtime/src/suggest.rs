//! "Did you mean".

/// The candidate that `found` is most likely a slip for, if any is close.
///
/// Case and word separators count for nothing, and about one edit in three characters is allowed.
pub fn nearest<'a>(found: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and nobody misspells a paragraph.
    if found.len() > 128 {
        return None;
    }
    let plain = plain_letters(found);
    let length = plain.chars().count();
    let close = candidates.into_iter().filter(|&candidate| candidate != found).filter_map(|candidate| {
        let other = plain_letters(candidate);
        let other_length = other.chars().count();
        let allowed = (length.max(other_length) / 3).min(3);
        let edits = (length.abs_diff(other_length) <= allowed).then(|| strsim::osa_distance(&plain, &other))?;
        (edits <= allowed).then_some((edits, candidate))
    });
    close.min_by_key(|&(edits, _)| edits).map(|(_, candidate)| candidate)
}

fn plain_letters(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn slips_are_matched_and_strangers_are_not() {
        let keys = ["priority", "need_onsite", "id", "道路桥梁"];
        assert_eq!(nearest("prioirty", keys), Some("priority"));
        assert_eq!(nearest("needOnSite", keys), Some("need_onsite"));
        assert_eq!(nearest("ID", keys), Some("id"));
        assert_eq!(nearest("道路桥", keys), Some("道路桥梁"));
        assert_eq!(nearest("is", keys), None);
        assert_eq!(nearest("urgency", keys), None);
    }
}
