use std::any::Any;
use std::borrow::Borrow;
use std::cell::OnceCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

/// An immutable, cheaply cloned string that remembers the engine's interned form of itself.
///
/// A name in a script is one `Text` for the life of the program, so the engine converts it once.
#[derive(Clone)]
pub struct Text(Rc<Shared>);

struct Shared {
    text: Box<str>,
    interned: OnceCell<Box<dyn Any>>,
}

impl Text {
    /// The characters.
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// The engine's form of this text, made by `intern` on first use.
    ///
    /// # Panics
    /// If an earlier call used another type `T`: an engine has one interned form.
    pub fn interned<T: Any>(&self, intern: impl FnOnce(&str) -> T) -> &T {
        let stored = self.0.interned.get_or_init(|| Box::new(intern(self)));
        stored.downcast_ref().expect("an engine interns all text as one type")
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Rc::new(Shared { text: text.into(), interned: OnceCell::new() }))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Text {
    type Target = str;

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
