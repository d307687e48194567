//! Which of the script's names can be seen at one place.

use rustc_hash::FxHashMap;

use super::SymbolId;

/// A place in a script, as far as names go: the latest name that can be seen there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Point(Option<u32>);

struct Entry<'a> {
    name: &'a str,
    symbol: SymbolId,
    before: Point,
    shadowed: Point,
}

/// Every name that has been bound, so that any point can be asked about later.
#[derive(Default)]
pub(super) struct Entries<'a>(Vec<Entry<'a>>);

impl<'a> Entries<'a> {
    /// The names that were bound at `point`, the latest first. Shadowed ones are among them.
    pub fn at(&self, point: Point) -> impl Iterator<Item = (&'a str, SymbolId)> {
        let entry = |point: Point| point.0.map(|index| &self.0[index as usize]);
        std::iter::successors(entry(point), move |later| entry(later.before))
            .map(|entry| (entry.name, entry.symbol))
    }
}

/// The names of one file. A later one shadows an earlier one until it is released.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub now: Point,
    visible: FxHashMap<&'a str, u32>,
}

impl<'a> Scope<'a> {
    pub fn bind(&mut self, entries: &mut Entries<'a>, name: &'a str, symbol: SymbolId) {
        let index = entries.0.len() as u32;
        let shadowed = Point(self.visible.insert(name, index));
        entries.0.push(Entry { name, symbol, before: self.now, shadowed });
        self.now = Point(Some(index));
    }

    /// What `name` stands for, if that was bound after `since`.
    pub fn get(&self, entries: &Entries, name: &str, since: Point) -> Option<SymbolId> {
        let index = self.visible.get(name).filter(|index| Some(**index) > since.0)?;
        Some(entries.0[*index as usize].symbol)
    }

    /// Forgets the names bound since `point`.
    pub fn release(&mut self, entries: &Entries<'a>, point: Point) {
        while let Some(entry) =
            self.now.0.filter(|_| self.now != point).map(|index| &entries.0[index as usize])
        {
            match entry.shadowed.0 {
                Some(index) => self.visible.insert(entry.name, index),
                None => self.visible.remove(entry.name),
            };
            self.now = entry.before;
        }
    }
}
