//! The editor's index of the project. It is made at the first question, and brought up to date at the next after a change.

use std::cell::{Cell, RefCell};

use godot::classes::EditorInterface;
use godot::prelude::*;
use luny_lang::Project;
use luny_script::Severity;

use crate::survey::{Assets, IndexedProject};

pub(super) struct Indexed {
    pub project: IndexedProject,
    pub assets: Assets,
}

thread_local! {
    static INDEXED: RefCell<Option<Indexed>> = const { RefCell::new(None) };
    static IS_STALE: Cell<bool> = const { Cell::new(false) };
    /// The roots of the open scenes that have been edited, and so may differ from their files.
    static EDITED: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
}

/// Any file or setting may have changed.
pub(super) fn files_changed() {
    IS_STALE.set(true);
}

/// Something was done, undone or redone in the scene that is being edited.
pub(super) fn scene_changed() {
    let root = EditorInterface::singleton().get_edited_scene_root().map(|root| root.instance_id());
    EDITED.with_borrow_mut(|edited| edited.extend(root.filter(|root| !edited.contains(root))));
    IS_STALE.set(true);
}

pub(super) fn forget() {
    INDEXED.take();
    EDITED.take();
}

pub(super) fn with<T>(builds: &dyn Project, work: impl FnOnce(&mut Indexed) -> T) -> T {
    let edited = EDITED.take();
    let roots: Vec<Gd<Node>> =
        edited.iter().filter_map(|root| Gd::try_from_instance_id(*root).ok()).collect();
    EDITED.set(roots.iter().map(Gd::instance_id).collect());
    // Taken out, since reading a scene runs its tool scripts, and those may ask again.
    let mut indexed = match (INDEXED.take(), IS_STALE.take() || roots.len() < edited.len()) {
        (Some(indexed), false) => indexed,
        (former, _) => {
            let mut project = former.map(|former| former.project).unwrap_or_default();
            project.refresh(builds);
            roots.iter().for_each(|root| project.take_edited(root, builds));
            Indexed { assets: Assets::new(&project.index, Severity::Warning), project }
        }
    };
    let result = work(&mut indexed);
    INDEXED.set(Some(indexed));
    result
}
