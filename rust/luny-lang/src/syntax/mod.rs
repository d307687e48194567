//! Text to a tree of generic call chains. Parsing never fails: it gives a tree, and reports what it passed over.

mod brackets;
mod chain;
pub(crate) mod characters;
mod expression;
pub(crate) mod lexer;
mod literal;
mod parser;
mod statement;
#[cfg(test)]
mod tests;
pub(crate) mod token;
pub(crate) mod tree;

use luny_script::limits;
use parser::Parser;
use tree::Tree;

use crate::problems::Problems;
use crate::span;

pub(crate) fn parse(source: &str, problems: &mut Problems) -> Tree {
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("this script has {} bytes, over the limit of 1 MiB of source", source.len());
        problems.error(span(0, 0), message);
        return Tree::default();
    }
    if let Some((at, message)) = characters::wrong_encoding(source) {
        problems.error(span(at, at), message);
        return Tree::default();
    }
    let mut tokens = lexer::lex(source, problems);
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
        troubled: None,
        mistakes: 0,
    };
    parser.tree.statements = parser.statements();
    parser.tree
}
