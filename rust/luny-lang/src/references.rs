//! The files that a text names, found without building it: the engine asks while it is still scanning the project.

use std::ops::Range;

use luny_script::FileId;

use crate::problems::Problems;
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{lexer, literal};
use crate::{import_path, slice};

/// The path in `import "…"` or `load("…")`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Where it is in the text, with its quotes.
    pub place: Range<usize>,
    /// What the quotes hold.
    pub written: String,
    /// Whether it is an import, and so relative to its file.
    pub is_import: bool,
}

impl Reference {
    /// The file that it means in the script at `path`, in a project whose paths start with `root`.
    pub fn target(&self, root: &str, path: &str) -> String {
        import_path(&import_path(root, if self.is_import { path } else { "" }), &self.written)
    }
}

/// Every import of `source`, and every `load` of a plain path.
///
/// ```
/// let found = luny_lang::references("import \"../lib.luny\"\nlet sky = load('sky.tres') // load(\"no\")");
/// let targets: Vec<_> = found.iter().map(|it| it.target("res://", "res://a/b/c.luny")).collect();
/// assert_eq!(targets, ["res://a/lib.luny", "res://sky.tres"]);
/// ```
pub fn references(source: &str) -> Vec<Reference> {
    if source.len() > luny_script::limits::SOURCE_BYTES {
        return Vec::new();
    }
    let mut problems = Problems::default();
    let mut tokens = lexer::lex(FileId(0), source, &mut problems);
    tokens.retain(|token| !token.kind.is_comment());
    let is = |token: &Token, text: &str| slice(source, token.span) == text;
    let found = tokens.iter().enumerate().filter_map(|(index, token)| {
        let is_import = match (&tokens[..index], tokens.get(index + 1)?) {
            _ if token.kind != TokenKind::String || token.is_cut => return None,
            ([.., word], _) if is(word, "import") => true,
            ([.., dot, _, _], _) if dot.kind == TokenKind::Dot => return None,
            ([.., word, open], close) if is(word, "load") && is(open, "(") && is(close, ")") => false,
            _ => return None,
        };
        let place = token.span.start as usize..token.span.end as usize;
        let inside = crate::span(place.start + 1, place.end.checked_sub(1).filter(|end| *end > place.start)?);
        Some(Reference { written: literal::text(source, inside, false, &mut problems), place, is_import })
    });
    found.collect()
}
