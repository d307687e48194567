use std::any::{Any, TypeId};
use std::borrow::Borrow;
use std::cell::{Cell, OnceCell};
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

/// A cheaply cloned string that remembers the engine's interned form of itself.
///
/// A name in a script is one `Text` for the life of the program, so the engine converts it once.
#[derive(Clone)]
pub struct Text(Rc<Shared>);

struct Shared {
    text: String,
    /// Zero until a map asks for it.
    hash: Cell<u64>,
    interned: OnceCell<(TypeId, Box<dyn Any>)>,
}

impl Text {
    /// The characters.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// Appends to this string and to none of its clones. Returns how many bytes that had to copy.
    pub fn push_str(&mut self, suffix: &str) -> usize {
        let Some(shared) = Rc::get_mut(&mut self.0) else {
            *self = [self.as_str(), suffix].concat().into();
            return self.len();
        };
        shared.interned.take();
        shared.hash.take();
        shared.text.push_str(suffix);
        suffix.len()
    }

    #[inline]
    pub(super) fn cached_hash(&self) -> u64 {
        if self.0.hash.get() == 0 {
            self.compute_hash();
        }
        self.0.hash.get()
    }

    #[inline(never)]
    fn compute_hash(&self) {
        self.0.hash.set(rustc_hash::FxBuildHasher.hash_one(self.as_str()));
    }

    /// Makes this the string `new`, in its own memory if no clone shares that.
    pub fn assign(&mut self, new: &str) {
        match Rc::get_mut(&mut self.0) {
            // A long string's memory is not kept for a short one.
            Some(shared) if shared.text.capacity() <= 2 * new.len() + 64 => {
                shared.interned.take();
                shared.hash.take();
                new.clone_into(&mut shared.text);
            }
            _ => *self = new.into(),
        }
    }

    /// The engine's form of this text, made by `intern` on first use.
    ///
    /// # Panics
    /// If an earlier call used another type `T`: an engine has one interned form.
    #[inline(always)]
    pub fn interned<T: Any>(&self, intern: impl FnOnce(&str) -> T) -> &T {
        let (_, stored) = self.0.interned.get_or_init(|| (TypeId::of::<T>(), Box::new(intern(self))));
        stored.downcast_ref().expect("an engine interns all text as one type")
    }

    /// What [`interned`](Self::interned) has made, if that is a `T`. It spares the engine the call in a downcast.
    #[inline(always)]
    pub fn interned_as<T: Any>(&self) -> Option<&dyn Any> {
        self.0.interned.get().filter(|(kind, _)| *kind == TypeId::of::<T>()).map(|(_, stored)| &**stored)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Rc::new(Shared { text, hash: Cell::new(0), interned: OnceCell::new() }))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.as_str() == other.as_str()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
