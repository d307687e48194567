//! A script's lists and maps as new arrays and dictionaries of Godot.

use godot::prelude::*;
use luny_core::Value;
use rustc_hash::FxHashMap;

use super::nesting;
use super::values::{single_variant, whole};

#[derive(Default)]
pub(super) struct Copier {
    is_read_only: bool,
    has_integers: bool,
    /// A list that is in the value twice becomes one array.
    copies: FxHashMap<usize, Variant>,
    /// Whether it has met one of Godot's collections, whose depth only Godot knows.
    has_met_godots: bool,
}

impl Copier {
    /// The copies refuse changes.
    pub fn read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    /// Whole numbers become integers.
    pub fn with_integers(self) -> Self {
        Self { has_integers: true, ..self }
    }

    /// The error reads `would nest …` or `is a list or map that …`.
    pub fn checked(mut self, value: &Value) -> Result<Variant, String> {
        value.check_repeats().map_err(|error| format!("is {error}"))?;
        let variant = self.copy(value);
        let is_too_deep =
            value.is_collection() && self.has_met_godots && !nesting::fits(&variant, nesting::DEEPEST);
        if is_too_deep { Err(nesting::refusal()) } else { Ok(variant) }
    }

    fn copy(&mut self, value: &Value) -> Variant {
        if let Some(copy) = value.identity().and_then(|identity| self.copies.get(&identity)) {
            return copy.clone();
        }
        let copy = match value {
            Value::List(list) => {
                let array: VarArray = list.iter().map(|item| self.copy(&item)).collect();
                if self.is_read_only { array.into_read_only() } else { array }.to_variant()
            }
            Value::Map(map) => {
                let mut dictionary = VarDictionary::new();
                for (key, item) in map.entries() {
                    // To a dictionary 1 and 1.0 differ, and GDScript asks for the first.
                    dictionary.set(&integer(&key).unwrap_or_else(|| self.copy(&key)), &self.copy(&item));
                }
                if self.is_read_only { dictionary.into_read_only() } else { dictionary }.to_variant()
            }
            single => {
                let variant =
                    integer(single).filter(|_| self.has_integers).unwrap_or_else(|| single_variant(single));
                self.has_met_godots |= nesting::is_collection(&variant);
                return variant;
            }
        };
        self.copies.extend(value.identity().map(|identity| (identity, copy.clone())));
        copy
    }
}

fn integer(value: &Value) -> Option<Variant> {
    Some(whole(value.as_number()?)?.to_variant())
}
