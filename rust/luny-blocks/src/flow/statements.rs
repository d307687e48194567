//! The loops that a body writes with `for`.

use luny_script::{Action, Actions, Expr, Holder, Literal, LocalName, Origin};

use super::ForEachLoop;
use crate::math::small;

/// `for item in items { … }`, over a list, a map's keys, one of the engine's collections, a group, or the whole
/// numbers below a number.
pub fn for_in(item: &LocalName, items: impl Into<Expr>, body: impl Into<Action>) -> Action {
    let (item, items) = (item.clone(), items.into());
    if let Some(Literal::Number(_)) = items.constant() {
        return for_range(&item, 0, items, body);
    }
    Action::around(Actions(vec![body.into()]), move |linker, body| {
        let open = ForEachLoop(items.clone()).begin(linker, Some(&item));
        linker.finish_loop(open, body);
    })
}

/// `for number in from..to { … }`: counts up in steps of one, and stops before `to`.
pub fn for_range(
    number: &LocalName,
    from: impl Into<Expr>,
    to: impl Into<Expr>,
    body: impl Into<Action>,
) -> Action {
    let (number, from, to) = (number.clone(), as_number(from.into()), as_number(to.into()));
    Action::around(Actions(vec![body.into()]), move |linker, body| {
        let (first, end) = (linker.fixed_local(&from), linker.fixed_local(&to));
        let (round, planned) =
            (linker.local(&first.into()), linker.local(&(Expr::from(end) - Expr::from(first))));
        // The body may assign to its name, which must not upset the count.
        let item = linker.unset_local();
        let locals =
            luny_script::Loop { round, counter: round, first: Some(first), item: Some(item), planned };
        let open = linker.begin_count(locals, end);
        linker.name_local(&number, item);
        linker.flows(number.holder(), Origin::Unknown);
        linker.flows(Holder::LoopItem, Origin::Unknown);
        linker.finish_loop(open, body);
    })
}

fn as_number(number: Expr) -> Expr {
    small!(|number: f64| number)
}
