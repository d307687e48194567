//! What to say about forms that other languages have, or that another block takes.

use luny_script::registry::{self, Entry, INDEX, Kind, Typed};
use luny_script::{Expr, Span, Variable};

use super::{Builder, Built};
use crate::problems::shortened;
use crate::syntax::tree::{ExpressionId, Form, Link};
use crate::{slice, vocabulary};

/// The methods that change a list elsewhere, in lower case without underscores.
const LIST_CHANGES: &[&str] = &[
    "add",
    "append",
    "clear",
    "erase",
    "insert",
    "pop",
    "popback",
    "popfront",
    "push",
    "pushback",
    "pushfront",
    "remove",
    "removeat",
    "sub",
];

/// The whole message about a member that belongs to a block like this one.
pub(super) fn misplaced_member(kind: &'static Kind, name: &str) -> Option<String> {
    let has = |kind, name| !registry::find(Some(kind), name).is_empty();
    Some(match name {
        "Milliseconds" | "Seconds" | "Minutes" if kind.name == "SliceAmount" => format!(
            "`Every` alone counts `Frames` or `Heartbeats`; for time write `Timer(\"name\").Every(1).{name}().Do(…)`"
        ),
        "Saved" | "PerScene" if kind.is::<Variable>() => {
            format!("`{name}` needs a global with a first value, as in `GVar.Define(\"score\", 0).{name}()`")
        }
        _ if has(kind, "Into") && has(Expr::KIND, name) => format!(
            "this is the action that spawns, not the new object, so it {}; keep the object with `.Into`, \
             as in `var made = null` and `Prefab.Instantiate(\"Bullet\").Into(made)`",
            if name == INDEX { "cannot be indexed".to_owned() } else { format!("has no `{name}`") }
        ),
        _ => return None,
    })
}

impl Builder<'_> {
    /// Reports `Color.RED`.
    pub(super) fn refuse_color_constant(&mut self, root: Option<ExpressionId>, links: &[Link]) -> bool {
        let (None, [word @ Link { arguments: None, .. }, member, ..]) = (root, links) else { return false };
        let name = member.name_in(self.source);
        let is_constant =
            word.name_in(self.source) == "Color" && self.scope.get("Color").is_none() && !name.is_empty();
        if is_constant {
            let is_named = member.name.is_some() && member.items().is_empty();
            let color = if is_named { shortened(name).to_lowercase() } else { "red".to_owned() };
            let message = format!("a colour is written `Color(\"{color}\")` or `Color(red, green, blue)`");
            self.problems.error(Span::new(word.span.start, member.span.end), message);
        }
        is_constant
    }

    /// Reports `list.Add(3)`.
    pub(super) fn refuse_list_change(&mut self, root: Option<ExpressionId>, links: &[Link]) -> bool {
        let change = match (root, links) {
            (Some(root), [change, ..]) if matches!(self.tree[root].form, Form::List(_)) => change,
            (None, [name, change, ..])
                if self.scope.get(name.name_in(self.source)).is_some_and(|binding| binding.is_list) =>
            {
                change
            }
            _ => return false,
        };
        let plain = change.name_in(self.source).to_lowercase().replace('_', "");
        let is_change = LIST_CHANGES.contains(&plain.as_str());
        if is_change {
            let message = "a list cannot be changed; assign a whole new one, as in `list = [1, 2, 3]`";
            self.problems.error(change.span, message);
        }
        is_change
    }

    /// Explains `Self["modulate"].A`.
    pub(super) fn color_channel(
        &self,
        chain: ExpressionId,
        kind: &'static Kind,
        link: &Link,
    ) -> Option<String> {
        let name = link.name_in(self.source);
        let channel = name.to_lowercase();
        if !kind.is::<Expr>() || !matches!(channel.as_str(), "r" | "g" | "b" | "a") {
            return None;
        }
        let Form::Chain { links, .. } = &self.tree[chain].form else { return None };
        let before = links.iter().take_while(|other| other.span != link.span).last();
        let key = before.filter(|before| before.name.is_none()).and_then(|index| index.items().first());
        let property = match key.map(|key| &self.tree[*key].form) {
            Some(Form::Text(property)) => shortened(property),
            _ => "modulate".into(),
        };
        Some(format!(
            "a value has no `{name}`; a colour's channel is part of the property's name, as in `[\"{property}:{channel}\"]`"
        ))
    }

    /// Reports `If(n = 1)`.
    pub(super) fn without_assignments(
        &mut self,
        entry: &Entry,
        link: &Link,
        mut arguments: Vec<Built>,
    ) -> Vec<Built> {
        for (position, (id, built)) in link.items().iter().zip(&mut arguments).enumerate() {
            if vocabulary::parameter(entry, position).is_some_and(|param| param.kind == Expr::KIND) {
                self.refuse_assignment(*id, built);
            }
        }
        arguments
    }

    /// Fails what stands in the place of a value, if it is a plain assignment.
    pub(super) fn refuse_assignment(&mut self, id: ExpressionId, built: &mut Built) {
        if let Form::Assign { operator: None, .. } = self.tree[id].form {
            let message = "expected a value, but `=` assigns; to compare, write `==`";
            *built = self.fail(self.tree[id].span, message.to_owned(), Some(Expr::KIND));
        }
    }

    /// Warns of `"hp {hp}"` and `"{Time.Delta}"`.
    pub(super) fn warn_of_missing_dollar(&mut self, string: Span) {
        let written = slice(self.source, string);
        let mut holes = written.match_indices('{').filter(|(at, _)| !written[..*at].ends_with(['\\', '{']));
        let name = holes.find_map(|(at, _)| {
            let inside = &written[at + 1..];
            let (name, rest) =
                inside.split_at(inside.find(|letter: char| !letter.is_alphanumeric() && letter != '_')?);
            let is_own = self.scope.get(name).is_some() && rest.starts_with(['}', '.', '[', ' ']);
            (is_own || (rest.starts_with(['.', '[']) && vocabulary::starts_chain(name))).then_some(name)
        });
        if let Some(name) = name.filter(|_| written.contains('}')) {
            let message = format!(
                "this string lacks the `$` that would fill in `{}`; write `$\"…\"`, or `\\{{` for the brace itself",
                shortened(name)
            );
            self.problems.warning(string, message);
        }
    }
}
