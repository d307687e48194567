use luny_script::registry::{self, Arity, Entry, INDEX, Kind};
use luny_script::{Outline, Span};

use crate::builder::{self, CallSite, Probe};
use crate::problems::Problems;
use crate::syntax::characters::is_name_part;
use crate::syntax::lexer::lex;
use crate::syntax::token::{KEYWORDS, Token, TokenKind};
use crate::vocabulary;

/// Stands for what is being typed, so that the text parses.
const STAND_IN: &str = "__typed";

/// The names that a script may take from its project.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The actions of the input map.
    pub input_actions: Vec<String>,
    /// The node groups.
    pub groups: Vec<String>,
    /// The scenes, as a script would name them.
    pub scenes: Vec<String>,
    /// The sounds, as a script would name them.
    pub sounds: Vec<String>,
}

/// What may be written at one place. The items are not filtered by what has been typed of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The offset from which an item replaces what has been typed.
    pub start: usize,
    /// The most specific come first.
    pub items: Vec<Completion>,
}

/// One thing that may be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// What a list shows.
    pub label: String,
    /// What to write. For a block that needs arguments it ends in `(`.
    pub insert: String,
    /// What it is.
    pub kind: CompletionKind,
    /// How a block is called. Otherwise empty.
    pub signature: String,
    /// What it does or is. May be empty.
    pub doc: String,
}

/// What a [`Completion`] is, for choosing its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    /// `var`, `true`.
    Keyword,
    /// A word without arguments that starts a chain: `On`, `Self`.
    Namespace,
    /// A block with arguments.
    Call,
    /// A block without arguments after a dot.
    Member,
    /// One of the script's own names.
    Variable,
    /// The inside of a string: an input action, a group, the name of a timer.
    Text,
}

/// What may be written at `offset`: after a dot what may follow that call, in a string the names that its
/// parameter takes, and elsewhere the script's own names and the words that start a chain.
pub fn complete(source: &str, offset: usize, project: &Project) -> Completions {
    let offset = source.floor_char_boundary(offset);
    let tokens = lex(source, &mut Problems::default());
    let before = tokens.partition_point(|token| (token.span.start as usize) < offset);
    let nothing = Completions { start: offset, items: Vec::new() };
    match tokens[..before].last().filter(|token| token.span.end as usize >= offset) {
        Some(token)
            if token.kind == TokenKind::String && (token.is_cut || token.span.end as usize > offset) =>
        {
            in_string(source, token, &tokens, project)
        }
        Some(token) if token.kind == TokenKind::BlockComment && token.span.end as usize == offset => nothing,
        Some(token) if token.kind.is_comment() || token.kind.is_literal() || token.kind.is_closer() => {
            nothing
        }
        _ => in_code(source, offset, &tokens),
    }
}

/// Builds the script with `replacement` in place of `typed`, and looks inside that.
fn probe(source: &str, typed: Span, replacement: &str) -> (Probe, luny_script::Script) {
    let patched = [&source[..typed.start as usize], replacement, &source[typed.end as usize..]].concat();
    let mut probe = Probe { offset: typed.start + 1, ..Probe::default() };
    let script = builder::build("", &patched, Some(&mut probe));
    (probe, script)
}

fn in_code(source: &str, offset: usize, tokens: &[Token]) -> Completions {
    let start = source[..offset].trim_end_matches(is_name_part).len();
    let end = source.len() - source[offset..].trim_start_matches(is_name_part).len();
    let previous =
        tokens.iter().rfind(|token| (token.span.start as usize) < start && !token.kind.is_comment());
    let (probe, _) = probe(source, crate::span(start, end), STAND_IN);
    let items = match (previous.map(|token| token.kind), probe.name) {
        (Some(TokenKind::Var | TokenKind::For), _) | (Some(TokenKind::Dot), None) => Vec::new(),
        (Some(TokenKind::Dot), Some(site)) => blocks(site.receiver),
        (_, site) => {
            let own = site.into_iter().flat_map(|site| site.own_names).map(|(name, kind)| Completion {
                doc: kind.map(|kind| format!("Names {}.", kind.description)).unwrap_or_default(),
                ..plain(&name, CompletionKind::Variable)
            });
            own.chain(blocks(None))
                .chain(KEYWORDS.map(|(word, _)| plain(word, CompletionKind::Keyword)))
                .collect()
        }
    };
    Completions { start, items }
}

fn plain(label: &str, kind: CompletionKind) -> Completion {
    Completion {
        label: label.into(),
        insert: label.into(),
        kind,
        signature: String::new(),
        doc: String::new(),
    }
}

fn blocks(receiver: Option<&'static Kind>) -> Vec<Completion> {
    let is_first = |entry: &&Entry| std::ptr::eq(registry::find(receiver, entry.names[0])[0], *entry);
    let offered =
        registry::members(receiver).into_iter().filter(|entry| entry.names[0] != INDEX).filter(is_first);
    let describe = |entry: &Entry| {
        let all = registry::find(receiver, entry.names[0]);
        let opens = |entry: &&Entry| entry.params.iter().any(|param| param.arity != Arity::Optional);
        let kind = match receiver {
            _ if all.iter().all(|entry| !entry.params.is_empty()) => CompletionKind::Call,
            Some(_) => CompletionKind::Member,
            None => CompletionKind::Namespace,
        };
        Completion {
            insert: format!("{}{}", entry.names[0], if all.iter().all(opens) { "(" } else { "" }),
            signature: all.iter().map(|entry| entry.signature()).collect::<Vec<_>>().join(" or "),
            doc: entry.doc(),
            ..plain(entry.names[0], kind)
        }
    };
    offered.map(describe).collect()
}

fn in_string(source: &str, string: &Token, tokens: &[Token], project: &Project) -> Completions {
    let (probe, script) = probe(source, string.span, &format!("\"{STAND_IN}\""));
    let given_to = |calls: &[&str]| -> Vec<String> {
        let given = tokens
            .iter()
            .filter(|token| token.kind == TokenKind::String && !token.is_cut && token.span != string.span);
        let places = given.map(|token| (token.span.start as usize, token.span.end as usize));
        let places =
            places.filter(|(start, _)| calls.iter().any(|call| source[..*start].trim_end().ends_with(call)));
        places.map(|(start, end)| source[start + 1..end - 1].to_owned()).collect()
    };
    let mut names =
        probe.call.and_then(|call| names(&call, script.outline(), &given_to, project)).unwrap_or_default();
    let mut seen = rustc_hash::FxHashSet::from_iter([STAND_IN.to_owned()]);
    names.retain(|name| seen.insert(name.clone()));
    let quote = &source[string.span.start as usize..][..1];
    let describe = |name: &String| Completion {
        insert: name.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")),
        ..plain(name, CompletionKind::Text)
    };
    Completions { start: string.span.start as usize + 1, items: names.iter().map(describe).collect() }
}

/// The names that a parameter takes, told by what it and its block are called. The outline has no
/// events, and no inputs that are not yet used, so `given_to` finds the strings that some calls start with.
fn names(
    call: &CallSite,
    outline: &Outline,
    given_to: &dyn Fn(&[&str]) -> Vec<String>,
    project: &Project,
) -> Option<Vec<String>> {
    let entry = vocabulary::overload(call.entries, call.arguments)?;
    let owner = entry.receiver.map_or("", |kind| kind.name);
    Some(match (owner, entry.names[0], vocabulary::parameter(entry, call.position)?.name) {
        (_, _, "action" | "left" | "right" | "up" | "down") => {
            [given_to(&["Input.Define("]), input_names(project)].concat()
        }
        (_, _, "event") | (_, "Event", _) => given_to(&["Event(", "Send(", "Broadcast("]),
        (_, _, "group") | ("", "ForEach", _) => project.groups.clone(),
        (_, _, "scene") => project.scenes.clone(),
        (_, _, "sound") => project.sounds.clone(),
        (_, _, "state") => outline.states.clone(),
        ("", "Timer" | "Coroutine" | "BehaviourTree", _) => outline.routines.clone(),
        ("", "StateMachine", _) => outline.machines.clone(),
        ("Var", INDEX, _) => outline.variables.clone(),
        ("GVar", INDEX, _) => outline.globals.clone(),
        _ => return None,
    })
}

/// The axes that the project's actions form, and those actions.
fn input_names(project: &Project) -> Vec<String> {
    let actions = &project.input_actions;
    let axis = |action: &String| {
        let pairs = [("_left", "_right"), ("_up", "_down"), ("_forward", "_back")];
        pairs.into_iter().find_map(|(one, other)| {
            action
                .strip_suffix(one)
                .filter(|stem| actions.contains(&format!("{stem}{other}")))
                .map(str::to_owned)
        })
    };
    actions.iter().filter_map(axis).chain(actions.iter().cloned()).collect()
}
