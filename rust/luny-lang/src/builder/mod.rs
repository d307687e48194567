//! Evaluates the syntax tree to blocks.
//!
//! `statement` has the top level of a file, and `body` what stands in braces. A `chain` goes through the table of
//! (receiver kind, name), and what that lacks is one of the script's `names`, one of Godot's `globals`, or a member
//! (`members`). `types` follows what the text shows of each value.

mod advice;
mod assignment;
mod body;
mod callbacks;
mod calls;
mod chain;
mod collections;
mod expression;
mod functions;
mod globals;
mod godot;
mod habits;
mod members;
mod names;
mod probe;
mod signals;
mod statement;
mod types;

use luny_core::classes::ClassDatabase;
use luny_script::registry::{Block, BlockKind, Typed};
use luny_script::{Code, Declaration, Diagnostic, FileId, Script, Span, Statement, limits};
pub(crate) use probe::{CallSite, Outlined, Place, Probe};
use rustc_hash::{FxHashMap, FxHashSet};
use types::Known;

use crate::problems::Problems;
use crate::project::Project;
use crate::resolve::{Files, Symbols};
use crate::silence::Silence;
use crate::syntax::tree::{ExpressionId, Tree};

/// What an expression gave.
#[derive(Clone)]
enum Built {
    /// With its type, if it is a value and the text shows that.
    Block(Block, Option<Known>),
    /// A mistake in it has been reported. With its kind known, the rest of the chain can still be checked.
    Failed(Option<&'static BlockKind>),
}

impl Built {
    fn kind(&self) -> Option<&'static BlockKind> {
        match self {
            Self::Block(block, _) => Some(block.kind()),
            Self::Failed(kind) => *kind,
        }
    }

    fn block(&self) -> Option<&Block> {
        if let Self::Block(block, _) = self { Some(block) } else { None }
    }

    fn known(&self) -> Option<&Known> {
        if let Self::Block(_, known) = self { known.as_ref() } else { None }
    }

    fn of_type(self, known: Option<Known>) -> Self {
        if let Self::Block(block, _) = self { Self::Block(block, known) } else { self }
    }

    fn to<T: Typed>(&self) -> Option<T> {
        self.block()?.to()
    }
}

/// What one of the script's names stands for.
#[derive(Clone)]
struct Binding {
    built: Built,
    /// Its value, if it is a `var`.
    value: Option<ExpressionId>,
    /// The type that it is declared with.
    declared: Option<Known>,
    /// The blocks that each use adds.
    weight: u32,
    is_random: bool,
    is_used: bool,
}

impl Binding {
    fn new(built: Built) -> Self {
        Self { built, value: None, declared: None, weight: 0, is_random: false, is_used: false }
    }
}

/// The file that is being built.
#[derive(Clone)]
struct Current<'a> {
    id: FileId,
    source: &'a str,
    tree: &'a Tree,
    /// The class that it `extends`.
    host: Option<Known>,
}

/// What keeps one mistake from being reported again in other words.
#[derive(Default)]
struct Losses {
    /// Where a stand-in took the place of a failed argument.
    stand_ins: FxHashSet<Span>,
    /// The strings that chains with mistakes were given: they may be names that those would have declared.
    names: FxHashSet<String>,
    /// Whole statements were left out, so any name may be lost.
    is_incomplete: bool,
    /// A file could not be imported, so any unknown name may be one of its own.
    lacks_import: bool,
}

struct Builder<'a> {
    files: &'a Files,
    symbols: &'a Symbols<'a>,
    classes: Option<&'a dyn ClassDatabase>,
    file: Current<'a>,
    built_files: FxHashSet<FileId>,
    problems: Problems,
    losses: Losses,
    probe: Option<&'a mut Probe>,
    /// By symbol.
    bindings: Vec<Option<Binding>>,
    /// How many variables each name has defined so far.
    defined: FxHashMap<&'a str, u32>,
    /// The `var`s that name an unfinished chain and have not been used to finish it.
    unfinished: FxHashMap<Span, Block>,
    /// The indexes of an assignment's target, which have been computed before it.
    computed: FxHashMap<ExpressionId, Built>,
    /// The type that the function being built gives.
    result: Option<Known>,
    class_name: Option<String>,
    host_class: Option<(String, Span)>,
    function_names: FxHashSet<&'a str>,
    functions: Vec<Statement>,
    statements: Vec<Statement>,
    depth: u32,
    blocks: u32,
    /// Counts the uses of `Random`, so that a `var` can tell whether it holds one.
    rolls: u32,
}

/// Builds a script, and tells `probe` what it finds at its offset.
pub(crate) fn build(path: &str, source: &str, project: &dyn Project, probe: Option<&mut Probe>) -> Script {
    let mut problems = Problems::default();
    let mut files = Files::load(path, source, project, &mut problems);
    let symbols = Symbols::resolve(&files, &mut problems);
    let mut builder = Builder {
        files: &files,
        symbols: &symbols,
        classes: project.classes(),
        file: Current { id: FileId(0), source, tree: &files.all[0].tree, host: None },
        built_files: FxHashSet::default(),
        problems,
        losses: Losses::default(),
        probe,
        bindings: vec![None; symbols.all.len()],
        defined: FxHashMap::default(),
        unfinished: FxHashMap::default(),
        computed: FxHashMap::default(),
        result: None,
        class_name: None,
        host_class: None,
        function_names: FxHashSet::default(),
        functions: Vec::new(),
        statements: Vec::new(),
        depth: 0,
        blocks: 0,
        rolls: 0,
    };
    builder.whole_file(FileId(0));
    let (statements, problems, losses) = builder.finish_script();
    // The trees go first, so that linking can reuse their memory.
    drop(symbols);
    files.all.iter_mut().for_each(|file| file.tree = Tree::default());
    let follows_from_others = |found: &Diagnostic| {
        let named = found.unknown_name.as_deref();
        losses.stand_ins.contains(&found.span)
            || named.is_some_and(|name| losses.is_incomplete || losses.names.contains(name))
    };
    let texts: Vec<_> = files.all.iter().map(|file| (file.path.as_str(), file.source.as_str())).collect();
    let script = Script::from_source(&texts, statements, problems.into_vec(), follows_from_others);
    if script.diagnostics().is_empty() {
        return script;
    }
    let silence = Silence::of(&script);
    script.without_warnings(|found| silence.covers(found.code, found.span))
}

impl<'a> Builder<'a> {
    fn finish_script(mut self) -> (Vec<Statement>, Problems, Losses) {
        if self.is_over_limit() {
            return (Vec::new(), self.problems, self.losses);
        }
        self.refuse_unfinished();
        let Self { mut functions, statements, class_name, host_class, .. } = self;
        functions.push(
            Declaration::new(move |linker| linker.set_classes(class_name.clone(), host_class.clone())).into(),
        );
        functions.extend(statements);
        (functions, self.problems, self.losses)
    }

    fn text(&self, span: Span) -> &'a str {
        self.files.text(span)
    }

    fn is_over_limit(&self) -> bool {
        self.blocks > limits::BLOCKS
    }

    /// Counts blocks against the limit, and says whether building may go on.
    fn spend(&mut self, blocks: u32, span: Span) -> bool {
        let was_over = self.is_over_limit();
        self.blocks = self.blocks.saturating_add(blocks);
        if self.is_over_limit() && !was_over {
            let counted = "counting each round of `for` and each use of a `var`";
            self.problems.error_as(
                Code::Limit,
                span,
                format!("the script has more blocks than the limit of 100,000, {counted}"),
            );
        }
        !self.is_over_limit()
    }

    fn fail(&mut self, span: Span, message: String, kind: Option<&'static BlockKind>) -> Built {
        self.fail_as(Code::Misuse, span, message, kind)
    }

    fn fail_as(
        &mut self,
        code: Code,
        span: Span,
        message: String,
        kind: Option<&'static BlockKind>,
    ) -> Built {
        self.problems.error_as(code, span, message);
        Built::Failed(kind)
    }

    /// Takes what the table made, or reports why it refused.
    fn accept(&mut self, made: Result<Block, Vec<Diagnostic>>, kind: &'static BlockKind) -> Built {
        made.map(|block| Built::Block(block, None)).unwrap_or_else(|mistakes| {
            mistakes.into_iter().for_each(|mistake| self.problems.take(mistake));
            Built::Failed(Some(kind))
        })
    }

    /// A builder that is made of `parts`, as a block within the limits.
    fn made<'b, T: Typed>(
        &mut self,
        value: T,
        span: Span,
        parts: impl IntoIterator<Item = &'b Built>,
    ) -> Built {
        self.accept(Block::new(value, span).made_of(parts.into_iter().filter_map(Built::block)), T::KIND)
    }
}
