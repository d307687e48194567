//! What to say about a name that the table does not have.

use luny_core::suggest::nearest;
use luny_script::registry::{self, INDEX, Kind, Typed};
use luny_script::{Expr, Span};

use super::{Builder, Built, godot, habits};
use crate::problems::shortened;
use crate::syntax::token::KEYWORDS;
use crate::syntax::tree::{ExpressionId, Form, Link, Statement};
use crate::{slice, vocabulary};

const MOST_LISTED: usize = 12;
/// Comparing a name with more of the script's own than this would take too long.
const MOST_COMPARED: usize = 1000;

impl Builder<'_> {
    pub(super) fn unknown(
        &mut self,
        chain: ExpressionId,
        receiver: Option<&'static Kind>,
        link: &Link,
    ) -> Built {
        let span = link.name.unwrap_or(link.span);
        let is_misplaced = receiver.is_none() && self.tree.misplaced.contains(link.name_in(self.source));
        if is_misplaced || !self.problems.wants_error(span) {
            return Built::Failed(None);
        }
        let name = shortened(link.name_in(self.source));
        let message = match receiver {
            None => format!("unknown name `{name}`{}", self.advice_at_start(&name, span)),
            Some(kind) => {
                let word = self.word_before(chain, link).filter(|_| !kind.is::<Expr>());
                (self.hidden_word(chain, &name).or_else(|| self.color_channel(chain, kind, link)))
                    .or_else(|| self.clause_after_control(chain, link))
                    .or_else(|| habits::misplaced_member(kind, &name))
                    .unwrap_or_else(|| unknown_member(kind, word, &name))
            }
        };
        self.fail(span, message, None)
    }

    /// Explains `Coroutine("spin").TimeScale(2).OnUpdate(…)`.
    fn clause_after_control(&self, chain: ExpressionId, link: &Link) -> Option<String> {
        let Form::Chain { root: None, links } = &self.tree[chain].form else { return None };
        let [word, scale, clause, ..] = &links[..] else { return None };
        let name = link.name_in(self.source);
        let has_clause = |entry: &&registry::Entry| !registry::find(Some(entry.returns), name).is_empty();
        let is_clause = registry::find(None, word.name_in(self.source)).iter().any(has_clause);
        (is_clause && clause.span == link.span && scale.name_in(self.source) == "TimeScale").then(|| {
            format!("right after the name, `TimeScale` is an action and not a clause; put it after `{name}`")
        })
    }

    /// Explains `Time.Delta` after `var Time = 3`.
    fn hidden_word(&self, chain: ExpressionId, member: &str) -> Option<String> {
        let Form::Chain { root: None, links } = &self.tree[chain].form else { return None };
        let word = links[0].name_in(self.source);
        let has_member = |entry: &&registry::Entry| !registry::find(Some(entry.returns), member).is_empty();
        (self.scope.get(word).is_some() && registry::find(None, word).iter().any(has_member))
            .then(|| format!("`var {word}` hides Luny's `{word}.{member}`; give the `var` another name"))
    }

    /// The receiver of `link` as written, if it is only words of the vocabulary: `On`, `When.Self`.
    fn word_before(&self, chain: ExpressionId, link: &Link) -> Option<String> {
        let Form::Chain { root: None, links } = &self.tree[chain].form else { return None };
        let before = links.iter().take_while(|other| other.span != link.span);
        let words: Option<Vec<_>> =
            before.map(|link| link.items().is_empty().then(|| link.name_in(self.source))).collect();
        words
            .filter(|words| words.len() <= 2 && self.scope.get(words[0]).is_none())
            .map(|words| words.join("."))
    }

    fn advice_at_start(&self, name: &str, span: Span) -> String {
        if let Some(declared) = self.declaration_of(name, &self.tree.statements) {
            return match declared.start > span.start {
                true => "; its `var` comes further down, and a name can be used only after that".into(),
                false => {
                    "; a name can be used only after its `var` has ended, and not outside its `for`".into()
                }
            };
        }
        let own = self.scope.iter().take(MOST_COMPARED).map(|(name, _)| name);
        let known: Vec<&str> = own.chain(names(None)).chain(KEYWORDS.map(|(word, _)| word)).collect();
        let elsewhere = || {
            let entries = registry::entries().iter().filter(|entry| entry.names.contains(&name));
            let paths = entries.map(|entry| vocabulary::path(entry).replace("value.", "Self."));
            paths
                .min_by_key(|path| path.matches(['.', '(']).count())
                .map(|path| format!("; did you mean `{path}`?"))
        };
        (wrong_case(name, &known).or_else(|| godot::advice("", name)).or_else(elsewhere))
            .or_else(|| slip(name, &known))
            .unwrap_or_else(|| format!("; give it a meaning first, with `var {name} = …`"))
    }

    fn declaration_of(&self, wanted: &str, statements: &[Statement]) -> Option<Span> {
        statements.iter().find_map(|statement| match statement {
            Statement::Var { name, .. } | Statement::For { name, .. }
                if slice(self.source, *name) == wanted =>
            {
                Some(*name)
            }
            Statement::For { body, .. } => self.declaration_of(wanted, body),
            _ => None,
        })
    }
}

fn unknown_member(kind: &'static Kind, word: Option<String>, name: &str) -> String {
    let known = names(Some(kind));
    let owner = word.as_ref().map_or(kind.description.to_owned(), |word| format!("`{word}`"));
    let form = (!kind.form.is_empty()).then(|| format!("; write it like {}", kind.form));
    if name == INDEX {
        return format!("{owner} cannot be indexed{}", form.unwrap_or_default());
    }
    let is_value = kind.is::<Expr>();
    let is_elsewhere =
        registry::entries().iter().any(|entry| entry.receiver.is_some() && entry.names.contains(&name));
    if is_elsewhere && word.is_none() && !is_value {
        let advice = form.unwrap_or_else(|| listing(kind));
        return format!("`{name}` cannot come here, after {}{advice}", kind.description);
    }
    let godot_owner = if is_value { Expr::KIND.name } else { word.as_deref().unwrap_or(kind.name) };
    let is_godot_style = is_value && name.starts_with(char::is_lowercase);
    let reach_godot = || format!("; a Godot property is `[\"{name}\"]` and a method `.Call(\"{name}\")`");
    let needs_place = || {
        let is_writer = is_value && vocabulary::WRITERS.actions.contains(name);
        is_writer.then(|| "; only a variable, a property or a vector component can be changed".to_owned())
    };
    let advice = (wrong_case(name, &known).or_else(|| godot::advice(godot_owner, name)).or_else(needs_place))
        .or_else(|| is_godot_style.then(reach_godot))
        .or_else(|| slip(name, &known))
        .unwrap_or_else(|| if is_value { reach_godot() } else { listing(kind) });
    format!("{owner} has no `{name}`{advice}")
}

fn names(receiver: Option<&'static Kind>) -> Vec<&'static str> {
    registry::members(receiver)
        .iter()
        .flat_map(|entry| entry.names)
        .copied()
        .filter(|name| *name != INDEX)
        .collect()
}

fn wrong_case(name: &str, known: &[&str]) -> Option<String> {
    let lower = name.to_lowercase();
    let meant = known.iter().find(|other| other.to_lowercase() == lower)?;
    Some(format!("; letter case matters, so write `{meant}`"))
}

fn slip(name: &str, known: &[&str]) -> Option<String> {
    nearest(name, known).map(|meant| format!("; did you mean `{meant}`?"))
}

fn listing(kind: &'static Kind) -> String {
    let mut names: Vec<&str> = registry::members(Some(kind)).iter().map(|entry| entry.names[0]).collect();
    names.dedup();
    let listed: Vec<String> = names.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    match names.len() {
        0 => "; nothing can follow it".into(),
        1..=MOST_LISTED => format!("; it has {}", listed.join(", ")),
        count => format!("; it has {} and {} more", listed.join(", "), count - MOST_LISTED),
    }
}
