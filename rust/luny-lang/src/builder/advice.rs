//! What to say about a name that the table does not have.

use heck::ToSnakeCase;
use luny_core::classes::Member;
use luny_core::suggest::nearest;
use luny_script::registry::{self, BlockKind, INDEX, Typed};
use luny_script::{Code, Expr, Span};

use super::chain::Call;
use super::{Builder, Built, godot, habits};
use crate::problems::shortened;
use crate::resolve::Role;
use crate::syntax::token::KEYWORDS;
use crate::syntax::tree::{ExpressionId, Form, Link};
use crate::vocabulary;

const MOST_LISTED: usize = 12;
/// Comparing a name with more of the script's own than this would take too long.
pub(super) const MOST_COMPARED: usize = 1000;

impl Builder<'_> {
    pub(super) fn unknown(&mut self, receiver: Option<&Built>, call: &Call) -> Built {
        let (chain, link, span) = (call.chain, call.link, call.name_span());
        let is_explained = self.file.tree.misplaced.contains(call.name) || self.losses.lacks_import;
        if receiver.is_none() && is_explained || !self.problems.wants_error(span) {
            return Built::Failed(None);
        }
        let name = shortened(call.name);
        let message = match receiver.and_then(Built::kind) {
            None => format!("unknown name `{name}`{}", self.advice_at_start(&name, call)),
            Some(kind) => {
                let word = self.word_before(chain, link).filter(|_| !kind.is::<Expr>());
                let godots = || receiver.and_then(|receiver| self.godots_spelling(receiver, call));
                (self.hidden_word(chain, &name).or_else(|| self.clause_after_control(chain, link)))
                    .or_else(|| habits::misplaced_member(kind, &name))
                    .unwrap_or_else(|| unknown_member(kind, word, call, godots()))
            }
        };
        self.fail_as(
            if receiver.is_some() { Code::UnknownMember } else { Code::UnknownName },
            span,
            message,
            None,
        )
    }

    /// The member of a value that `.Cross` or `.A` stands for: `.cross(…)`, `.a`.
    fn godots_spelling(&self, receiver: &Built, call: &Call) -> Option<String> {
        const USUAL: [&str; 8] =
            ["Array", "Dictionary", "Vector2", "Vector3", "String", "Color", "Node2D", "Node3D"];
        let (classes, written) = (self.classes?, call.name.to_snake_case());
        let known = receiver.known().map(|known| known.family());
        let owners =
            known.into_iter().chain(USUAL.into_iter().filter(|_| known.is_none_or(|it| self.is_class(it))));
        owners.into_iter().find_map(|owner| {
            let name = godot::member(owner, &written)
                .map_or(&*written, |form| form.split('(').next().unwrap_or(form));
            Some(match classes.member(owner, name)? {
                Member::Method(signature) if signature.required == 0 => format!("{name}()"),
                Member::Method(_) => format!("{name}(…)"),
                _ => name.to_owned(),
            })
        })
    }

    /// Explains `Coroutine("spin").TimeScale(2).OnUpdate(…)`.
    fn clause_after_control(&self, chain: ExpressionId, link: &Link) -> Option<String> {
        let Form::Chain { root: None, links } = &self.file.tree[chain].form else { return None };
        let [word, scale, clause, ..] = &links[..] else { return None };
        let name = link.name_in(self.file.source);
        let has_clause = |entry: &&registry::Entry| !registry::find(Some(entry.returns), name).is_empty();
        let is_clause = registry::find(None, word.name_in(self.file.source)).iter().any(has_clause);
        (is_clause && clause.span == link.span && scale.name_in(self.file.source) == "TimeScale").then(|| {
            format!("right after the name, `TimeScale` is an action and not a clause; put it after `{name}`")
        })
    }

    /// Explains `Time.Delta` after `var Time = 3`.
    fn hidden_word(&self, chain: ExpressionId, member: &str) -> Option<String> {
        let Form::Chain { root: None, links } = &self.file.tree[chain].form else { return None };
        let word = links[0].name_in(self.file.source);
        let has_member = |entry: &&registry::Entry| !registry::find(Some(entry.returns), member).is_empty();
        (self.symbols.use_of(self.file.id, chain).symbol.is_some()
            && registry::find(None, word).iter().any(has_member))
        .then(|| format!("`var {word}` hides Luny's `{word}.{member}`; give the `var` another name"))
    }

    /// The receiver of `link` as written, if it is only words of the vocabulary: `On`, `When.Self`.
    fn word_before(&self, chain: ExpressionId, link: &Link) -> Option<String> {
        let Form::Chain { root: None, links } = &self.file.tree[chain].form else { return None };
        let before = links.iter().take_while(|other| other.span != link.span);
        let words: Option<Vec<_>> =
            before.map(|link| link.items().is_empty().then(|| link.name_in(self.file.source))).collect();
        words
            .filter(|words| words.len() <= 2 && self.symbols.use_of(self.file.id, chain).symbol.is_none())
            .map(|words| words.join("."))
    }

    fn advice_at_start(&self, name: &str, call: &Call) -> String {
        if let Some(advice) =
            self.out_of_sight(name, call.name_span()).or_else(|| self.advice_for_quoted(name))
        {
            return advice;
        } else if let Some(advice) = crate::syntax::advice_for_word(name).filter(|_| name == "match") {
            return format!("; {advice}");
        } else if name == "pass" {
            return "; leave it out, since a body may be empty".to_owned();
        }
        let own = self.symbols.visible(self.symbols.use_of(self.file.id, call.chain)).take(MOST_COMPARED);
        let own: Vec<&str> = own.map(|(name, _)| name).collect();
        let known: Vec<&str> =
            own.iter().copied().chain(names(None)).chain(KEYWORDS.map(|(word, _)| word)).collect();
        let elsewhere = || {
            let entries = registry::entries().iter().filter(|entry| entry.names.contains(&name));
            let paths = entries.map(|entry| vocabulary::path(entry).replace("value.", "Self."));
            paths
                .min_by_key(|path| path.matches(['.', '(']).count())
                .map(|path| format!("; did you mean `{path}`?"))
        };
        let outer = || {
            let (classes, host) = (self.classes?, self.file.host.as_ref());
            let all =
                [host.map(|host| classes.names(Some(&host.name))).unwrap_or_default(), classes.names(None)]
                    .concat();
            let all: Vec<&str> = known.iter().copied().chain(all.iter().map(String::as_str)).collect();
            let snake = name.to_snake_case();
            all.contains(&&*snake).then(|| format!("; write `{snake}`")).or_else(|| nearest_of(name, &all))
        };
        (wrong_case(name, &known).or_else(|| self.of_some_host(name)).or_else(|| godot::advice("", name)))
            .or_else(elsewhere)
            .or_else(|| slip(name, &own))
            .or_else(outer)
            .or_else(|| slip(name, &known))
            .unwrap_or_else(|| match call.has_brackets() {
                true => format!("; define it first, with `func {name}(…) {{ … }}`"),
                false => format!("; give it a meaning first, with `let {name} = …`"),
            })
    }

    /// Explains a member of a class that the file does not say it `extends`.
    fn of_some_host(&self, name: &str) -> Option<String> {
        const USUAL: [&str; 9] = [
            "Node",
            "Node2D",
            "Node3D",
            "Control",
            "CharacterBody2D",
            "RigidBody2D",
            "Area2D",
            "Sprite2D",
            "Label",
        ];
        let class = USUAL
            .into_iter()
            .find(|class| self.classes.is_some_and(|it| it.member(class, name).is_some()))?;
        Some(match &self.file.host {
            None => format!(
                "; it is a member of {class}, so write `Self.{name}`, or start the file with `extends {class}`"
            ),
            Some(host) => format!("; it is a member of {class}, and this file `extends {}`", host.name),
        })
    }

    /// The `var` or `let` at the top level of this file that has this name.
    pub(super) fn top_level_name(&self, name: &str) -> Option<Span> {
        let symbol = self.symbols.get(self.symbols.exported(self.file.id, name)?);
        matches!(symbol.role, Role::Var | Role::Variable).then_some(symbol.name)
    }

    /// The name under which this file imports `file`.
    fn alias_of(&self, file: luny_script::FileId) -> Option<&str> {
        let mut aliases = self.symbols.all.iter().filter(|symbol| symbol.name.file == self.file.id);
        let alias = aliases.find(|symbol| matches!(symbol.role, Role::Alias(Some(it)) if it == file))?;
        Some(self.text(alias.name))
    }

    /// Explains a name that the script has, but not at `place`.
    fn out_of_sight(&self, name: &str, place: Span) -> Option<String> {
        let namesakes = self.symbols.all.iter().filter(|symbol| self.text(symbol.name) == name);
        let symbol = namesakes
            .min_by_key(|symbol| (symbol.name.file != place.file, matches!(symbol.role, Role::Local)))?;
        let word = if matches!(symbol.role, Role::Var) { "var" } else { "let" };
        Some(match symbol.role {
            Role::Local if symbol.name.file != place.file => return None,
            _ if symbol.name.file != place.file && self.alias_of(symbol.name.file).is_some() => {
                format!(
                    "; its file is imported with `as`, so write `{}.{name}`",
                    self.alias_of(symbol.name.file)?
                )
            }
            Role::Variable | Role::Function(crate::syntax::tree::Function { is_task: false, .. })
                if symbol.name.file.0 == 0 && place.file.0 != 0 =>
            {
                format!(
                    "; it is in {}, whose names an imported file does not see, so write `Self.{name}`",
                    self.files.get(symbol.name.file).path
                )
            }
            _ if symbol.name.file != place.file => format!(
                "; it is in {}, and a file sees only its own names and those of the imports above",
                self.files.get(symbol.name.file).path
            ),
            Role::Local => {
                "; a local can be used only after its `let`, and only inside its braces".to_owned()
            }
            _ if symbol.name.start > place.start => {
                format!("; its `{word}` comes further down, and a name can be used only after that")
            }
            _ => format!("; a name can be used only after its `{word}` has ended, and not outside its `for`"),
        })
    }
}

fn unknown_member(
    kind: &'static BlockKind,
    word: Option<String>,
    call: &Call,
    godots: Option<String>,
) -> String {
    let name = &*shortened(call.name);
    let known = names(Some(kind));
    let description = if kind.is::<Expr>() { Expr::KIND.description } else { kind.description };
    let owner = word.as_ref().map_or(description.to_owned(), |word| format!("`{word}`"));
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
    let reach_godot = || match call.has_brackets() {
        true => format!(
            "; names in PascalCase are Luny's, so an object's own method of this name is `.Call(\"{name}\")`"
        ),
        false => format!(
            "; names in PascalCase are Luny's, so a property or an entry of this name is `[\"{name}\"]`"
        ),
    };
    let godots = godots.filter(|_| is_value).map(|form| format!("; write `.{form}`"));
    let needs_place = || {
        let is_writer = is_value && vocabulary::WRITERS.actions.contains(name);
        is_writer.then(|| "; only a variable, a property or a vector component can be changed".to_owned())
    };
    let advice = (wrong_case(name, &known).or(godots).or_else(|| godot::advice(godot_owner, name)))
        .or_else(needs_place)
        .or_else(|| slip(name, &known))
        .unwrap_or_else(|| if is_value { reach_godot() } else { listing(kind) });
    format!("{owner} has no `{name}`{advice}")
}

fn names(receiver: Option<&'static BlockKind>) -> Vec<&'static str> {
    registry::members(receiver)
        .iter()
        .flat_map(|entry| entry.names)
        .copied()
        .filter(|name| *name != INDEX)
        .collect()
}

/// The end of a message about a name that is none of those that are `known`.
pub(super) fn nearest_of(name: &str, known: &[&str]) -> Option<String> {
    wrong_case(name, known).or_else(|| slip(name, known))
}

fn wrong_case(name: &str, known: &[&str]) -> Option<String> {
    let lower = name.to_lowercase();
    let meant = known.iter().find(|other| other.to_lowercase() == lower)?;
    Some(format!("; letter case matters, so write `{meant}`"))
}

fn slip(name: &str, known: &[&str]) -> Option<String> {
    nearest(name, known).map(|meant| format!("; did you mean `{meant}`?"))
}

fn listing(kind: &'static BlockKind) -> String {
    let mut names: Vec<&str> = registry::members(Some(kind)).iter().map(|entry| entry.names[0]).collect();
    names.dedup();
    let listed: Vec<String> = names.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect();
    match names.len() {
        0 => "; nothing can follow it".into(),
        1..=MOST_LISTED => format!("; it has {}", listed.join(", ")),
        count => format!("; it has {} and {} more", listed.join(", "), count - MOST_LISTED),
    }
}
