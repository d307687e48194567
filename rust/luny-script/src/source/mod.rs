//! What is known of a script without running it.

mod code;
mod diagnostic;
mod file;
mod literal;
mod outline;
mod uses;

pub use code::Code;
pub use diagnostic::Diagnostic;
pub(crate) use file::File;
pub use literal::Literal;
use luny_ir::{Severity, Span};
pub use outline::{Asset, AssetKind, Export, InputUse, Need, Outline, Prototype, SlotType};
pub use uses::{Access, Aspect, Flow, Holder, Origin, Role, Search, Use};

/// A script's files, and what the build found in them. Its programs share it.
pub(crate) struct Source {
    pub name: String,
    /// By `FileId`. A script written in Rust has none.
    pub files: Vec<File>,
    pub diagnostics: Vec<Diagnostic>,
    pub outline: Outline,
}

impl Source {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    fn file(&self, span: Span) -> Option<&File> {
        self.files.get(span.file.0 as usize)
    }

    /// The file, line and column at which `span` starts.
    pub fn locate(&self, span: Span) -> (&str, u32, u32) {
        match (self.file(span), span.caller) {
            (Some(file), _) => {
                let (line, column) = file.line_and_column(span.start as usize);
                (&file.name, line, column)
            }
            (None, Some(caller)) => (caller.file(), caller.line(), caller.column()),
            (None, None) => (&self.name, 1, 1),
        }
    }

    /// What is written at `span`, if that is in a file.
    pub fn text(&self, span: Span) -> &str {
        self.file(span)
            .and_then(|file| file.text.get(span.start as usize..span.end as usize))
            .unwrap_or_default()
    }

    /// A diagnostic as one message: place, text and source line.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        const LONGEST_QUOTE: usize = 200;
        let (file, line, column) = self.locate(diagnostic.span);
        let quote = self.file(diagnostic.span).map_or("", |file| file.line(line).trim());
        let quote: String = quote.chars().take(LONGEST_QUOTE).collect();
        format!("{file}:{line}:{column}: {}\n    {quote}", diagnostic.message).trim_end().to_owned()
    }
}
