//! What an argument in GDScript or C# may be.

use std::collections::HashSet;

use luny_classes::GodotClasses;
use luny_core::classes::ClassDatabase;
use luny_lang::project::WILDCARD;

use crate::tokens::{Kind, Token, inside};

/// The string at `at` with a wildcard for each placeholder, and on each side that something is added to.
pub(crate) fn pattern(tokens: &[Token], at: usize) -> String {
    let is =
        |at: Option<usize>, text: &str| at.and_then(|at| tokens.get(at)).is_some_and(|it| it.text == text);
    let (before, after) = (at.checked_sub(1), Some(at + 1));
    let is_appended = is(before, "+") || is(before, "=") && is(at.checked_sub(2), "+");
    let (text, mut pattern) = (inside(&tokens[at]), String::from_iter(is_appended.then_some(WILDCARD)));
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '%' => _ = letters.find(|letter| letter.is_ascii_alphabetic()),
            '{' => _ = letters.find(|letter| *letter == '}'),
            other => {
                pattern.push(other);
                continue;
            }
        }
        pattern.push(WILDCARD);
    }
    pattern.extend(is(after, "+").then_some(WILDCARD));
    pattern
}

/// What the expression that starts at `at` may be, if the file's strings do not cover it.
pub(crate) fn computed(tokens: &[Token], at: usize, locals: &Locals) -> Option<String> {
    let at = at + tokens.get(at..)?.iter().take_while(|it| matches!(it.text, "&" | "^" | "\n")).count();
    let end = at + tokens[at..].iter().take_while(|it| !matches!(it.text, "," | ")" | "\n" | ";")).count();
    let is_constant = |word: &Token| word.kind == Kind::Word && !word.text.contains(char::is_lowercase);
    match &tokens[at..end] {
        [] => None,
        whole if is_literal(whole) => None,
        [only] if locals.literals.contains(only.text) => None,
        [only] | [_, Token { text: ".", .. }, only] if is_constant(only) => None,
        [first, next, ..]
            if first.kind == Kind::Text
                && matches!(next.text, "+" | "%")
                && tokens[at..end].iter().all(|it| it.text != "else") =>
        {
            Some(pattern(tokens, at))
        }
        _ => Some(WILDCARD.into()),
    }
}

/// The position of a call's second argument, given that of its first.
pub(crate) fn second_argument(tokens: &[Token], first: usize) -> usize {
    let mut depth = 0;
    // A call that is never closed must not be read to the end of the file.
    for (at, token) in tokens.iter().enumerate().skip(first).take(200) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            "," if depth == 0 => return at + 1,
            ")" | "]" | "}" if depth == 0 => break,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    first
}

/// Whether an expression is a string, or a choice between strings as in `"a" if b else "c"`.
fn is_literal(expression: &[Token]) -> bool {
    expression.split(|token| token.text == "else").all(|choice| {
        match &choice[choice.iter().take_while(|it| matches!(it.text, "&" | "^")).count()..] {
            [only] => only.kind == Kind::Text,
            [first, next, ..] => first.kind == Kind::Text && next.text == "if",
            [] => false,
        }
    }) && expression.iter().filter(|it| it.text == "if").count()
        == expression.iter().filter(|it| it.text == "else").count()
}

/// What the declarations of one file say of its names.
#[derive(Default)]
pub(crate) struct Locals<'a> {
    /// The local variables that are only ever given a string that is written out.
    literals: HashSet<&'a str>,
    /// The variables that are declared with one of the engine's classes for a connection.
    pub sockets: HashSet<&'a str>,
}

impl<'a> Locals<'a> {
    pub fn of(tokens: &[Token<'a>]) -> Self {
        let (mut locals, mut computed, mut others) = (Self::default(), HashSet::new(), HashSet::new());
        let mut depth = 0;
        // A list of parameters may go over several lines.
        let ends_statement = |token: &Token| {
            match token.text {
                "(" => depth += 1,
                ")" if depth > 0 => depth -= 1,
                _ => {}
            }
            token.kind == Kind::LineEnd && depth == 0
        };
        for line in tokens.split(ends_statement) {
            let text = |at: usize| line.get(at).map_or("", |token| token.text);
            let has_parameters = line.iter().any(|token| token.text == "func" || token.text == "set");
            let first_sign = line.iter().position(|token| token.text == "=");
            for (at, word) in line.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
                let before = at.checked_sub(1).map_or("", text);
                let is_declared =
                    matches!(before, "var" | "for") || has_parameters && matches!(before, "(" | ",");
                let is_assigned = text(at + 1) == "=" && text(at + 2) != "="
                    || matches!(text(at + 1), "+" | "%") && text(at + 2) == "=";
                let is_first = at == usize::from(before == "var") && word.is_indented && text(at + 1) != "+";
                if is_first && first_sign.is_some_and(|sign| is_literal(&line[sign + 1..])) {
                    locals.literals.extend(is_declared.then_some(word.text));
                } else if is_declared || is_assigned {
                    computed.insert(word.text);
                }
                if is_declared {
                    let class =
                        at + 1 + line[at + 1..].iter().take_while(|it| matches!(it.text, ":" | "=")).count();
                    let names = if is_socket(text(class)) { &mut locals.sockets } else { &mut others };
                    names.insert(word.text);
                }
            }
        }
        locals.literals.retain(|name| !computed.contains(name));
        locals.sockets.retain(|name| !others.contains(name));
        locals
    }
}

fn is_socket(class: &str) -> bool {
    let mut ancestry = std::iter::successors(GodotClasses.base(class), |class| GodotClasses.base(class));
    ancestry.any(|class| matches!(class.as_str(), "PacketPeer" | "StreamPeer"))
}
