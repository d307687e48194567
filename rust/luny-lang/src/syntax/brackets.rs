//! Pairs the brackets before parsing, so that the parser knows which one is never closed.

use super::token::{Token, TokenKind};

/// How many unclosed brackets a closing one may pass over to find its own.
const REACH: usize = 3;

/// For each token, the index of the bracket that it pairs with.
pub(super) fn pair(tokens: &[Token]) -> Vec<Option<u32>> {
    let mut partners = vec![None; tokens.len()];
    let mut open: Vec<usize> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind.closer().is_some() {
            open.push(index);
        } else if token.kind.is_closer() {
            // The lexer pairs the parts of a template, and no other bracket reaches out of one.
            let is_template = matches!(token.kind, TokenKind::HoleClose | TokenKind::TemplateClose);
            let reach = if is_template { open.len() } else { REACH };
            let found = (open.iter().enumerate().rev().take(reach))
                .take_while(|(_, opener)| is_template || tokens[**opener].kind != TokenKind::HoleOpen)
                .find(|(_, opener)| tokens[**opener].kind.closer() == Some(token.kind));
            if let Some((depth, &opener)) = found {
                (partners[opener], partners[index]) = (Some(index as u32), Some(opener as u32));
                open.truncate(depth);
            }
        }
    }
    partners
}
