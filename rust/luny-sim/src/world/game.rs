//! Frames, physics steps, scene changes and the end of the game.

use std::rc::Rc;

use luny_core::engine::EngineResult;
use luny_core::input::Beat;
use luny_core::{ObjectId, Value, suggest};
use luny_script::GameEvent;

use super::{OrPanic, World, refuse};
use crate::Blueprint;

pub(crate) struct Scene {
    name: String,
    pub(super) blueprint: Blueprint,
}

impl Scene {
    pub(super) fn unnamed(blueprint: Blueprint) -> Rc<Self> {
        Rc::new(Self { name: String::new(), blueprint })
    }
}

#[derive(Default)]
pub(super) struct Scenes {
    defined: Vec<Rc<Scene>>,
    /// The current scene's root, and what it was made from.
    pub current: Option<(ObjectId, Rc<Scene>)>,
    /// The scene that has left the tree, until it is freed.
    pub previous: Option<ObjectId>,
    pub next: Option<Rc<Scene>>,
    /// Whether the current scene has yet to be announced as loaded.
    pub is_new: bool,
}

impl World {
    pub fn step(&self, delta: f64) {
        if self.has_ended.get() {
            return;
        }
        self.last_step.set((self.last_step.get().0 + 1, delta));
        self.mouse.motion.begin(Beat::Step);
        self.phase(|| self.dispatcher.heartbeat(delta));
        self.process_nodes("_physics_process", delta);
        self.apply_waiting_changes();
        self.free_queued();
        self.apply_waiting_changes();
        self.move_rigid_bodies(delta);
    }

    pub fn frame(&self, delta: f64) {
        if self.has_ended.get() {
            return;
        }
        self.mouse.motion.begin(Beat::Frame);
        self.phase(|| self.dispatcher.update(delta));
        self.process_nodes("_process", delta);
        self.phase(|| self.dispatcher.late_update(delta));
        self.apply_waiting_changes();
        self.finish_scene_change();
        self.free_queued();
        self.apply_waiting_changes();
        if self.wants_to_quit.get() {
            self.end();
        }
    }

    fn phase(&self, work: impl FnOnce()) {
        self.apply_waiting_changes();
        self.opened(|| {
            if std::mem::take(&mut self.scenes.borrow_mut().is_new) {
                self.runner.raise(GameEvent::SceneLoads);
            }
            work();
        });
    }

    fn process_nodes(&self, method: &str, delta: f64) {
        // The copy is needed because a method may add and remove nodes; keeping it saves an allocation.
        let mut nodes = self.scratch.take();
        nodes.clone_from(&self.nodes.borrow().scripted);
        for &node in &nodes {
            if self.can_process(node) {
                self.call_if_defined(node, method, &[delta.into()]);
            }
        }
        self.scratch.set(nodes);
    }

    pub(super) fn can_process(&self, node: ObjectId) -> bool {
        self.is(node, |data| data.is_in_tree)
            && self.nodes.borrow().effective_mode(node).runs(self.is_paused.get())
    }

    pub fn define_scene(&self, name: &str, blueprint: Blueprint) {
        let defined = &mut self.scenes.borrow_mut().defined;
        defined.retain(|scene| scene.name != name);
        defined.push(Rc::new(Scene { name: name.to_owned(), blueprint }));
    }

    /// The scene with this path, or with this file name.
    pub fn scene_named(&self, name: &Value) -> EngineResult<Rc<Scene>> {
        let Value::Text(name) = name else {
            return refuse(format!("expected a scene or its name, not {}", name.type_name()));
        };
        let stem = name.trim_start_matches("res://").trim_end_matches(".tscn");
        let defined = &self.scenes.borrow().defined;
        let matching = |plain: fn(&str) -> String| -> Vec<&Rc<Scene>> {
            let ending = plain(&format!("/{stem}"));
            defined.iter().filter(|scene| plain(&format!("/{}", scene.name)).ends_with(&ending)).collect()
        };
        // Scenes are named in PascalCase and their files in snake_case.
        let exact = Some(matching(str::to_owned)).filter(|found| !found.is_empty());
        match exact.unwrap_or_else(|| matching(|name| name.to_lowercase().replace('_', "")))[..] {
            [scene] => Ok(scene.clone()),
            [] => {
                let hint = suggest::hint(stem, defined.iter().map(|scene| &scene.name));
                refuse(format!("there is no scene \"{name}\"{hint}"))
            }
            ref several => {
                let paths: Vec<String> =
                    several.iter().map(|scene| format!("res://{}.tscn", scene.name)).collect();
                refuse(format!("several scenes are named \"{name}\": {}", paths.join(", ")))
            }
        }
    }

    pub fn change_scene(&self, next: Rc<Scene>) {
        let mut scenes = self.scenes.borrow_mut();
        scenes.next = Some(next);
        let Some((leaving, _)) = scenes.current.take() else { return };
        scenes.previous = Some(leaving);
        drop(scenes);
        self.unlink(leaving);
        self.closed(|| self.runner.raise(GameEvent::SceneUnloads));
    }

    fn finish_scene_change(&self) {
        let previous = self.scenes.borrow_mut().previous.take();
        previous.into_iter().for_each(|root| self.free(root));
        let next = self.scenes.borrow_mut().next.take();
        next.into_iter().for_each(|scene| self.enter_scene(scene));
    }

    pub(super) fn enter_scene(&self, scene: Rc<Scene>) {
        let root = self.instantiate(&scene.blueprint).or_panic();
        self.scenes.borrow_mut().current = Some((root, scene));
        self.link(self.root, root);
        self.runner.raise(GameEvent::SceneBegins);
        self.arrive(self.root, root);
        self.scenes.borrow_mut().is_new = true;
    }

    pub fn end(&self) {
        if self.has_ended.replace(true) {
            return;
        }
        self.exit_tree(self.root);
        self.runner.raise(GameEvent::Quits);
        self.runner.destroy_all();
        self.dispatcher.shutdown();
        // Methods may hold handles to this world, which would keep it alive for ever.
        let parentless = self.nodes.borrow().parentless();
        parentless.into_iter().for_each(|node| self.free(node));
        self.scenes.take();
        self.changes.waiting.take();
    }
}
