//! Turns blocks into a program: closures over numbered slots.

mod code;
mod fused;
mod handlers;
mod kernel;
mod layout;
mod operations;
mod program;
mod routines;
mod variables;

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use code::Code;
pub use handlers::{Callback, InputId, Trigger};
pub(crate) use handlers::{Handler, Handlers};
pub use kernel::{Columns, Mask};
pub(crate) use kernel::{Kernel, for_columns, gauge, stride};
pub use layout::PartId;
pub(crate) use layout::{Layout, Part};
pub(crate) use program::Program;
use rustc_hash::FxHashMap;
pub use variables::Definition;
pub(crate) use variables::Variables;

use crate::runner::Globals;
use crate::{
    Asset, AssetKind, Declaration, Diagnostic, Expr, Literal, Need, Outline, Site, Span, Statement, limits,
};

/// A block of the text is linked as a few blocks inside one another, so Rust's limit is a multiple.
const DEEPEST: u32 = 3 * limits::NESTING;

type Postponed = Box<dyn FnOnce(&mut Linker)>;

/// What a block takes its operands, slots and hooks from, and tells its mistakes to.
///
/// A script is linked once to check it, on any thread, and once more in each game that runs it.
pub struct Linker<'a> {
    globals: &'a Globals,
    is_text: bool,
    /// Whether to fold constants and fuse operations. Results are the same either way.
    pub(crate) optimises: bool,
    span: Span,
    depth: u32,
    deepest: u32,
    blocks: u32,
    loops: u32,
    /// Holds each declaration, so that its address is not reused.
    declared: FxHashMap<usize, Declaration>,
    sites: FxHashMap<Span, Site>,
    diagnostics: Vec<Diagnostic>,
    outline: Outline,
    layout: Layout,
    variables: Variables,
    handlers: Handlers,
    routines: routines::Drafts,
    locals: FxHashMap<TypeId, Box<dyn Any>>,
    postponed: Vec<(Span, Postponed)>,
}

impl<'a> Linker<'a> {
    pub(crate) fn new(globals: &'a Globals, is_text: bool) -> Self {
        Self {
            globals,
            is_text,
            optimises: true,
            span: Span::default(),
            depth: 0,
            deepest: 0,
            blocks: 0,
            loops: 0,
            declared: FxHashMap::default(),
            sites: FxHashMap::from_iter([(Span::default(), Site::SCRIPT)]),
            diagnostics: Vec::new(),
            outline: Outline::default(),
            layout: Layout::new(),
            variables: Variables::default(),
            handlers: Handlers::default(),
            routines: routines::Drafts::default(),
            locals: FxHashMap::default(),
            postponed: Vec::new(),
        }
    }

    pub(crate) fn link_all(&mut self, statements: &[Statement]) {
        let linked = luny_core::panics::catch(|| {
            for statement in statements {
                self.at(statement.span, |linker| linker.declare(&statement.declaration));
            }
            while !self.postponed.is_empty() {
                for (span, work) in std::mem::take(&mut self.postponed) {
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
    fn located(&self, span: Span) -> Span {
        if span == Span::default() || self.is_text && span.caller.is_some() { self.span } else { span }
    }

    /// Links one block within the limits. Beyond them it gives `None`, and the script has an error.
    fn block<T>(&mut self, span: Span, link: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let is_written = !self.is_text || self.located(span) == span;
        self.blocks = self.blocks.saturating_add(is_written.into());
        if self.blocks > limits::BLOCKS {
            if is_written && self.blocks == limits::BLOCKS + 1 {
                self.error_at(span, "the script has more blocks than the limit of 100,000");
            }
            return None;
        }
        if self.depth >= DEEPEST {
            self.error_at(span, format!("this is nested deeper than the limit of {}", limits::NESTING));
            return None;
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let linked = self.at(span, link);
        self.depth -= 1;
        Some(linked)
    }

    /// Puts a declaration into effect, unless it is already.
    pub fn declare(&mut self, declaration: &Declaration) {
        if !self.is_declared(declaration) {
            self.declared.insert(Arc::as_ptr(&declaration.link).addr(), declaration.clone());
            let outer = (std::mem::take(&mut self.loops), std::mem::take(&mut self.layout.current));
            self.block(declaration.span, |linker| (declaration.link)(linker));
            (self.loops, self.layout.current) = outer;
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
        let next = Site(self.sites.len() as u32);
        *self.sites.entry(self.span).or_insert(next)
    }

    /// A build error at the block being linked.
    pub fn error(&mut self, message: impl Into<String>) {
        self.error_at(self.span, message);
    }

    /// A build error at `span`.
    pub fn error_at(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(self.located(span), message));
    }

    /// A build warning at the block being linked.
    pub fn warning(&mut self, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(self.span, message));
    }

    /// Links the body of a loop.
    pub fn in_loop<T>(&mut self, link: impl FnOnce(&mut Self) -> T) -> T {
        self.loops += 1;
        let linked = link(self);
        self.loops -= 1;
        linked
    }

    /// Whether the block being linked is in the body of a loop.
    pub fn is_in_loop(&self) -> bool {
        self.loops > 0
    }

    /// The one `T` that the blocks of this script share while it is linked.
    pub fn local<T: Any + Default>(&mut self) -> &mut T {
        let local = self.locals.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        local.downcast_mut().expect("locals are keyed by their type")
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

    /// Tells the export that the script names a scene or sound, if `name` is a constant string.
    pub fn asset(&mut self, kind: AssetKind, name: &Expr) {
        if let Some(Literal::Text(text)) = name.constant() {
            self.outline.assets.push(Asset { kind, name: text.to_string(), span: self.located(name.span) });
        }
    }
}
