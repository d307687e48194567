//! Text to a tree of generic call chains. Parsing never fails: it gives a tree, and reports what it passed over.

mod body;
mod brackets;
mod chain;
pub(crate) mod characters;
mod expression;
mod habits;
pub(crate) mod lexer;
pub(crate) mod literal;
mod parser;
mod primary;
mod statement;
#[cfg(test)]
mod tests;
pub(crate) mod token;
pub(crate) mod tree;

pub(crate) use habits::advice as advice_for_word;
use luny_script::{Code, FileId, Span, limits};
use parser::Parser;
use statement::Level;
use tree::Tree;

use crate::problems::Problems;
use crate::span;

pub(crate) fn parse(file: FileId, source: &str, problems: &mut Problems) -> Tree {
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("this script has {} bytes, over the limit of 1 MiB of source", source.len());
        problems.error_as(Code::Limit, Span { file, ..span(0, 0) }, message);
        return Tree::default();
    }
    if let Some((at, message)) = characters::wrong_encoding(source) {
        problems.error_as(Code::Syntax, Span { file, ..span(at, at) }, message);
        return Tree::default();
    }
    problems.is_parsing = true;
    let mut tokens = lexer::lex(file, source, problems);
    tokens.retain(|token| !token.kind.is_comment());
    let mut parser = Parser {
        source,
        layout: brackets::pair(&tokens),
        tokens,
        at: 0,
        tree: Tree::default(),
        problems,
        depth: 0,
        opener: None,
        is_in_head: false,
        troubled: None,
        mistakes: 0,
    };
    parser.tree.statements = parser.statements(Level::File, None);
    parser.problems.is_parsing = false;
    parser.tree
}
