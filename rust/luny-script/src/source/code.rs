//! The kinds of mistake. Their names are stable, so tools and comments can refer to them.

use std::fmt;

macro_rules! codes {
    ($(#[doc = $doc:literal] $code:ident = $name:literal,)*) => {
        /// The kind of a [`Diagnostic`](crate::Diagnostic).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $doc] $code,)*
        }

        impl Code {
            /// Every code. A new one goes last, so a position here is stable too.
            pub const ALL: &[Self] = &[$(Self::$code),*];

            /// How it is written: `unknown-node`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $name,)*
                }
            }
        }
    };
}

codes! {
    /// The text does not parse.
    Syntax = "syntax",
    /// A file cannot be imported.
    Import = "import",
    /// A word, type, timer or state that does not exist.
    UnknownName = "unknown-name",
    /// A name that is defined twice.
    DefinedTwice = "defined-twice",
    /// A call with the wrong number of arguments.
    ArgumentCount = "argument-count",
    /// A value or block of another kind than its place takes.
    TypeMismatch = "type-mismatch",
    /// A script that is too large or too deep.
    Limit = "limit",
    /// Any other block or statement that cannot work as it is written.
    Misuse = "misuse",
    /// A variable that is read and never set.
    UnsetVariable = "unset-variable",
    /// A `var` where `let` was meant.
    VarForLet = "var-for-let",
    /// A string with a hole and no `$`.
    MissingDollar = "missing-dollar",
    /// A function that Godot never calls.
    NeverCalled = "never-called",
    /// Anything else that builds and is unlikely to be meant.
    Suspicious = "suspicious",
    /// An event that is sent and handled nowhere.
    UnhandledEvent = "unhandled-event",
    /// An event that is handled and never sent.
    UnsentEvent = "unsent-event",
    /// A global that is read and never set.
    UnsetGlobal = "unset-global",
    /// A global that is assigned and never read, beside one with a like name.
    UnreadGlobal = "unread-global",
    /// A group that nothing joins.
    EmptyGroup = "empty-group",
    /// A child, path or UI node that no scene has.
    UnknownNode = "unknown-node",
    /// A property, method or function that its owner lacks.
    UnknownMember = "unknown-member",
    /// A variable that another object's scripts lack.
    UnknownVariable = "unknown-variable",
    /// A signal that its object lacks.
    UnknownSignal = "unknown-signal",
    /// A clip that its player lacks.
    UnknownClip = "unknown-clip",
    /// A host of the wrong class.
    WrongHost = "wrong-host",
    /// A scene's value for a variable that is not exported.
    StaleOverride = "stale-override",
    /// An input action that the input map lacks.
    UnknownAction = "unknown-action",
    /// A scene's name that fits no file, or several.
    UnknownScene = "unknown-scene",
    /// A sound's name that fits no file and no node.
    UnknownSound = "unknown-sound",
    /// A path with no resource.
    UnknownResource = "unknown-resource",
    /// A test that no run would find.
    StrayTest = "stray-test",
    /// A scene or resource that cannot be loaded.
    DamagedFile = "damaged-file",
    /// The modules do not start.
    Modules = "modules",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
