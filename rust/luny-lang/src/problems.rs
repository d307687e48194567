//! The mistakes found so far.

use std::borrow::Cow;

use luny_script::{Code, Diagnostic, Severity, Span};
use rustc_hash::FxHashSet;

/// A file with more errors than this is not a script with mistakes but something else.
const MOST_SHOWN: usize = 200;
/// The table of blocks says the same of what is deep through names or calls.
const TOO_DEEP: &str = "this is nested deeper than the limit of 128";

/// Keeps one error and one warning for each place, however often `for` repeats it.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    found: Vec<Diagnostic>,
    places: FxHashSet<(Severity, Span)>,
    errors: usize,
    is_too_deep: bool,
    /// Whether text is being parsed, so that every error is one of syntax.
    pub is_parsing: bool,
}

impl Problems {
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.error_as(if self.is_parsing { Code::Syntax } else { Code::Misuse }, span, message);
    }

    pub fn error_as(&mut self, code: Code, span: Span, message: impl Into<String>) {
        let message = message.into();
        // All that is around the first place that is too deep is likely too deep as well.
        if message == TOO_DEEP && std::mem::replace(&mut self.is_too_deep, true) {
            return;
        }
        if self.wants_error(span) {
            self.errors += 1;
            self.add(match self.errors {
                ..=MOST_SHOWN => Diagnostic::error(span, message).coded(code),
                _ => Diagnostic::error(
                    span,
                    format!("there are more than {MOST_SHOWN} errors; the rest are not shown"),
                )
                .coded(Code::Limit),
            });
        }
    }

    /// Takes an error that the table of blocks has found.
    pub fn take(&mut self, mistake: Diagnostic) {
        self.error_as(mistake.code, mistake.span, mistake.message);
    }

    /// An error that also names the place `first`.
    pub fn defined_twice(&mut self, span: Span, first: Span, message: String) {
        let count = self.found.len();
        self.error_as(Code::DefinedTwice, span, message);
        self.found[count..].iter_mut().for_each(|error| error.first_defined = Some(first));
    }

    /// Whether an error here would be kept, and so is worth the search for a suggestion.
    pub fn wants_error(&self, span: Span) -> bool {
        self.errors <= MOST_SHOWN && !self.places.contains(&(Severity::Error, span))
    }

    pub fn warning(&mut self, code: Code, span: Span, message: impl Into<String>) {
        if self.found.len() - self.errors < MOST_SHOWN {
            self.add(Diagnostic::warning(span, message).coded(code));
        }
    }

    pub fn too_deep(&mut self, span: Span) {
        self.error_as(Code::Limit, span, TOO_DEEP);
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.found
    }

    fn add(&mut self, diagnostic: Diagnostic) {
        if self.places.insert((diagnostic.severity, diagnostic.span)) {
            self.found.push(diagnostic);
        }
    }
}

/// Text from the script, cut to a length that suits a message.
pub(crate) fn shortened(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}…", &text[..cut]).into(),
        None => text.into(),
    }
}
