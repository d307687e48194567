//! `x is Enemy`, for objects.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use luny_core::{ObjectId, Text};
use rustc_hash::FxHashMap;

use super::binds::Class;
use super::sites::Site;
use super::{GodotEngine, handles, project};

/// What a class's name stands for.
#[derive(Clone, Copy)]
pub(super) enum ClassTest {
    InTable(Class),
    /// An extension's class, or one that is newer than the table.
    ByName,
    Script,
}

/// By script: its class's name and those of the scripts that it extends. An edit may change them.
#[derive(Default)]
pub(super) struct Lineages(RefCell<FxHashMap<ObjectId, Rc<[StringName]>>>);

impl Lineages {
    fn of(&self, script: ObjectId) -> Rc<[StringName]> {
        let known = self.0.borrow().get(&script).cloned();
        known.unwrap_or_else(|| {
            let names =
                project::lineage(handles::get::<Script>(script)).map(|script| script.get_global_name());
            let names: Rc<[_]> = names.collect();
            self.0.borrow_mut().insert(script, names.clone());
            names
        })
    }

    pub fn forget(&self) {
        self.0.borrow_mut().clear();
    }
}

impl GodotEngine {
    /// Like [`project::is_of_class`], for what a script asks in every frame.
    pub(super) fn is_of_class(&self, id: ObjectId, class: &Text) -> bool {
        let Some(object) = self.records.find(id) else { return false };
        let find = || match Class::in_table(class) {
            Some(class) => ClassTest::InTable(class),
            None if ClassDb::singleton().class_exists(handles::name(class)) => ClassTest::ByName,
            None => ClassTest::Script,
        };
        match Site::of(class).class_test.get_or_init(find) {
            ClassTest::InTable(class) => class.includes(object.pointer),
            ClassTest::ByName => handles::get(id).is_some_and(|object| project::is_of_class(&object, class)),
            ClassTest::Script => self
                .script_of(object)
                .is_some_and(|script| self.lineages.of(script).contains(handles::name(class))),
        }
    }
}
