//! Each marked line must fail to compile, with a message that holds the text behind its mark.
#![allow(dead_code)]

use luny_godot::prelude::*;

fn main() {}

fn calls_out_of_order() {
    let log = || Debug.log("x");
    let _ = timer("t").seconds(); // error: no method named `seconds` found for struct `TimerName`
    let _ = timer("t").do_(log()); // error: no method named `do_` found for struct `TimerName`
    let _ = timer("t").in_(1).do_(log()); // error: no method named `do_` found for struct `Amount
    let _ = timer("t").in_(1).seconds().frames(); // error: no method named `frames` found for struct `Declared`
    let _ = coroutine("c").on_update(log()).for_(1); // error: no method named `for_` found for struct `Declared`
    let _ = if_(true).else_(log()); // error: no method named `else_` found for struct `Condition`
    let _ = state("a").go_to("b"); // error: no method named `go_to` found for struct `State`
    let _ = state("a").when(true).enter(log()); // error: no method named `enter` found for struct `Transition`
    let _ = wait(1).seconds().reactive(); // error: no method named `reactive` found for struct `Task`
    let _ = Tween.to(Var.get("x"), 1).ease("linear"); // error: no method named `ease` found for struct `TweenGoal`
    let _ = Time.delta().set(1); // error: no method named `set` found for struct `Expr`
}

fn unfinished_statements() {
    let _ = script!["s", timer("t").in_(1)]; // error: Statement: From<Amount<Declared>>
    let _ = script!["s", coroutine("c")]; // error: Statement: From<CoroutineName>
    let _ = script!["s", On.input("Fire")]; // error: Statement: From<InputEvent>
    let _ = script!["s", On.event("hit")]; // error: Statement: From<Awaited>
    let _ = script!["s", every(2).frames()]; // error: Statement: From<Slice>
    let _ = script!["s", state("a")]; // error: Statement: From<State>
}

fn unfinished_arguments() {
    let _ = On.update(if_(true)); // error: From<Condition>
    let _ = On.update(while_(true)); // error: From<WhileLoop>
    let _ = coroutine("c").run(wait(1)); // error: From<Amount<Task>>
    let _ = coroutine("c").run(repeat(Debug.log("x"))); // error: From<Repeated>
    let _ = state_machine("m", state("a").done()); // error: From<Transition>
}

fn the_wrong_kind_of_block() {
    let _ = On.update(wait(1).seconds()); // error: From<Task>
    let _ = if_(Debug.log("x")); // error: From<Action>
}
