//! The tree's part of a saved game. `docs/saved-games.md` says what that covers.
//!
//! A save describes each node by how it differs from the scene file that it came from. A load makes those scenes again,
//! lets them enter the tree as they did before, and then removes every difference from the description. So what a
//! `_ready` does a second time is taken over or undone, and an autoload is restored in place by the same steps.

mod build;
mod capture;
mod connections;
mod copies;
mod getters;
mod groups;
mod layouts;
mod local_exports;
mod newcomers;
mod origins;
mod own_resources;
mod placing;
mod plan;
mod progress;
mod properties;
mod requests;
mod safety;
mod sameness;
mod scripts;
mod settle;
mod templates;
mod world;

use std::cell::{Cell, RefCell};

pub(crate) use build::Builder;
pub(crate) use capture::Captured;
use godot::prelude::*;
use luny_core::engine::{EngineResult, Stored};
use luny_script::GameValues;
pub(crate) use plan::Plan;
pub(crate) use requests::{Load, Write};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json};

use super::{GodotEngine, handles};

/// The group of the nodes that a save leaves out, with all below them.
pub(crate) const LEFT_OUT: &str = "no_save";

pub(crate) struct Games {
    pub(super) origins: origins::Origins,
    templates: templates::Templates,
    classes: layouts::Classes,
    pub(crate) requests: requests::Requests,
    /// From before the old scene leaves until the saved behaviours are back.
    pub(crate) is_loading: Cell<bool>,
    /// What saves have been said to leave out. A game that saves often is told once.
    reported: RefCell<FxHashSet<String>>,
}

impl Games {
    pub(super) fn new() -> Self {
        Self {
            origins: origins::Origins::new(),
            templates: Default::default(),
            classes: Default::default(),
            requests: Default::default(),
            is_loading: Cell::new(false),
            reported: Default::default(),
        }
    }

    pub(crate) fn is_news(&self, omission: &str) -> bool {
        self.reported.borrow_mut().insert(omission.to_owned())
    }
}

/// Godot's values as those of one saved game, and back.
#[derive(Clone, Copy)]
struct Values<'a> {
    engine: &'a GodotEngine,
    codec: &'a GameValues<'a>,
}

impl Values<'_> {
    /// The error is a noun phrase for the part that cannot be saved.
    fn encode(self, variant: &Variant) -> EngineResult<Json> {
        self.codec.encode(&self.engine.stored.encode_item(variant)?)
    }

    fn decode(self, json: &Json) -> Option<Variant> {
        match self.codec.decode(json).ok()? {
            Stored::Value(value) if is_missing(&value) => Some(Variant::nil()),
            stored => self.engine.stored.decode(&stored).ok(),
        }
    }

    /// Leaves out what cannot be saved.
    fn encode_all(self, named: Named) -> Map<String, Json> {
        named
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), self.encode(&value).ok()?)))
            .collect()
    }

    fn fields(self, saved: &Map<String, Json>) -> impl Fn(&str) -> Variant {
        move |name| saved.get(name).and_then(|json| self.decode(json)).unwrap_or_default()
    }
}

fn is_missing(value: &luny_core::Value) -> bool {
    value.as_object().is_some_and(|id| handles::get::<Object>(id).is_none())
}

/// What a part of the engine wants saved.
pub(super) type Named = Vec<(&'static str, Variant)>;
/// Gives each of those back by its name. It comes from a file, so it may be of any type, and is null if it is missing.
pub(super) type Fields<'a> = &'a dyn Fn(&str) -> Variant;

/// A finite number.
pub(super) fn number(saved: &Variant) -> Option<f64> {
    saved.try_to_relaxed().ok().filter(|number: &f64| number.is_finite())
}

/// Those items of a saved array that are arrays of `N` values.
pub(super) fn rows<const N: usize>(saved: &Variant) -> Vec<[Variant; N]> {
    let items = |array: &Variant| -> Vec<Variant> {
        array.try_to::<AnyArray>().iter().flat_map(AnyArray::iter_shared).collect()
    };
    items(saved).iter().filter_map(|row| items(row).try_into().ok()).collect()
}

/// Undone by [`rows`].
pub(super) fn table(rows: impl IntoIterator<Item = VarArray>) -> Variant {
    rows.into_iter().map(|row| row.to_variant()).collect::<VarArray>().to_variant()
}
