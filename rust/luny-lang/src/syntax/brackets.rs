//! Pairs the brackets before parsing, so that the parser knows which one is never closed.

use super::token::{Token, TokenKind};

/// How many unclosed brackets a closing one may pass over to find its own.
const REACH: usize = 3;

/// What is known about a token from those around it.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The index of the bracket that it pairs with.
    pub partner: Option<u32>,
    /// The indentation of its line.
    pub indent: u32,
}

pub(super) fn pair(tokens: &[Token]) -> Vec<Layout> {
    let mut layout: Vec<Layout> = Vec::with_capacity(tokens.len());
    let mut open: Vec<usize> = Vec::new();
    let mut indent = 0;
    for (index, token) in tokens.iter().enumerate() {
        indent = token.indent.unwrap_or(indent);
        layout.push(Layout { partner: None, indent });
        if index > 0 && starts_afresh(&tokens[index - 1], token) {
            let is_left = |opener: &mut usize| {
                tokens[*opener].kind != TokenKind::OpenBrace && layout[*opener].indent >= indent
            };
            while open.pop_if(is_left).is_some() {}
        }
        if token.kind.closer().is_some() {
            open.push(index);
        } else if let Some(depth) = find_opener(tokens, &open, token.kind) {
            layout[index].partner = Some(open[depth] as u32);
            layout[open[depth]].partner = Some(index as u32);
            open.truncate(depth);
        }
    }
    layout
}

/// Whether a line starts in a way that cannot carry on the one before. Inside brackets that is always a
/// mistake, and only then does indentation decide whether a comma or a bracket is missing.
fn starts_afresh(previous: &Token, token: &Token) -> bool {
    let ends_value =
        previous.kind.is_closer() || previous.kind.is_literal() || previous.kind == TokenKind::Name;
    ends_value
        && token.indent.is_some()
        && matches!(token.kind, TokenKind::Name | TokenKind::Var | TokenKind::For)
}

fn find_opener(tokens: &[Token], open: &[usize], closer: TokenKind) -> Option<usize> {
    // The lexer pairs the parts of a template, and no other bracket reaches out of one.
    let is_template = matches!(closer, TokenKind::HoleClose | TokenKind::TemplateClose);
    let reach = if is_template { open.len() } else { REACH };
    (0..open.len())
        .rev()
        .take(reach)
        .take_while(|depth| is_template || tokens[open[*depth]].kind != TokenKind::HoleOpen)
        .find(|depth| tokens[open[*depth]].kind.closer() == Some(closer))
}
