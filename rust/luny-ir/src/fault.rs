//! What goes wrong in a block.

use std::fmt;

use luny_core::engine::EngineError;
use luny_core::{CollectionError, Value};

/// How bad a mistake is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The script, or that run of its handler, goes no further.
    Error,
    /// It goes on, but probably not as meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// The result of a block.
pub type Outcome<T = ()> = Result<T, Fault>;

/// Why a block did not do its work. The block's closure returns it, and Luny adds file, line and node.
#[derive(Debug)]
pub struct Fault(Option<Box<(Severity, String)>>);

impl Fault {
    /// Ends the handler run without a further message.
    pub const REPORTED: Self = Self(None);

    /// An error, which ends the handler run. The message starts in lower case and has no full stop.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Some(Box::new((Severity::Error, message.into()))))
    }

    /// A warning. The block does nothing or gives null, and the handler goes on.
    #[cold]
    pub fn warning(message: impl Into<String>) -> Self {
        Self(Some(Box::new((Severity::Warning, message.into()))))
    }

    /// The error for a value of the wrong type. `wanted` has its article: "a number".
    #[cold]
    pub fn expected(wanted: &str, found: &Value) -> Self {
        Self::new(format!("expected {wanted}, but got {}", found.type_name()))
    }

    /// Like [`expected`](Self::expected), where an object is wanted. A string there was probably meant as its name.
    #[cold]
    pub fn expected_object(wanted: &str, found: &Value) -> Self {
        if !matches!(found, Value::Text(_)) {
            return Self::expected(wanted, found);
        }
        Self::new(format!(
            "expected {wanted}, but got a string; `Get.Child` finds a node by name, `Get.First` by group, \
             and a collision's group goes in `.With`"
        ))
    }

    /// Its severity and text, unless it has been reported.
    pub fn into_message(self) -> Option<(Severity, String)> {
        self.0.map(|message| *message)
    }
}

impl From<EngineError> for Fault {
    #[cold]
    fn from(error: EngineError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<CollectionError> for Fault {
    #[cold]
    fn from(error: CollectionError) -> Self {
        Self::new(error.to_string())
    }
}
