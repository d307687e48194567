//! Evaluates the syntax tree to blocks, through the table of (receiver kind, name).

mod advice;
mod assigned;
mod chain;
mod expression;
mod godot;
mod habits;
mod probe;
mod scope;
mod statement;

use luny_script::registry::{Block, Kind};
use luny_script::{Diagnostic, Script, Span, Statement, limits};
pub(crate) use probe::{CallSite, NameSite, Probe};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::Scope;

use crate::problems::Problems;
use crate::syntax::tree::Tree;

/// What an expression gave.
#[derive(Clone)]
enum Built {
    Block(Block),
    /// A mistake in it has been reported. With its kind known, the rest of the chain can still be checked.
    Failed(Option<&'static Kind>),
}

impl Built {
    fn kind(&self) -> Option<&'static Kind> {
        match self {
            Self::Block(block) => Some(block.kind()),
            Self::Failed(kind) => *kind,
        }
    }

    fn block(&self) -> Option<&Block> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }
}

/// What one of the script's names stands for.
struct Binding {
    built: Built,
    declared_at: Span,
    /// The blocks that each use adds.
    weight: u32,
    is_random: bool,
    is_list: bool,
    is_used: bool,
}

struct Builder<'a> {
    source: &'a str,
    tree: &'a Tree,
    problems: Problems,
    probe: Option<&'a mut Probe>,
    scope: Scope<'a, Binding>,
    assigned: FxHashSet<Span>,
    /// How many variables each name has defined so far.
    defined: FxHashMap<&'a str, u32>,
    /// The `var`s that name an unfinished chain and have not been used to finish it.
    unfinished: FxHashMap<Span, Block>,
    statements: Vec<Statement>,
    depth: u32,
    blocks: u32,
    /// Counts the uses of `Random`, so that a `var` can tell whether it holds one.
    rolls: u32,
    /// Where a stand-in took the place of a failed argument.
    stand_ins: FxHashSet<Span>,
    /// The strings that chains with mistakes were given: they may be names that those would have declared.
    lost_names: FxHashSet<String>,
    /// Whole statements were left out, so any name may be lost.
    is_incomplete: bool,
}

/// Builds a script, and tells `probe` what it finds at its offset.
pub(crate) fn build(name: &str, source: &str, probe: Option<&mut Probe>) -> Script {
    let mut problems = Problems::default();
    let tree = crate::syntax::parse(source, &mut problems);
    let mut builder = Builder {
        source,
        tree: &tree,
        problems,
        probe,
        scope: Scope::default(),
        assigned: assigned::find(source, &tree),
        defined: FxHashMap::default(),
        unfinished: FxHashMap::default(),
        statements: Vec::new(),
        depth: 0,
        blocks: 0,
        rolls: 0,
        stand_ins: FxHashSet::default(),
        lost_names: FxHashSet::default(),
        is_incomplete: tree.is_incomplete,
    };
    builder.statements(&tree.statements);
    if builder.is_over_limit() {
        builder.statements.clear();
    } else {
        builder.refuse_unfinished();
    }
    // The rest of the builder and the tree go first, so that linking can reuse their memory.
    let Builder { statements, problems, stand_ins, lost_names, is_incomplete, .. } = { builder };
    drop(tree);
    let follows_from_others = |found: &Diagnostic| {
        let named = found.message.split('"').nth(1);
        stand_ins.contains(&found.span)
            || named.is_some_and(|name| is_incomplete || lost_names.contains(name))
    };
    Script::from_source(name, source, statements, problems.into_vec(), follows_from_others)
}

impl Builder<'_> {
    fn is_over_limit(&self) -> bool {
        self.blocks > limits::BLOCKS
    }

    /// Counts blocks against the limit, and says whether building may go on.
    fn spend(&mut self, blocks: u32, span: Span) -> bool {
        let was_over = self.is_over_limit();
        self.blocks = self.blocks.saturating_add(blocks);
        if self.is_over_limit() && !was_over {
            let counted = "counting each round of `for` and each use of a `var`";
            self.problems
                .error(span, format!("the script has more blocks than the limit of 100,000, {counted}"));
        }
        !self.is_over_limit()
    }

    fn fail(&mut self, span: Span, message: String, kind: Option<&'static Kind>) -> Built {
        self.problems.error(span, message);
        Built::Failed(kind)
    }

    /// Takes what the table made, or reports why it refused.
    fn accept(&mut self, made: Result<Block, Vec<Diagnostic>>, kind: &'static Kind) -> Built {
        made.map(Built::Block).unwrap_or_else(|mistakes| {
            mistakes.into_iter().for_each(|mistake| self.problems.error(mistake.span, mistake.message));
            Built::Failed(Some(kind))
        })
    }
}
