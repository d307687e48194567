//! Godot's own values in saves: plain data as Godot encodes it, and collections that hold objects item by item.

use std::cell::RefCell;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::classes::Marshalls;
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Stored};
use luny_core::{ObjectId, Value};
use rustc_hash::FxHashMap;

use super::item_types::{ItemType, Part, identity};
use super::values::{from_variant, to_variant, type_name};
use super::{handles, resources};

/// Also stops at a collection that holds itself.
const DEEPEST: usize = 100;
/// One that holds another twice, again and again, would take for ever.
const MOST_ITEMS: usize = 5_000_000;

/// What a collection that was read could not take, and what is written with it again: types whose script is not
/// loaded, and entries whose key is not there.
#[derive(Clone)]
struct Remainder {
    collection: Variant,
    /// Of an array's items or a dictionary's values.
    values: Option<String>,
    keys: Option<String>,
    entries: Vec<(Stored, Stored)>,
}

#[derive(Default)]
pub(super) struct StoredValues {
    /// By the collection's identity. Godot has no weak reference to a collection, and the game may write any that
    /// it has ever read, so none is let go.
    remainders: RefCell<FxHashMap<usize, Remainder>>,
}

fn damaged() -> EngineError {
    EngineError::new("a saved engine value is damaged")
}

fn freed_object(variant: &Variant) -> Option<ObjectId> {
    let id = (variant.get_type() == VariantType::OBJECT).then(|| variant.object_id_unchecked())?;
    id.filter(|id| !id.lookup_validity()).map(handles::from_instance_id)
}

/// An item with no object in it.
fn plain(variant: &Variant) -> Stored {
    use VariantType as Kind;
    match variant.get_type() {
        Kind::INT => Stored::Integer(variant.to()),
        Kind::NIL | Kind::BOOL | Kind::FLOAT | Kind::STRING | Kind::VECTOR2 | Kind::VECTOR3 | Kind::COLOR => {
            Stored::Value(from_variant(variant))
        }
        _ => data(variant),
    }
}

fn data(variant: &Variant) -> Stored {
    Stored::Data(Marshalls::singleton().variant_to_base64(variant).into())
}

impl StoredValues {
    pub fn encode(&self, variant: &Variant) -> EngineResult<Stored> {
        let mut room = MOST_ITEMS;
        Ok(self.take_apart(variant, 0, &mut room)?.unwrap_or_else(|| data(variant)))
    }

    /// Like [`encode`](Self::encode) for a value of any type, which keeps that type.
    pub fn encode_item(&self, variant: &Variant) -> EngineResult<Stored> {
        let mut room = MOST_ITEMS;
        Ok(self.take_apart(variant, 0, &mut room)?.unwrap_or_else(|| plain(variant)))
    }

    /// `None` for plain data.
    fn take_apart(&self, variant: &Variant, depth: usize, room: &mut usize) -> EngineResult<Option<Stored>> {
        *room = room.checked_sub(1).ok_or_else(|| EngineError::new("more than 5,000,000 items"))?;
        let kind = variant.get_type();
        let items: Vec<Variant> = match kind {
            VariantType::OBJECT => return object(variant).map(Some),
            VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => {
                return Err(EngineError::new(format!("a value of type {}", type_name(kind))));
            }
            VariantType::ARRAY | VariantType::DICTIONARY if depth >= DEEPEST => {
                return Err(EngineError::new("a collection that holds itself or is nested too deep"));
            }
            VariantType::ARRAY => variant.to::<AnyArray>().iter_shared().collect(),
            VariantType::DICTIONARY => keys_and_values(&variant.to()),
            _ => return Ok(None),
        };
        let parts = items.iter().map(|item| self.take_apart(item, depth + 1, room));
        let parts = parts.collect::<EngineResult<Vec<_>>>()?;
        let (keys, values) = ItemType::of_collection(variant);
        let remainder = self.remainder_of(variant);
        if remainder.is_none()
            && !keys.is_object()
            && !values.is_object()
            && parts.iter().all(Option::is_none)
        {
            return Ok(None);
        }
        let Remainder { keys, values, mut entries, .. } = remainder.unwrap_or_else(|| Remainder {
            collection: Variant::nil(),
            values: values.name(),
            keys: keys.name(),
            entries: Vec::new(),
        });
        let mut parts = parts.into_iter().zip(&items).map(|(part, item)| part.unwrap_or_else(|| plain(item)));
        if kind == VariantType::ARRAY {
            return Ok(Some(Stored::Array { of: values, items: parts.collect() }));
        }
        entries.extend(std::iter::from_fn(|| parts.next().zip(parts.next())));
        Ok(Some(Stored::Dictionary { keys, values, entries }))
    }

    fn remainder_of(&self, collection: &Variant) -> Option<Remainder> {
        self.remainders.borrow().get(&identity(collection)).cloned()
    }

    fn keep(&self, remainder: Remainder) {
        self.remainders.borrow_mut().insert(identity(&remainder.collection), remainder);
    }

    pub fn decode(&self, stored: &Stored) -> EngineResult<Variant> {
        Ok(match stored {
            Stored::Value(value) => to_variant(value),
            Stored::Integer(number) => number.to_variant(),
            Stored::Data(text) => decode_data(text)?,
            // The caller has loaded what it may.
            Stored::Resource(_) => return Err(damaged()),
            Stored::Array { of, items } => {
                let item_type = ItemType::named(of.as_deref())?;
                let items = items.iter().map(|item| item_type.admit(self.decode(item)?));
                let collection = item_type.array(&items.collect::<EngineResult<Vec<_>>>()?);
                if item_type.lacks_script() {
                    let (collection, values) = (collection.clone(), of.clone());
                    self.keep(Remainder { collection, values, keys: None, entries: Vec::new() });
                }
                collection
            }
            Stored::Dictionary { keys, values, entries } => {
                let key_type = ItemType::named(keys.as_deref())?;
                let value_type = ItemType::named(values.as_deref())?;
                let (mut present, mut absent) = (Vec::new(), Vec::new());
                for entry in entries {
                    let key = key_type.admit(self.decode(&entry.0)?)?;
                    let value = value_type.admit(self.decode(&entry.1)?)?;
                    // Godot tells object keys apart by their addresses, which freed objects share.
                    match freed_object(&key.0) {
                        Some(_) => absent.push(entry.clone()),
                        None => present.push((key, value)),
                    }
                }
                let collection = ItemType::dictionary(&key_type, &value_type, &present);
                if key_type.lacks_script() || value_type.lacks_script() || !absent.is_empty() {
                    let (collection, values, keys) = (collection.clone(), values.clone(), keys.clone());
                    self.keep(Remainder { collection, values, keys, entries: absent });
                }
                collection
            }
        })
    }
}

/// Each key, followed by its value. Looking the values up would miss those whose key has been freed.
fn keys_and_values(dictionary: &AnyDictionary) -> Vec<Variant> {
    let (keys, values) = (dictionary.keys_array(), dictionary.values_array());
    keys.iter_shared().zip(values.iter_shared()).flat_map(<[Variant; 2]>::from).collect()
}

fn object(variant: &Variant) -> EngineResult<Stored> {
    let Some(id) = variant.object_id_unchecked().map(handles::from_instance_id) else {
        return Ok(Stored::Value(Value::Null));
    };
    match handles::get::<Resource>(id) {
        Some(resource) => resources::path_of(&resource).map(Stored::Resource),
        None => Ok(Stored::Value(id.into())),
    }
}

fn decode_data(text: &str) -> EngineResult<Variant> {
    let variant = Marshalls::singleton().base64_to_variant(&handles::string(text));
    if variant.is_nil() {
        return Err(damaged());
    }
    Ok(without_object_types(&variant, 0)?.unwrap_or(variant))
}

/// Godot reads a collection that is typed to hold objects as one of `EncodedObjectAsID`, which takes nothing that a
/// game has. Gives such data with untyped collections in their place, or `None` if it has none.
fn without_object_types(variant: &Variant, depth: usize) -> EngineResult<Option<Variant>> {
    let items: Vec<Variant> = match variant.get_type() {
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => {
            return Err(damaged());
        }
        _ if depth > DEEPEST => return Err(damaged()),
        VariantType::ARRAY => variant.to::<AnyArray>().iter_shared().collect(),
        VariantType::DICTIONARY => keys_and_values(&variant.to()),
        _ => return Ok(None),
    };
    let mended = items.iter().map(|item| without_object_types(item, depth + 1));
    let mended = mended.collect::<EngineResult<Vec<_>>>()?;
    let (keys, values) = ItemType::of_collection(variant);
    if !keys.is_object() && !values.is_object() && mended.iter().all(Option::is_none) {
        return Ok(None);
    }
    let [keys, values] = [keys, values].map(|of| if of.is_object() { ItemType::any() } else { of });
    let mut parts = mended.into_iter().zip(items).map(|(mended, item)| Part(mended.unwrap_or(item)));
    Ok(Some(if variant.get_type() == VariantType::ARRAY {
        values.array(&parts.collect::<Vec<_>>())
    } else {
        let entries: Vec<_> = std::iter::from_fn(|| parts.next().zip(parts.next())).collect();
        ItemType::dictionary(&keys, &values, &entries)
    }))
}
