//! Changing the scene and ending the game.

use luny_script::{Action, Expr, Role, blocks, namespace};

use crate::prefab::GivenScene;

namespace! {
    "Scenes":
    /// Changes the current scene. In `Var.Export` it stands for a slot that holds a scene.
    Scene => "Scene.Load(\"Level2\")";
    /// The running game.
    App => "App.Quit()";
}

blocks! {
    "Scenes":
    impl SceneBlocks for Scene {
        /// Changes to a scene, given by path, by file name or in a variable, and ends any pause.
        "Load" fn load(&self, scene: Expr) -> Action {
            Action::linked(move |linker| {
                linker.uses(Role::OpensScene, &scene);
                let scene = GivenScene::link(&scene, linker);
                move |run| Ok(run.engine().load_scene(Some(&scene.get(run)?))?)
            })
        }
        /// Starts the current scene afresh, and ends any pause.
        "Reload" fn reload(&self) -> Action { Action::of([], |run, ()| Ok(run.engine().load_scene(None)?)) }
    }

    impl AppBlocks for App {
        /// Ends the game after this frame.
        "Quit" fn quit(&self) -> Action {
            Action::of([], |run, ()| {
                run.engine().quit();
                Ok(())
            })
        }
    }
}
