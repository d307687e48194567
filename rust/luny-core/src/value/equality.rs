//! When values are equal. Lists and maps are compared by their contents, also with the engine's own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{hash_of_key, mix};
use super::{Foreign, Value};

/// The pairs of lists or maps that one comparison has found equal.
type Known = FxHashSet<(usize, usize)>;

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Vector2(a), Self::Vector2(b)) => a == b,
            (Self::Vector3(a), Self::Vector3(b)) => a == b,
            (Self::Color(a), Self::Color(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Foreign(a), Self::Foreign(b)) => a.equals(b.as_ref()),
            (Self::List(_) | Self::Map(_), Self::List(_) | Self::Map(_)) => {
                have_same_contents(self, other, &mut Known::default())
            }
            (own @ (Self::List(_) | Self::Map(_)), Self::Foreign(foreign))
            | (Self::Foreign(foreign), own @ (Self::List(_) | Self::Map(_))) => {
                own.count() == foreign.count()
                    && own.check_repeats().is_ok()
                    && is_like(own, foreign.as_ref())
            }
            _ => false,
        }
    }
}

impl Value {
    /// Whether two items of collections are the same. Unlike with `==`, NaN matches NaN, as in Godot.
    #[inline]
    pub fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b || a.is_nan() && b.is_nan(),
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => self.matches_otherwise(other),
        }
    }

    pub(super) fn matches_otherwise(&self, other: &Self) -> bool {
        let same = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| a == b || a.is_nan() && b.is_nan());
        match (self, other) {
            (Self::Vector2(a), Self::Vector2(b)) => same(&a.to_array(), &b.to_array()),
            (Self::Vector3(a), Self::Vector3(b)) => same(&a.to_array(), &b.to_array()),
            (Self::Color(a), Self::Color(b)) => same(&a.0, &b.0),
            (Self::Object(id), Self::Foreign(held)) | (Self::Foreign(held), Self::Object(id)) => {
                held.object() == Some(*id)
            }
            _ => self == other,
        }
    }

    /// A number that is the same for values that [match](Self::matches), in every run.
    pub fn content_hash(&self) -> u64 {
        hash(self, &mut FxHashMap::default())
    }
}

fn have_same_contents(one: &Value, other: &Value, known: &mut Known) -> bool {
    let mut same = |one: &Value, other: &Value| {
        if !one.is_collection() || !other.is_collection() {
            return one.matches(other);
        }
        // The first difference ends the comparison, so a pair that comes again was equal.
        let may_recur = one.shared_identity().or(other.shared_identity()).is_some();
        let pair = one.identity().zip(other.identity()).filter(|_| may_recur);
        pair.is_some_and(|pair| !known.insert(pair)) || have_same_contents(one, other, known)
    };
    match (one, other) {
        _ if one.identity() == other.identity() => true,
        _ if one.count() != other.count() => false,
        (Value::List(one), Value::List(other)) => {
            one.items().iter().zip(other.items().iter()).all(|(one, other)| same(one, other))
        }
        (Value::Map(one), Value::Map(other)) => {
            let (one, other) = (one.0.contents.borrow(), other.0.contents.borrow());
            one.iter().all(|(key, value)| other.get(key).is_some_and(|other| same(value, other)))
        }
        _ => false,
    }
}

fn is_like(own: &Value, foreign: &dyn Foreign) -> bool {
    let same = |own: &Value, other: &Value| match other {
        Value::Foreign(other) if own.is_collection() => is_like(own, other.as_ref()),
        _ => own.matches(other),
    };
    match (own, foreign.is_dictionary()) {
        _ if own.count() != foreign.count() => false,
        (Value::List(list), false) => list.iter().zip(foreign.items()).all(|(own, other)| same(&own, &other)),
        (Value::Map(map), true) => foreign.items().iter().all(|key| {
            map.get(key).zip(foreign.member(key).ok()).is_some_and(|(own, other)| same(&own, &other))
        }),
        _ => false,
    }
}

fn hash(value: &Value, known: &mut FxHashMap<usize, u64>) -> u64 {
    if let Some(hash) = value.shared_identity().and_then(|identity| known.get(&identity)) {
        return *hash;
    }
    let result = match value {
        Value::List(list) => list.items().iter().fold(1, |sum, item| mix(sum ^ hash(item, known))),
        // A sum, since the order of a map's entries makes no difference to `==`.
        Value::Map(map) => map.0.contents.borrow().iter().fold(2, |sum: u64, (key, value)| {
            sum.wrapping_add(mix(mix(hash(key, known)) ^ hash(value, known)))
        }),
        Value::Color(color) => color.0.iter().fold(3, |sum, part| mix(sum ^ hash(&(*part).into(), known))),
        other => hash_of_key(other).unwrap_or(4),
    };
    known.extend(value.shared_identity().map(|identity| (identity, result)));
    result
}
