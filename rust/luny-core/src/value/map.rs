use std::cell::Ref;
use std::rc::Rc;

use super::collection::{Changed, CollectionError, MOST_ITEMS, Shared};
use super::entries::{Entries, hash_of_key};
use super::{List, Value, nesting};

/// A reference to a map, which keeps its keys in the order of insertion. Clones are the same map.
#[derive(Clone)]
pub struct Map(pub(super) Rc<Shared<Entries>>);

impl Default for Map {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

#[cold]
fn refuse_key(key: &Value) -> CollectionError {
    let is_nan = matches!(key, Value::Number(_) | Value::Vector2(_) | Value::Vector3(_));
    CollectionError::Key(if is_nan { key.to_string() } else { key.type_name() })
}

impl Map {
    /// An empty map with room for this many entries.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Rc::new(Shared::new(Entries::with_capacity(capacity))))
    }

    /// A new map of keys and their values. A repeated key keeps its first place and takes its last value.
    #[inline]
    pub fn new(entries: impl IntoIterator<Item = (Value, Value)>) -> Result<Self, CollectionError> {
        let mut entries = entries.into_iter();
        let map = Self::with_capacity(entries.size_hint().0);
        entries.try_for_each(|(key, value)| map.insert(&key, value))?;
        Ok(map)
    }

    /// Says why `key` cannot be one, if so.
    pub fn check_key(key: &Value) -> Result<(), CollectionError> {
        hash_of_key(key).map(drop).ok_or_else(|| refuse_key(key))
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.contents.borrow().len()
    }

    /// Whether it has no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of `key`, if it has that.
    #[inline]
    pub fn get(&self, key: &Value) -> Option<Value> {
        self.0.contents.borrow().get(key).cloned()
    }

    /// Lends the value of `key`. A change to the map panics until it is given back.
    #[inline(always)]
    pub fn lend(&self, key: &Value) -> Option<Ref<'_, Value>> {
        let entries = self.0.contents.borrow();
        let position = entries.position(hash_of_key(key)?, key)?;
        Some(Ref::map(entries, |entries| entries.value_at(position)))
    }

    /// A faster [`insert`](Self::insert) for where a number takes the place of a number. Returns whether it has done that.
    #[inline(always)]
    pub fn replace_number(&self, key: &Value, number: f64) -> bool {
        let mut entries = self.0.contents.borrow_mut();
        match hash_of_key(key).and_then(|hash| entries.get_mut(hash, key)) {
            Some(Value::Number(old)) if !self.is_read_only() => *old = number,
            _ => return false,
        }
        true
    }

    /// Whether it has `key`.
    #[inline]
    pub fn contains(&self, key: &Value) -> bool {
        self.0.contents.borrow().get(key).is_some()
    }

    /// The keys and values that it has now.
    pub fn entries(&self) -> Vec<(Value, Value)> {
        self.0.contents.borrow().iter().map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    /// The values that it has now.
    pub fn values(&self) -> Vec<Value> {
        self.0.contents.borrow().iter().map(|(_, value)| value.clone()).collect()
    }

    /// A read-only list of the keys that it has now. It is made at most once for each change to them.
    pub fn keys(&self) -> List {
        self.0.header.frozen_or(|| {
            let keys: List = self.0.contents.borrow().iter().map(|(key, _)| key.clone()).collect();
            keys.make_read_only();
            keys
        })
    }

    /// Another map of the same entries.
    pub fn duplicate(&self) -> Self {
        let copy = Self(Rc::new(Shared::new(self.0.contents.borrow().clone())));
        if self.0.header.is_parent.get() {
            nesting::register(&copy.clone().into());
        }
        copy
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

    /// Gives `key` this value. A new key goes at the end.
    #[inline]
    pub fn insert(&self, key: &Value, value: Value) -> Result<(), CollectionError> {
        self.0.header.check_writable()?;
        let hash = hash_of_key(key).ok_or_else(|| refuse_key(key))?;
        if value.is_collection() {
            nesting::admit(&self.clone().into(), [&value].into_iter())?;
        }
        let mut entries = self.0.contents.borrow_mut();
        if let Some(old) = entries.get_mut(hash, key) {
            let _old = std::mem::replace(old, value);
            drop(entries);
            return Ok(());
        }
        if entries.len() >= MOST_ITEMS {
            return Err(CollectionError::Full);
        }
        entries.push(hash, key.clone(), value);
        self.0.header.frozen.take();
        Ok(())
    }

    /// Takes out `key` and gives its value, if it has that.
    pub fn remove(&self, key: &Value) -> Result<Option<Value>, CollectionError> {
        self.0.header.check_writable()?;
        let removed = self.0.contents.borrow_mut().remove(key);
        if removed.is_some() {
            self.0.header.frozen.take();
        }
        Ok(removed.map(|(_, value)| value))
    }

    /// Adds the entries of `other`. A key that both have takes the other's value if `overwrites`.
    pub fn merge(&self, other: &Self, overwrites: bool) -> Result<(), CollectionError> {
        let mut entries = other.entries();
        entries.retain(|(key, _)| overwrites || !self.contains(key));
        self.prepare(&entries)?;
        let is_new = |(key, _): &&(Value, Value)| !self.contains(key);
        if self.len() + entries.len() > MOST_ITEMS
            && self.len() + entries.iter().filter(is_new).count() > MOST_ITEMS
        {
            return Err(CollectionError::Full);
        }
        entries.into_iter().try_for_each(|(key, value)| self.insert(&key, value))
    }

    /// Replaces all entries by those of `other`.
    pub fn assign(&self, other: &Self) -> Result<(), CollectionError> {
        self.prepare(&other.entries())?;
        let new = other.0.contents.borrow().clone();
        let _old = self.0.contents.replace(new);
        self.0.header.frozen.take();
        Ok(())
    }

    fn prepare(&self, entries: &[(Value, Value)]) -> Changed {
        self.0.header.check_writable()?;
        let values = entries.iter().map(|(_, value)| value);
        if values.clone().any(Value::is_collection) {
            nesting::admit(&self.clone().into(), values)
        } else {
            Ok(())
        }
    }
}
