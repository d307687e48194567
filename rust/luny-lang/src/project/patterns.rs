//! Sets of names, some of which are known only in part.

use rustc_hash::FxHashSet;

/// In a name, it stands for any text.
pub const WILDCARD: char = '*';

#[derive(Default)]
pub(super) struct Patterns {
    exact: FxHashSet<String>,
    partial: FxHashSet<String>,
}

pub(super) fn is_partial(pattern: &str) -> bool {
    pattern.contains(WILDCARD)
}

pub(super) fn is_anything(pattern: &str) -> bool {
    !pattern.is_empty() && pattern.chars().all(|letter| letter == WILDCARD)
}

pub(super) fn fits(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split(WILDCARD);
    let Some(rest) = name.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

impl Patterns {
    pub fn add(&mut self, pattern: &str) {
        let set = if is_partial(pattern) { &mut self.partial } else { &mut self.exact };
        if !set.contains(pattern) {
            set.insert(pattern.to_owned());
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.exact.contains(name) || self.partial.iter().any(|pattern| fits(pattern, name))
    }

    pub fn has_in_full(&self, name: &str) -> bool {
        self.exact.contains(name)
    }

    /// Those that are known in full, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.exact.iter().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_wildcard_stands_for_any_text() {
        for (pattern, name) in [("a", "a"), ("*", ""), ("a*", "ab"), ("*b", "ab"), ("a**c*e", "abcde")] {
            assert!(fits(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [("a", "ab"), ("a*a", "a"), ("*b", "ba"), ("a*c*c", "ac")] {
            assert!(!fits(pattern, name), "{pattern} {name}");
        }
    }
}
