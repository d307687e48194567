//! What the build has to say about a script.

use luny_ir::{Severity, Span};

use super::Code;

/// A mistake that the build found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// Its kind.
    pub code: Code,
    /// Where it is.
    pub span: Span,
    /// The line, from 1. The [`Script`](crate::Script) fills it in.
    pub line: u32,
    /// The column in characters, from 1. The [`Script`](crate::Script) fills it in.
    pub column: u32,
    /// What is wrong, starting in lower case.
    pub message: String,
    /// The timer, state or other name that it says is unknown, if it is about one.
    pub unknown_name: Option<String>,
    /// For a name that is defined twice, the other place. The [`Script`](crate::Script) adds it to the message.
    pub first_defined: Option<Span>,
}

impl Diagnostic {
    /// An error.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code: Code::Misuse,
            span,
            line: 0,
            column: 0,
            message: message.into(),
            unknown_name: None,
            first_defined: None,
        }
    }

    /// A warning.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, code: Code::Suspicious, ..Self::error(span, message) }
    }

    /// The same, of a more exact kind.
    #[must_use]
    pub fn coded(self, code: Code) -> Self {
        Self { code, ..self }
    }
}
