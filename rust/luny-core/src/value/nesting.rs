//! Keeps a list or map from containing itself or nesting too deep, in amortised constant time.
//!
//! Each has a level, and a child's is greater than its parent's. To put X into C, X and what is in it are raised above
//! C. If C is in X, that comes upon C. Levels only rise, so after removals they are too high, and before a change is
//! refused as too deep they are all worked out afresh.

use std::cell::RefCell;

use super::Value;
use super::collection::{Changed, CollectionError, DEEPEST, Header, WeakCollection};

thread_local! {
    /// Every collection that has held another.
    static PARENTS: RefCell<Vec<WeakCollection>> = const { RefCell::new(Vec::new()) };
}

/// Notes that `parent` holds a collection.
pub(super) fn register(parent: &Value) {
    if parent.header().is_none_or(|header| header.is_parent.replace(true)) {
        return;
    }
    PARENTS.with_borrow_mut(|parents| {
        if parents.len() == parents.capacity() {
            parents.retain(|parent| parent.holders() > 0);
            parents.reserve(parents.len());
        }
        parents.extend(parent.downgrade());
    });
}

/// Prepares for `children` to be put into `parent`. No collection may be borrowed for writing.
#[inline(never)]
pub(super) fn admit<'a>(parent: &Value, children: impl Iterator<Item = &'a Value> + Clone) -> Changed {
    let Some(header) = parent.header() else { return Ok(()) };
    let raise_all = || children.clone().try_for_each(|child| raise(child, header.level.get() + 1, header));
    let mut raised = raise_all();
    if raised == Err(CollectionError::TooDeep) {
        renumber(children.clone().cloned().chain([parent.clone()]).collect());
        raised = raise_all();
    }
    raised.map(|()| register(parent))
}

fn raise(value: &Value, level: u8, parent: &Header) -> Changed {
    let Some(header) = value.header().filter(|header| header.level.get() < level) else { return Ok(()) };
    if std::ptr::eq(header, parent) {
        return Err(CollectionError::InsideItself);
    }
    if level > DEEPEST {
        return Err(CollectionError::TooDeep);
    }
    // Children first, so that the rule still holds if one of them refuses.
    value.try_children(|child| raise(child, level + 1, parent))?;
    header.level.set(level);
    Ok(())
}

/// Gives every collection that is in another or holds one, and those in `all`, the lowest level that it can have.
#[cold]
fn renumber(mut all: Vec<Value>) {
    const UNSEEN: u8 = 0;
    fn level(value: &Value) -> u8 {
        value.header().map_or(1, |header| header.level.get())
    }
    fn set_level(value: &Value, level: u8) {
        value.header().inspect(|header| header.level.set(level));
    }
    fn list_children_first(value: &Value, order: &mut Vec<Value>) {
        if level(value) == UNSEEN {
            set_level(value, 1);
            value.for_children(|child| list_children_first(child, order));
            order.push(value.clone());
        }
    }

    PARENTS.with_borrow(|parents| all.extend(parents.iter().filter_map(WeakCollection::upgrade)));
    for value in &all {
        set_level(value, UNSEEN);
        value.for_children(|child| set_level(child, UNSEEN));
    }
    let mut order = Vec::new();
    all.iter().for_each(|value| list_children_first(value, &mut order));
    for parent in order.iter().rev() {
        parent.for_children(|child| set_level(child, level(child).max(level(parent) + 1)));
    }
}
