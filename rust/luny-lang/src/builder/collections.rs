//! Uses of lists, maps and strings that the text shows to be mistakes.

use luny_script::{Code, Expr, Literal, Span};

use super::advice::nearest_of;
use super::chain::Call;
use super::{Builder, Built};
use crate::problems::shortened;
use crate::syntax::tree::{ExpressionId, Form};

impl Builder<'_> {
    /// Reports `items.Add(2)`, and `entry.Count` where that is also a key. Says whether there was an error.
    pub(super) fn refuse_block_on_collection(&mut self, receiver: &Built, call: &Call) -> bool {
        let Some(known) = receiver.known() else { return false };
        let (name, errors) = (call.name, self.problems.error_count());
        let is_item =
            |it: &Built| it.known().is_some_and(|it| it.is_certain && !it.family().ends_with("Array"));
        match known.family() {
            "Array" if name == "Add" && call.arguments.iter().any(is_item) => {
                self.complain(
                    Code::Misuse,
                    known,
                    call.name_span(),
                    "`Add` is `+=`; to add an item, write `append(item)`".into(),
                );
            }
            "Dictionary" if name == "Add" && call.arguments.len() == 2 => {
                self.problems.error(call.name_span(), "a map has no `Add`; write `map[key] = value`");
            }
            "Dictionary" if !call.has_brackets() && self.file.tree.capital_keys.contains(name) => {
                let own = if name == "Count" { ", and for the size `size()`" } else { "" };
                let message =
                    format!("`{name}` is Luny's, and reads no entry; for that write `[\"{name}\"]`{own}");
                self.problems.warning(Code::Suspicious, call.name_span(), message);
            }
            _ => {}
        }
        self.problems.error_count() > errors
    }

    /// Reports `State.RUNN`, where the map is a constant.
    pub(super) fn refuse_missing_key(&mut self, owner: &Expr, call: &Call) {
        let Some(Literal::Map(entries)) = owner.literal().filter(|_| !call.has_brackets()) else { return };
        let keys = || {
            entries
                .iter()
                .filter_map(|(key, _)| if let Literal::Text(key) = key { Some(&**key) } else { None })
        };
        if self.problems.wants_error(call.name_span()) && keys().all(|key| key != call.name) {
            let name = shortened(call.name);
            let hint = nearest_of(&name, &keys().collect::<Vec<_>>()).unwrap_or_default();
            self.problems.error_as(
                Code::UnknownMember,
                call.name_span(),
                format!("this map has no key `{name}`{hint}"),
            );
        }
    }

    /// Warns of `for letter in word`, if the body joins the item to something or compares it with a string.
    pub(super) fn warn_of_loop_over_letters(&mut self, name: Span, items: ExpressionId, body: ExpressionId) {
        let (tree, item) = (self.file.tree, self.symbols.declared_at(name));
        let is_item = |id| self.symbol(id) == Some(item);
        let is_text = |id| matches!(tree[id].form, Form::Text(_));
        let is_of_strings = |name| {
            self.classes
                .is_some_and(|it| it.member("String", name).is_some() && it.member("Node", name).is_none())
        };
        // The parser numbers the expressions of the body between these two.
        let is_used_as_text = (items.0..body.0).map(ExpressionId).any(|id| match &tree[id].form {
            &Form::Binary(_, left, right) => {
                is_item(left) && is_text(right) || is_text(left) && is_item(right)
            }
            &Form::In(left, right) => is_item(left) && is_text(right),
            &Form::Assign { operator: Some(_), value, .. } => is_item(value),
            Form::Chain { root: None, links }
                if self.symbols.use_of(self.file.id, id).symbol == Some(item) =>
            {
                links
                    .get(1)
                    .map(|link| link.name_in(self.file.source))
                    .is_some_and(|name| name.contains('_') && is_of_strings(name))
            }
            _ => false,
        });
        if is_used_as_text {
            let text = shortened(self.text(tree[items].span));
            let message =
                format!("a string here is a group's name; for its characters write `{text}.split(\"\")`");
            self.problems.warning(Code::Suspicious, tree[items].span, message);
        }
    }
}
