//! Has the processor fetch the members of a large group shortly before their visits.
//!
//! This pays where other work empties the cache between frames, so measure it beside a program that does. An
//! instance must have arrived before its registers and its host can be asked for, so it is asked for further
//! ahead. Who will be visited is guessed from the latest step, which is right for a whole crowd and a staggered one.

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
/// How many visits ahead the registers are asked for. The instance is asked for twice as far ahead.
const LEAD: usize = 3;
const WORDS_IN_A_LINE: usize = 8;
/// Most instances are no larger than the first, and a phase seldom reads more of one than the second.
const FEW_LINES: usize = 5;
const MOST_LINES: usize = 10;

pub(super) struct Lookahead<'a> {
    /// `None` for a small one.
    group: Option<&'a Group>,
    /// The engine, if the script uses its host.
    hosts: Option<&'a dyn Engine>,
    /// The position of the latest visit.
    latest: usize,
}

impl<'a> Lookahead<'a> {
    #[inline(always)]
    pub fn start(group: &'a Group, engine: &'a dyn Engine) -> Self {
        let is_long = group.program.code.ops.len() > SHORT_SCRIPT;
        let hosts = (group.len() >= CROWD && is_long && group.program.uses_host).then_some(engine);
        Self { group: (group.len() >= LARGE_GROUP).then_some(group), hosts, latest: 0 }
    }

    /// Call this before each visit.
    #[inline(always)]
    pub fn advance(&mut self, position: usize) {
        let Some(group) = self.group else { return };
        let lead = LEAD * (position - std::mem::replace(&mut self.latest, position));
        group.peek(|members| {
            if let Some(Some(far)) = members.get(position + 2 * lead) {
                prefetch_index(std::slice::from_ref(&far.flags), 0);
                prefetch_index(std::slice::from_ref(&far.host), 0);
            }
            let Some(Some(near)) = members.get(position + lead) else { return };
            self.hosts.inspect(|engine| engine.prefetch(near.id));
            let words = &near.store.words;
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
