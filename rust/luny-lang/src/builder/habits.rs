//! What to say about forms that other languages have, or that another block takes.

use luny_script::registry::{self, BlockKind, Entry, INDEX, Typed};
use luny_script::{Action, Code, Expr, Place, Span, Task, Variable};

use super::chain::Call;
use super::{Builder, Built};
use crate::problems::shortened;
use crate::syntax::tree::{ExpressionId, Form};
use crate::vocabulary;

/// The whole message about a member that belongs to a block like this one.
pub(super) fn misplaced_member(kind: &'static BlockKind, name: &str) -> Option<String> {
    let has = |kind, name| !registry::find(Some(kind), name).is_empty();
    Some(match name {
        "Milliseconds" | "Seconds" | "Minutes" if kind.name == "SliceAmount" => format!(
            "`Every` alone counts `Frames` or `Heartbeats`; for time write `Timer(\"name\").Every(1).{name}().Do(…)`"
        ),
        "RealTime" if kind.is::<Task>() => {
            "a task runs on the clock of its coroutine, tree or machine; write `RealTime` there, as in \
             `Coroutine(\"name\").RealTime().Run { … }`"
                .to_owned()
        }
        "State" | "Current" | "CurrentState" if kind.name == "MachineRef" => format!(
            "a state machine has no `{name}`; ask for one state, as in `StateMachine(\"ai\").Is(\"idle\")`"
        ),
        "Saved" | "PerScene" if kind.is::<Variable>() => {
            format!("`{name}` needs a global with a first value, as in `GVar.Define(\"score\", 0).{name}()`")
        }
        _ if matches!(kind.name, "Var" | "GVar") && !crate::is_lunys(name) && name != INDEX => {
            format!("`{0}` has no `{name}`; write `{0}[\"{name}\"]`", kind.name)
        }
        _ if has(kind, "Into") && has(Expr::KIND, name) => format!(
            "this is the action that spawns, not the new object, so it {}; keep the object first, \
             as in `let made = Prefab.Instantiate(\"Bullet\")`",
            if name == INDEX { "cannot be indexed".to_owned() } else { format!("has no `{name}`") }
        ),
        _ => return None,
    })
}

impl Builder<'_> {
    /// Reports `If(n = 1)` and `If(is_ready)`, where that is a function.
    pub(super) fn refuse_habits(&mut self, entry: &Entry, call: &mut Call) {
        for (position, (id, built)) in call.link.items().iter().zip(&mut call.arguments).enumerate() {
            let Some(param) = vocabulary::parameter(entry, position) else { continue };
            if param.kind == Expr::KIND {
                self.refuse_assignment(*id, built);
            }
            if param.kind == Action::KIND || param.kind == Task::KIND || param.name.starts_with("condition") {
                self.refuse_bare_function(*id, built);
            }
        }
    }

    /// Warns of `var home = position` with `position = home`, which changes nothing.
    pub(super) fn warn_of_assigning_back(&mut self, [target, value]: [ExpressionId; 2]) {
        let Some((symbol, binding)) = self.symbol(value).zip(self.binding(value)) else { return };
        let (name, is_property) = (self.symbols.get(symbol).name, binding.built.kind() == Some(Place::KIND));
        let Some(named) = binding.value.filter(|_| is_property) else { return };
        let plain = |span| self.text(span).trim_start_matches("Self.").split_whitespace().collect::<String>();
        if plain(self.files.get(name.file).tree[named].span) == plain(self.file.tree[target].span) {
            let text = self.text(name);
            let message = format!(
                "`{text}` is another name for this property, so this changes nothing; \
                 to keep its value, write `let {text}` in place of `var {text}`"
            );
            self.problems.warning(Code::VarForLet, self.file.tree[value].span, message);
        }
    }

    /// Warns of `var grid = AStarGrid2D.new()`, which GDScript would keep.
    pub(super) fn warn_of_new_at_each_use(&mut self, name: Span, value: ExpressionId, is_changed: bool) {
        let Form::Chain { links, .. } = &self.file.tree[value].form else { return };
        let Some(last) = links.last().filter(|last| last.arguments.is_some()) else { return };
        let makes_one = match last.name_in(self.file.source) {
            "new" | "instantiate" | "duplicate" | "create_tween" => true,
            "Array" | "Dictionary" | "range" | "split" | "keys" | "values" | "parse_string" => is_changed,
            other => is_changed && other.starts_with("Packed"),
        };
        if makes_one {
            let text = self.text(name);
            let message = format!(
                "each use of `{text}` makes a new one; to keep one, write `let {text}` in place of `var {text}`"
            );
            self.problems.warning(Code::VarForLet, name, message);
        }
    }

    /// Explains a bare name that the file has only in quotes, as in `Signal.Define("died")`.
    pub(super) fn advice_for_quoted(&self, name: &str) -> Option<String> {
        let has = |block: &str| self.file.source.contains(&format!("{block}(\"{name}\""));
        if has("Signal.Define") {
            return Some(format!(
                "; emit it with `Self.Emit(\"{name}\")`, and hear it with `On.Signal(Self, \"{name}\") {{ … }}`"
            ));
        }
        let block = ["GVar.Define", "Var.Define", "Var.Export"].into_iter().find(|block| has(block))?;
        Some(format!("; give it that name first, with `var {name} = {block}(\"{name}\", …)`"))
    }

    /// Fails what stands in the place of a value, if it is a plain assignment.
    pub(super) fn refuse_assignment(&mut self, id: ExpressionId, built: &mut Built) {
        if let Form::Assign { operator: None, target, .. } = self.file.tree[id].form
            && !matches!(self.file.tree[target].form, Form::Mistake)
        {
            let message = "expected a value, but `=` assigns; to compare, write `==`";
            *built = self.fail(self.file.tree[id].span, message.to_owned(), Some(Expr::KIND));
        }
    }

    /// Warns of `"hp {hp}"` and `"{Time.Delta}"`.
    pub(super) fn warn_of_missing_dollar(&mut self, id: ExpressionId) {
        let (string, used) = (self.file.tree[id].span, self.symbols.use_of(self.file.id, id));
        let written = self.text(string);
        let mut holes = written.match_indices('{').filter(|(at, _)| !written[..*at].ends_with(['\\', '{']));
        let name = holes.find_map(|(at, _)| {
            let inside = &written[at + 1..];
            let (name, rest) =
                inside.split_at(inside.find(|letter: char| !letter.is_alphanumeric() && letter != '_')?);
            let is_own = rest.starts_with(['}', '.', '[', ' '])
                && self
                    .symbols
                    .visible(used)
                    .take(super::advice::MOST_COMPARED)
                    .any(|(other, _)| other == name);
            (is_own || (rest.starts_with(['.', '[']) && vocabulary::starts_chain(name))).then_some(name)
        });
        // `"{hp}".format(…)` fills it in itself.
        let is_format = self.file.source[string.end as usize..].starts_with(".format");
        if let Some(name) = name.filter(|_| written.contains('}') && !is_format) {
            let message = format!(
                "this string lacks the `$` that would fill in `{}`; write `$\"…\"`, or `\\{{` for the brace itself",
                shortened(name)
            );
            self.problems.warning(Code::MissingDollar, string, message);
        }
    }
}
