//! What a function takes, from the class table or from Godot's description of it.

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::MethodFlags;
use luny_core::Value;
use luny_core::engine::{EngineError, EngineResult};
use smallvec::SmallVec;

use super::api::MethodInfo;
use super::declared::Declared;
use super::project;
use super::values::type_named;

pub(super) type Arguments = SmallVec<[Variant; 4]>;

pub(super) struct Signature {
    parameters: Vec<Declared>,
    pub required: usize,
    takes_more: bool,
    /// Mathematics does. In a node an infinity or a NaN would spread.
    takes_any_float: bool,
}

impl Signature {
    pub fn anything() -> Self {
        Self { parameters: Vec::new(), required: 0, takes_more: true, takes_any_float: false }
    }

    pub fn of_method(info: &MethodInfo) -> Self {
        let parameters =
            info.parameters.iter().map(|parameter| Declared::in_table(parameter.type_name)).collect();
        Self { parameters, required: info.required(), takes_more: info.is_vararg, takes_any_float: false }
    }

    pub fn of_built_in(info: &MethodInfo) -> Self {
        Self { takes_any_float: true, ..Self::of_method(info) }
    }

    /// From an entry of a method list.
    pub fn declared_by(entry: &VarDictionary) -> Self {
        let list = |key: &str| entry.get_or_nil(key).try_to::<AnyArray>().ok();
        let parameters = list("args");
        let parameters = parameters.iter().flat_map(AnyArray::iter_shared);
        let parameters: Vec<_> =
            parameters.map(|parameter| declared(&parameter.try_to().unwrap_or_default())).collect();
        let optional = list("default_args").map_or(0, |defaults| defaults.len());
        let takes_more = field::<i64>(entry, "flags").cast_unsigned() & MethodFlags::VARARG.ord() != 0;
        let required = parameters.len().saturating_sub(optional);
        Self { parameters, required, takes_more, takes_any_float: false }
    }

    pub fn takes_colour(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.kind == VariantType::COLOR)
    }

    /// `arguments` as the types of the parameters, if they fit.
    pub fn try_convert(&self, arguments: &[Value]) -> Option<Arguments> {
        self.convert("", arguments).ok()
    }

    /// Like [`try_convert`](Self::try_convert), with an error that names `method`.
    pub fn convert(&self, method: &str, arguments: &[Value]) -> EngineResult<Arguments> {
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
        let mut all = Arguments::new();
        for (index, argument) in arguments.iter().enumerate() {
            let declared = self.parameters.get(index).unwrap_or(&anything);
            let converted = if self.takes_any_float {
                declared.convert_any(argument)
            } else {
                declared.convert(argument)
            };
            let refuse =
                |reason| EngineError::new(format!("argument {} of \"{method}\" {reason}", index + 1));
            all.push(converted.map_err(refuse)?);
        }
        Ok(all)
    }
}

pub(crate) fn field<T: FromGodot + Default>(entry: &VarDictionary, key: &str) -> T {
    entry.get_or_nil(key).try_to_relaxed().unwrap_or_default()
}

pub(crate) fn constructor_needs_arguments(script: &Gd<godot::classes::Script>) -> bool {
    let count = |method: &VarDictionary, key| {
        method.get_or_nil(key).try_to::<AnyArray>().map_or(0, |list| list.len())
    };
    let constructor = script
        .get_script_method_list()
        .iter_shared()
        .find(|method| field::<String>(method, "name") == "_init");
    constructor.is_some_and(|method| count(&method, "args") > count(&method, "default_args"))
}

/// Whether an entry of a method list is called on its class.
pub(crate) fn is_static(method: &VarDictionary) -> bool {
    field::<i64>(method, "flags").cast_unsigned() & MethodFlags::STATIC.ord() != 0
}

/// The type in an entry of a property list, or in a parameter's.
pub(super) fn declared(entry: &VarDictionary) -> Declared {
    let (kind, hint) =
        (VariantType::from_ord(field(entry, "type")), || field::<String>(entry, "hint_string"));
    let items = match kind {
        VariantType::ARRAY => item_type(&hint()).map(|item| vec![item]),
        VariantType::DICTIONARY => {
            hint().split_once(';').and_then(|(keys, values)| Some(vec![item_type(keys)?, item_type(values)?]))
        }
        _ => None,
    };
    let classes = engine_classes(&field::<String>(entry, "class_name")).unwrap_or_default();
    Declared::new(kind, classes, items.unwrap_or_default())
}

/// The classes in a list such as `Texture2D,-AtlasTexture`. `None` if one is a script's, which Godot checks.
fn engine_classes(list: &str) -> Option<Vec<String>> {
    let allowed = list.split(',').filter(|name| !name.starts_with('-'));
    allowed.map(|name| ClassDb::singleton().class_exists(name).then(|| name.to_owned())).collect()
}

/// The hint of a typed collection is the name of its items' type, or for an exported one `type/hint:class`.
fn item_type(hint: &str) -> Option<Declared> {
    let name = Some(hint.rsplit(':').next()?).filter(|_| !hint.is_empty())?;
    let number = hint.split(['/', ':']).next()?.parse().ok().map(VariantType::from_ord);
    match number.or_else(|| type_named(name)) {
        None if name == "Variant" => Some(Declared::of_kind(VariantType::NIL)),
        None | Some(VariantType::OBJECT) => match engine_classes(name) {
            Some(classes) => Some(Declared::new(VariantType::OBJECT, classes, Vec::new())),
            // Godot writes an enum as its script's and its own name.
            None if name.contains('.') => Some(Declared::of_kind(VariantType::INT)),
            None => project::script_class(name).map(|_| Declared::of_class(name)),
        },
        Some(kind) => Some(Declared::of_kind(kind)),
    }
}
