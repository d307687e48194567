//! The lists and maps that several saved states have in common, by the name that those give them.

use std::cell::RefCell;

use luny_core::{Value, WeakCollection};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct NamedCollections(RefCell<FxHashMap<String, WeakCollection>>);

impl NamedCollections {
    pub fn note(&self, name: &str, value: &Value) {
        let mut all = self.0.borrow_mut();
        if all.len() == all.capacity() {
            all.retain(|_, collection| collection.holders() > 0);
            let living = all.len();
            all.reserve(living);
        }
        all.extend(value.downgrade().map(|collection| (name.to_owned(), collection)));
    }

    /// The one that was last saved or loaded with this name, if it equals `loaded`. Otherwise `loaded` takes its place.
    pub fn join(&self, name: &str, loaded: Value) -> Value {
        let known =
            self.0.borrow().get(name).and_then(WeakCollection::upgrade).filter(|known| *known == loaded);
        // Equal contents may still differ in their order, and in which of them are one and the same.
        let is_joined = match (&known, &loaded) {
            (Some(Value::List(known)), Value::List(loaded)) => known.assign(loaded.to_vec()).is_ok(),
            (Some(Value::Map(known)), Value::Map(loaded)) => known.assign(loaded).is_ok(),
            _ => false,
        };
        known.filter(|_| is_joined).unwrap_or_else(|| {
            self.note(name, &loaded);
            loaded
        })
    }
}
