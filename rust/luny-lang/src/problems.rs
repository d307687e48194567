//! The mistakes found so far.

use std::borrow::Cow;

use luny_script::{Diagnostic, Severity, Span};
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
}

impl Problems {
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        let message = message.into();
        // All that is around the first place that is too deep is likely too deep as well.
        if message == TOO_DEEP && std::mem::replace(&mut self.is_too_deep, true) {
            return;
        }
        if self.wants_error(span) {
            self.errors += 1;
            self.add(match self.errors {
                ..=MOST_SHOWN => Diagnostic::error(span, message),
                _ => Diagnostic::error(
                    span,
                    format!("there are more than {MOST_SHOWN} errors; the rest are not shown"),
                ),
            });
        }
    }

    /// Whether an error here would be kept, and so is worth the search for a suggestion.
    pub fn wants_error(&self, span: Span) -> bool {
        self.errors <= MOST_SHOWN && !self.places.contains(&(Severity::Error, span))
    }

    pub fn warning(&mut self, span: Span, message: impl Into<String>) {
        if self.found.len() - self.errors < MOST_SHOWN {
            self.add(Diagnostic::warning(span, message));
        }
    }

    pub fn too_deep(&mut self, span: Span) {
        self.error(span, TOO_DEEP);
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
