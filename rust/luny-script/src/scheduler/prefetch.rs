//! Has the processor fetch the members of a large group shortly before their visits.
//!
//! Without this a phase spends more than half of its time waiting for memory. An instance must have arrived before
//! its registers can be asked for, so two cursors run ahead of the visits, one further than the other.

use prefetch_index::prefetch_index;

use crate::state::Group;

/// A smaller group stays in the cache from frame to frame.
const LARGE_GROUP: usize = 256;
/// How many visits lie between the cursors, and between the nearer one and the visit.
const LEAD: usize = 3;
const WORDS_IN_A_LINE: usize = 8;
/// A phase seldom reads more of an instance than this.
const MOST_WORDS: usize = 10 * WORDS_IN_A_LINE;

pub(super) struct Lookahead<'a, F> {
    group: &'a Group,
    /// Gives the bits of those who are visited among the 64 members from `index * 64`.
    visited: F,
    next_index: usize,
    end: usize,
    bits: u64,
    /// The positions between the two cursors, oldest first.
    between: [usize; LEAD],
}

impl<'a, F: Fn(usize) -> u64> Lookahead<'a, F> {
    #[inline(always)]
    pub fn start(group: &'a Group, visited: F) -> Self {
        let end = if group.len() < LARGE_GROUP { 0 } else { group.len().div_ceil(64) };
        let mut lookahead = Self { group, visited, next_index: 0, end, bits: 0, between: [usize::MAX; LEAD] };
        (0..2 * LEAD).for_each(|_| lookahead.advance());
        lookahead
    }

    /// Call this before each visit.
    #[inline(always)]
    pub fn advance(&mut self) {
        if self.end > 0 {
            self.fetch();
        }
    }

    #[inline(never)]
    fn fetch(&mut self) {
        while self.bits == 0 && self.next_index < self.end {
            self.bits = (self.visited)(self.next_index);
            self.next_index += 1;
        }
        let far = (self.next_index - 1) * 64 + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits.wrapping_sub(1);
        self.group.peek(far, |instance| {
            prefetch_index(std::slice::from_ref(&instance.flags), 0);
            prefetch_index(std::slice::from_ref(&instance.host), 0);
        });
        let [near, second, third] = self.between;
        self.between = [second, third, far];
        self.group.peek(near, |instance| {
            let (words, mut word) = (&instance.store.words, 0);
            while word < words.len().min(MOST_WORDS) + WORDS_IN_A_LINE - 1 {
                prefetch_index(words, word);
                word += WORDS_IN_A_LINE;
            }
        });
    }
}
