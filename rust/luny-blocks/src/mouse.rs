//! The pointer: where it is, what it is on, and moving it in tests.

use glam::Vec2;
use luny_core::engine::{Engine, Picked, Presence};
use luny_core::{ObjectId, Value};
use luny_script::{Action, Effects, Expr, Fault, IntoValue, Optional, Origin, blocks};

use crate::{Input, Physics, spot};

fn asked(ask: fn(&dyn Engine, ObjectId) -> Option<Vec2>) -> Expr {
    Expr::query([], move |run, ()| Ok(run.host().and_then(|host| ask(run.engine(), host))))
}

fn picked<R: IntoValue>(layers: Optional, part: fn(Picked) -> R) -> Expr {
    Expr::native(Effects::Reads, [layers.or(f64::from(u32::MAX))], move |_| {
        move |run, layers: f64| {
            if layers.fract() != 0.0 {
                return Err(Fault::new(format!("a mask of layers is a whole number, but this is {layers}")));
            }
            let Some(host) = run.host() else { return Ok(None) };
            Ok(run.engine().pick(host, layers as i64 as u32)?.map(part))
        }
    })
}

fn simulate(target: Expr, clicks: bool) -> Action {
    Action::of([target.clone()], move |run, target: Value| {
        let engine = run.engine();
        let target = match target {
            Value::Text(name) => engine.find_widget(run.host(), &name)?.into(),
            other => other,
        };
        match (target.as_object(), target.as_point()) {
            (Some(object), _) if engine.presence(object) != Presence::Gone => {}
            (_, Some(point)) => _ = spot::finite(point, "the point")?,
            _ => return Err(Fault::expected("a node, a node's name or a point", &target)),
        }
        Ok(run.host().map_or(Ok(()), |host| engine.simulate_mouse(host, &target, clicks))?)
    })
    .using(crate::ui::IN_SCENE, &target)
}

blocks! {
    "Input": impl MouseBlocks for Input {
        /// Where the pointer is in the host's 2D world.
        "MousePosition" fn mouse_position(&self) -> Expr {
            asked(|engine, host| engine.mouse_position(host))
        }
        /// Where the pointer is on the screen, in the units of the host's viewport.
        "MouseScreenPosition" fn mouse_screen_position(&self) -> Expr {
            asked(|engine, host| engine.mouse_screen_position(host))
        }
        /// How far the mouse has moved for this frame or step, in the same units, also while it is captured.
        "MouseDelta" fn mouse_delta(&self) -> Expr {
            asked(|engine, host| Some(engine.mouse_delta(host)))
        }
    }
}

blocks! {
    "Physics": impl PickingBlocks for Physics {
        /// The foremost body or area under the pointer, or null. With a mask, it sees only those layers.
        "UnderMouse" fn under_mouse(&self, mask: Optional) -> Expr {
            picked(mask, |picked| picked.object).with_origin(Origin::any_node())
        }
        /// The point of the world where the pointer meets that object, or null.
        "MousePoint" fn mouse_point(&self, mask: Optional) -> Expr {
            picked(mask, |picked| picked.point)
        }
    }
}

blocks! {
    "Tests": impl SimulatedMouseBlocks for Input {
        /// Puts the pointer at a Vector2 on the screen, or where a node or a Vector3 shows. The game gets the event
        /// before the next frame.
        "MoveMouse" fn move_mouse(&self, to: Expr) -> Action {
            simulate(to, false)
        }
        /// Moves the pointer to a control, a node of that name or a point, and presses and releases its left button.
        "Click" fn click(&self, control: Expr) -> Action {
            simulate(control, true)
        }
    }
}
