//! A built script.

use std::fmt;
use std::sync::Arc;

use luny_ir::{Severity, Span};

use super::{Linker, Statement};
use crate::source::{Diagnostic, File, Outline, Source};
use crate::state::Globals;

/// More than this is noise, and finding their columns takes time.
const MOST_DIAGNOSTICS: usize = 1000;

/// A built script: immutable, shared by all its instances, and free to cross threads.
///
/// Two scripts are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct Script(Arc<Built>);

struct Built {
    source: Arc<Source>,
    statements: Vec<Statement>,
}

impl Script {
    /// Builds a script from Rust. `name` stands for it in messages.
    pub fn new(name: &str, statements: impl IntoIterator<Item = Statement>) -> Self {
        Self::check(name, Vec::new(), statements.into_iter().collect(), Vec::new(), &|_| false)
    }

    /// Builds a script whose blocks have their spans in `files`, adding to the parser's `diagnostics`. Each file is a
    /// path and a text, and the first is the script's own.
    /// What linking finds is left out if it only `follows` from those.
    pub fn from_source(
        files: &[(&str, &str)],
        statements: Vec<Statement>,
        diagnostics: Vec<Diagnostic>,
        follows: impl Fn(&Diagnostic) -> bool,
    ) -> Self {
        let name = files.first().map_or("", |(name, _)| name);
        Self::check(
            name,
            files.iter().map(|(name, text)| File::new(name, text)).collect(),
            statements,
            diagnostics,
            &follows,
        )
    }

    fn check(
        name: &str,
        files: Vec<File>,
        statements: Vec<Statement>,
        mut found: Vec<Diagnostic>,
        follows: &dyn Fn(&Diagnostic) -> bool,
    ) -> Self {
        let globals = Globals::default();
        let mut linker = Linker::new(&globals, !files.is_empty());
        linker.link_all(&statements);
        let (outline, mut linked) = linker.findings();
        // A statement that the parser gave up on may be the one that sets a variable.
        if found.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            linked.retain(|diagnostic| diagnostic.severity == Severity::Error && !follows(diagnostic));
        }
        found.append(&mut linked);
        let key = |found: &Diagnostic| (found.span.file, found.span.start, found.span.caller, found.severity);
        found.sort_by(|a, b| (key(a), &a.message).cmp(&(key(b), &b.message)));
        found.dedup();
        if found.len() > MOST_DIAGNOSTICS {
            found.sort_by_key(|diagnostic| diagnostic.severity);
            found.truncate(MOST_DIAGNOSTICS);
        }
        let mut source = Source { name: name.to_owned(), files, diagnostics: Vec::new(), outline };
        for diagnostic in &mut found {
            (_, diagnostic.line, diagnostic.column) = source.locate(diagnostic.span);
            if let Some((file, line, _)) = diagnostic.first_defined.map(|span| source.locate(span)) {
                diagnostic.message += &format!("; the other is at {file}:{line}");
            }
        }
        source.diagnostics = found;
        Self(Arc::new(Built { source: Arc::new(source), statements }))
    }

    /// Drops the warnings that `is_dropped` picks. It is for the builder, before the script is shared.
    #[must_use]
    pub fn without_warnings(mut self, is_dropped: impl Fn(&Diagnostic) -> bool) -> Self {
        if let Some(source) = Arc::get_mut(&mut self.0).and_then(|built| Arc::get_mut(&mut built.source)) {
            source.diagnostics.retain(|found| found.severity == Severity::Error || !is_dropped(found));
        }
        self
    }

    /// Its path, or the name it was given in Rust.
    pub fn name(&self) -> &str {
        &self.0.source.name
    }

    /// Its text. Empty for a script written in Rust.
    pub fn source(&self) -> &str {
        self.0.source.files.first().map_or("", |file| &file.text)
    }

    /// The path and text of its own file and of each that it imports, by [`FileId`](luny_ir::FileId).
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.source.files.iter().map(|file| (file.name.as_str(), file.text.as_str()))
    }

    /// Its errors and warnings, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.source.diagnostics
    }

    /// Whether it has errors, and so runs nothing.
    pub fn has_errors(&self) -> bool {
        self.0.source.has_errors()
    }

    /// What it declares and needs.
    pub fn outline(&self) -> &Outline {
        &self.0.source.outline
    }

    /// The file, line and column at which `span` starts.
    pub fn locate(&self, span: Span) -> (&str, u32, u32) {
        self.0.source.locate(span)
    }

    pub(crate) fn statements(&self) -> &[Statement] {
        if self.has_errors() { &[] } else { &self.0.statements }
    }

    pub(crate) fn is_text(&self) -> bool {
        !self.0.source.files.is_empty()
    }

    pub(crate) fn shared_source(&self) -> &Arc<Source> {
        &self.0.source
    }

    pub(crate) fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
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
