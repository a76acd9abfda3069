//! "Did you mean".

use crate::similar::{LONGEST, Letters};

/// The candidate that `found` is most likely a slip for, if any is close.
///
/// Case and word separators count for nothing, and about one edit in three characters is allowed.
pub fn nearest<'a>(found: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Only the start of a long name is compared, so what follows it could be anything.
    if found.chars().nth(LONGEST).is_some() {
        return None;
    }
    let letters = Letters::of(found);
    let others = candidates.into_iter().filter(|&candidate| candidate != found);
    let close = others.filter_map(|candidate| Some((letters.slip(&Letters::of(candidate))?, candidate)));
    close.min_by_key(|&(edits, _)| edits).map(|(_, candidate)| candidate)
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
