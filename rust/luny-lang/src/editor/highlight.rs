use crate::problems::Problems;
use crate::syntax::characters::is_line_break;
use crate::syntax::lexer::lex;
use crate::syntax::token::{FORM_WORDS, TokenKind};

/// What a piece of text is, for choosing its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `var`, `for`, `true`.
    Keyword,
    /// A name of the vocabulary that starts a chain, or a class: `On`, `Timer`, `Sprite2D`.
    Namespace,
    /// A name after a dot, or one that is called.
    Call,
    /// One of the script's own names.
    Name,
    /// A number.
    Number,
    /// A string, apart from its holes.
    Text,
    /// A comment.
    Comment,
    /// An operator, a bracket or a separator.
    Symbol,
    /// `$Arm/Hand`, `%Score`.
    Node,
}

/// A run of characters on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    /// The column of the first character, from 0.
    pub start: usize,
    /// The column after the last character.
    pub end: usize,
    /// What it is.
    pub style: Style,
}

/// The runs of each line of `source`, from left to right. Blanks are in no run.
pub fn highlight(source: &str) -> Vec<Vec<Highlight>> {
    let tokens = lex(luny_script::FileId(0), source, &mut Problems::default());
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let (mut at, mut column) = (0, 0);
    let mut pass = |end: u32, style: Option<Style>| {
        let mut start = column;
        for character in source[at..end as usize].chars() {
            if !is_line_break(character) {
                column += 1;
            } else if !(character == '\n' && source[..at].ends_with('\r')) {
                line.extend(style.filter(|_| column > start).map(|style| Highlight {
                    start,
                    end: column,
                    style,
                }));
                lines.push(std::mem::take(&mut line));
                (start, column) = (0, 0);
            }
            at += character.len_utf8();
        }
        line.extend(style.filter(|_| column > start).map(|style| Highlight { start, end: column, style }));
    };
    let mut previous = TokenKind::End;
    let mut last = (0, Style::Symbol);
    for (index, token) in tokens.iter().enumerate() {
        let next =
            tokens.get(index + 1).filter(|next| next.span.start == token.span.end).map(|next| next.kind);
        let is_in_path = last == (token.span.start, Style::Node);
        let style = match (token.kind, next) {
            (TokenKind::Dollar, _) => Style::Node,
            (TokenKind::Name, _) | (TokenKind::Slash, Some(TokenKind::Name | TokenKind::Percent))
                if is_in_path =>
            {
                Style::Node
            }
            (TokenKind::Percent, Some(TokenKind::Name))
                if !ends_value(previous, last.1) || token.indent.is_some() =>
            {
                Style::Node
            }
            _ => match style(token.kind, crate::slice(source, token.span), previous) {
                Style::Name if next == Some(TokenKind::OpenParen) => Style::Call,
                style => style,
            },
        };
        pass(token.span.start, None);
        pass(token.span.end, Some(style));
        last = (token.span.end, style);
        if !token.kind.is_comment() {
            previous = token.kind;
        }
    }
    lines.push(line);
    lines
}

/// After a value, `%` is the remainder.
fn ends_value(kind: TokenKind, style: Style) -> bool {
    kind.is_literal() || kind.is_closer() || kind == TokenKind::Name && style != Style::Keyword
}

fn style(kind: TokenKind, text: &str, previous: TokenKind) -> Style {
    match kind {
        TokenKind::Name if previous == TokenKind::Dot => Style::Call,
        TokenKind::Name if FORM_WORDS.contains(&text) && previous != TokenKind::Var => Style::Keyword,
        TokenKind::Name if crate::vocabulary::starts_chain(text) => Style::Namespace,
        TokenKind::Name if text.len() > 1 && crate::is_lunys(text) => Style::Namespace,
        TokenKind::Name => Style::Name,
        TokenKind::Number => Style::Number,
        TokenKind::String | TokenKind::TemplateOpen | TokenKind::TemplateText | TokenKind::TemplateClose => {
            Style::Text
        }
        TokenKind::LineComment | TokenKind::BlockComment => Style::Comment,
        _ if text.starts_with(|letter: char| letter.is_ascii_lowercase()) => Style::Keyword,
        _ => Style::Symbol,
    }
}
