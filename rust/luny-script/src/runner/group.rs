//! The awake instances of one program with one `order`, and the sets that say which of them a phase visits.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Flags, Instance};
use crate::link::Program;

/// The flags that are kept as sets, a bit for each member.
const PUBLISHED: [Flags; 5] =
    [Flags::LISTENING, Flags::STEPPING, Flags::DUE_IN_UPDATE, Flags::DUE_IN_HEARTBEAT, Flags::HOOKED];

/// Sixty-four members' bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Bits {
    sets: [u64; PUBLISHED.len()],
    /// Those that had an Update in this frame.
    pub updated: u64,
}

impl Bits {
    #[inline(always)]
    pub fn with(&self, flag: Flags) -> u64 {
        self.sets[flag.0.trailing_zeros() as usize]
    }
}

pub(crate) struct Group {
    pub order: i64,
    pub program: Rc<Program>,
    /// In the order they awoke. One that leaves is a gap until the next phase begins.
    members: RefCell<Vec<Option<Rc<Instance>>>>,
    bits: RefCell<Vec<Bits>>,
    counts: [Cell<u32>; PUBLISHED.len()],
    gaps: Cell<usize>,
    last_serial: Cell<u64>,
    is_out_of_order: Cell<bool>,
    /// How far the phase under way has come; see [`progress_at`](Self::progress_at).
    pub progress: Cell<u64>,
    /// Whether it is being updated, so that who will have had an Update can still change.
    pub is_updating: Cell<bool>,
    /// A set has changed since the phase last read it.
    pub has_changed: Cell<bool>,
}

impl Group {
    pub fn new(order: i64, program: Rc<Program>) -> Self {
        let (members, bits, counts, gaps, last_serial, is_out_of_order, is_updating, has_changed) =
            Default::default();
        let progress = Cell::new(u64::MAX);
        Self {
            order,
            program,
            members,
            bits,
            counts,
            gaps,
            last_serial,
            is_out_of_order,
            progress,
            is_updating,
            has_changed,
        }
    }

    /// The progress when a member's visit has begun and `turns` of its routines have had or are having theirs.
    #[inline(always)]
    pub fn progress_at(position: u32, turns: u32) -> u64 {
        u64::from(position) << 32 | u64::from(turns)
    }

    pub fn key(&self) -> (i64, Option<u32>) {
        (self.order, self.program.rank.get())
    }

    pub fn join(self: &Rc<Self>, instance: &Rc<Instance>) {
        let mut members = self.members.borrow_mut();
        instance.position.set(members.len() as u32);
        instance.group.replace(Some(self.clone()));
        members.push(Some(instance.clone()));
        self.bits.borrow_mut().resize(members.len().div_ceil(64), Bits::default());
        if self.last_serial.replace(instance.serial.get()) > instance.serial.get() {
            self.is_out_of_order.set(true);
        }
        self.publish(instance);
    }

    pub fn leave(instance: &Instance) {
        let Some(group) = instance.group.take() else { return };
        group.write(instance.position.get(), 0);
        group.gaps.set(group.gaps.get() + 1);
        group.members.borrow_mut()[instance.position.get() as usize] = None;
    }

    pub fn publish(&self, instance: &Instance) {
        self.write(instance.position.get(), instance.flags.get());
    }

    fn write(&self, position: u32, flags: u32) {
        let mut bits = self.bits.borrow_mut();
        let (bits, bit) = (&mut bits[position as usize / 64], 1 << (position % 64));
        for ((set, count), flag) in bits.sets.iter_mut().zip(&self.counts).zip(PUBLISHED) {
            let is_in = flags & flag.0 != 0;
            if (*set & bit != 0) != is_in {
                *set ^= bit;
                count.set(if is_in { count.get() + 1 } else { count.get() - 1 });
            }
        }
        if self.is_updating.get() && u64::from(position) > self.progress.get() >> 32 {
            bits.updated = bits.updated & !bit | bits.with(Flags::STEPPING) & bit;
        }
        self.has_changed.set(true);
    }

    #[inline]
    pub fn count(&self, flag: Flags) -> u32 {
        self.counts[flag.0.trailing_zeros() as usize].get()
    }

    pub fn len(&self) -> usize {
        self.members.borrow().len()
    }

    pub fn living(&self) -> usize {
        self.len() - self.gaps.get()
    }

    #[inline(always)]
    pub fn member(&self, position: usize) -> Option<Rc<Instance>> {
        self.members.borrow().get(position)?.clone()
    }

    /// Lends the members from `first` on to `work`, which must not run anything.
    #[inline]
    pub fn peek(&self, first: usize, work: impl FnOnce(&[Option<Rc<Instance>>])) {
        work(&self.members.borrow()[first..]);
    }

    /// Reads a little of each member that is about to be visited. In this short loop the processor waits for
    /// many of them at once, and in the visits it would wait for each in turn.
    #[inline]
    pub fn warm(&self, first: usize, mut visited: u64) {
        let (members, mut read) = (self.members.borrow(), 0);
        while visited != 0 {
            if let Some(Some(member)) = members.get(first + visited.trailing_zeros() as usize) {
                let words =
                    [0, 8, 16].map(|word| member.words.get(word).map_or(0, |word| word.get().to_bits()));
                read ^= words[0]
                    ^ words[1]
                    ^ words[2]
                    ^ Rc::strong_count(member) as u64
                    ^ u64::from(member.position.get());
            }
            visited &= visited - 1;
        }
        std::hint::black_box(read);
    }

    /// Those that are members now, and still are when their turn comes.
    pub fn members(&self) -> impl Iterator<Item = Rc<Instance>> {
        (0..self.len()).filter_map(|position| self.member(position))
    }

    #[inline(always)]
    pub(super) fn bits(&self, index: usize) -> Bits {
        self.bits.borrow()[index]
    }

    pub fn mark_updated(&self) {
        self.bits.borrow_mut().iter_mut().for_each(|bits| bits.updated = bits.with(Flags::STEPPING));
    }

    /// Closes the gaps once they are a quarter, which keeps leaving constant-time. Nothing may be walking the group.
    pub fn tidy(self: &Rc<Self>) {
        if self.gaps.get() * 4 <= self.len() && !self.is_out_of_order.get() {
            return;
        }
        let mut members = self.members.borrow_mut();
        members.retain(Option::is_some);
        if self.is_out_of_order.take() {
            members.sort_by_key(|member| member.as_ref().map(|member| member.serial.get()));
        }
        self.gaps.set(0);
        self.counts.iter().for_each(|count| count.set(0));
        self.bits.borrow_mut().clear();
        self.bits.borrow_mut().resize(members.len().div_ceil(64), Bits::default());
        for (position, member) in members.iter().flatten().enumerate() {
            member.position.set(position as u32);
            self.last_serial.set(member.serial.get());
            self.publish(member);
        }
    }
}
