//! The groups in running order, and which of them a phase need look at.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Group, Instance, Program};

/// What a group may have to do.
#[derive(Clone, Copy)]
pub(crate) enum Duty {
    Heartbeat,
    Update,
    LateUpdate,
    /// Close its gaps, or be removed.
    Tidy,
}

/// A bit for each group and [`Duty`]. Any change in a group sets its bits, and who finds nothing to do clears one.
#[derive(Default)]
pub(crate) struct Duties(RefCell<Vec<[u64; 4]>>);

impl Duties {
    #[inline]
    pub fn set_all(&self, group: u32) {
        if let Some(words) = self.0.borrow_mut().get_mut(group as usize / 64) {
            *words = words.map(|word| word | 1 << (group % 64));
        }
    }

    pub fn clear(&self, duty: Duty, group: u32) {
        self.0.borrow_mut()[group as usize / 64][duty as usize] &= !(1 << (group % 64));
    }

    fn next(&self, duty: Duty, from: usize) -> Option<usize> {
        let words = self.0.borrow();
        (from / 64..words.len()).find_map(|index| {
            let ahead = if index == from / 64 { u64::MAX << (from % 64) } else { u64::MAX };
            let bits = words[index][duty as usize] & ahead;
            (bits != 0).then(|| index * 64 + bits.trailing_zeros() as usize)
        })
    }
}

/// What a game knows of a script apart from its instances.
#[derive(Clone)]
pub(crate) struct ScriptHistory {
    pub rank: u32,
    /// The count of each routine that has one, by the routine's name.
    pub counts: Vec<(String, u32)>,
}

impl Program {
    pub fn history(&self) -> Option<ScriptHistory> {
        let counts =
            self.routines.iter().filter_map(|code| Some((code.name.clone(), code.body.count()?.get())));
        Some(ScriptHistory { rank: self.rank.get()?, counts: counts.collect() })
    }

    /// With none, it is as if it had never awoken.
    pub fn set_history(&self, history: Option<&ScriptHistory>) {
        self.rank.set(history.map(|history| history.rank));
        for (code, count) in self.routines.iter().filter_map(|code| Some((code, code.body.count()?))) {
            let mut saved = history.iter().flat_map(|history| &history.counts);
            count.set(saved.find(|(name, _)| *name == code.name).map_or(0, |(_, count)| *count));
        }
    }
}

/// Both lists are replaced and not changed, so that a walk keeps the one it began with.
#[derive(Default)]
pub(crate) struct Schedule {
    groups: RefCell<Rc<Vec<Rc<Group>>>>,
    /// The groups as the latest Heartbeat or Update found them. Each has its index here.
    numbered: RefCell<Rc<Vec<Rc<Group>>>>,
    pub duties: Rc<Duties>,
    /// The index of the group that the phase under way has come to.
    pub cursor: Cell<u32>,
    pub ranks: Cell<u32>,
    /// From a loaded game, by name: the scripts that have not awoken since.
    pub histories: RefCell<FxHashMap<String, ScriptHistory>>,
}

impl Schedule {
    pub fn groups(&self) -> Rc<Vec<Rc<Group>>> {
        self.groups.borrow().clone()
    }

    /// The groups that may have this duty, in order. One that gains it during the walk is included.
    pub fn with_duty(&self, duty: Duty) -> impl Iterator<Item = Rc<Group>> {
        let (numbered, mut from) = (self.numbered.borrow().clone(), 0);
        std::iter::from_fn(move || {
            from = self.duties.next(duty, from)? + 1;
            numbered.get(from - 1).cloned()
        })
    }

    pub fn join(&self, instance: &Rc<Instance>) {
        let (program, order) = (&instance.program, instance.order.get());
        if program.rank.get().is_none() {
            match self.histories.borrow_mut().remove(&program.source.name) {
                Some(history) => program.set_history(Some(&history)),
                None => program.rank.set(Some(self.ranks.replace(self.ranks.get() + 1))),
            }
        }
        let key = (order, program.rank.get());
        let mut groups = self.groups.borrow_mut();
        let first = groups.partition_point(|group| group.key() < key);
        // After a live edit the old and the new program share a rank.
        let mut ties = groups[first..].iter().take_while(|group| group.key() == key);
        let group = ties.find(|group| Rc::ptr_eq(&group.program, program)).cloned().unwrap_or_else(|| {
            let group = Rc::new(Group::new(order, program.clone(), self.duties.clone()));
            Rc::make_mut(&mut groups).insert(first, group.clone());
            group
        });
        group.join(instance);
    }

    /// Closes gaps, removes empty groups and numbers new ones. Nothing may be walking the groups.
    pub fn tidy(&self) {
        if !Rc::ptr_eq(&self.groups.borrow(), &self.numbered.borrow()) {
            self.renumber();
        }
        let mut has_empty = false;
        for group in self.with_duty(Duty::Tidy) {
            group.tidy();
            self.duties.clear(Duty::Tidy, group.index.get());
            has_empty |= group.living() == 0;
        }
        if has_empty {
            self.renumber();
        }
    }

    fn renumber(&self) {
        let groups: Rc<Vec<_>> =
            Rc::new(self.groups().iter().filter(|group| group.living() > 0).cloned().collect());
        self.duties.0.replace(vec![[u64::MAX; 4]; groups.len().div_ceil(64)]);
        (0..).zip(groups.iter()).for_each(|(index, group)| group.index.set(index));
        let replaced = (self.groups.replace(groups.clone()), self.numbered.replace(groups));
        drop(replaced);
    }
}
