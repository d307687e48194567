//! The state of one compilation: where it is in the script, its limits, and what it has found.

use std::any::{Any, TypeId};
use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;

use luny_ir::{Index, Register, Site, Span, limits};
use rustc_hash::FxHashMap;

use super::actions::OpenLoop;
use super::calls::Definitions;
use super::collections::Folding;
use super::function::Builder;
use super::points::Marking;
use super::{Declaration, Expr, LocalName, Name, Statement, handlers, routines};
use crate::source::{Asset, AssetKind, Code, Diagnostic, Literal, Need, Outline, Prototype};
use crate::state::{Globals, Layout, PartId, Variables};

/// A block of the text is linked as a few blocks inside one another, so Rust's limit is a multiple.
const DEEPEST: u32 = 3 * limits::NESTING;

type Postponed = Box<dyn FnOnce(&mut Linker)>;

/// What a block takes its operands, slots and hooks from, and tells its mistakes to.
///
/// A script is linked once to check it, on any thread, and once more in each game that runs it.
pub struct Linker<'a> {
    pub(super) globals: &'a Globals,
    is_text: bool,
    /// Whether to fold constants and leave out what makes no difference. Results are the same either way.
    pub(crate) optimises: bool,
    pub(super) collections: Folding,
    /// The place and the name of the block being linked, and the part and the loops that it is in.
    pub(super) span: Span,
    pub(crate) name: &'static str,
    pub(super) part: PartId,
    pub(super) open_loops: Vec<OpenLoop>,
    /// How many of those loops are around the task being linked, and so cannot be left from inside it.
    pub(super) loops_outside_task: usize,
    pub(super) locals: Vec<(LocalName, Register)>,
    pub(super) definitions: Definitions,
    /// Whether an assignment only puts back a value of which a part was changed.
    pub(crate) is_writing_back: bool,
    depth: u32,
    pub(super) deepest: u32,
    pub(super) blocks: u32,
    /// Holds each declaration, so that its address is not reused.
    declared: FxHashMap<usize, Declaration>,
    pub(super) sites: Sites,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) outline: Outline,
    pub(super) builder: Builder,
    pub(super) marking: Marking,
    pub(super) layout: Layout,
    pub(super) variables: Variables,
    pub(super) global_indexes: FxHashMap<String, Index>,
    pub(super) handlers: handlers::Drafts,
    pub(super) routines: routines::Drafts,
    notes: FxHashMap<TypeId, Box<dyn Any>>,
    postponed: Vec<(Span, Postponed)>,
}

/// Numbers the spans that messages can point at.
#[derive(Default)]
pub(super) struct Sites {
    pub all: Vec<Span>,
    by_span: FxHashMap<Span, Site>,
}

impl Sites {
    fn number(&mut self, span: Span) -> Site {
        if self.all.last() == Some(&span) {
            return Site(self.all.len() as u32 - 1);
        }
        *self.by_span.entry(span).or_insert_with(|| {
            self.all.push(span);
            Site(self.all.len() as u32 - 1)
        })
    }
}

impl<'a> Linker<'a> {
    pub(crate) fn new(globals: &'a Globals, is_text: bool) -> Self {
        let mut sites = Sites::default();
        sites.number(Span::default());
        Self {
            globals,
            is_text,
            optimises: true,
            collections: Folding::default(),
            span: Span::default(),
            depth: 0,
            deepest: 0,
            blocks: 0,
            name: "",
            part: PartId::default(),
            open_loops: Vec::new(),
            loops_outside_task: 0,
            locals: Vec::new(),
            definitions: Definitions::default(),
            is_writing_back: false,
            builder: Builder::default(),
            marking: Marking::default(),
            global_indexes: FxHashMap::default(),
            declared: FxHashMap::default(),
            sites,
            diagnostics: Vec::new(),
            outline: Outline::default(),
            layout: Layout::new(),
            variables: Variables::default(),
            handlers: handlers::Drafts::default(),
            routines: routines::Drafts::default(),
            notes: FxHashMap::default(),
            postponed: Vec::new(),
        }
    }

    pub(crate) fn link_all(&mut self, statements: &[Statement]) {
        let linked = luny_core::panics::catch(|| {
            for statement in statements {
                self.at(statement.span, |linker| linker.declare(&statement.declaration));
            }
            while !self.postponed.is_empty() {
                for (span, work) in take(&mut self.postponed) {
                    self.at(span, work);
                }
            }
        });
        if let Err(panic) = linked {
            self.error(format!("a block panicked while it was linked: {panic}"));
        }
        // What was left unlinked beyond the limit would show up as unknown names.
        if self.blocks <= limits::BLOCKS {
            self.check_variables();
            self.check_routines();
        }
        self.resolve_inputs();
    }

    pub(crate) fn findings(self) -> (Outline, Vec<Diagnostic>) {
        (self.outline, self.diagnostics)
    }

    /// Links something with messages pointing at `span`, if that is a place in this script.
    pub fn at<T>(&mut self, span: Span, link: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.span;
        self.span = self.located(span);
        let linked = link(self);
        self.span = outer;
        linked
    }

    /// Blocks that other blocks are made of have a place in Rust, which means nothing to the author of a text.
    pub(super) fn located(&self, span: Span) -> Span {
        if span == Span::default() || self.is_text && span.caller.is_some() { self.span } else { span }
    }

    /// Links one block within the limits. Beyond them it gives `None`, and the script has an error.
    pub(super) fn block<T>(
        &mut self,
        span: Span,
        name: &'static str,
        link: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let is_written = !self.is_text || self.located(span) == span;
        self.blocks = self.blocks.saturating_add(is_written.into());
        if self.blocks > limits::BLOCKS {
            if is_written && self.blocks == limits::BLOCKS + 1 {
                self.error_as(Code::Limit, span, "the script has more blocks than the limit of 100,000");
            }
            return None;
        }
        if self.depth >= DEEPEST {
            self.error_as(
                Code::Limit,
                span,
                format!("this is nested deeper than the limit of {}", limits::NESTING),
            );
            return None;
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let outer = std::mem::replace(&mut self.name, name);
        let linked = self.at(span, link);
        self.name = outer;
        self.depth -= 1;
        Some(linked)
    }

    /// Puts a declaration into effect, unless it is already.
    pub fn declare(&mut self, declaration: &Declaration) {
        if !self.is_declared(declaration) {
            self.declared.insert(Arc::as_ptr(&declaration.link).addr(), declaration.clone());
            let outer = (take(&mut self.open_loops), take(&mut self.part));
            let inside = (
                take(&mut self.loops_outside_task),
                take(&mut self.is_writing_back),
                take(&mut self.collections),
            );
            self.without_locals(|linker| {
                linker.block(declaration.span, declaration.name, |linker| (declaration.link)(linker))
            });
            (self.loops_outside_task, self.is_writing_back, self.collections) = inside;
            (self.open_loops, self.part) = outer;
        }
    }

    /// Whether a declaration is in effect already.
    pub fn is_declared(&self, declaration: &Declaration) -> bool {
        self.declared.contains_key(&Arc::as_ptr(&declaration.link).addr())
    }

    /// The place of the block being linked.
    pub fn span(&self) -> Span {
        self.span
    }

    /// That place, for messages at run time.
    pub fn site(&mut self) -> Site {
        if self.builder.keeps_code { self.sites.number(self.span) } else { Site::SCRIPT }
    }

    /// A build error at the block being linked.
    pub fn error(&mut self, message: impl Into<String>) {
        self.error_at(self.span, message);
    }

    /// A build error at `span`.
    pub fn error_at(&mut self, span: Span, message: impl Into<String>) {
        self.error_as(Code::Misuse, span, message);
    }

    pub(super) fn error_as(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(self.located(span), message).coded(code));
    }

    /// A build error at `span` for a name that the script does not declare.
    pub fn unknown_name(&mut self, span: Span, name: &str, message: String) {
        let error = Diagnostic::error(self.located(span), message).coded(Code::UnknownName);
        self.diagnostics.push(Diagnostic { unknown_name: Some(name.to_owned()), ..error });
    }

    /// A build error at `span` for a name that has been defined at `first` already.
    pub fn defined_twice(&mut self, span: Span, first: Span, message: String) {
        let error = Diagnostic::error(self.located(span), message).coded(Code::DefinedTwice);
        self.diagnostics.push(Diagnostic { first_defined: Some(first), ..error });
    }

    /// A build warning at the block being linked.
    pub fn warning(&mut self, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(self.span, message));
    }

    /// The one `T` that the blocks of this script share while it is linked.
    pub fn notes<T: Any + Default>(&mut self) -> &mut T {
        let notes = self.notes.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        notes.downcast_mut().expect("notes are keyed by their type")
    }

    /// The one `T` that all scripts of the game share. Keep what changes in cells.
    pub fn shared<T: Any + Default>(&self) -> Rc<T> {
        self.globals.shared()
    }

    /// Runs `work` after all statements, when every name is known.
    pub fn postpone(&mut self, work: impl FnOnce(&mut Linker) + 'static) {
        self.postponed.push((self.span, Box::new(work)));
    }

    /// Tells the editor what the block being linked needs of its host.
    pub fn need(&mut self, need: Need) {
        if self.outline.needs.iter().all(|(other, _)| *other != need) {
            self.outline.needs.push((need, self.span));
        }
    }

    /// Tells tools the script's `class_name` and the class that it `extends`.
    pub fn set_classes(&mut self, class_name: Option<String>, host_class: Option<(String, Span)>) {
        (self.outline.class_name, self.outline.host_class) = (class_name, host_class);
    }

    /// Tells tools of a signal that the host is given, if `name` is a constant string.
    pub fn signal(&mut self, name: &Expr, parameters: &[Name]) {
        if let Some(Literal::Text(text)) = name.constant()
            && self.outline.signals.iter().all(|signal| *signal.name != *text)
        {
            self.outline.signals.push(Prototype {
                name: text.to_string(),
                parameters: parameters.iter().map(Name::to_string).collect(),
                required: parameters.len(),
                span: self.located(name.span),
            });
        }
    }

    /// Tells the export that the script names a scene or sound, if `name` is a constant string.
    pub fn asset(&mut self, kind: AssetKind, name: &Expr) {
        if let Some(Literal::Text(text)) = name.constant() {
            self.outline.assets.push(Asset { kind, name: text.to_string(), span: self.located(name.span) });
        }
    }
}
