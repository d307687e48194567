//! Finds what each of the script's own names stands for, in all its files, before anything is built.

mod aliases;
mod declarations;
mod files;
mod scope;
mod uses;

pub(crate) use files::Files;
use luny_script::{FileId, Span};
use rustc_hash::FxHashMap;
use scope::{Entries, Point, Scope};

use crate::problems::Problems;
use crate::syntax::tree::{ExpressionId, Function};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SymbolId(pub u32);

#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Var,
    /// A `let` at the top level.
    Variable,
    /// A `let` in a body, a parameter, or the name of a `for`.
    Local,
    Function(&'a Function),
    /// The `as` of an import, with its file unless that could not be read.
    Alias(Option<FileId>),
}

/// How far a script writes to what a name stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Writes {
    Never,
    /// To a part of one of its parts.
    Deep,
    /// To one of its items, entries or components.
    Part,
    Whole,
}

pub(crate) struct Symbol<'a> {
    pub name: Span,
    pub role: Role<'a>,
    pub writes: Writes,
    /// Whether something in it is changed, also through a local or a parameter that refers to it.
    pub is_changed_inside: bool,
}

/// What the first name of a chain means.
#[derive(Clone, Copy, Default)]
pub(crate) struct Use {
    pub symbol: Option<SymbolId>,
    /// Whether that took the first two names, as in `mortal.hp`.
    pub is_qualified: bool,
    point: Point,
}

#[derive(Default)]
pub(crate) struct Symbols<'a> {
    pub all: Vec<Symbol<'a>>,
    by_declaration: FxHashMap<Span, SymbolId>,
    /// By file, and then by expression.
    uses: Vec<Vec<Use>>,
    /// By file: the names that it has at its end, without those of its imports.
    exports: Vec<Option<FxHashMap<&'a str, SymbolId>>>,
    entries: Entries<'a>,
}

struct Resolver<'a, 'b> {
    files: &'a Files,
    problems: &'b mut Problems,
    symbols: Symbols<'a>,
    file: FileId,
    scope: Scope<'a>,
    /// The functions and variables of all files, which others reach by these names whatever the alias.
    outside_names: FxHashMap<&'a str, Span>,
    /// Locals and parameters, each with a value of its file that it is given.
    given: Vec<(Span, FileId, ExpressionId)>,
}

impl<'a> Symbols<'a> {
    pub fn resolve(files: &'a Files, problems: &mut Problems) -> Self {
        let uses = files.all.iter().map(|file| vec![Use::default(); file.tree.expressions.len()]).collect();
        let symbols = Self { uses, exports: files.all.iter().map(|_| None).collect(), ..Self::default() };
        let (file, scope, outside_names) = (FileId(0), Scope::default(), FxHashMap::default());
        let mut resolver =
            Resolver { files, problems, symbols, file, scope, outside_names, given: Vec::new() };
        resolver.whole_file(file);
        resolver.follow_aliases();
        resolver.symbols
    }

    pub fn get(&self, symbol: SymbolId) -> &Symbol<'a> {
        &self.all[symbol.0 as usize]
    }

    /// The symbol that `name` declares.
    pub fn declared_at(&self, name: Span) -> SymbolId {
        self.by_declaration[&name]
    }

    pub fn use_of(&self, file: FileId, chain: ExpressionId) -> Use {
        self.uses[file.0 as usize][chain.0 as usize]
    }

    /// The names that a chain can see, the latest first. Shadowed ones are among them.
    pub fn visible(&self, used: Use) -> impl Iterator<Item = (&'a str, SymbolId)> {
        self.entries.at(used.point)
    }

    /// What `name` means at the end of a file, if it is one of that file's own.
    pub fn exported(&self, file: FileId, name: &str) -> Option<SymbolId> {
        self.exports[file.0 as usize].as_ref()?.get(name).copied()
    }

    /// The names that importing a file gives, in the order of their declarations.
    pub fn exports(&self, file: FileId) -> Vec<(&'a str, SymbolId)> {
        let mut names: Vec<_> =
            self.exports[file.0 as usize].iter().flatten().map(|(name, id)| (*name, *id)).collect();
        names.sort_by_key(|(_, symbol)| symbol.0);
        names
    }
}
