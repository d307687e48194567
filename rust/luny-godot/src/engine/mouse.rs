//! The pointer. Its place comes from the events of the main window, so that a simulated one counts like a real one.

use std::cell::Cell;

use glam::Vec2;
use godot::classes::{
    CanvasItem, Control, Input, InputEvent, InputEventMouse, InputEventMouseButton, InputEventMouseMotion,
    SubViewportContainer, Viewport, Window,
};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;
use luny_core::engine::{EngineError, EngineResult, Mouse, MouseMotion, Picked};
use luny_core::{ObjectId, Point, Value};

use super::GodotEngine;
use super::game::{Fields, Named, rows, table};
use super::handles::{self, vec2, vector2, vector3};

#[derive(Default)]
pub(crate) struct MouseState {
    /// In the pixels of the main window. `None` until the first event.
    position: Cell<Option<Vector2>>,
    pub motion: MouseMotion,
    /// Where a script last put it, unless it has moved since.
    simulated: Cell<Option<Vector2>>,
    /// While Godot has yet to deliver that move: where it began, and whether it clicks.
    undelivered: Cell<Option<(Vector2, bool)>>,
}

impl MouseState {
    pub(crate) fn take(&self, event: &Gd<InputEvent>) {
        let Ok(event) = event.clone().try_cast::<InputEventMouse>() else { return };
        self.position.set(Some(event.get_position()));
        self.undelivered.set(None);
        if let Ok(motion) = event.try_cast::<InputEventMouseMotion>() {
            self.motion.add(vec2(motion.get_relative()));
        }
    }
}

/// Whether the main window draws the viewport in a place of its own. One that is only a texture has none.
fn is_shown(viewport: &Gd<Viewport>) -> bool {
    let Some(parent) = viewport.get_parent() else { return true };
    let is_placed = match viewport.clone().try_cast::<Window>() {
        Ok(window) => window.is_embedded(),
        Err(_) => parent.clone().try_cast::<SubViewportContainer>().is_ok(),
    };
    is_placed && parent.get_viewport().is_some_and(|outer| is_shown(&outer))
}

fn inverse(transform: Transform2D) -> Option<Transform2D> {
    transform.determinant().is_normal().then(|| transform.affine_inverse())
}

/// From the main window to the viewport.
fn from_window(viewport: &Gd<Viewport>) -> Option<Transform2D> {
    if is_shown(viewport) { inverse(viewport.get_screen_transform()) } else { None }
}

fn viewport_of(node: ObjectId) -> Option<Gd<Viewport>> {
    handles::get::<Node>(node)?.get_viewport()
}

fn projected(viewport: &Gd<Viewport>, point: Vector3) -> EngineResult<Vector2> {
    let camera = viewport.get_camera_3d().ok_or_else(|| EngineError::new("there is no current Camera3D"))?;
    if camera.is_position_behind(point) {
        return Err(EngineError::new("this point is behind the camera"));
    }
    Ok(camera.unproject_position(point))
}

/// Where in its viewport a node shows: a control with its middle.
fn shown_at(node: Gd<Node>, viewport: &Gd<Viewport>, must_be_visible: bool) -> EngineResult<Vector2> {
    let refuse = |reason: &str| {
        Err(EngineError::new(format!("{} {reason}", handles::describe(&node.clone().upcast()))))
    };
    if let Ok(solid) = node.clone().try_cast::<Node3D>() {
        return projected(viewport, solid.get_global_position());
    }
    let Ok(item) = node.clone().try_cast::<CanvasItem>() else { return refuse("has no place on the screen") };
    if must_be_visible && !item.is_visible_in_tree() {
        return refuse("is hidden, so it cannot be clicked");
    }
    let middle = node.try_cast::<Control>().map_or(Vector2::ZERO, |control| control.get_size() / 2.0);
    Ok(item.get_global_transform_with_canvas() * middle)
}

impl GodotEngine {
    fn pointer_in(&self, viewport: &Gd<Viewport>) -> Vector2 {
        let known = self.mouse.position.get().and_then(|position| Some(from_window(viewport)? * position));
        known.unwrap_or_else(|| viewport.get_mouse_position())
    }

    /// A saved game has the pointer only if a script moved it last.
    pub(super) fn describe_pointer(&self) -> Named {
        let mouse = &self.mouse;
        let Some(place) = mouse.simulated.get().filter(|place| mouse.position.get() == Some(*place)) else {
            return Named::new();
        };
        let unseen = mouse.motion.unseen().map(vector2);
        let mut named = vec![("pointer", table([varray![place, unseen[0], unseen[1]]]))];
        named.extend(
            mouse.undelivered.get().map(|(from, clicks)| ("pointer_move", table([varray![from, clicks]]))),
        );
        named
    }

    pub(super) fn restore_pointer(&self, saved: Fields) -> Option<()> {
        let finite = |saved: &Variant| saved.try_to::<Vector2>().ok().filter(|vector| vector.is_finite());
        let [place, first, second] = rows(&saved("pointer")).pop()?;
        let (mouse, place) = (&self.mouse, finite(&place)?);
        mouse.motion.set_unseen([finite(&first)?, finite(&second)?].map(vec2));
        mouse.position.set(Some(place));
        mouse.simulated.set(Some(place));
        let [from, clicks] = rows(&saved("pointer_move")).pop()?;
        mouse.position.set(Some(finite(&from)?));
        self.send_mouse(place, clicks.booleanize());
        Some(())
    }

    fn send_mouse(&self, to: Vector2, clicks: bool) {
        let mut input = Input::singleton();
        let from = self.mouse.position.replace(Some(to)).unwrap_or_else(|| {
            let root = self.root.clone().cast::<Viewport>();
            root.get_screen_transform() * root.get_mouse_position()
        });
        let (start, has_clicked) = self.mouse.undelivered.get().unwrap_or((from, false));
        self.mouse.undelivered.set(Some((start, clicks || has_clicked)));
        self.mouse.simulated.set(Some(to));
        let mut motion = InputEventMouseMotion::new_gd();
        motion.set_position(to);
        motion.set_global_position(to);
        motion.set_relative(to - from);
        motion.set_screen_relative(to - from);
        motion.set_button_mask(input.get_mouse_button_mask());
        input.parse_input_event(&motion);
        for is_pressed in [true, false].into_iter().filter(|_| clicks) {
            let mut button = InputEventMouseButton::new_gd();
            button.set_position(to);
            button.set_global_position(to);
            button.set_button_index(MouseButton::LEFT);
            button.set_pressed(is_pressed);
            if is_pressed {
                button.set_button_mask(MouseButtonMask::LEFT);
            }
            input.parse_input_event(&button);
        }
        // Where input is not accumulated, that has run the game's handlers.
        self.touch();
    }
}

impl Mouse for GodotEngine {
    fn mouse_position(&self, host: ObjectId) -> Option<Vec2> {
        let viewport = viewport_of(host)?;
        let canvas = match handles::get::<CanvasItem>(host) {
            Some(item) => item.get_canvas_transform(),
            None => viewport.get_canvas_transform(),
        };
        Some(vec2(inverse(canvas)? * self.pointer_in(&viewport)))
    }

    fn mouse_screen_position(&self, host: ObjectId) -> Option<Vec2> {
        Some(vec2(self.pointer_in(&viewport_of(host)?)))
    }

    fn mouse_delta(&self, host: ObjectId) -> Vec2 {
        let motion = self.mouse.motion.current();
        if motion == Vec2::ZERO {
            return motion;
        }
        let transform = viewport_of(host).as_ref().and_then(from_window);
        transform.map_or(motion, |transform| vec2(transform.basis_xform(vector2(motion))))
    }

    fn pick(&self, host: ObjectId, layers: u32) -> EngineResult<Option<Picked>> {
        let Some(viewport) = viewport_of(host) else { return Ok(None) };
        let pointer = self.pointer_in(&viewport);
        match viewport.get_camera_3d().filter(|_| handles::get::<Node2D>(host).is_none()) {
            Some(camera) => {
                let (from, direction) =
                    (camera.project_ray_origin(pointer), camera.project_ray_normal(pointer));
                self.pick_along(host, from, from + direction * camera.get_far(), layers)
            }
            None if handles::get::<Node3D>(host).is_some() => Ok(None),
            None => match inverse(viewport.get_canvas_transform()) {
                Some(to_world) => self.pick_at(host, to_world * pointer, layers),
                None => Ok(None),
            },
        }
    }

    fn simulate_mouse(&self, host: ObjectId, to: &Value, clicks: bool) -> EngineResult {
        let node = to.as_object().and_then(handles::get::<Node>);
        let viewport = viewport_of(to.as_object().unwrap_or(host))
            .filter(is_shown)
            .ok_or_else(|| EngineError::new("the pointer can reach only what the main window shows"))?;
        let place = match (node, to.as_point()) {
            (Some(node), _) => shown_at(node, &viewport, clicks)?,
            (None, Some(Point::Solid(point))) => projected(&viewport, vector3(point))?,
            (None, point) => point.map(Point::flat).map(vector2).unwrap_or_default(),
        };
        self.send_mouse(viewport.get_screen_transform() * place, clicks);
        Ok(())
    }
}
