//! The table behind a map. It keeps the order of insertion, and inserts, finds and removes in constant time.

use hashbrown::HashTable;

use super::Value;

/// Up to this many entries are searched one by one, so that a small record needs no index.
const FEW: usize = 8;

/// A removed entry has a null key and stays until half of them are such gaps.
#[derive(Clone, Default)]
struct Entry {
    hash: u64,
    key: Value,
    value: Value,
}

#[derive(Clone, Default)]
pub(super) struct Entries {
    all: Vec<Entry>,
    gaps: usize,
    /// Positions in `all`. Empty while there are few.
    index: HashTable<u32>,
}

/// Spreads all bits over the result. A whole number as a float differs only in its high ones.
#[inline]
pub(super) fn mix(bits: u64) -> u64 {
    let product = u128::from(bits ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// `None` for what cannot be a key. NaN cannot, since it would never be found again.
#[inline(always)]
pub(super) fn hash_of_key(key: &Value) -> Option<u64> {
    match key {
        Value::Text(text) => Some(text.cached_hash()),
        // Adding zero turns -0 into 0.
        Value::Number(number) if !number.is_nan() => Some(mix((number + 0.0).to_bits().rotate_left(32))),
        Value::Vector2(vector) if !vector.is_nan() => Some(mix(mix(pair(vector.x, vector.y)))),
        other => hash_of_rarer_key(other),
    }
}

#[inline(always)]
fn pair(x: f32, y: f32) -> u64 {
    u64::from((x + 0.0).to_bits()) << 32 | u64::from((y + 0.0).to_bits())
}

fn hash_of_rarer_key(key: &Value) -> Option<u64> {
    Some(match key {
        Value::Bool(holds) => mix(u64::from(*holds)),
        Value::Vector3(vector) if !vector.is_nan() => {
            mix(mix(pair(vector.x, vector.y)) ^ pair(0.0, vector.z))
        }
        other => mix(other.as_object()?.0),
    })
}

impl Entry {
    #[inline(always)]
    fn has(&self, hash: u64, key: &Value) -> bool {
        self.hash == hash
            && match (&self.key, key) {
                (Value::Text(one), Value::Text(other)) => one == other,
                (Value::Number(one), Value::Number(other)) => one == other,
                (Value::Vector2(one), Value::Vector2(other)) => one == other,
                (one, other) => one.matches_otherwise(other),
            }
    }
}

impl Entries {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { all: Vec::with_capacity(capacity), ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.all.len() - self.gaps
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Value, &Value)> + Clone {
        self.all
            .iter()
            .filter(|entry| !matches!(entry.key, Value::Null))
            .map(|entry| (&entry.key, &entry.value))
    }

    #[inline(always)]
    pub fn position(&self, hash: u64, key: &Value) -> Option<usize> {
        if self.all.len() <= FEW {
            for (position, entry) in self.all.iter().enumerate() {
                if entry.has(hash, key) {
                    return Some(position);
                }
            }
            return None;
        }
        let found = self.index.find(
            hash,
            #[inline(always)]
            |position| self.all[*position as usize].has(hash, key),
        );
        found.map(|position| *position as usize)
    }

    #[inline(always)]
    pub fn value_at(&self, position: usize) -> &Value {
        &self.all[position].value
    }

    #[inline(always)]
    pub fn get(&self, key: &Value) -> Option<&Value> {
        self.position(hash_of_key(key)?, key).map(|position| &self.all[position].value)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, hash: u64, key: &Value) -> Option<&mut Value> {
        self.position(hash, key).map(|position| &mut self.all[position].value)
    }

    /// Adds a key that it does not have.
    #[inline]
    pub fn push(&mut self, hash: u64, key: Value, value: Value) {
        self.all.push(Entry { hash, key, value });
        match self.all.len() - 1 {
            ..FEW => {}
            FEW => self.reindex(),
            position => self.add_to_index(position),
        }
    }

    fn add_to_index(&mut self, position: usize) {
        let hash = |position: &u32| self.all[*position as usize].hash;
        self.index.insert_unique(self.all[position].hash, position as u32, hash);
    }

    /// Gives the key and the value.
    pub fn remove(&mut self, key: &Value) -> Option<(Value, Value)> {
        let position = self.position(hash_of_key(key)?, key)?;
        let Entry { hash, key, value } = std::mem::take(&mut self.all[position]);
        if let Ok(indexed) = self.index.find_entry(hash, |other| *other as usize == position) {
            indexed.remove();
        }
        self.gaps += 1;
        if self.gaps > self.len() {
            self.reindex();
        }
        Some((key, value))
    }

    /// Closes the gaps, and makes the index afresh.
    #[inline(never)]
    fn reindex(&mut self) {
        self.all.retain(|entry| !matches!(entry.key, Value::Null));
        self.gaps = 0;
        let indexed = if self.all.len() > FEW { self.all.len() } else { 0 };
        // Clearing takes as long as the table is large, so one that has become far too large is replaced.
        if self.index.capacity() > 16 * self.all.len().max(FEW) {
            self.index = HashTable::with_capacity(indexed);
        }
        self.index.clear();
        (0..indexed).for_each(|position| self.add_to_index(position));
    }
}
