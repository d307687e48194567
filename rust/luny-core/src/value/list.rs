use std::cell::Ref;
use std::collections::VecDeque;
use std::rc::Rc;

use super::collection::{Changed, CollectionError, MOST_ITEMS, Shared};
use super::{Value, nesting};

/// A reference to a list. Clones are the same list.
#[derive(Clone)]
pub struct List(pub(super) Rc<Shared<VecDeque<Value>>>);

impl Default for List {
    fn default() -> Self {
        Self::unchecked(VecDeque::new())
    }
}

impl List {
    #[inline]
    fn unchecked(items: VecDeque<Value>) -> Self {
        Self(Rc::new(Shared::new(items)))
    }

    /// A new list of `items`.
    #[inline]
    pub fn new(items: Vec<Value>) -> Result<Self, CollectionError> {
        if items.len() > MOST_ITEMS {
            return Err(CollectionError::Full);
        }
        let list = Self::default();
        list.admit(&items)?;
        list.0.contents.replace(items.into());
        Ok(list)
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.items().len()
    }

    /// Whether it has no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items().get(index).cloned()
    }

    /// The item at `index`, if that is a number. It calls nothing, not even to panic.
    #[inline(always)]
    pub fn number(&self, index: usize) -> Option<f64> {
        if let Value::Number(number) = self.0.contents.try_borrow().ok()?.get(index)? {
            Some(*number)
        } else {
            None
        }
    }

    /// Lends the items. A change to the list panics until they are given back, so call nothing that can run a script.
    #[inline]
    pub fn items(&self) -> Ref<'_, VecDeque<Value>> {
        self.0.contents.borrow()
    }

    /// The items one by one. The list may change meanwhile.
    pub fn iter(&self) -> impl Iterator<Item = Value> {
        (0..self.len()).map_while(|index| self.get(index))
    }

    /// The items that it has now.
    pub fn to_vec(&self) -> Vec<Value> {
        self.items().iter().cloned().collect()
    }

    /// Another list of the same items.
    pub fn duplicate(&self) -> Self {
        let (items, mut copies) = (self.items(), Vec::with_capacity(self.len()));
        // Slices are copied much faster than the deque.
        let (front, back) = items.as_slices();
        copies.extend_from_slice(front);
        copies.extend_from_slice(back);
        let copy = Self::unchecked(copies.into());
        if self.0.header.is_parent.get() {
            nesting::register(&copy.clone().into());
        }
        copy
    }

    /// A read-only list of the items that it has now. It is copied at most once for each change.
    #[inline]
    pub fn frozen(&self) -> Self {
        if self.is_read_only() {
            return self.clone();
        }
        self.0.header.frozen_or(|| {
            let copy = self.duplicate();
            copy.make_read_only();
            copy
        })
    }

    /// Whether it refuses changes.
    #[inline]
    pub fn is_read_only(&self) -> bool {
        self.0.header.is_read_only.get()
    }

    /// Makes it refuse changes for good. Lists and maps in it stay as they are.
    pub fn make_read_only(&self) {
        self.0.header.is_read_only.set(true);
    }

    #[inline]
    fn admit(&self, items: &[Value]) -> Changed {
        if !items.iter().any(Value::is_collection) {
            return Ok(());
        }
        nesting::admit(&self.clone().into(), items.iter())
    }

    #[inline]
    fn prepare(&self, items: &[Value], added: usize) -> Changed {
        self.0.header.check_writable()?;
        if added > MOST_ITEMS.saturating_sub(self.len()) {
            return Err(CollectionError::Full);
        }
        self.admit(items)
    }

    /// `change` gives back what it removes, which is dropped after the borrow.
    #[inline(always)]
    fn change<T>(&self, change: impl FnOnce(&mut VecDeque<Value>) -> T) -> Changed<T> {
        self.0.header.check_writable()?;
        let removed = change(&mut self.0.contents.borrow_mut());
        self.0.header.frozen.take();
        Ok(removed)
    }

    /// Adds an item at the end.
    #[inline]
    pub fn push(&self, item: Value) -> Result<(), CollectionError> {
        self.prepare(std::slice::from_ref(&item), 1)?;
        self.change(|items| items.push_back(item))
    }

    /// A faster [`push`](Self::push) of a number. Returns whether it has done that.
    #[inline(always)]
    pub fn push_number(&self, number: f64) -> bool {
        self.len() < MOST_ITEMS && self.change(|items| items.push_back(Value::Number(number))).is_ok()
    }

    /// Adds an item before that at `index`, or at the end if there is none.
    pub fn insert(&self, index: usize, item: Value) -> Result<(), CollectionError> {
        self.prepare(std::slice::from_ref(&item), 1)?;
        self.change(|items| items.insert(index.min(items.len()), item))
    }

    /// Replaces the item at `index` and gives it, if there is one.
    #[inline]
    pub fn set(&self, index: usize, item: Value) -> Result<Option<Value>, CollectionError> {
        self.prepare(std::slice::from_ref(&item), 0)?;
        self.change(|items| items.get_mut(index).map(|old| std::mem::replace(old, item)))
    }

    /// A faster [`set`](Self::set) for where a number takes the place of a number. Returns whether it has done that.
    #[inline(always)]
    pub fn replace_number(&self, index: usize, number: f64) -> bool {
        match self.0.contents.borrow_mut().get_mut(index) {
            Some(Value::Number(old)) if self.0.header.takes_plain_changes() => *old = number,
            _ => return false,
        }
        true
    }

    /// Takes out the item at `index`, if there is one.
    #[inline]
    pub fn remove(&self, index: usize) -> Result<Option<Value>, CollectionError> {
        self.change(|items| match index {
            0 => items.pop_front(),
            _ if index == items.len().wrapping_sub(1) => items.pop_back(),
            _ => items.remove(index),
        })
    }

    /// Adds `more` at the end.
    pub fn extend(&self, more: Vec<Value>) -> Result<(), CollectionError> {
        self.prepare(&more, more.len())?;
        self.change(|items| items.extend(more))
    }

    /// Replaces all items.
    pub fn assign(&self, new: Vec<Value>) -> Result<(), CollectionError> {
        self.prepare(&new, new.len().saturating_sub(self.len()))?;
        self.change(|items| std::mem::replace(items, new.into())).map(drop)
    }

    /// Drops the items from `length` on, or adds nulls up to it.
    pub fn resize(&self, length: usize) -> Result<(), CollectionError> {
        self.prepare(&[], length.saturating_sub(self.len()))?;
        let resize = |items: &mut VecDeque<Value>| {
            // Only an engine value's drop can run the game's code. The others go now, which allocates nothing.

            let removed: Vec<_> =
                items.drain(length.min(items.len())..).filter(|item| !item.is_plain()).collect();
            items.resize(length, Value::Null);
            removed
        };
        self.change(resize).map(drop)
    }
}

/// For lists that the engine or a block makes, which may be of any length. If it would be nested too deep, that is
/// reported and the lists and maps in it are null.
impl From<Vec<Value>> for List {
    fn from(mut items: Vec<Value>) -> Self {
        let list = Self::default();
        if let Err(error) = list.admit(&items) {
            tracing::error!("a new list has null in place of its lists and maps, because {error}");
            items.iter_mut().filter(|item| item.is_collection()).for_each(|item| *item = Value::Null);
        }
        list.0.contents.replace(items.into());
        list
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}
