use std::fmt;
use std::sync::Arc;

use crate::link::Linker;
use crate::runner::Globals;
use crate::source::Source;
use crate::{Diagnostic, Outline, Severity, Span, Statement};

/// More than this is noise, and finding their columns takes time.
const MOST_DIAGNOSTICS: usize = 1000;

/// A built script: immutable, shared by all its instances, and free to cross threads.
///
/// Two scripts are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct Script(Arc<Built>);

struct Built {
    name: String,
    source: Option<Source>,
    statements: Vec<Statement>,
    diagnostics: Vec<Diagnostic>,
    outline: Outline,
}

impl Script {
    /// Builds a script from Rust. `name` stands for it in messages.
    pub fn new(name: &str, statements: impl IntoIterator<Item = Statement>) -> Self {
        Self::check(name, None, statements.into_iter().collect(), Vec::new(), &|_| false)
    }

    /// Builds a script whose blocks have their spans in `text`, adding to the parser's `diagnostics`.
    /// What linking finds is left out if it only `follows` from those.
    pub fn from_source(
        name: &str,
        text: &str,
        statements: Vec<Statement>,
        diagnostics: Vec<Diagnostic>,
        follows: impl Fn(&Diagnostic) -> bool,
    ) -> Self {
        Self::check(name, Some(Source::new(text)), statements, diagnostics, &follows)
    }

    fn check(
        name: &str,
        source: Option<Source>,
        statements: Vec<Statement>,
        mut found: Vec<Diagnostic>,
        follows: &dyn Fn(&Diagnostic) -> bool,
    ) -> Self {
        let globals = Globals::default();
        let mut linker = Linker::new(&globals, source.is_some());
        linker.link_all(&statements);
        let (outline, mut linked) = linker.findings();
        // A statement that the parser gave up on may be the one that sets a variable.
        if found.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            linked.retain(|diagnostic| diagnostic.severity == Severity::Error && !follows(diagnostic));
        }
        found.append(&mut linked);
        let key = |found: &Diagnostic| (found.span.start, found.span.caller, found.severity);
        found.sort_by(|a, b| (key(a), &a.message).cmp(&(key(b), &b.message)));
        found.dedup();
        if found.len() > MOST_DIAGNOSTICS {
            found.sort_by_key(|diagnostic| diagnostic.severity);
            found.truncate(MOST_DIAGNOSTICS);
        }
        let mut built = Built { name: name.to_owned(), source, statements, diagnostics: Vec::new(), outline };
        for diagnostic in &mut found {
            (_, diagnostic.line, diagnostic.column) = built.locate(diagnostic.span);
        }
        built.diagnostics = found;
        Self(Arc::new(built))
    }

    /// Its path, or the name it was given in Rust.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its text. Empty for a script written in Rust.
    pub fn source(&self) -> &str {
        self.0.source.as_ref().map_or("", |source| &source.text)
    }

    /// Its errors and warnings, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// Whether it has errors, and so runs nothing.
    pub fn has_errors(&self) -> bool {
        self.diagnostics().iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// What it declares and needs.
    pub fn outline(&self) -> &Outline {
        &self.0.outline
    }

    /// The file, line and column at which `span` starts.
    pub fn locate(&self, span: Span) -> (&str, u32, u32) {
        self.0.locate(span)
    }

    pub(crate) fn statements(&self) -> &[Statement] {
        if self.has_errors() { &[] } else { &self.0.statements }
    }

    pub(crate) fn is_text(&self) -> bool {
        self.0.source.is_some()
    }

    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// A diagnostic as one message: place, text and source line.
    pub(crate) fn render(&self, diagnostic: &Diagnostic) -> String {
        const LONGEST_QUOTE: usize = 200;
        let (file, line, column) = self.locate(diagnostic.span);
        let quote = self.0.source.as_ref().map_or("", |source| source.line(line).trim());
        let quote: String = quote.chars().take(LONGEST_QUOTE).collect();
        format!("{file}:{line}:{column}: {}\n    {quote}", diagnostic.message).trim_end().to_owned()
    }
}

impl Built {
    fn locate(&self, span: Span) -> (&str, u32, u32) {
        match (&self.source, span.caller) {
            (Some(source), _) => {
                let (line, column) = source.line_and_column(span.start as usize);
                (&self.name, line, column)
            }
            (None, Some(caller)) => (caller.file(), caller.line(), caller.column()),
            (None, None) => (&self.name, 1, 1),
        }
    }
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Script({:?})", self.name())
    }
}

/// Builds a [`Script`] from its name and its statements.
#[macro_export]
macro_rules! script {
    ($name:expr $(, $statement:expr)* $(,)?) => {
        $crate::Script::new($name, [$($crate::registry::Typed::at($crate::Statement::from($statement), $crate::Span::caller())),*])
    };
}
