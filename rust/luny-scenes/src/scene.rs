//! What the sections of a scene or resource mean for the check.

use luny_classes::GodotClasses;
use luny_core::classes::ClassDatabase;
use luny_lang::project::{Override, SceneFile, SceneNode};

use crate::resources::Resources;
use crate::text::{self, Damage, Section, Value};
use crate::{Files, clips};

const BEHAVIOUR: &str = "LunyBehaviour";
/// What Godot's classes store without a slash in the name, and do not list as properties.
const UNLISTED: [&str; 11] = [
    "layout_mode",
    "anchors_preset",
    "libraries",
    "blend_times",
    "unique_name_in_owner",
    "editor_description",
    "data",
    "baked_meshes",
    "pinned_points",
    "format",
    "tile_map_data",
];

/// What one scene or resource holds.
#[derive(Debug, Default)]
pub struct Contents {
    /// Its nodes and names.
    pub scene: SceneFile,
    /// The scripts that are written in it.
    pub scripts: Vec<BuiltIn>,
}

/// A script that is written in a scene or resource.
#[derive(Debug)]
pub struct BuiltIn {
    /// Its path as a resource.
    pub path: String,
    /// The path of the first node that has it.
    pub node: Option<String>,
    /// Whether it is Luny's, and not GDScript.
    pub is_luny: bool,
    /// Its text.
    pub source: String,
}

/// Reads the text of the scene or resource at `path`.
pub fn read_scene(path: &str, text: &str, files: &dyn Files) -> Result<Contents, Damage> {
    read_sections(path, &text::parse(text)?, files)
}

/// The same from its sections, for a file that is not text.
pub fn read_sections(path: &str, sections: &[Section], files: &dyn Files) -> Result<Contents, Damage> {
    let fail = |line, reason: &str| Err(Damage { line, reason: reason.to_owned() });
    let (header, main) = match sections.first() {
        Some(header) if header.tag == "gd_scene" => (header, "node"),
        Some(header) if header.tag == "gd_resource" => (header, "resource"),
        _ => return fail(1, "this is no scene or resource"),
    };
    let resources = Resources::of(path, sections, files)?;
    if sections.iter().all(|section| section.tag != main) {
        return fail(
            sections.last().map_or(1, |last| last.line),
            &format!("the file ends before its {main}"),
        );
    }
    let mut contents = Contents::default();
    let name = path.rsplit('/').next().unwrap_or(path);
    contents.scene.is_started = name.starts_with("test_") && name.ends_with(".tscn");
    for section in sections {
        contents.add_names(section, &resources);
        match (section.tag.as_str(), section.text("id")) {
            ("node", _) if !contents.scene.nodes.is_empty() && section.text("parent").is_none() => {
                return fail(section.line, "this node has no parent, and is not the first");
            }
            ("node", _) => contents.add_node(section, &resources),
            ("sub_resource", Some(id)) => {
                contents.add_script(format!("{path}::{id}"), section.text("type"), section)
            }
            ("resource", _) => {
                contents.scene.clips =
                    header.text("type").and_then(|class| clips::in_resource(class, section));
                contents.add_script(path.to_owned(), header.text("type"), section);
            }
            _ => {}
        }
    }
    Ok(contents)
}

impl Contents {
    fn add_script(&mut self, path: String, class: Option<&str>, section: &Section) {
        let source = ["source", "script/source"].into_iter().find_map(|name| section.property(name)?.text());
        if let Some(class @ ("LunyScript" | "GDScript")) = class {
            let source = source.unwrap_or_default().to_owned();
            self.scripts.push(BuiltIn { path, node: None, is_luny: class == "LunyScript", source });
        }
    }

    /// Takes what code may get hold of: files in properties, and the names in connections and animations.
    fn add_names(&mut self, section: &Section, resources: &Resources) {
        let scene = &mut self.scene;
        let mut take_strings = |value: &Value| {
            value.each(&mut |part| {
                scene.strings.extend(part.text().and_then(|it| it.rsplit(':').next()).map(str::to_owned))
            });
        };
        if section.tag == "connection" {
            ["method", "binds"]
                .into_iter()
                .filter_map(|name| section.field(name))
                .for_each(&mut take_strings);
        }
        for property in &section.properties {
            match (property.name.strip_prefix("tracks/"), property.value.get("values")) {
                (Some(name), _)
                    if name.ends_with("/path")
                        && property.value.text().is_some_and(|it| it.contains(':')) =>
                {
                    take_strings(&property.value);
                }
                (Some(_), Some(Value::List(keys))) => {
                    let calls = keys.iter().flat_map(|key| [key.get("method"), key.get("args")]);
                    calls.flatten().for_each(&mut take_strings);
                }
                _ => {}
            }
        }
        scene.held.extend(section.text("instance_placeholder").map(str::to_owned));
        let is_attached = |name: &str| matches!(name, "script" | "luny_script") && section.tag == "node";
        for property in section.properties.iter().filter(|property| !is_attached(&property.name)) {
            property.value.each(&mut |part| {
                let path = part.text().filter(|text| text.contains("://")).map(str::to_owned);
                let is_held = |path: &String| {
                    [".tscn", ".scn", ".luny"].iter().any(|end| path.ends_with(end))
                        || path.starts_with("uid://")
                        || resources.section(part).is_some_and(|it| it.text("type") == Some("LunyScript"))
                };
                scene.held.extend(path.or_else(|| resources.path(part)).filter(is_held));
            });
        }
    }

    fn add_node(&mut self, section: &Section, resources: &Resources) {
        let owned = |name| section.text(name).map(str::to_owned);
        let script = |name| section.property(name).map(|script| resources.path(script).unwrap_or_default());
        let mut groups = Vec::new();
        if let Some(written) = section.field("groups") {
            written.each(&mut |group| groups.extend(group.text().map(str::to_owned)));
        }
        let is_foreign = |class: &str| class != BEHAVIOUR && !GodotClasses.is_complete(class);
        let pattern =
            ["input_pattern", "luny/input_pattern"].into_iter().find_map(|name| section.property(name));
        let node = SceneNode {
            name: owned("name").unwrap_or_default(),
            parent: owned("parent"),
            class: owned("type"),
            instance: section.field("instance").and_then(|scene| resources.path(scene)),
            is_opaque: section.text("type").is_some_and(is_foreign)
                || section.field("instance_placeholder").is_some(),
            is_unique: section.property("unique_name_in_owner") == Some(&Value::Bool(true)),
            groups,
            script: script("script"),
            behaviour: script("luny_script"),
            overrides: overrides(section),
            clips: clips::of_node(section, resources),
            input_pattern: pattern.and_then(Value::text).map(str::to_owned),
        };
        let is_its =
            |path: &String| [&node.script, &node.behaviour].iter().any(|own| own.as_ref() == Some(path));
        for script in self.scripts.iter_mut().filter(|script| script.node.is_none() && is_its(&script.path)) {
            script.node = Some(match node.parent.as_deref() {
                None => ".".to_owned(),
                Some(".") => node.name.clone(),
                Some(parent) => format!("{parent}/{}", node.name),
            });
        }
        self.scene.nodes.push(node);
    }
}

fn overrides(section: &Section) -> Vec<Override> {
    // Godot writes a class's properties before `script`, and the script's after it.
    let first_of_script = section.properties.iter().position(|it| it.name == "script").map_or(0, |at| at + 1);
    let is_own = section.property("luny_script").is_none() && section.text("type") != Some(BEHAVIOUR);
    let mut found = Vec::new();
    for (position, property) in section.properties.iter().enumerate() {
        let (name, line) = (property.name.as_str(), property.line);
        let text = || property.value.text().map(str::to_owned);
        if let Some(name) = name.strip_prefix("vars/") {
            // An export that has the name of one of the class's properties is stored like this too.
            let is_of_behaviour = section.property("script").is_none() || !is_own;
            found.push(Override { name: name.to_owned(), is_of_behaviour, text: text(), line });
        } else if is_own && position >= first_of_script && !name.contains('/') && !UNLISTED.contains(&name) {
            found.push(Override { name: name.to_owned(), is_of_behaviour: false, text: text(), line });
        }
    }
    found
}
