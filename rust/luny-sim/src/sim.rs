use std::rc::Rc;

use luny_core::engine::{Engine, InputMap, Tree};
use luny_core::input::{Device, InputService, Source};
use luny_core::module::{AppEvent, Dispatcher, Module, registered_modules};
use luny_core::{Point, Value, Vec2, suggest};
use luny_script::{GameEvent, ScriptRunner};

use crate::world::{OrPanic, World};
use crate::{Blueprint, Effect, IntoScript, Kind, Node};

const FRAMES_A_SECOND: f64 = 60.0;
const KEY: Source = Source { device: Device::KeyboardAndMouse, code: 0 };

/// One simulated game. It starts with an empty current scene, `/root/Main`, and random seed 0.
///
/// It takes over `tracing` on its thread. Where a thread has several games, a line goes to the one
/// that was used last.
///
/// # Panics
/// Dropping it quits the game, and panics if an error was logged that [`take_log`](Self::take_log)
/// has not returned. So a mistake in a script cannot pass unnoticed.
pub struct Sim(Rc<World>);

impl Sim {
    /// A game with the script runner, the input service and every registered module.
    pub fn new() -> Self {
        Self::with_modules(registered_modules())
    }

    /// A game with the script runner, the input service and just these modules.
    pub fn with_modules(modules: Vec<Rc<dyn Module>>) -> Self {
        Self(World::start(ScriptRunner::new(), modules))
    }

    /// A game whose runner takes no short cut, for testing that those change no result.
    #[doc(hidden)]
    pub fn unoptimised() -> Self {
        Self(World::start(ScriptRunner::unoptimised(), registered_modules()))
    }

    /// A game whose runner is given to `prepare` before it starts, for a debugger or a clock.
    pub fn with_runner(prepare: impl FnOnce(&ScriptRunner)) -> Self {
        let runner = ScriptRunner::new();
        prepare(&runner);
        Self(World::start(runner, registered_modules()))
    }

    fn world(&self) -> &World {
        self.0.log.listen();
        &self.0
    }

    /// Adds a `Node2D` named `Host` with this script to the current scene.
    #[track_caller]
    pub fn add_script(&self, script: impl IntoScript) -> Node {
        self.add(Blueprint::new("Host", Kind::Node2D).script(script))
    }

    /// Builds a blueprint and adds it to the current scene.
    #[track_caller]
    pub fn add(&self, blueprint: Blueprint) -> Node {
        self.scene().add(blueprint)
    }

    /// Builds a blueprint and leaves it outside the tree.
    #[track_caller]
    pub fn create(&self, blueprint: Blueprint) -> Node {
        Node::new(self.0.clone(), self.world().instantiate(&blueprint).or_panic())
    }

    /// `/root`. A node added to it outlives scenes, and scripts reach it as `Godot["Name"]`.
    pub fn root(&self) -> Node {
        Node::new(self.0.clone(), self.0.root)
    }

    /// The current scene, or the root while there is none.
    pub fn scene(&self) -> Node {
        Node::new(self.0.clone(), self.0.current_scene().unwrap_or(self.0.root))
    }

    /// The node at a path, which is absolute or starts at the current scene.
    pub fn node(&self, path: &str) -> Option<Node> {
        self.scene().node(path)
    }

    /// Defines the scene `res://<name>.tscn`, for `Prefab.Instantiate` and `Scene.Load`.
    pub fn define_scene(&self, name: &str, blueprint: Blueprint) {
        self.0.define_scene(name, blueprint);
    }

    /// Defines a sound file, for `Audio.Play`.
    pub fn define_sound(&self, name: &str) {
        self.0.stage.borrow_mut().sounds.push(name.into());
    }

    /// Defines a constant, for `Godot.Constant`.
    pub fn define_constant(&self, name: &str, value: impl Into<Value>) {
        self.0.constants.borrow_mut().insert(name.into(), value.into());
    }

    /// Takes the current scene out of the tree. The new one replaces it at the end of the next frame.
    #[track_caller]
    pub fn load_scene(&self, name: &str) {
        self.world().change_scene(self.0.scene_named(&name.into()).or_panic());
    }

    /// Runs frames of 1/60 s, each after one physics step.
    pub fn frames(&self, count: u32) {
        for _ in 0..count {
            self.step(1.0 / FRAMES_A_SECOND);
            self.frame(1.0 / FRAMES_A_SECOND);
        }
    }

    /// Runs as many such frames as fit this time best.
    pub fn seconds(&self, seconds: f64) {
        self.frames((seconds * FRAMES_A_SECOND).round() as u32);
    }

    /// Runs one physics step alone. The time scale applies to `delta`.
    pub fn step(&self, delta: f64) {
        self.0.real_delta.set(delta);
        self.world().step(delta * self.0.time_scale());
    }

    /// Runs one frame alone: Update and LateUpdate. The time scale applies to `delta`.
    pub fn frame(&self, delta: f64) {
        self.0.real_delta.set(delta);
        self.world().frame(delta * self.0.time_scale());
    }

    /// Pauses or resumes the game.
    pub fn set_paused(&self, paused: bool) {
        self.world().set_paused(paused);
    }

    /// Ends the game now. Frames do nothing from then on.
    pub fn quit(&self) {
        self.world().end();
    }

    /// Whether the game has ended.
    pub fn has_quit(&self) -> bool {
        self.0.has_ended.get()
    }

    /// Tells the game that it lost or gained the focus, or was suspended or resumed.
    pub fn notify(&self, event: AppEvent) {
        self.world().dispatcher.notify(event);
    }

    /// Adds actions to the input map, with Godot's default dead zone of 0.2.
    pub fn add_actions<'a>(&self, actions: impl IntoIterator<Item = &'a str>) {
        actions.into_iter().for_each(|action| self.set_dead_zone(action, 0.2));
    }

    /// Sets the dead zone of an action, and adds the action if it is new.
    pub fn set_dead_zone(&self, action: &str, dead_zone: f32) {
        self.0.actions.borrow_mut().insert(action.into(), dead_zone);
    }

    /// Takes an action out of the input map.
    pub fn remove_action(&self, action: &str) {
        self.0.actions.borrow_mut().remove(action);
        self.0.input.release(|name, _| name.as_str() == action);
    }

    /// Holds an action down on the keyboard.
    #[track_caller]
    pub fn press(&self, action: &str) {
        self.feed(action, KEY, 1.0);
    }

    /// Lets go of what [`press`](Self::press) holds.
    #[track_caller]
    pub fn release(&self, action: &str) {
        self.feed(action, KEY, 0.0);
    }

    /// Has one key, button or stick of any device hold an action, with a strength from 0 to 1.
    #[track_caller]
    pub fn feed(&self, action: &str, source: Source, strength: f32) {
        let Some(name) = self.0.actions.borrow().get_key_value(action).map(|(name, _)| name.clone()) else {
            let hint = suggest::hint(action, self.0.action_names());
            panic!("no action \"{action}\" was given to `add_actions`{hint}");
        };
        self.world().input.feed(&name, source, strength);
    }

    /// Moves the pointer. No camera has an effect, so the screen is the 2D world, and in 3D the ground seen from above.
    pub fn move_mouse(&self, to: Vec2) {
        self.0.mouse.move_to(to);
    }

    /// Gives the game a navigation map, or another one. `find_path` gives the corners from one point to another, with
    /// both ends.
    pub fn set_navigation(&self, find_path: impl Fn(Point, Point) -> Vec<Point> + 'static) {
        self.0.navigation.replace(Rc::new(find_path));
    }

    /// Plugs a gamepad in.
    pub fn plug_gamepad(&self, pad: u32) {
        self.world().runner.raise(GameEvent::GamepadConnects(pad));
    }

    /// Pulls a gamepad out, which lets go of all that it held.
    pub fn unplug_gamepad(&self, pad: u32) {
        self.world().input.release(|_, source| source.device == Device::Gamepad(pad));
        self.0.runner.raise(GameEvent::GamepadDisconnects(pad));
    }

    /// A global variable.
    pub fn global(&self, name: &str) -> Value {
        self.0.runner.global(name)
    }

    /// Sets a global variable.
    pub fn set_global(&self, name: &str, value: impl Into<Value>) {
        self.world().runner.set_global(name, value.into());
    }

    /// Raises `On.Event` in every active behaviour.
    pub fn broadcast(&self, event: &str, value: impl Into<Value>) {
        self.world().runner.broadcast(event, value.into());
    }

    /// What was logged since the last call. Errors start with `error: ` and warnings with `warning: `.
    pub fn take_log(&self) -> Vec<String> {
        self.0.log.take()
    }

    /// What a player would have seen and heard since the last call. Labels and bars show theirs in
    /// their properties `text` and `value`.
    pub fn take_effects(&self) -> Vec<Effect> {
        std::mem::take(&mut self.0.stage.borrow_mut().effects)
    }

    /// The text of a save slot.
    pub fn slot(&self, slot: &str) -> Option<String> {
        self.0.slots.borrow().get(slot).cloned()
    }

    /// Replaces the text of a save slot.
    pub fn set_slot(&self, slot: &str, text: &str) {
        self.0.slots.borrow_mut().insert(slot.to_owned(), text.to_owned());
    }

    /// The script runner, for seeds, snapshots and live edits.
    pub fn runner(&self) -> &Rc<ScriptRunner> {
        &self.world().runner
    }

    /// The input service.
    pub fn input(&self) -> &Rc<InputService> {
        &self.world().input
    }

    /// The dispatcher, through which modules are reached.
    pub fn dispatcher(&self) -> &Rc<Dispatcher> {
        &self.world().dispatcher
    }

    /// The engine, as blocks and modules see it.
    pub fn engine(&self) -> Rc<dyn Engine> {
        self.0.log.listen();
        self.0.clone()
    }
}

impl Default for Sim {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Sim {
    fn drop(&mut self) {
        // A second panic would abort the process and hide the first.
        if std::thread::panicking() {
            eprintln!("the game's log:\n{}", self.take_log().join("\n"));
            return;
        }
        let unread = self.0.log.has_errors().then(|| self.take_log().join("\n"));
        self.quit();
        self.0.connections.take();
        if let Some(log) = unread {
            panic!("the game logged an error that the test did not take:\n{log}");
        }
    }
}
