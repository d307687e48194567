//! Finds the project's modules among its named classes.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::{ProjectSettings, Script};
use godot::prelude::*;
use luny_core::module::Module;

use super::LunyModule;
use super::scripted::Scripted;
use crate::engine::raw;
use crate::engine::signatures::constructor_needs_arguments;

/// An instance of every class that extends `LunyModule` and is not abstract, by class name.
pub(crate) fn discover() -> Vec<Rc<dyn Module>> {
    let list = ProjectSettings::singleton().get_global_class_list();
    let classes: BTreeMap<_, _> =
        list.iter_shared().map(|class| (class.get_or_nil("class").to_string(), class)).collect();
    // The list gives only direct bases. A stale one may have a cycle.
    let is_module = |name: &String| {
        let base = |name: &String| classes.get(name).map(|class| class.get_or_nil("base").to_string());
        std::iter::successors(base(name), base).take(classes.len()).any(|base| base == "LunyModule")
    };
    let modules = classes
        .iter()
        .filter(|(name, class)| is_module(name) && !class.get_or_nil("is_abstract").booleanize());
    let create = |(name, class): (&String, &VarDictionary)| -> Rc<dyn Module> {
        Rc::new(Scripted::new(name, instantiate(&class.get_or_nil("path").stringify())))
    };
    modules.map(create).collect()
}

fn instantiate(path: &GString) -> Result<Gd<LunyModule>, String> {
    let script = try_load::<Script>(path).ok().filter(|script| script.can_instantiate());
    let script = script.ok_or_else(|| format!("its script \"{path}\" is missing or has errors"))?;
    if constructor_needs_arguments(&script) {
        return Err("its _init must need no arguments".to_owned());
    }
    let instance = raw::call(&script.to_variant(), &"new".into(), &[]).ok();
    let instance = instance.and_then(|instance| instance.try_to().ok());
    instance.ok_or_else(|| format!("\"{path}\" does not make a LunyModule; import the project again"))
}
