//! Emits the signals of the `Luny` singleton, for the layers below its class.

use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use luny_core::ObjectId;

use super::handles;

static SINGLETON: AtomicU64 = AtomicU64::new(0);

pub(crate) fn set_singleton(singleton: ObjectId) {
    SINGLETON.store(singleton.0, Ordering::Relaxed);
}

pub(crate) fn singleton() -> Option<Gd<Object>> {
    handles::get(ObjectId(SINGLETON.load(Ordering::Relaxed)))
}

pub(crate) fn emit(signal: &str, arguments: &[Variant]) {
    if let Some(mut singleton) = singleton() {
        singleton.emit_signal(signal, arguments);
    }
}
