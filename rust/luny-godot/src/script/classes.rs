//! The names that a build knows in this project: Godot's, those of other extensions, `class_name`s and autoloads.
//!
//! No script is loaded to learn its members. It may itself be waiting for this build, and loading runs its code.

use std::cell::OnceCell;

use godot::classes::class_db::ApiType;
use godot::classes::{ClassDb, Engine, ProjectSettings};
use godot::prelude::*;
use luny_classes::GodotClasses;
use luny_core::classes::{ANY, ClassDatabase, Global, Member};

use crate::engine::handles::{string, string_name};
use crate::engine::project::{self, ScriptClass};
use crate::engine::signatures::{field, is_static};

const AUTOLOAD: &str = "autoload/";

#[derive(Default)]
pub(super) struct ProjectClasses {
    scripts: OnceCell<Vec<ScriptClass>>,
    /// The classes of extensions and of a later Godot.
    others: OnceCell<Vec<String>>,
}

/// Whether a game has an engine class of this name. The editor has more.
fn is_in_games(class: &StringName) -> bool {
    let classes = ClassDb::singleton();
    classes.class_exists(class)
        && [ApiType::CORE, ApiType::EXTENSION].contains(&classes.class_get_api_type(class))
}

/// Only one with a `*` before its path is a global name.
fn is_autoload(name: &str) -> bool {
    ProjectSettings::singleton()
        .get_setting(&string(&format!("{AUTOLOAD}{name}")))
        .to_string()
        .starts_with('*')
}

/// A member that the table lacks, because it is of an extension or of a later Godot.
fn registered_member(owner: &str, member: &str) -> Option<Member> {
    let (mut classes, class, name) = (ClassDb::singleton(), string_name(owner), string_name(member));
    Some(match () {
        () if !is_in_games(&class) => return None,
        () if member == "new" => {
            let is_new = !GodotClasses.is_complete(owner) && classes.can_instantiate(&class);
            return is_new.then(|| Member::unchecked_method(owner, true));
        }
        () if !classes.class_get_property_getter(&class, &name).is_empty() => {
            Member::Property(ANY.to_owned())
        }
        () if classes.class_has_method(&class, &name) => {
            let is_it = |method: &VarDictionary| field::<StringName>(method, "name") == name;
            Member::unchecked_method(
                ANY,
                classes.class_get_method_list(&class).iter_shared().any(|it| is_it(&it) && is_static(&it)),
            )
        }
        () if classes.class_has_signal(&class, &name) => Member::Signal,
        () if classes.class_has_integer_constant(&class, &name) => {
            Member::Constant("int".to_owned(), Some(classes.class_get_integer_constant(&class, &name) as f64))
        }
        () if classes.class_has_enum(&class, &name) => Member::Enum,
        () => return None,
    })
}

impl ProjectClasses {
    fn scripts(&self) -> &[ScriptClass] {
        self.scripts.get_or_init(project::script_classes)
    }

    fn script(&self, name: &str) -> Option<&ScriptClass> {
        self.scripts().iter().find(|class| class.name == name)
    }

    /// The first of `owner` and what it extends that is no script. A broken project may have a circle of them.
    fn engine_base<'a>(&'a self, owner: &'a str) -> &'a str {
        if GodotClasses.is_complete(owner) {
            return owner;
        }
        let bases = std::iter::successors(Some(owner), |class| Some(&self.script(class)?.base));
        bases.take(self.scripts().len() + 1).last().unwrap_or(owner)
    }
}

impl ClassDatabase for ProjectClasses {
    fn global(&self, name: &str) -> Option<Global> {
        GodotClasses.global(name).or_else(|| {
            let (engine, class) = (Engine::singleton(), string_name(name));
            let singleton = engine.has_singleton(&class).then(|| engine.get_singleton(&class)).flatten();
            match singleton.map(|object| object.get_class().to_string()) {
                Some(class) => is_in_games(&string_name(&class)).then_some(Global::Singleton { class }),
                None if is_autoload(name) => Some(Global::Singleton { class: "Node".to_owned() }),
                None => (is_in_games(&class) || self.script(name).is_some()).then_some(Global::Class),
            }
        })
    }

    fn member(&self, owner: &str, name: &str) -> Option<Member> {
        let base = self.engine_base(owner);
        if base != owner && name == "new" {
            return Some(Member::unchecked_method(owner, true));
        }
        let in_table = || {
            let mut classes = std::iter::successors(Some(base.to_owned()), |class| self.base(class));
            let known = classes.find(|class| GodotClasses.is_complete(class));
            GodotClasses.member(&known.filter(|known| known == base || name != "new")?, name)
        };
        let mut member = in_table().or_else(|| registered_member(base, name))?;
        // The parameters that a later Godot has added are checked when it is called.
        if let Member::Method(signature) = &mut member {
            signature.takes_more |= project::has_more_parameters(
                &string_name(base),
                &string_name(name),
                signature.parameters.len(),
            );
        }
        Some(member)
    }

    fn is_member_name(&self, name: &str) -> bool {
        let is_outside_table =
            |class: &String| !GodotClasses.is_complete(class) && is_in_games(&string_name(class));
        let others = || {
            let all = ClassDb::singleton().get_class_list();
            all.as_slice().iter().map(GString::to_string).filter(is_outside_table).collect()
        };
        GodotClasses.is_member_name(name)
            || self.others.get_or_init(others).iter().any(|class| registered_member(class, name).is_some())
    }

    fn base(&self, class: &str) -> Option<String> {
        let name = string_name(class);
        let base = match () {
            () if GodotClasses.is_complete(class) => return GodotClasses.base(class),
            () if is_in_games(&name) => ClassDb::singleton().get_parent_class(&name).to_string(),
            () if self.script(self.engine_base(class)).is_some() => return None,
            () => self.script(class)?.base.clone(),
        };
        Some(base).filter(|base| !base.is_empty())
    }

    fn is_complete(&self, owner: &str) -> bool {
        GodotClasses.is_complete(owner) || is_in_games(&string_name(owner))
    }

    fn converts(&self, from: &str, to: &str) -> bool {
        GodotClasses.converts(from, to)
    }

    fn names(&self, owner: Option<&str>) -> Vec<String> {
        let (classes, mut names) =
            (ClassDb::singleton(), GodotClasses.names(owner.map(|owner| self.engine_base(owner))));
        let named = |entries: Array<VarDictionary>| {
            entries.iter_shared().map(|entry| field::<String>(&entry, "name")).collect::<Vec<_>>()
        };
        match owner.map(|owner| string_name(self.engine_base(owner))) {
            None => {
                let settings = named(ProjectSettings::singleton().get_property_list());
                let autoloads = settings.iter().filter_map(|setting| setting.strip_prefix(AUTOLOAD));
                names.extend(autoloads.filter(|name| is_autoload(name)).map(str::to_owned));
                names.extend(self.scripts().iter().map(|class| class.name.clone()));
            }
            Some(class) if names.is_empty() && is_in_games(&class) => {
                names.extend(named(classes.class_get_method_list(&class)));
                names.extend(named(classes.class_get_signal_list(&class)));
            }
            Some(_) => {}
        }
        names
    }
}
