//! Input handlers and queries.

use std::ops::Deref;

use glam::Vec2;
use luny_core::Point;
use luny_core::input::Reading;
use luny_script::registry::{Arity, BlockKind, Parameter, Supply};
use luny_script::{
    Actions, Declaration, Expr, Fault, Field, IntoValue, Linker, Name, Run, Statement, Steps, blocks,
    converts, kinds, namespace,
};

use crate::{On, When};

namespace! {
    "Input":
    /// Reads the actions of the input map.
    Input => "Input.Direction(\"Move\")";
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// A button's press, or an axis while it is off centre and once more.
    Natural,
    Pressed,
    Held,
    Released,
}

/// An input that waits for its handlers.
#[derive(Clone)]
pub struct InputEvent {
    name: Name,
    is_own: bool,
    handlers: Vec<(Phase, Declaration)>,
}

/// An input with at least one handler.
#[derive(Clone)]
pub struct InputHandlers(InputEvent);

kinds!(InputEvent: "an input without its Do" => "On.Input(\"Fire\").Do(…)", InputHandlers: "a handler");
converts!(InputHandlers => InputEvent, |handlers| handlers.0);
converts!(InputHandlers => Declaration [Statement], |handlers| {
    // A tap inside one frame must not be released before it is pressed, however the clauses are written.
    let mut handlers = handlers.0.handlers;
    handlers.sort_by_key(|(phase, _)| *phase == Phase::Released);
    Declaration::new(move |linker| handlers.iter().for_each(|(_, handler)| linker.declare(handler)))
});

impl Deref for InputHandlers {
    type Target = InputEvent;

    fn deref(&self) -> &InputEvent {
        &self.0
    }
}

/// The name of an input, or none for the one being handled. Rust passes `()` for none.
pub struct InputName(Option<Name>);

impl From<&str> for InputName {
    fn from(name: &str) -> Self {
        Self(Some(name.into()))
    }
}

impl From<()> for InputName {
    fn from((): ()) -> Self {
        Self(None)
    }
}

impl Parameter for InputName {
    const EXPECTS: &'static BlockKind = Name::EXPECTS;
    const ARITY: Arity = Arity::Optional;

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        Some(Self(Name::take(supply)))
    }
}

/// What a handler of `phase` sees in this frame, if it runs. `was_down` lets it catch up on a release that it missed.
#[inline]
fn heard(phase: Phase, mut reading: Reading, was_down: Field, run: &Run) -> Option<Reading> {
    let is_axis = reading.actions > 1;
    match phase {
        Phase::Held => return reading.held.then_some(reading),
        Phase::Natural if is_axis => {}
        Phase::Natural | Phase::Pressed if reading.actions > 0 => return reading.pressed.then_some(reading),
        _ => {}
    }
    let is_down = reading.held && !reading.released;
    let owes_release = was_down.replace(run, is_down) && !is_down;
    if is_down {
        return (phase == Phase::Natural).then_some(reading);
    }
    let is_released = phase != Phase::Pressed && (owes_release || reading.released);
    (reading.axis, reading.released) = (Vec2::ZERO, true);
    is_released.then_some(reading)
}

fn link_handler(linker: &mut Linker, name: &Name, is_own: bool, phase: Phase, steps: Steps) {
    let (input, was_down) = (linker.input(name, is_own), linker.scratch_field());
    let (site, label) = (linker.site(), name.to_string());
    let handler = linker.steps_of(move |run| {
        let Some(reading) = heard(phase, run.input(input), was_down, run) else { return Ok(()) };
        if reading.pressed || reading.released {
            run.note(site, || {
                format!("input \"{label}\": {}", if reading.pressed { "pressed" } else { "released" })
            });
        }
        let mut scope = *run.scope();
        scope.input = Some(reading);
        steps.run(&run.with(&scope))
    });
    linker.on_input(input, handler);
}

impl InputEvent {
    fn with(&self, phase: Phase, actions: Actions) -> InputHandlers {
        let (name, is_own) = (self.name.clone(), self.is_own);
        let handler = Declaration::new(move |linker| {
            let steps = linker.steps(&actions);
            link_handler(linker, &name, is_own, phase, steps);
        });
        let mut event = self.clone();
        event.handlers.push((phase, handler));
        InputHandlers(event)
    }
}

fn query<R: IntoValue>(
    InputName(name): InputName,
    read: impl Fn(Reading) -> R + Copy + Send + Sync + 'static,
) -> Expr {
    match name {
        Some(name) => Expr::linked(move |linker| {
            let input = linker.input(&name, true);
            move |run| Ok(read(run.input(input)))
        }),
        None => Expr::linked(move |linker| {
            let site = linker.site();
            move |run| {
                Ok(read(run.scope().input.unwrap_or_else(|| {
                    let advice =
                        "outside an input handler this needs the input's name, as in Input.Value(\"Move\")";
                    run.report(site, Fault::warning(advice));
                    Reading::default()
                })))
            }
        }),
    }
}

fn shaped(reading: Reading, axis: Vec2) -> luny_core::Value {
    if reading.actions == 4 { Point::Flat(axis).into() } else { axis.x.into() }
}

fn definition(name: Name, actions: Vec<Name>) -> Declaration {
    Declaration::new(move |linker| linker.define_input(&name, &actions))
}

blocks! {
    "Input":
    impl OnInputBlocks for On {
        /// An input action, heard through the behaviour's `input_device` and `input_pattern`. It skips a press that the UI took.
        "Input" fn input(&self, action: Name) -> InputEvent {
            InputEvent { name: action, is_own: true, handlers: Vec::new() }
        }
    }

    impl WhenInputBlocks for When {
        /// An input action, heard from every device, also while the game is paused and when the UI took it.
        "Input" fn input(&self, action: Name) -> InputEvent {
            InputEvent { name: action, is_own: false, handlers: Vec::new() }
        }
    }

    impl InputEventBlocks for InputEvent {
        /// For a button, once for each press. For an axis, in every frame while it is off centre, and once with
        /// zero when it returns.
        "Do" fn do_(&self, actions: Actions) -> InputHandlers {
            self.with(Phase::Natural, actions)
        }

        /// In the frame of the press.
        "Pressed" fn pressed(&self, actions: Actions) -> InputHandlers {
            self.with(Phase::Pressed, actions)
        }

        /// In every frame while it is down, that of the press included.
        "Held" fn held(&self, actions: Actions) -> InputHandlers {
            self.with(Phase::Held, actions)
        }

        /// In the frame of the release.
        "Released" fn released(&self, actions: Actions) -> InputHandlers {
            self.with(Phase::Released, actions)
        }
    }

    impl InputBlocks for Input {
        /// A Vector2 for four actions, else a number. Without a name, it is that of the input being handled.
        "Value" fn value(&self, action: InputName) -> Expr {
            query(action, |reading| shaped(reading, reading.axis))
        }

        /// The value at a length of 1, or zero.
        "Direction" fn direction(&self, action: InputName) -> Expr {
            query(action, |reading| shaped(reading, reading.axis.normalize_or_zero()))
        }

        /// The length of the value, from 0 to 1.
        "Magnitude" fn magnitude(&self, action: InputName) -> Expr {
            query(action, |reading| reading.axis.length().min(1.0))
        }

        /// True only in the frame of the press, like Godot's `is_action_just_pressed`. For "is it down", use `IsHeld`.
        "IsPressed" fn is_pressed(&self, action: InputName) -> Expr {
            query(action, |reading| reading.pressed)
        }

        /// True in every frame while it is down, that of the press included.
        "IsHeld" fn is_held(&self, action: InputName) -> Expr {
            query(action, |reading| reading.held)
        }

        /// True only in the frame of the release.
        "IsReleased" fn is_released(&self, action: InputName) -> Expr {
            query(action, |reading| reading.released)
        }

        /// Makes `name` stand for four actions as one axis, in this script.
        "Define" fn define(&self, name: Name, left: Name, right: Name, up: Name, down: Name) -> Declaration {
            definition(name, vec![left, right, up, down])
        }

        /// Makes `name` stand for two actions as one number from -1 to 1, in this script.
        "Define" fn define_pair(&self, name: Name, negative: Name, positive: Name) -> Declaration {
            definition(name, vec![negative, positive])
        }
    }
}
