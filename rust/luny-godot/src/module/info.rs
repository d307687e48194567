//! Reads what `_get_info` returns.

use godot::prelude::*;
use luny_core::module::{Dependency, DependencyKind, ModuleInfo, Version};
use luny_core::suggest;

use crate::engine::values::type_name;

const KINDS: [(&str, DependencyKind); 3] =
    [("hard", DependencyKind::Hard), ("soft", DependencyKind::Soft), ("event", DependencyKind::EventBased)];

/// The description of the class `class`. An error goes on from "_get_info()".
pub(super) fn parse(class: &str, returned: &Variant) -> Result<ModuleInfo, String> {
    let keys = ["id", "name", "version", "description", "priority", "dependencies"];
    let entries = Entries::of("its result", returned, &keys)?;
    let mut info = ModuleInfo::new(entries.id()?.unwrap_or_else(|| class.to_owned()));
    info.name = entries.text("name")?.unwrap_or_else(|| class.to_owned());
    info.version = entries.version("version")?.unwrap_or(info.version);
    info.description = entries.text("description")?.unwrap_or_default();
    info.priority = entries.typed("priority", "an int")?.unwrap_or_default();
    let dependencies: Option<AnyArray> = entries.typed("dependencies", "an Array")?;
    info.dependencies =
        dependencies.iter().flat_map(AnyArray::iter_shared).map(dependency).collect::<Result<_, _>>()?;
    Ok(info)
}

fn dependency(entry: Variant) -> Result<Dependency, String> {
    let entries = Entries::of("a dependency", &entry, &["id", "kind", "min_version"])?;
    let id = entries.id()?.ok_or("a dependency has no \"id\"")?;
    let kind = entries.text("kind")?.unwrap_or_else(|| "hard".to_owned());
    let Some((_, known)) = KINDS.iter().find(|(name, _)| *name == kind) else {
        return Err(format!(
            "the dependency \"{id}\" has the kind \"{kind}\", not \"hard\", \"soft\" or \"event\""
        ));
    };
    let mut dependency = Dependency::new(id, *known);
    dependency.min_version = entries.version("min_version")?;
    Ok(dependency)
}

struct Entries(AnyDictionary);

impl Entries {
    fn of(subject: &str, variant: &Variant, keys: &[&str]) -> Result<Self, String> {
        let Ok(entries) = variant.try_to::<AnyDictionary>() else {
            return Err(format!("{subject} must be a Dictionary, not {}", type_name(variant.get_type())));
        };
        match entries.keys_shared().map(|key| key.to_string()).find(|key| !keys.contains(&key.as_str())) {
            Some(key) => Err(format!("{subject} has the unknown key \"{key}\"{}", suggest::hint(&key, keys))),
            None => Ok(Self(entries)),
        }
    }

    fn typed<T: FromGodot>(&self, key: &str, expected: &str) -> Result<Option<T>, String> {
        let Some(value) = self.0.get(key) else { return Ok(None) };
        let value =
            if value.get_type() == VariantType::STRING_NAME { value.stringify().to_variant() } else { value };
        value
            .try_to()
            .map(Some)
            .map_err(|_| format!("\"{key}\" must be {expected}, not {}", type_name(value.get_type())))
    }

    fn text(&self, key: &str) -> Result<Option<String>, String> {
        self.typed(key, "a String")
    }

    fn id(&self) -> Result<Option<String>, String> {
        match self.text("id")? {
            Some(id) if id.trim().is_empty() => Err("\"id\" is empty".to_owned()),
            id => Ok(id),
        }
    }

    fn version(&self, key: &str) -> Result<Option<Version>, String> {
        let parse = |text: String| {
            text.parse().map_err(|_| format!("\"{key}\" must be like \"1.2.0\", not \"{text}\""))
        };
        self.text(key)?.map(parse).transpose()
    }
}
