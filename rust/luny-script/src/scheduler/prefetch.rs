//! Has the processor fetch the members of a large group shortly before their visits.
//!
//! This pays where other work empties the cache between frames, so measure it beside a program that does. An
//! instance must have arrived before its registers and its host can be asked for, so two cursors run ahead of the
//! visits, one further than the other.

use std::ops::Range;

use luny_core::engine::Engine;
use prefetch_index::prefetch_index;

use crate::state::Group;

/// A smaller group stays in the cache from frame to frame.
const LARGE_GROUP: usize = 256;
/// Asking for a host costs as much as three instructions, which pays only where the hosts outgrow the cache.
const CROWD: usize = 1024;
/// With no more instructions than this, the processor reaches the next visit by itself while it waits for a host.
const SHORT_SCRIPT: usize = 8;
/// How many visits lie between the cursors, and between the nearer one and the visit.
const LEAD: usize = 3;
const WORDS_IN_A_LINE: usize = 8;
/// Most instances are no larger than the first, and a phase seldom reads more of one than the second.
const FEW_LINES: usize = 5;
const MOST_LINES: usize = 10;

pub(super) struct Lookahead<'a, F> {
    group: &'a Group,
    /// Gives the bits of those who are visited among the 64 members from `index * 64`.
    visited: F,
    /// The engine, if the script uses its host.
    hosts: Option<&'a dyn Engine>,
    next_index: usize,
    end: usize,
    bits: u64,
    /// The positions between the two cursors, oldest first.
    between: [usize; LEAD],
}

impl<'a, F: Fn(usize) -> u64> Lookahead<'a, F> {
    #[inline(always)]
    pub fn start(group: &'a Group, engine: &'a dyn Engine, visited: F) -> Self {
        let end = if group.len() < LARGE_GROUP { 0 } else { group.len().div_ceil(64) };
        let is_long = group.program.code.ops.len() > SHORT_SCRIPT;
        let hosts = (group.len() >= CROWD && is_long && group.program.uses_host).then_some(engine);
        let mut lookahead =
            Self { group, visited, hosts, next_index: 0, end, bits: 0, between: [usize::MAX; LEAD] };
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
    fn find_next_bits(&mut self) {
        while self.bits == 0 && self.next_index < self.end {
            self.bits = (self.visited)(self.next_index);
            self.next_index += 1;
        }
    }

    #[inline(always)]
    fn fetch(&mut self) {
        if self.bits == 0 {
            self.find_next_bits();
        }
        let far = (self.next_index - 1) * 64 + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits.wrapping_sub(1);
        let [near, second, third] = self.between;
        self.between = [second, third, far];
        self.group.peek(far, |instance| {
            prefetch_index(std::slice::from_ref(&instance.flags), 0);
            prefetch_index(std::slice::from_ref(&instance.host), 0);
        });
        self.group.peek(near, |instance| {
            self.hosts.inspect(|engine| engine.prefetch(instance.id));
            let words = &instance.store.words;
            // Asking for a line too many costs less than a loop of the exact length.
            let fetch =
                |lines: Range<usize>| lines.for_each(|line| prefetch_index(words, line * WORDS_IN_A_LINE));
            fetch(0..FEW_LINES);
            if words.len() > FEW_LINES * WORDS_IN_A_LINE {
                fetch(FEW_LINES..MOST_LINES);
            }
        });
    }
}
