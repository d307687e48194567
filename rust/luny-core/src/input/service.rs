use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::action::{Action, Filter, Holder};
use super::button::{Button, Push};
use super::control::rename;
use super::{Beat, Channel, Control, Device, Reading, Request, Source, unknown_action_message};
use crate::Text;
use crate::engine::Engine;
use crate::module::{AppEvent, Context, Module, ModuleInfo, ModuleResult};

struct Subscriber {
    channel: Rc<Channel>,
    listener: Box<dyn Fn(Reading)>,
}

/// Keeps a listener subscribed until it is dropped.
#[must_use = "dropping it ends the subscription"]
pub struct Subscription(#[expect(dead_code, reason = "only keeps the subscriber alive")] Rc<Subscriber>);

/// An action that a script simulates, as a saved game keeps it.
pub struct Simulated {
    /// Its name.
    pub action: Text,
    /// From 0 to 1.
    pub strength: f32,
    /// The presses and releases that frames, and steps, have yet to show.
    pub waiting: [u8; 2],
}

/// The module `luny.input`.
#[derive(Default)]
pub struct InputService {
    engine: RefCell<Option<Rc<dyn Engine>>>,
    actions: RefCell<Vec<Action>>,
    channels: RefCell<Vec<Rc<Channel>>>,
    subscribers: RefCell<Vec<Weak<Subscriber>>>,
    warned_about: RefCell<Vec<Text>>,
    is_in_step: Cell<bool>,
    is_enabled: Cell<bool>,
}

impl InputService {
    /// Its module id.
    pub const ID: &'static str = "luny.input";

    fn engine(&self) -> Option<Rc<dyn Engine>> {
        self.engine.borrow().clone()
    }

    /// Whether a frame or a physics step is under way.
    #[inline]
    pub fn beat(&self) -> Beat {
        if self.is_in_step.get() { Beat::Step } else { Beat::Frame }
    }

    /// What the current frame or physics step sees of `name` on any device. An unknown name warns once.
    pub fn poll(&self, name: &str) -> Reading {
        let channel = self.channel(Request::new(name));
        if let Some(warning) = self.first_warning(&channel) {
            tracing::warn!("{warning}");
        }
        channel.read(self.beat())
    }

    /// The readings for `request`, for polling without a look-up.
    pub fn channel(&self, request: Request) -> Rc<Channel> {
        if let Some(channel) = self.channels.borrow().iter().find(|channel| channel.request == request) {
            return channel.clone();
        }
        let (control, evidence, readings) = Default::default();
        let channel = Rc::new(Channel { request, control, evidence, readings });
        if let Some(engine) = self.engine() {
            self.resolve(&channel, engine.as_ref());
            self.refresh(&channel, Beat::Frame);
            self.refresh(&channel, Beat::Step);
        }
        self.channels.borrow_mut().push(channel.clone());
        channel
    }

    /// Has `listener` called in every frame in which the control is held or released.
    pub fn subscribe(&self, request: Request, listener: impl Fn(Reading) + 'static) -> Subscription {
        let subscriber = Rc::new(Subscriber { channel: self.channel(request), listener: Box::new(listener) });
        if let Some(warning) = self.first_warning(&subscriber.channel) {
            tracing::warn!("{warning}");
        }
        self.subscribers.borrow_mut().push(Rc::downgrade(&subscriber));
        Subscription(subscriber)
    }

    /// The warning about a channel whose actions the input map lacks, only the first time it is asked for.
    pub fn first_warning(&self, channel: &Channel) -> Option<String> {
        if channel.is_known() {
            return None;
        }
        let engine = self.engine()?;
        self.resolve(channel, engine.as_ref());
        let Request { name, actions, pattern, .. } = &channel.request;
        let name = actions.iter().find(|action| !engine.has_action(&rename(action, pattern))).unwrap_or(name);
        let renamed = rename(name, pattern);
        if channel.is_known() || self.warned_about.borrow().contains(&renamed) {
            return None;
        }
        self.warned_about.borrow_mut().push(renamed);
        Some(unknown_action_message(name, pattern, &engine.action_names()))
    }

    /// For engines: `source` now holds `action` with a strength from 0 to 1, before the dead zone.
    pub fn feed(&self, action: &Text, source: Source, raw: f32) {
        self.push(action, source, false, |dead_zone| Push::of(raw, dead_zone));
    }

    /// For engines: `source` now holds `action` down with a strength from 0 to 1 that is past the dead zone already.
    pub fn press(&self, action: &Text, source: Source, strength: f32) {
        self.push(action, source, false, |_| Push::exactly(strength));
    }

    /// For engines: like [`feed`](Self::feed), for an event that counts as handled until [`pass_on`](Self::pass_on).
    pub fn feed_handled(&self, action: &Text, source: Source, raw: f32) {
        self.push(action, source, true, |dead_zone| Push::of(raw, dead_zone));
    }

    /// For engines: the same for [`press`](Self::press).
    pub fn press_handled(&self, action: &Text, source: Source, strength: f32) {
        self.push(action, source, true, |_| Push::exactly(strength));
    }

    /// For engines: nothing has handled the latest event of `source`, so everyone hears what it holds.
    pub fn pass_on(&self, source: Source) {
        self.actions.borrow_mut().iter_mut().for_each(|action| action.pass_on(source));
    }

    fn push(&self, action: &Text, source: Source, is_handled: bool, push: impl FnOnce(f32) -> Push) {
        let Some(engine) = self.engine().filter(|engine| engine.has_action(action)) else { return };
        let (dead_zone, is_from_pause) = (engine.dead_zone(action), engine.is_paused());
        let mut actions = self.actions.borrow_mut();
        let action = find_or_add(&mut actions, action);
        action.dead_zone = dead_zone;
        action.feed(Holder { source, push: push(dead_zone), is_handled, is_from_pause });
    }

    /// For engines: the sources for which `is_meant` holds let go of the action it is asked with.
    pub fn release(&self, is_meant: impl Fn(&Text, Source) -> bool) {
        let is_paused = self.engine().is_some_and(|engine| engine.is_paused());
        for action in self.actions.borrow_mut().iter_mut() {
            let name = action.name.clone();
            action.release(|source| is_meant(&name, source), is_paused);
        }
    }

    /// For engines: the action at `index` among those that have been fed or listened to.
    pub fn watched_action(&self, index: usize) -> Option<Text> {
        self.actions.borrow().get(index).map(|action| action.name.clone())
    }

    /// For engines: whether a source for which `is_meant` holds keeps `action` down.
    pub fn is_held_by(&self, action: &Text, is_meant: impl Fn(Source) -> bool) -> bool {
        self.actions.borrow().iter().any(|other| other.name == *action && other.holders().any(&is_meant))
    }

    /// The actions that scripts hold down, or have let go of too lately for every beat to have seen it.
    pub fn simulated(&self) -> Vec<Simulated> {
        let of = |action: &Action| {
            let (strength, waiting) = action.simulated();
            let is_lively = strength > 0.0 || waiting != [0; 2];
            is_lively.then(|| Simulated { action: action.name.clone(), strength, waiting })
        };
        let mut all: Vec<_> = self.actions.borrow().iter().filter_map(of).collect();
        all.sort_by(|first, second| first.action.as_str().cmp(second.action.as_str()));
        all
    }

    /// Makes what [`simulated`](Self::simulated) gave true again.
    pub fn set_simulated(&self, all: &[Simulated]) {
        let Some(engine) = self.engine() else { return };
        let mut ended = self.simulated();
        ended.retain(|old| all.iter().all(|new| new.action != old.action));
        ended.iter_mut().for_each(|old| (old.strength, old.waiting) = (0.0, [0; 2]));
        for Simulated { action, strength, waiting } in ended.iter().chain(all) {
            if engine.has_action(action) {
                self.feed(action, Source { device: Device::Test, code: 0 }, *strength);
                find_or_add(&mut self.actions.borrow_mut(), action).set_simulated_waiting(*waiting);
                engine.announce_action(action, *strength);
            }
        }
        let is_changed = |action: &Text| ended.iter().chain(all).any(|changed| changed.action == *action);
        for channel in self.channels.borrow().iter() {
            if channel.control.borrow().iter().flat_map(Control::actions).any(is_changed) {
                channel.readings.iter().for_each(|reading| reading.set(Reading::default()));
                self.refresh(channel, Beat::Frame);
                self.refresh(channel, Beat::Step);
            }
        }
    }

    fn resolve(&self, channel: &Channel, engine: &dyn Engine) {
        let still_holds = |(action, was_there): &(Text, bool)| engine.has_action(action) == *was_there;
        if !channel.evidence.borrow().is_empty() && channel.evidence.borrow().iter().all(still_holds) {
            return;
        }
        channel.evidence.borrow_mut().clear();
        let has_action = |action: &Text| {
            let is_there = engine.has_action(action);
            channel.evidence.borrow_mut().push((action.clone(), is_there));
            is_there
        };
        let Request { name, actions, pattern, .. } = &channel.request;
        let control = match actions.is_empty() {
            true => Control::resolve(name, pattern, has_action),
            false => Control::of(actions, pattern).filter(|control| control.actions().iter().all(has_action)),
        };
        for action in control.iter().flat_map(Control::actions) {
            find_or_add(&mut self.actions.borrow_mut(), action).dead_zone = engine.dead_zone(action);
        }
        channel.control.replace(control);
    }

    fn refresh(&self, channel: &Channel, beat: Beat) {
        let control = channel.control.borrow();
        let names = control.as_ref().filter(|_| self.is_enabled.get()).map_or(&[][..], Control::actions);
        let filter = Filter { listen: channel.request.listen, skips_handled: channel.request.skips_handled };
        let mut buttons = [(Button::default(), 0.0); 4];
        for (button, name) in buttons.iter_mut().zip(names) {
            let mut actions = self.actions.borrow_mut();
            let action = find_or_add(&mut actions, name);
            *button = (action.button(filter), action.dead_zone);
        }
        channel.readings[beat as usize].set(Reading::of(&buttons[..names.len()], beat, channel.read(beat)));
    }

    fn advance(&self, beat: Beat) {
        let Some(engine) = self.engine() else { return };
        self.is_in_step.set(beat == Beat::Step);
        let is_paused = engine.is_paused();
        self.actions.borrow_mut().iter_mut().for_each(|action| action.advance(beat, is_paused));
        for channel in self.channels.borrow().iter() {
            self.resolve(channel, engine.as_ref());
            self.refresh(channel, beat);
        }
    }
}

fn find_or_add<'a>(actions: &'a mut Vec<Action>, name: &Text) -> &'a mut Action {
    let index = actions.iter().position(|action| action.name == *name).unwrap_or_else(|| {
        actions.push(Action::new(name.clone()));
        actions.len() - 1
    });
    &mut actions[index]
}

impl Module for InputService {
    fn info(&self) -> ModuleInfo {
        ModuleInfo::built_in(Self::ID)
            .name("Input")
            .description("Turns device events into actions.")
            .priority(-100)
    }

    fn initialize(&self, context: &Context) -> ModuleResult {
        self.engine.replace(Some(context.engine().clone()));
        Ok(())
    }

    fn enable(&self) {
        self.is_enabled.set(true);
        self.actions.borrow_mut().iter_mut().for_each(Action::forget_edges);
    }

    fn disable(&self) {
        self.is_enabled.set(false);
        for channel in self.channels.borrow().iter() {
            channel.readings.iter().for_each(|reading| reading.set(Reading::default()));
        }
    }

    fn shutdown(&self) {
        self.engine.take();
    }

    fn heartbeat(&self, _delta: f64) {
        self.advance(Beat::Step);
    }

    fn update(&self, _delta: f64) {
        self.advance(Beat::Frame);
        self.subscribers.borrow_mut().retain(|subscriber| subscriber.strong_count() > 0);
        let count = self.subscribers.borrow().len();
        for index in 0..count {
            let Some(subscriber) = self.subscribers.borrow().get(index).and_then(Weak::upgrade) else {
                continue;
            };
            let reading = subscriber.channel.read(Beat::Frame);
            if reading.is_lively()
                && let Err(panic) = crate::panics::catch(|| (subscriber.listener)(reading))
            {
                tracing::error!(
                    "a listener to the input \"{}\" panicked: {panic}",
                    subscriber.channel.request.name
                );
            }
        }
    }

    fn notify(&self, event: AppEvent) {
        if matches!(event, AppEvent::FocusLost | AppEvent::Suspended) {
            self.release(|_, _| true);
        }
    }
}
