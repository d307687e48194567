//! Who last changed a variable, for the debugger.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use luny_core::{ObjectId, Value};
use luny_ir::{Site, Span};
use rustc_hash::FxHasher;

use super::{Flags, Global, Instance, Packed, Run};
use crate::source::Source;

/// A change further into a string, list or map than this is seen only if it changes the size.
const MOST_ITEMS: usize = 256;

#[derive(Clone)]
pub(crate) enum Writer {
    /// The game's other code, the debugger, or a loaded state.
    Outside,
    Script {
        source: Arc<Source>,
        span: Span,
        host: Option<ObjectId>,
    },
}

impl Writer {
    pub fn at(instance: &Instance, span: Span) -> Self {
        Self::Script { source: instance.program.source.clone(), span, host: instance.host.get() }
    }
}

/// What a variable held when it was last looked at. A copy would keep resources alive.
#[derive(Default)]
pub(crate) struct LastChange {
    fingerprint: Option<u64>,
    pub writer: Option<Writer>,
}

impl LastChange {
    pub fn look(&mut self, value: &Value, writer: &Writer) {
        let (mut hasher, mut room) = (FxHasher::default(), MOST_ITEMS);
        hash(value, &mut hasher, &mut room);
        if self.fingerprint.replace(hasher.finish()).is_some_and(|old| old != hasher.finish()) {
            self.writer = Some(writer.clone());
        }
    }
}

fn hash(value: &Value, hasher: &mut FxHasher, room: &mut usize) {
    let mut item = |item: &Value, hasher: &mut FxHasher| {
        let fits = *room > 0;
        if fits {
            *room -= 1;
            hash(item, hasher, room);
        }
        fits
    };
    match value {
        Value::Text(text) => (text.len(), &text.as_bytes()[..text.len().min(MOST_ITEMS)]).hash(hasher),
        Value::List(list) => (list.len(), list.iter().all(|each| item(&each, hasher))).hash(hasher),
        Value::Map(map) => {
            let keys = if map.len() <= MOST_ITEMS { map.keys().iter().collect() } else { Vec::new() };
            let mut entry =
                |key: &Value| item(key, hasher) && item(&map.get(key).unwrap_or_default(), hasher);
            (map.len(), keys.iter().all(&mut entry)).hash(hasher);
        }
        Value::Foreign(foreign) => std::ptr::from_ref(&**foreign).addr().hash(hasher),
        plain => Packed::of(plain).hash(hasher),
    }
}

impl Instance {
    /// Puts down to `writer` whatever has changed since the last call.
    #[cold]
    pub fn note_changes(&self, writer: &Writer) {
        let (variables, mut changes) = (&self.program.variables.all, self.rare().changes.borrow_mut());
        changes.resize_with(variables.len(), LastChange::default);
        for (variable, change) in variables.iter().zip(changes.iter_mut()) {
            change.look(&self.store.get(variable.slot.0), writer);
        }
    }
}

impl Global {
    #[cold]
    pub fn note_change(&self, writer: &Writer) {
        self.last_change.borrow_mut().look(&self.value.borrow(), writer);
    }
}

impl Run<'_> {
    fn writer(&self, site: Site) -> Writer {
        Writer::at(self.instance, self.instance.program.sites[site.0 as usize].0)
    }

    /// Runs `write`, by which the block at `site` changes a variable of any behaviour.
    #[inline(always)]
    pub(crate) fn writing_to<T>(&self, instance: &Instance, site: Site, write: impl FnOnce() -> T) -> T {
        let is_followed = instance.has(Flags::FOLLOWED);
        if is_followed {
            instance.note_changes(&Writer::Outside);
        }
        let outcome = write();
        if is_followed {
            instance.note_changes(&self.writer(site));
        }
        outcome
    }

    /// Like [`writing_to`](Self::writing_to), for a global.
    #[inline(always)]
    pub(crate) fn writing_global(&self, global: &Global, site: Site, write: impl FnOnce()) {
        let is_followed = self.game.profiler.get().is_some();
        if is_followed {
            global.note_change(&Writer::Outside);
        }
        write();
        if is_followed {
            global.note_change(&self.writer(site));
        }
    }
}
