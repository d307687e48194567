//! Menus, labels and bars.

use luny_core::{ObjectId, Text, Value};
use luny_script::registry::Typed;
use luny_script::{
    Action, Declaration, Expr, Fault, Field, FromValue, Linker, Origin, Outcome, Role, Run, Search, Span,
    Statement, Task, Trigger, blocks, converts, kinds, namespace,
};

namespace! {
    "UI":
    /// Menus, labels and bars. Each block takes a node's name or path in the current scene, or the node itself.
    UI => "UI.Text(\"Score\", score)";
}

pub(crate) const IN_SCENE: Role = Role::FindsNode(Search::Scene, Origin::Host);

/// Keeps a label or bar up to date: always at the top level of a script, and in a handler from then on.
#[derive(Clone)]
pub struct Binding {
    node: Expr,
    value: Expr,
    span: Span,
}

kinds!(Binding: "an action");

converts!(Binding => Declaration [Statement], |binding| {
    let span = binding.span;
    Declaration::new(move |linker| binding.link(linker, None)).at(span)
});
converts!(Binding => Action [Task], |binding| {
    let span = binding.span;
    let bind = Action::linked(move |linker| {
        let is_bound = linker.choice("bound", 2);
        binding.link(linker, Some(is_bound));
        move |run| {
            is_bound.replace(run, true);
            Ok(())
        }
    });
    bind.at(span)
});

blocks! {
    "UI": impl UiBlocks for UI {
        /// Shows a node. A menu's first live button takes the focus, so that a gamepad or the keyboard can use it.
        "Show" fn show(&self, node: Expr) -> Action { set_visible(node, |_| true) }
        /// Hides a node. The focus goes back to where it was before the menu was shown.
        "Hide" fn hide(&self, node: Expr) -> Action { set_visible(node, |_| false) }
        /// Shows a hidden node, and hides a shown one.
        "Toggle" fn toggle(&self, node: Expr) -> Action { set_visible(node, |is_visible| !is_visible) }
        /// Puts a value on a label or button as plain text, or on a bar as a number.
        "Text" fn text(&self, node: Expr, value: Expr) -> Action {
            Action::of([node.clone(), value], |run, (node, value): (Widget, Value)| {
                node.find(run)?.map_or(Ok(()), |node| display(run, node, &value))
            })
            .using(IN_SCENE, &node)
        }
        /// Keeps a label or bar showing a value, at the end of every frame and also while the game is paused.
        "Bind" fn bind(&self, node: Expr, value: Expr) -> Binding { Binding { node, value, span: Span::caller() } }
    }
}

#[derive(Clone)]
enum Widget {
    Named(Text),
    Given(Option<ObjectId>),
}

impl FromValue for Widget {
    fn from_value(value: &Value) -> Outcome<Self> {
        match value {
            Value::Text(name) => Ok(Self::Named(name.clone())),
            other => Option::from_value(other)
                .map(Self::Given)
                .map_err(|_| Fault::expected("a node or its name", other)),
        }
    }
}

impl Widget {
    fn find(&self, run: &Run) -> Outcome<Option<ObjectId>> {
        match self {
            Self::Named(name) => Ok(run.engine().find_widget(run.host(), name)?),
            Self::Given(node) => Ok(*node),
        }
    }
}

fn set_visible(node: Expr, change: fn(bool) -> bool) -> Action {
    Action::of([node.clone()], move |run, node: Widget| {
        let Some(node) = node.find(run)? else { return Ok(()) };
        Ok(run.engine().set_visible(node, change(run.engine().is_visible(node)?))?)
    })
    .using(IN_SCENE, &node)
}

fn display(run: &Run, node: ObjectId, value: &Value) -> Outcome {
    Ok(run.engine().display(node, value, &run.print(value)?)?)
}

impl Binding {
    fn link(&self, linker: &mut Linker, is_bound: Option<Field>) {
        linker.uses(IN_SCENE, &self.node);
        let (node, value) = linker.without_locals(|linker| {
            (linker.operand::<Widget>(&self.node), linker.operand::<Value>(&self.value))
        });
        let (shown_on, shown) = (linker.scratch_slot(), linker.scratch_slot());
        let refresh = linker.steps_of(move |run| {
            if is_bound.is_some_and(|is_bound| !is_bound.is_set(run)) {
                return Ok(());
            }
            let Some(node) = node.get(run)?.find(run)? else { return Ok(()) };
            // These can change how they print and stay equal to themselves.
            let value = match value.get(run)? {
                value @ (Value::Object(_) | Value::List(_) | Value::Map(_) | Value::Foreign(_)) => {
                    run.print(&value)?.into()
                }
                plain => plain,
            };
            if shown_on.get(run).as_object() == Some(node) && shown.get(run) == value {
                return Ok(());
            }
            shown_on.set(run, node.into());
            shown.set(run, value.clone());
            display(run, node, &value)
        });
        linker.on(Trigger::AfterLateUpdate, refresh);
    }
}
