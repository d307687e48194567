//! The ids by which a file refers to resources.

use luny_lang::import_path;
use rustc_hash::FxHashMap;

use crate::Files;
use crate::text::{Damage, Section, Value};

/// What the ids in one file stand for.
pub(crate) struct Resources<'a> {
    file: &'a str,
    external: FxHashMap<&'a str, String>,
    internal: FxHashMap<&'a str, &'a Section>,
}

impl<'a> Resources<'a> {
    pub fn of(file: &'a str, sections: &'a [Section], files: &dyn Files) -> Result<Self, Damage> {
        let mut resources = Self { file, external: FxHashMap::default(), internal: FxHashMap::default() };
        for section in sections {
            let fail = |reason: String| Damage { line: section.line, reason };
            let text = |name| section.text(name).ok_or_else(|| fail(format!("this section has no `{name}`")));
            match section.tag.as_str() {
                "ext_resource" => {
                    let written = import_path(file, text("path")?);
                    let path = files.locate(section.text("uid"), &written);
                    resources.external.insert(
                        text("id")?,
                        path.ok_or_else(|| fail(format!("{}{written}", Damage::MISSING)))?,
                    );
                }
                "sub_resource" if !files.has_class(text("type")?) => {
                    return Err(fail(format!("there is no class {}", text("type")?)));
                }
                "sub_resource" => _ = resources.internal.insert(text("id")?, section),
                "node" => _ = text("name")?,
                "gd_scene" | "gd_resource" | "resource" | "connection" | "editable" => {}
                other => return Err(fail(format!("there is no section `{other}`"))),
            }
            resources.check_ids(section)?;
        }
        Ok(resources)
    }

    fn check_ids(&self, section: &Section) -> Result<(), Damage> {
        let fields = section.fields.iter().map(|(_, value)| (value, section.line));
        for (value, line) in fields.chain(section.properties.iter().map(|it| (&it.value, it.line))) {
            let mut unknown = None;
            value.each(&mut |part| match part {
                Value::External(id) if !self.external.contains_key(id.as_str()) => unknown = Some(id),
                Value::Internal(id) if !self.internal.contains_key(id.as_str()) => unknown = Some(id),
                _ => {}
            });
            if let Some(id) = unknown {
                return Err(Damage { line, reason: format!("no resource above has the id \"{id}\"") });
            }
        }
        Ok(())
    }

    pub fn path(&self, value: &Value) -> Option<String> {
        match value {
            Value::External(id) => self.external.get(id.as_str()).cloned(),
            Value::Internal(id) => Some(format!("{}::{id}", self.file)),
            _ => None,
        }
    }

    pub fn section(&self, value: &Value) -> Option<&'a Section> {
        if let Value::Internal(id) = value { self.internal.get(id.as_str()).copied() } else { None }
    }
}
