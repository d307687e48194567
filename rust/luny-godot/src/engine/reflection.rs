//! The declared types of properties and parameters, so that a script's mistake is refused before Godot sees it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use godot::register::info::{MethodFlags, PropertyUsageFlags};
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{Text, Value, suggest};
use rustc_hash::FxHashMap;

use super::handles;
use super::values::{Declared, type_named};

/// A description this many frames old is read again when it refuses something: its script may have been edited.
const FRESH_FRAMES: u64 = 60;

/// What an object can lack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Member {
    Property,
    Method,
    Signal,
}

type ClassAndScript = (GString, Option<InstanceId>);

struct Signature {
    parameters: Vec<Declared>,
    required: usize,
    takes_more: bool,
}

/// An engine class together with one script or none.
#[derive(Default)]
struct Class {
    frame: u64,
    properties: OnceCell<FxHashMap<StringName, Declared>>,
    methods: OnceCell<FxHashMap<StringName, Signature>>,
    /// Finding the nearest name is slow, and thousands of instances may make one mistake in every frame.
    hints: RefCell<FxHashMap<(Member, String), String>>,
}

#[derive(Default)]
pub(super) struct Reflection(RefCell<FxHashMap<ClassAndScript, Rc<Class>>>);

impl Reflection {
    fn class(&self, object: &Gd<Object>, must_be_fresh: bool) -> Rc<Class> {
        let key = (object.get_class(), object.get_script().map(|script| script.instance_id_unchecked()));
        let frame = || Engine::singleton().get_process_frames();
        let new = || Rc::new(Class { frame: frame(), ..Class::default() });
        let (has_script, mut classes) = (key.1.is_some(), self.0.borrow_mut());
        let class = classes.entry(key).or_insert_with(new);
        if must_be_fresh && has_script && frame() - class.frame > FRESH_FRAMES {
            *class = new();
        }
        class.clone()
    }

    /// `value` as the declared type of a property. `None` if it has none, or is not known to exist.
    pub fn property_value(
        &self,
        object: &Gd<Object>,
        name: &StringName,
        value: &Value,
    ) -> Option<Result<Variant, String>> {
        let convert = |must_be_fresh| {
            let class = self.class(object, must_be_fresh);
            Some(filled(&class.properties, || properties_of(object)).get(name)?.convert(value))
        };
        match convert(false)? {
            Err(_) => convert(true),
            converted => Some(converted),
        }
    }

    /// `arguments` as the declared types of a method's parameters.
    pub fn arguments(
        &self,
        object: &Gd<Object>,
        method: &Text,
        arguments: &[Value],
    ) -> EngineResult<Vec<Variant>> {
        let convert = |must_be_fresh| {
            let class = self.class(object, must_be_fresh);
            let anything = Signature { parameters: Vec::new(), required: 0, takes_more: true };
            let methods = filled(&class.methods, || methods_of(object));
            methods.get(handles::name(method)).unwrap_or(&anything).convert(method, arguments)
        };
        convert(false).or_else(|_| convert(true))
    }

    /// The error for a member that `object` lacks, with the nearest name.
    pub fn missing(&self, object: &Gd<Object>, member: Member, name: &str) -> EngineError {
        let (noun, list): (_, fn(&Object) -> Array<VarDictionary>) = match member {
            Member::Property => ("property", Object::get_property_list),
            Member::Method => ("method", Object::get_method_list),
            Member::Signal => ("signal", Object::get_signal_list),
        };
        let (class, key) = (self.class(object, false), (member, name.to_owned()));
        let known = class.hints.borrow().get(&key).cloned();
        let (described, members) = (handles::describe(object), known.is_none().then(|| list(object)));
        let hint = known.unwrap_or_else(|| {
            let members = members.iter().flat_map(Array::iter_shared).filter(|member| !is_heading(member));
            let nearest = suggest::nearest(name, members.map(|member| member.get_or_nil("name").to_string()));
            nearest.map(|nearest| format!("; did you mean \"{nearest}\"?")).unwrap_or_default()
        });
        let error = EngineError::new(format!("{described} has no {noun} \"{name}\"{hint}"));
        class.hints.borrow_mut().insert(key, hint);
        error
    }
}

/// `get_or_init` that tolerates re-entry: listing properties can run the game's code.
fn filled<T>(cell: &OnceCell<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}

impl Signature {
    fn convert(&self, method: &str, arguments: &[Value]) -> EngineResult<Vec<Variant>> {
        let (least, most, given) = (self.required, self.parameters.len(), arguments.len());
        if given < least || (given > most && !self.takes_more) {
            let count = match self.takes_more {
                true => format!("at least {least}"),
                false if least == most => most.to_string(),
                false => format!("{least} to {most}"),
            };
            let plural = if count == "1" || count == "at least 1" { "" } else { "s" };
            return Err(EngineError::new(format!(
                "\"{method}\" takes {count} argument{plural}, not {given}"
            )));
        }
        let anything = Declared::of_kind(VariantType::NIL);
        let convert = |(index, argument): (usize, &Value)| {
            let converted = self.parameters.get(index).unwrap_or(&anything).convert(argument);
            converted.map_err(|reason| {
                EngineError::new(format!("argument {} of \"{method}\" {reason}", index + 1))
            })
        };
        arguments.iter().enumerate().map(convert).collect()
    }
}

fn field<T: FromGodot + Default>(entry: &VarDictionary, key: &str) -> T {
    entry.get_or_nil(key).try_to_relaxed().unwrap_or_default()
}

fn is_heading(entry: &VarDictionary) -> bool {
    let headings = PropertyUsageFlags::CATEGORY | PropertyUsageFlags::GROUP | PropertyUsageFlags::SUBGROUP;
    field::<i64>(entry, "usage").cast_unsigned() & headings.ord() != 0
}

fn declared(entry: &VarDictionary) -> Declared {
    let kind = VariantType::from_ord(field(entry, "type"));
    let item =
        (kind == VariantType::ARRAY).then(|| item_type(&field::<String>(entry, "hint_string"))).flatten();
    Declared {
        kind,
        classes: engine_classes(&field::<String>(entry, "class_name")).unwrap_or_default(),
        item: item.map(Box::new),
    }
}

/// The classes in a list such as `Texture2D,-AtlasTexture`. `None` if one is a script's, which Godot checks.
fn engine_classes(list: &str) -> Option<Vec<String>> {
    let allowed = list.split(',').filter(|name| !name.starts_with('-'));
    allowed.map(|name| ClassDb::singleton().class_exists(name).then(|| name.to_owned())).collect()
}

/// The hint of a typed array is the name of its items' type, or for an exported one `type/hint:class`.
fn item_type(hint: &str) -> Option<Declared> {
    let name = Some(hint.rsplit(':').next()?).filter(|_| !hint.is_empty())?;
    let number = hint.split(['/', ':']).next()?.parse().ok().map(VariantType::from_ord);
    match (number.or_else(|| type_named(name)), engine_classes(name)) {
        (None | Some(VariantType::OBJECT), classes) => {
            Some(Declared { kind: VariantType::OBJECT, classes: classes?, item: None })
        }
        (Some(kind), _) => Some(Declared::of_kind(kind)),
    }
}

fn properties_of(object: &Gd<Object>) -> FxHashMap<StringName, Declared> {
    let entries = object.get_property_list();
    let typed = entries.iter_shared().filter(|entry| !is_heading(entry));
    let named = typed.map(|entry| (field::<StringName>(&entry, "name"), declared(&entry)));
    // A name with a slash belongs to one instance, such as a shader's parameter.
    named.filter(|(name, _)| !name.contains("/")).collect()
}

fn methods_of(object: &Gd<Object>) -> FxHashMap<StringName, Signature> {
    let list = |entry: &VarDictionary, key: &str| entry.get_or_nil(key).try_to::<AnyArray>().ok();
    let describe = |entry: VarDictionary| {
        let parameters = list(&entry, "args");
        let parameters = parameters.iter().flat_map(AnyArray::iter_shared);
        let parameters: Vec<_> =
            parameters.map(|parameter| declared(&parameter.try_to().unwrap_or_default())).collect();
        let optional = list(&entry, "default_args").map_or(0, |defaults| defaults.len());
        let takes_more = field::<i64>(&entry, "flags").cast_unsigned() & MethodFlags::VARARG.ord() != 0;
        let required = parameters.len().saturating_sub(optional);
        (field(&entry, "name"), Signature { parameters, required, takes_more })
    };
    let mut methods: FxHashMap<_, _> = object.get_method_list().iter_shared().map(describe).collect();
    // A script lists its own methods before those that they override, and Godot calls the first.
    let scripted = object.get_script().map(|script| script.get_script_method_list()).unwrap_or_default();
    methods.extend(scripted.iter_shared().map(describe).collect::<Vec<_>>().into_iter().rev());
    methods
}
