//! Feeds Godot's input to the input service.
//!
//! Events say which device did what, and in which order. `Input.action_press` sends none, and neither does
//! Godot when it lets go of an action by itself, so the actions in use are polled as well.
//!
//! An event is fed before any node has seen it, and counts as handled until an [`InputListener`] gets it.

use std::cell::RefCell;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{
    Engine, Input, InputEvent, InputEventAction, InputEventJoypadButton, InputEventJoypadMotion,
    InputEventKey, InputEventMouseButton, InputMap, SubViewportContainer,
};
use godot::global::Key;
use godot::prelude::*;
use luny_core::Text;
use luny_core::input::{Beat, Device, InputService, Source};
use rustc_hash::FxHashMap;

use super::Runtime;
use crate::engine::{SIMULATED, handles};

const ACTION_PRESS: Source = Source { device: Device::Code, code: 0 };

/// The kinds of [`Source`] on one device.
#[derive(Clone, Copy)]
enum Kind {
    Key = 1,
    MouseButton,
    PadButton,
    PadAxis,
    Action,
}

/// What is known of Godot's own state of an action.
#[derive(Clone, Copy, Default)]
struct Watch {
    is_down: bool,
    /// The physics step in which Godot may call a press that has been fed "just pressed", at the latest.
    fed_until: Option<u64>,
}

/// An event that holds an action, kept to notice when its binding is removed.
struct Hold {
    action: Text,
    source: Source,
    event: Gd<InputEvent>,
}

#[derive(Default)]
pub(super) struct InputFeed {
    watches: RefCell<FxHashMap<Text, Watch>>,
    holds: RefCell<Vec<Hold>>,
}

impl InputFeed {
    pub fn take(&self, runtime: &Runtime, event: &Gd<InputEvent>) {
        let (Some(source), service) = (source_of(event), &runtime.input) else { return };
        if let Some(adapter) = runtime.engine.adapter() {
            InputListener::add_to(adapter);
        }
        let motion = event.clone().try_cast::<InputEventJoypadMotion>().ok();
        if motion.is_none() && !event.is_pressed() {
            // By source, because the modifiers or the bindings may have changed since the press.
            self.release(service, |_, other| other == source);
        }
        let map = InputMap::singleton();
        for name in map.get_actions().iter_shared().filter(|name| map.event_is_action(event, name)) {
            let action = Text::from(name.to_string());
            let raw = motion.as_ref().map_or(f32::from(event.is_pressed()), |motion| tilt(motion, &name));
            let mut watches = self.watches.borrow_mut();
            let watch = watches.entry(action.clone()).or_default();
            watch.is_down = Input::singleton().is_action_pressed(&name);
            if raw > 0.0 {
                watch.fed_until = Some(Engine::singleton().get_physics_frames() + 1);
            }
            if !event.is_echo() && !event.has_meta(SIMULATED) {
                self.hold(&action, source, (raw > 0.0).then_some(event));
                match event.clone().try_cast::<InputEventAction>() {
                    Ok(event) if raw > 0.0 => service.press_handled(&action, source, event.get_strength()),
                    _ => service.feed_handled(&action, source, raw),
                }
            }
        }
    }

    fn hold(&self, action: &Text, source: Source, event: Option<&Gd<InputEvent>>) {
        let mut holds = self.holds.borrow_mut();
        match (holds.iter().position(|hold| hold.source == source && hold.action == *action), event) {
            (Some(index), None) => drop(holds.swap_remove(index)),
            // The game may change its event object and send it again.
            (None, Some(event)) => {
                holds.push(Hold { action: action.clone(), source, event: event.duplicate_resource() })
            }
            _ => {}
        }
    }

    fn release(&self, service: &InputService, is_meant: impl Fn(&Text, Source) -> bool) {
        self.holds.borrow_mut().retain(|hold| !is_meant(&hold.action, hold.source));
        service.release(is_meant);
    }

    pub fn unplug(&self, service: &InputService, pad: u32) {
        self.release(service, |_, source| source.device == Device::Gamepad(pad));
    }

    pub fn poll(&self, service: &InputService, beat: Beat) {
        let map = InputMap::singleton();
        self.holds.borrow_mut().retain(|hold| {
            let name = handles::name(&hold.action);
            let is_bound = map.has_action(name) && map.event_is_action(&hold.event, name);
            if !is_bound {
                service.release(|action, source| *action == hold.action && source == hold.source);
            }
            is_bound
        });
        for action in (0..).map_while(|index| service.watched_action(index)) {
            self.poll_action(service, &action, beat, map.has_action(handles::name(&action)));
        }
    }

    fn poll_action(&self, service: &InputService, action: &Text, beat: Beat, exists: bool) {
        let (input, name) = (Input::singleton(), handles::name(action));
        let mut watches = self.watches.borrow_mut();
        let watch = watches.entry(action.clone()).or_default();
        let is_down = exists && input.is_action_pressed(name);
        let was_down = std::mem::replace(&mut watch.is_down, is_down);
        // A physics step sees each of Godot's presses exactly once. A frame misses those made late in a frame.
        let is_fresh = exists && beat == Beat::Step && input.is_action_just_pressed(name);
        let step = || Engine::singleton().get_physics_frames();
        let is_device = |source: Source| source.device != Device::Test;
        let is_unfed = is_fresh && watch.fed_until.is_none_or(|until| until < step());
        let press = |strength| service.press(action, ACTION_PRESS, strength);
        let release = || service.feed(action, ACTION_PRESS, 0.0);
        let is_held = service.is_held_by(action, is_device);

        if is_down && !was_down && !is_held {
            watch.fed_until = Some(step() + u64::from(!is_fresh));
            press(input.get_action_strength(name));
        } else if was_down && !is_down && is_held {
            // Only where Godot let go with no event. It also lets go with the first of two Shift keys.
            self.release(service, |other, source| other == action && is_device(source));
        } else if service.is_held_by(action, |source| source == ACTION_PRESS) {
            if !is_down || is_unfed {
                release();
            }
            if is_down {
                press(input.get_action_strength(name));
            }
        } else if !is_down && is_unfed && !is_held {
            press(1.0);
            release();
        }
    }
}

/// Gets the input events of one viewport that nothing has handled.
#[derive(GodotClass)]
#[class(init, internal, base = Node, rename = LunyInputListener)]
struct InputListener {
    base: Base<Node>,
}

impl InputListener {
    /// Godot hands events to the last node first, so one in front of all others gets only what is left.
    fn add_to(mut parent: Gd<Node>) {
        let children = parent.get_children_ex().include_internal(true).done();
        if !children.iter_shared().any(|child| child.try_cast::<Self>().is_ok()) {
            let mut listener = Self::new_alloc();
            listener.set_process_mode(ProcessMode::ALWAYS);
            parent.add_child_ex(&listener).internal(InternalMode::FRONT).done();
        }
    }
}

#[godot_api]
impl INode for InputListener {
    /// A viewport container takes every click and hands it to its viewports, so those have the last word.
    fn input(&mut self, event: Gd<InputEvent>) {
        if event.try_cast::<InputEventMouseButton>().is_ok()
            && let Some(viewport) = self.base().get_viewport()
            && let Some(hovered) = viewport.gui_get_hovered_control()
            && let Ok(container) = hovered.try_cast::<SubViewportContainer>()
        {
            let children = container.get_children();
            children.iter_shared().filter(|child| child.is_class("SubViewport")).for_each(Self::add_to);
        }
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        let Some(source) = source_of(&event).filter(|_| !event.is_echo()) else { return };
        // A container hands on a key before the controls around it have had their turn.
        let is_inner = self.base().get_parent().is_some_and(|parent| parent.is_class("SubViewport"));
        if !is_inner || event.try_cast::<InputEventMouseButton>().is_ok() {
            Runtime::with(|runtime| runtime.input.pass_on(source));
        }
    }
}

/// How far the stick leans the way that `action` is bound. A motion matches the actions of both directions.
fn tilt(motion: &Gd<InputEventJoypadMotion>, action: &StringName) -> f32 {
    let bindings = InputMap::singleton().action_get_events(action);
    let axes = bindings.iter_shared().filter_map(|binding| binding.try_cast::<InputEventJoypadMotion>().ok());
    axes.filter(|binding| {
        binding.get_axis() == motion.get_axis() && [-1, motion.get_device()].contains(&binding.get_device())
    })
    .map(|binding| motion.get_axis_value() * binding.get_axis_value().signum())
    .fold(0.0, f32::max)
}

/// The keyboard and the first gamepad both have the device number 0, so the class decides.
fn source_of(event: &Gd<InputEvent>) -> Option<Source> {
    let pad = u32::try_from(event.get_device()).map_or(Device::Code, Device::Gamepad);
    let (device, kind, number) = match_class! { event.clone(),
        key @ InputEventKey => {
            let codes = [key.get_physical_keycode(), key.get_keycode(), key.get_key_label()];
            let code = codes.into_iter().find(|code| *code != Key::NONE)?;
            (Device::KeyboardAndMouse, Kind::Key, code.ord() | key.get_location().ord() << 28)
        },
        button @ InputEventMouseButton => (Device::KeyboardAndMouse, Kind::MouseButton, button.get_button_index().ord()),
        button @ InputEventJoypadButton => (pad, Kind::PadButton, button.get_button_index().ord()),
        motion @ InputEventJoypadMotion => (pad, Kind::PadAxis, motion.get_axis().ord()),
        action @ InputEventAction => (pad, Kind::Action, action.get_action().hash_u32().cast_signed()),
        _ => return None,
    };
    Some(Source { device, code: (kind as u64) << 32 | u64::from(number.cast_unsigned()) })
}
