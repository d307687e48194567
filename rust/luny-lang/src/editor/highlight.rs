use crate::problems::Problems;
use crate::syntax::characters::is_line_break;
use crate::syntax::lexer::lex;
use crate::syntax::token::TokenKind;

/// What a piece of text is, for choosing its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `var`, `for`, `true`.
    Keyword,
    /// A name of the vocabulary that starts a chain: `On`, `Timer`.
    Namespace,
    /// A name after a dot.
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
    let tokens = lex(source, &mut Problems::default());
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
    for token in tokens {
        pass(token.span.start, None);
        pass(token.span.end, Some(style(token.kind, crate::slice(source, token.span), previous)));
        if !token.kind.is_comment() {
            previous = token.kind;
        }
    }
    lines.push(line);
    lines
}

fn style(kind: TokenKind, text: &str, previous: TokenKind) -> Style {
    match kind {
        TokenKind::Name if previous == TokenKind::Dot => Style::Call,
        TokenKind::Name if crate::vocabulary::starts_chain(text) => Style::Namespace,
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
