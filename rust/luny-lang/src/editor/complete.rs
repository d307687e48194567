use luny_core::classes::{ClassDatabase, Global, Member};
use luny_script::registry::{self, Arity, BlockKind, Entry, INDEX};
use luny_script::{Outline, Span};

use super::{Draft, shared};
use crate::builder::{CallSite, Outlined, Place, Probe};
use crate::problems::Problems;
use crate::project::Survey;
use crate::syntax::characters::is_name_part;
use crate::syntax::lexer::lex;
use crate::syntax::token::{FORM_WORDS, KEYWORDS, Token, TokenKind};
use crate::vocabulary;

/// Stands for what is being typed, so that the text parses.
const STAND_IN: &str = "__typed";

/// The names that a script may take from its project.
#[derive(Clone, Default)]
pub struct Project<'a> {
    /// Its nodes and their members, events, globals, groups, signals and clips.
    pub survey: Option<&'a Survey<'a>>,
    /// The actions of the input map.
    pub input_actions: Vec<String>,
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
    /// The path of a node, after `$` or `%`.
    Node,
}

/// What may be written at `offset`: after a dot what may follow that call, in a string the names that its
/// parameter takes, and elsewhere the script's own names and the words that start a chain.
pub fn complete<'a>(draft: impl Into<Draft<'a>>, offset: usize, project: &Project) -> Completions {
    let draft @ Draft { source, .. } = draft.into();
    let offset = source.floor_char_boundary(offset);
    let tokens = lex(luny_script::FileId(0), source, &mut Problems::default());
    let before = tokens.partition_point(|token| (token.span.start as usize) < offset);
    let nothing = Completions { start: offset, items: Vec::new() };
    match tokens[..before].last().filter(|token| token.span.end as usize >= offset) {
        Some(token)
            if token.kind == TokenKind::String && (token.is_cut || token.span.end as usize > offset) =>
        {
            in_string(draft, (token, offset), &tokens, project)
        }
        Some(token) if token.kind == TokenKind::BlockComment && token.span.end as usize == offset => nothing,
        Some(token) if token.kind.is_comment() || token.kind.is_literal() || token.kind.is_closer() => {
            nothing
        }
        _ => in_code(draft, offset, &tokens, project),
    }
}

/// Builds the script with `replacement` in place of `typed`, and looks inside that.
fn probe(draft: Draft, typed: Span, replacement: &str) -> (Probe, luny_script::Script) {
    let patched =
        [&draft.source[..typed.start as usize], replacement, &draft.source[typed.end as usize..]].concat();
    Draft { source: &patched, ..draft }.probe(typed.start + 1)
}

fn in_code(draft: Draft, offset: usize, tokens: &[Token], project: &Project) -> Completions {
    let source = draft.source;
    if let Some(start) = shared::node_path_start(&source[..offset]) {
        // Only the script's path matters, by which its scenes are found.
        let script = crate::build(draft.path, "");
        let items = project.survey.map(|survey| shared::nodes(survey, &script, &source[start..offset]));
        return Completions { start, items: items.unwrap_or_default() };
    }
    let start = source[..offset].trim_end_matches(is_name_part).len();
    let end = source.len() - source[offset..].trim_start_matches(is_name_part).len();
    let previous =
        tokens.iter().rfind(|token| (token.span.start as usize) < start && !token.kind.is_comment());
    let (Probe { name: site, .. }, script) = probe(draft, crate::span(start, end), STAND_IN);
    let receiver =
        site.as_ref().filter(|site| matches!(site.place, Place::Dot(_))).map(|site| site.receiver.clone());
    let (place, owner, own) = match (previous.map(|token| token.kind), site) {
        (Some(TokenKind::Var | TokenKind::For | TokenKind::Dollar), _) | (Some(TokenKind::Dot), None) => {
            return Completions { start, items: Vec::new() };
        }
        (_, Some(site)) => (site.place, site.owner, site.own_names),
        (_, None) => (Place::Start, None, Vec::new()),
    };
    let own = own.into_iter().map(|own| match (&own.function, own.kind) {
        (Some(function), _) => call_of(function),
        (_, kind) => Completion {
            doc: kind.map(|kind| format!("Names {}.", kind.description)).unwrap_or_default(),
            ..plain(&own.name, CompletionKind::Variable)
        },
    });
    let mut items: Vec<Completion> = own.collect();
    match place {
        Place::Start => {
            items.extend(blocks(None));
            let words = KEYWORDS.map(|(word, _)| word).into_iter().chain(FORM_WORDS);
            items.extend(words.map(|word| plain(word, CompletionKind::Keyword)));
        }
        Place::Dot(kind) => items.extend(kind.map(|kind| blocks(Some(kind))).unwrap_or_default()),
    }
    if let Some((survey, receiver)) = project.survey.zip(receiver) {
        items.extend(shared::members(survey, &script, receiver));
    }
    if let Some(classes) = draft.project.classes() {
        items.extend(engines(classes, owner.as_deref(), matches!(place, Place::Start)));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    items.retain(|item| seen.insert(item.label.clone()));
    Completions { start, items }
}

/// The members of `owner`, and at the start of a chain the global names too.
fn engines(classes: &dyn ClassDatabase, owner: Option<&str>, is_start: bool) -> Vec<Completion> {
    let members = owner.into_iter().flat_map(|owner| {
        classes.names(Some(owner)).into_iter().map(move |name| match classes.member(owner, &name) {
            Some(Member::Method(signature)) => call_of(&Outlined::of(&name, &signature)),
            _ => plain(&name, CompletionKind::Member),
        })
    });
    let globals = if is_start { classes.names(None) } else { Vec::new() };
    let globals = globals.iter().map(|name| match classes.global(name) {
        Some(Global::Function(signature)) => call_of(&Outlined::of(name, &signature)),
        _ => plain(name, CompletionKind::Namespace),
    });
    members.chain(globals).collect()
}

pub(super) fn call_of(function: &Outlined) -> Completion {
    Completion {
        insert: format!("{}{}", function.name, if function.parameters.is_empty() { "()" } else { "(" }),
        signature: function.signature(),
        ..plain(&function.name, CompletionKind::Call)
    }
}

pub(super) fn plain(label: &str, kind: CompletionKind) -> Completion {
    Completion {
        label: label.into(),
        insert: label.into(),
        kind,
        signature: String::new(),
        doc: String::new(),
    }
}

fn blocks(receiver: Option<&'static BlockKind>) -> Vec<Completion> {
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

fn in_string(
    draft: Draft,
    (string, offset): (&Token, usize),
    tokens: &[Token],
    project: &Project,
) -> Completions {
    let source = draft.source;
    let (probe, script) = probe(draft, string.span, &format!("\"{STAND_IN}\""));
    let given_to = |calls: &[&str]| -> Vec<String> {
        let given = tokens
            .iter()
            .filter(|token| token.kind == TokenKind::String && !token.is_cut && token.span != string.span);
        let places = given.map(|token| (token.span.start as usize, token.span.end as usize));
        let places =
            places.filter(|(start, _)| calls.iter().any(|call| source[..*start].trim_end().ends_with(call)));
        places.map(|(start, end)| source[start + 1..end - 1].to_owned()).collect()
    };
    let mut names = probe
        .call
        .as_ref()
        .and_then(|call| names(call, script.outline(), &given_to, project))
        .unwrap_or_default();
    if let Some((survey, call)) = project.survey.zip(probe.call) {
        names.extend(shared::strings(
            survey,
            &script,
            &call,
            &source[string.span.start as usize + 1..offset],
        ));
    }
    let mut seen = rustc_hash::FxHashSet::from_iter([STAND_IN.to_owned()]);
    names.retain(|name| seen.insert(name.clone()));
    let quote = &source[string.span.start as usize..][..1];
    let describe = |name: &String| Completion {
        insert: name.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")),
        ..plain(name, CompletionKind::Text)
    };
    Completions { start: string.span.start as usize + 1, items: names.iter().map(describe).collect() }
}

/// The script's own names that a parameter takes, told by what it and its block are called. The outline lacks
/// those of unfinished chains, so `given_to` finds the strings that some calls start with.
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
