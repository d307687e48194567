//! A project in memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use luny_classes::GodotClasses;
use luny_core::classes::{ClassDatabase, Global, Member};
use luny_lang::project::{Index, Settings};
use luny_scenes::{Files, REQUIREMENTS};
use luny_script::{Diagnostic, Script};

#[derive(Clone, Default)]
pub struct Project {
    /// By full path.
    pub files: BTreeMap<String, String>,
    /// Each `class_name` with what it extends.
    classes: BTreeMap<String, String>,
    pub settings: Settings,
    /// Godot's tables are slow without optimisation, and each mutation asks the same.
    names: RefCell<HashMap<String, Vec<String>>>,
    members: RefCell<HashMap<(String, String), Option<Member>>>,
}

fn word_after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(keyword)?.split_whitespace().next())
}

impl Project {
    /// Each file starts with a line `=== name`.
    pub fn parse(text: &str) -> Self {
        let file =
            |part: &str| part.split_once('\n').map(|(name, text)| (format!("res://{name}"), text.to_owned()));
        Self::of(text.split("=== ").skip(1).filter_map(file).collect())
    }

    pub fn read(root: &Path) -> Self {
        let (mut files, mut folders) = (BTreeMap::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            for entry in root.join(&folder).read_dir().unwrap().map(Result::unwrap) {
                let name = format!("{folder}{}", entry.file_name().display());
                if entry.path().is_file() {
                    files.insert(
                        format!("res://{name}"),
                        fs::read_to_string(entry.path()).unwrap_or_default(),
                    );
                } else if name != "addons" && !name.starts_with('.') {
                    folders.push(name + "/");
                }
            }
        }
        Self::of(files)
    }

    fn of(files: BTreeMap<String, String>) -> Self {
        let class = |text: &String| {
            let base = word_after(text, "extends ").unwrap_or("Node");
            Some((word_after(text, "class_name ")?.to_owned(), base.to_owned()))
        };
        let lines = files.get("res://project.godot").into_iter().flat_map(|text| text.lines());
        let settings =
            lines.filter_map(|line| line.split_once('=')).map(|(key, value)| (key, value.trim_matches('"')));
        let autoload =
            |(name, value): (&str, &str)| Some((name.to_owned(), value.strip_prefix('*')?.to_owned()));
        let settings = Settings {
            main_scene: settings
                .clone()
                .find(|(key, _)| *key == "run/main_scene")
                .map(|(_, path)| path.to_owned()),
            autoloads: settings.filter_map(autoload).collect(),
            requirements: REQUIREMENTS.to_vec(),
            ..Settings::default()
        };
        Self { classes: files.values().filter_map(class).collect(), files, settings, ..Self::default() }
    }

    pub fn index(&self) -> Index {
        let mut index = Index::default();
        index.set_settings(self.settings.clone());
        self.files.keys().for_each(|path| self.add(&mut index, path));
        index
    }

    pub fn add(&self, index: &mut Index, path: &str) {
        let text = &self.files[path];
        match path.rsplit('.').next() {
            Some("luny") => drop(index.add_script(luny_lang::build_in(path, text, self))),
            Some("gd" | "cs") => index.add_other(path, luny_scenes::read_code(path, text, self)),
            Some("tscn" | "tres") => match luny_scenes::read_scene(path, text, self) {
                Ok(contents) => {
                    index.add_scene(path, contents.scene);
                    for script in contents.scripts {
                        match script.is_luny {
                            true => drop(index.add_script(luny_lang::build_in(
                                &script.path,
                                &script.source,
                                self,
                            ))),
                            false => index
                                .add_other(&script.path, luny_scenes::read_code(path, &script.source, self)),
                        }
                    }
                }
                Err(_) => index.add_other(&format!("{path}::"), luny_scenes::read_damaged(text)),
            },
            _ => {}
        }
    }

    /// Every mistake as `file:line: code: message`.
    pub fn report(&self, index: &Index) -> Vec<String> {
        let (survey, mut lines) = (index.survey(self), Vec::new());
        for (script, found) in survey.check_all() {
            lines.extend(script.diagnostics().iter().chain(&found).map(|it| line(script, it)));
        }
        let of_scenes = survey.check_scenes().into_iter();
        lines.extend(
            of_scenes.map(|it| format!("{}:{}: {}: {}", &it.path[6..], it.line, it.code, it.message)),
        );
        lines
    }

    fn engine_class<'a>(&'a self, class: &'a str) -> &'a str {
        match self.classes.get(class) {
            Some(base) => self.engine_class(base),
            None if class == "LunyBehaviour" => "Node",
            None => class,
        }
    }
}

fn line(script: &Script, found: &Diagnostic) -> String {
    format!("{}:{}: {}: {}", &script.locate(found.span).0[6..], found.line, found.code, found.message)
}

impl luny_lang::Project for Project {
    fn read(&self, path: &str) -> Result<String, String> {
        self.files.get(path).cloned().ok_or_else(|| "there is no such file".to_owned())
    }

    fn root(&self) -> &str {
        "res://"
    }

    fn classes(&self) -> Option<&dyn ClassDatabase> {
        Some(self)
    }
}

impl Files for Project {
    fn locate(&self, _id: Option<&str>, path: &str) -> Option<String> {
        self.files.contains_key(path).then(|| path.to_owned())
    }

    fn has_class(&self, name: &str) -> bool {
        name == "LunyScript" || name == "GDScript" || GodotClasses.is_complete(name)
    }
}

/// Godot's tables, with the project's classes and what the tests use of Luny's own.
impl ClassDatabase for Project {
    fn global(&self, name: &str) -> Option<Global> {
        let is_singleton = name == "Luny" || self.settings.autoloads.iter().any(|(other, _)| other == name);
        match GodotClasses.global(name) {
            None if is_singleton => Some(Global::Singleton { class: "Node".to_owned() }),
            None if self.engine_class(name) != name => Some(Global::Class),
            global => global,
        }
    }

    fn member(&self, owner: &str, name: &str) -> Option<Member> {
        match (owner, name) {
            (_, "new") if self.classes.contains_key(owner) => Some(Member::unchecked_method(owner, true)),
            ("LunyBehaviour", "enabled" | "order" | "luny_script") => {
                Some(Member::Property("Variant".to_owned()))
            }
            ("LunyBehaviour", _) if LUNYS_METHODS.contains(&name) => {
                Some(Member::unchecked_method("Variant", false))
            }
            _ => (self.members.borrow_mut().entry((owner.to_owned(), name.to_owned())))
                .or_insert_with(|| GodotClasses.member(self.engine_class(owner), name))
                .clone(),
        }
    }

    fn is_member_name(&self, name: &str) -> bool {
        GodotClasses.is_member_name(name) || LUNYS_METHODS.contains(&name)
    }

    fn base(&self, class: &str) -> Option<String> {
        let own = self
            .classes
            .get(class)
            .cloned()
            .or_else(|| (class == "LunyBehaviour").then(|| "Node".to_owned()));
        own.or_else(|| GodotClasses.base(class))
    }

    fn is_complete(&self, owner: &str) -> bool {
        GodotClasses.is_complete(owner)
    }

    fn converts(&self, from: &str, to: &str) -> bool {
        GodotClasses.converts(from, to)
    }

    fn names(&self, owner: Option<&str>) -> Vec<String> {
        (self.names.borrow_mut().entry(owner.unwrap_or_default().to_owned()))
            .or_insert_with(|| GodotClasses.names(owner.map(|owner| self.engine_class(owner))))
            .clone()
    }
}

const LUNYS_METHODS: [&str; 14] = [
    "send",
    "broadcast",
    "get_var",
    "set_var",
    "get_global",
    "set_global",
    "get_state",
    "call_function",
    "start_coroutine",
    "save_state",
    "load_state",
    "save_game",
    "load_game",
    "set_seed",
];
