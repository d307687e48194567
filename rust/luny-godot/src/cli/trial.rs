//! One test, inside the Godot that was started for it.

use std::fs;
use std::path::{Path, PathBuf};

use godot::classes::{ClassDb, Engine, ProjectSettings, ResourceLoader};
use godot::prelude::*;
use luny_script::{Behaviour, Need};
use serde_json::json;

use super::arguments::TestOptions;
use crate::LunyScript;
use crate::behaviour::Holder;
use crate::runtime::Runtime;

/// The command that runs one test, and the environment variable that says which.
pub(super) const COMMAND: &str = "run-one-test";
pub(super) const ORDER: &str = "LUNY_TEST";
pub(super) const FRAME_RATE: u64 = 60;
/// The name that stands for the tests of a file that does not load or build.
pub(super) const BROKEN: &str = "(builds)";

/// Which test to run.
pub(super) struct Case {
    pub file: String,
    /// The path of the behaviour, if the file is a scene.
    pub node: String,
    pub name: String,
}

impl Case {
    pub(super) fn broken(file: &str, node: &str) -> Self {
        Self { file: file.into(), node: node.into(), name: BROKEN.into() }
    }

    /// The value of [`ORDER`]. The trial writes its reason for failing to `verdict` as JSON, or null.
    pub(super) fn order(&self, options: &TestOptions, verdict: &Path) -> String {
        json!([self.file, self.node, self.name, options.seed, options.timeout, verdict.to_string_lossy()])
            .to_string()
    }
}

pub(super) struct Trial {
    name: String,
    timeout: u32,
    verdict: PathBuf,
    frames: u64,
    node: Option<Gd<Node>>,
    behaviour: Option<Behaviour>,
}

impl Trial {
    /// Sets the stage, if this process was started for a test.
    pub(super) fn begin(arguments: &[String]) -> Option<Self> {
        let order = std::env::var(ORDER).ok().filter(|_| arguments == [COMMAND])?;
        let (file, node, name, seed, timeout, verdict): (String, String, _, u64, _, _) =
            serde_json::from_str(&order).ok()?;
        godot::global::seed(seed.cast_signed());
        if let Some(runtime) = Runtime::current() {
            runtime.runner.set_seed(seed);
        }
        Some(Self { name, timeout, verdict, frames: 0, node: stage(&file, &node), behaviour: None })
    }

    /// Looks at the test before a frame, and says whether it is over. Any error that was logged fails it.
    pub(super) fn advance(&mut self, error: Option<String>) -> bool {
        let Some(outcome) = error.map(Err).or_else(|| self.outcome()) else { return false };
        if let Err(error) = fs::write(&self.verdict, json!(outcome.err()).to_string()) {
            godot_error!("cannot write {}: {error}", self.verdict.display());
        }
        true
    }

    fn outcome(&mut self) -> Option<Result<(), String>> {
        if self.behaviour.is_none() {
            let node = self.node.as_ref().filter(|node| node.is_instance_valid());
            let Some(behaviour) = node.and_then(Holder::of).and_then(|holder| holder.behaviour()) else {
                return Some(Err("its behaviour did not start".to_owned()));
            };
            if let Err(reason) = self.behaviour.insert(behaviour).start_test(&self.name) {
                return Some(Err(reason));
            }
        }
        self.frames += 1;
        let is_late = self.frames > u64::from(self.timeout) * FRAME_RATE;
        let timed_out = || Err(format!("timed out after {} seconds of game time", self.timeout));
        self.behaviour.as_ref()?.test_outcome().or_else(|| is_late.then(timed_out))
    }
}

/// The size of the game's window. A headless Godot makes it 64 by 64.
fn window_size() -> Vector2i {
    let setting = |name: String| {
        let value = ProjectSettings::singleton().get_setting(&format!("display/window/size/{name}"));
        value.try_to::<i32>().ok().filter(|pixels| *pixels > 0)
    };
    let side =
        |side| setting(format!("window_{side}_override")).or_else(|| setting(format!("viewport_{side}")));
    Vector2i::new(side("width").unwrap_or_default(), side("height").unwrap_or_default())
}

/// Puts the test's file in the tree as a main scene would be, and returns the node that has the test.
fn stage(file: &str, node: &str) -> Option<Gd<Node>> {
    let mut tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    let mut root = tree.get_root()?;
    // The root asks the display for its size as it enters the tree, which is after this and before the scene.
    let resize = root.callable("set_size").bind(&[window_size().to_variant()]);
    root.connect("tree_entered", &resize);
    let mut show = |scene: &Gd<Node>| {
        root.add_child(scene);
        tree.set_current_scene(scene);
    };
    let script = match ResourceLoader::singleton().load(file)?.try_cast::<LunyScript>() {
        Ok(script) => script,
        Err(scene) => {
            let scene = scene.try_cast::<PackedScene>().ok()?.instantiate()?;
            show(&scene);
            return scene.try_get_node_as(node);
        }
    };
    let mut scene = Node2D::new_alloc();
    scene.set_name("Scene");
    show(&scene.upcast());

    let program = LunyScript::program(&script);
    let is_body = program.outline().needs.iter().any(|(need, _)| *need != Need::Transform);
    let class = crate::script::base_class(&program);
    let classes = ClassDb::singleton();
    let plain = if is_body { "CharacterBody2D" } else { "Node2D" };
    let class = if classes.is_parent_class(plain, &class) { plain.into() } else { class };
    let mut host = classes.instantiate(&class).try_to::<Gd<Node>>().ok()?;
    host.set_name("Test");
    host.set_script(&script);
    // Beside the scene and in no saved game, so that the test outlives a change of scene and a load.
    host.add_to_group(crate::engine::game::LEFT_OUT);
    root.add_child(&host);
    Some(host)
}
