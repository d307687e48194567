//! A chest that pays out when it is opened, and fills up again.

use luny_godot::prelude::*;

use crate::gold::{Gold, GoldBlocks};

node_class!(Chest = chest());

pub fn chest() -> Script {
    let coins = Var.export("coins", 25).range(0, 500);
    let full = state("full").on_event("open").go_to("empty");
    let empty = state("empty").enter((Gold.add(&coins), Event.emit("paid", &coins)));
    script![
        "Chest",
        coins,
        state_machine("lid", (full, empty.after(2).seconds().go_to("full"))),
        On.event("knock").do_((knock(), Debug.log("nobody is in"))),
    ]
}

/// A panic is no way to refuse a value. This shows what Luny does with one.
fn knock() -> Action {
    Action::new(|run| {
        let times = run.scope().arguments[0].as_number().expect("a knock has a count");
        run.set_variable("knocks", times)
    })
}
