//! Text to tokens. Every character that is not blank ends up in a token.

use logos::Logos;
use luny_script::{FileId, Span};

use super::characters::{self, is_blank, is_line_break, is_name_part};
use super::token::{KEYWORDS, Token, TokenKind};
use crate::problems::Problems;

const TRIPLE_QUOTE: &str = "\"\"\"";

pub(crate) fn lex(file: FileId, source: &str, problems: &mut Problems) -> Vec<Token> {
    let tokens = Vec::with_capacity(source.len() / 3);
    let mut lexer = Lexer {
        file,
        source,
        at: 0,
        tokens,
        problems,
        indent: Some(0),
        templates: Vec::new(),
        braces: Vec::new(),
    };
    lexer.skip_blanks(true);
    while lexer.at < source.len() {
        lexer.token();
        lexer.skip_blanks(false);
    }
    lexer.cut_templates();
    lexer.indent = Some(0);
    lexer.push(TokenKind::End, lexer.at);
    lexer.tokens
}

struct Lexer<'a> {
    file: FileId,
    source: &'a str,
    at: usize,
    tokens: Vec<Token>,
    problems: &'a mut Problems,
    indent: Option<u32>,
    /// The quote and the start of each `$"…"` in one of whose holes the lexer is.
    templates: Vec<(char, usize)>,
    /// For each `{` that is open in a hole, how many of those there were.
    braces: Vec<usize>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span { file: self.file, ..crate::span(start, self.at) }
    }

    fn eat_while(&mut self, mut accepts: impl FnMut(char) -> bool) {
        let rest = self.rest();
        self.at += rest.find(|character| !accepts(character)).unwrap_or(rest.len());
    }

    fn push(&mut self, kind: TokenKind, start: usize) {
        let indent = if kind.is_comment() { None } else { self.indent.take() };
        self.tokens.push(Token { kind, span: self.since(start), indent, is_cut: false });
    }

    fn push_cut(&mut self, kind: TokenKind, start: usize) {
        self.tokens.push(Token { kind, span: self.since(start), indent: self.indent.take(), is_cut: true });
    }

    fn error(&mut self, start: usize, message: impl Into<String>) {
        self.problems.error(self.since(start), message);
    }

    fn skip_blanks(&mut self, mut is_indenting: bool) {
        for character in self.rest().chars().take_while(|character| is_blank(*character)) {
            if is_line_break(character) {
                self.cut_templates();
                (self.indent, is_indenting) = (Some(0), true);
            } else if is_indenting && character.is_whitespace() {
                self.indent = self.indent.map(|indent| indent + 1);
            }
            self.at += character.len_utf8();
        }
    }

    fn token(&mut self) {
        let start = self.at;
        let mut scanner = TokenKind::lexer(self.rest());
        let Some(Ok(kind)) = scanner.next() else { return self.unusual() };
        self.at += scanner.span().end;
        match kind {
            TokenKind::Name => self.name(start),
            TokenKind::Number => self.number(start),
            TokenKind::String => self.string(start),
            TokenKind::TemplateOpen => {
                self.push(kind, start);
                self.templates.push((char::from(self.source.as_bytes()[start + 1]), start));
                self.template_text();
            }
            TokenKind::OpenBrace if !self.templates.is_empty() => {
                self.braces.push(self.templates.len());
                self.push(kind, start);
            }
            TokenKind::CloseBrace if self.braces.last() == Some(&self.templates.len()) => {
                self.braces.pop();
                self.push(kind, start);
            }
            TokenKind::CloseBrace if !self.templates.is_empty() => {
                self.push(TokenKind::HoleClose, start);
                self.template_text();
            }
            TokenKind::LineComment => {
                self.eat_while(|character| !is_line_break(character));
                self.push(kind, start);
            }
            TokenKind::BlockComment => self.block_comment(start),
            _ => self.push(kind, start),
        }
    }

    fn name(&mut self, start: usize) {
        self.eat_while(is_name_part);
        let text = &self.source[start..self.at];
        if text == "r" && self.rest().starts_with(['"', '\'']) {
            return self.raw_string(start);
        }
        let keyword = KEYWORDS.iter().find(|(word, _)| *word == text);
        self.push(keyword.map_or(TokenKind::Name, |(_, kind)| *kind), start);
    }

    /// Takes all that could be meant as one number; the parser decides whether it is one.
    fn number(&mut self, start: usize) {
        self.eat_while(is_name_part);
        while let [mark @ (b'.' | b'+' | b'-'), b'0'..=b'9', ..] = self.rest().as_bytes() {
            let so_far = &self.source[start..self.at];
            if *mark != b'.' && (!so_far.ends_with(['e', 'E']) || so_far.starts_with("0x")) {
                break;
            }
            self.at += 1;
            self.eat_while(is_name_part);
        }
        self.push(TokenKind::Number, start);
    }

    /// Moves to the first character that ends the text and has no backslash before it, and returns it.
    fn text_until(&mut self, ends: impl Fn(char) -> bool) -> Option<char> {
        let mut is_escaped = false;
        self.eat_while(|character| {
            let goes_on = !is_line_break(character) && (is_escaped || !ends(character));
            is_escaped = !is_escaped && character == '\\';
            goes_on
        });
        self.rest().chars().next().filter(|character| !is_line_break(*character))
    }

    /// Reports and passes `r"\d+"`.
    fn raw_string(&mut self, start: usize) {
        let quote = char::from(self.rest().as_bytes()[0]);
        self.at += 1;
        self.at += usize::from(self.text_until(|character| character == quote).is_some());
        self.error(start, "there are no raw strings; leave out the `r`, and write each `\\` as `\\\\`");
        self.push(TokenKind::Unknown, start);
    }

    fn string(&mut self, start: usize) {
        let quote = char::from(self.source.as_bytes()[start]);
        if let Some(inside) =
            self.source[start..].strip_prefix(TRIPLE_QUOTE).filter(|_| self.templates.is_empty())
        {
            self.at = start + TRIPLE_QUOTE.len();
            self.error(
                start,
                "a string has one quote at each end, and stays on its line; write a line break as `\\n`",
            );
            self.at += inside.find(TRIPLE_QUOTE).map_or(0, |length| length + TRIPLE_QUOTE.len());
            return self.push(TokenKind::Unknown, start);
        }
        if self.text_until(|character| character == quote).is_some() {
            self.at += 1;
            return self.push(TokenKind::String, start);
        }
        // In a hole it is most likely the quote that was meant to end the whole string.
        if self.templates.is_empty() {
            self.unclosed_string(start, quote);
        }
        self.push_cut(TokenKind::String, start);
    }

    fn unclosed_string(&mut self, start: usize, quote: char) {
        let is_curly = self.source[start..self.at].contains(characters::is_curly_quote);
        let cause = if is_curly { ", and a curly quote does not count" } else { "" };
        self.error(start, format!("this string has no closing {quote} on its line{cause}"));
    }

    fn template_text(&mut self) {
        let Some(&(quote, opening)) = self.templates.last() else { return };
        let start = self.at;
        let end = loop {
            let end = self.text_until(|character| character == quote || character == '{');
            if !self.rest().starts_with("{{") {
                break end;
            }
            self.at += 2;
        };
        if self.at > start {
            self.push(TokenKind::TemplateText, start);
        }
        let Some(end) = end else {
            self.templates.pop();
            self.unclosed_string(opening, quote);
            return self.push_cut(TokenKind::TemplateClose, self.at);
        };
        self.at += 1;
        if end == quote {
            self.templates.pop();
        }
        self.push(if end == quote { TokenKind::TemplateClose } else { TokenKind::HoleOpen }, self.at - 1);
    }

    /// Closes the holes that are open at the end of a line, so that the parser always finds them paired.
    fn cut_templates(&mut self) {
        if let Some(&(_, opening)) = self.templates.first() {
            self.error(opening, "a `{` in this string has no `}`; for the character itself write `{{`");
        }
        self.braces.clear();
        while self.templates.pop().is_some() {
            self.push_cut(TokenKind::HoleClose, self.at);
            self.push_cut(TokenKind::TemplateClose, self.at);
        }
    }

    fn block_comment(&mut self, start: usize) {
        match self.rest().find("*/") {
            Some(length) => self.at += length + 2,
            None => {
                self.error(start, "this comment has no closing `*/`");
                self.at = self.source.len();
            }
        }
        self.push(TokenKind::BlockComment, start);
        if self.source[start..self.at].contains(is_line_break) {
            self.cut_templates();
            self.indent = Some(0);
        }
    }

    /// A name in another alphabet, or a character that the language does not have.
    fn unusual(&mut self) {
        let start = self.at;
        let character = self.rest().chars().next().expect("the caller has seen more text");
        self.at += character.len_utf8();
        if unicode_ident::is_xid_start(character) {
            return self.name(start);
        }
        if characters::is_curly_quote(character) {
            let is_double = characters::is_double_quote(character);
            let ends = |end| characters::is_quote(end) && characters::is_double_quote(end) == is_double;
            let end = self.text_until(ends);
            self.at += end.map_or(0, char::len_utf8);
            self.error(start, "this string has curly quotes; write straight ones, \" or '");
            return match end {
                Some(_) => self.push(TokenKind::Unknown, start),
                None => self.push_cut(TokenKind::Unknown, start),
            };
        }
        if character == '@' {
            self.eat_while(is_name_part);
            self.error(start, super::habits::annotation(&self.source[start + 1..self.at]));
            return self.push(TokenKind::Unknown, start);
        }
        let (message, meant) = characters::explain(character);
        self.error(start, message);
        self.push(meant, start);
    }
}
