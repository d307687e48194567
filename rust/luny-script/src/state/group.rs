//! The awake instances of one program with one `order`, and the sets that say which of them a phase visits.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::schedule::Duties;
use super::{Flags, Instance, Program};

/// The flags that are kept as sets, a bit for each member.
const PUBLISHED: [Flags; 5] =
    [Flags::LISTENING, Flags::STEPPING, Flags::DUE_IN_UPDATE, Flags::DUE_IN_HEARTBEAT, Flags::HOOKED];

/// Sixty-four members' bits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bits {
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
    /// Its place in the schedule, once a phase has begun with it there.
    pub index: Cell<u32>,
    duties: Rc<Duties>,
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
    const UNNUMBERED: u32 = u32::MAX;

    pub fn new(order: i64, program: Rc<Program>, duties: Rc<Duties>) -> Self {
        Self {
            order,
            program,
            index: Cell::new(Self::UNNUMBERED),
            duties,
            members: RefCell::default(),
            bits: RefCell::default(),
            counts: Default::default(),
            gaps: Cell::new(0),
            last_serial: Cell::new(0),
            is_out_of_order: Cell::new(false),
            progress: Cell::new(u64::MAX),
            is_updating: Cell::new(false),
            has_changed: Cell::new(false),
        }
    }

    /// Whether a phase that has come to the group at `cursor` is past this `progress` in this one.
    #[inline]
    pub fn is_past(&self, cursor: u32, progress: u64) -> bool {
        match self.index.get() {
            index if index == cursor => self.progress.get() > progress,
            index => index < cursor || index == Self::UNNUMBERED,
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

    fn write(&self, position: u32, flags: u64) {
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
        self.duties.set_all(self.index.get());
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

    /// Lends the members to `work`, which must not run anything.
    #[inline(always)]
    pub fn peek(&self, work: impl FnOnce(&[Option<Rc<Instance>>])) {
        work(&self.members.borrow());
    }

    /// Those that are members now, and still are when their turn comes.
    pub fn members(&self) -> impl Iterator<Item = Rc<Instance>> {
        (0..self.len()).filter_map(|position| self.member(position))
    }

    #[inline(always)]
    pub(crate) fn bits(&self, index: usize) -> Bits {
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
