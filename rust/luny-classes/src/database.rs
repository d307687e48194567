//! The tables as a build asks them.

use std::f64::consts::{PI, TAU};

use luny_core::classes::{ANY, ClassDatabase, Global, Member, Parameter, Signature};

use crate::api::{self, MethodInfo, Named};

/// The constants that GDScript adds to Godot's.
const NUMBERS: [(&str, f64); 4] = [("PI", PI), ("TAU", TAU), ("INF", f64::INFINITY), ("NAN", f64::NAN)];

/// The types of Godot that are one type in a script.
const ALIKE: [[&str; 2]; 4] =
    [["float", "int"], ["String", "StringName"], ["Vector2", "Vector2i"], ["Vector3", "Vector3i"]];

/// The global functions outside mathematics that only compute a result.
const PURE: [&str; 12] = [
    "error_string",
    "hash",
    "is_instance_id_valid",
    "is_instance_valid",
    "is_same",
    "instance_from_id",
    "rand_from_seed",
    "rid_from_int64",
    "type_convert",
    "type_string",
    "typeof",
    "weakref",
];

/// What every Godot that Luny supports has.
#[derive(Clone, Copy, Debug, Default)]
pub struct GodotClasses;

/// The built-in type `name`, followed by the other type of Godot that a script cannot tell from it.
pub fn forms_of(name: &str) -> impl Iterator<Item = &str> {
    let alike = ALIKE.iter().filter(move |pair| pair.contains(&name)).flatten().copied();
    [name].into_iter().chain(alike.filter(move |other| *other != name))
}

fn type_name(in_table: &str) -> String {
    match in_table.split_once(':') {
        Some((_, class)) => class,
        None if in_table.ends_with('*') => "int",
        None => in_table,
    }
    .to_owned()
}

fn signature(method: MethodInfo) -> Signature {
    let parameter = |parameter: &api::ParameterInfo| Parameter {
        name: parameter.name.to_owned(),
        type_name: type_name(parameter.type_name),
    };
    Signature {
        parameters: method.parameters.iter().map(parameter).collect(),
        required: method.required(),
        takes_more: method.is_vararg,
        result: type_name(method.result),
        is_const: method.is_const,
        is_static: method.is_static,
    }
}

/// Godot calls a method const also if it calls a function that it is given, or draws a random number.
fn built_in_signature(method: MethodInfo) -> Signature {
    let runs_code =
        matches!(method.name, "call" | "callv" | "call_deferred" | "rpc" | "rpc_id" | "emit" | "pick_random")
            || method.parameters.iter().any(|parameter| parameter.type_name == "Callable");
    let is_pure = method.is_static || method.class.is_empty() && PURE.contains(&method.name);
    Signature { is_const: (method.is_const || is_pure) && !runs_code, ..signature(method) }
}

fn without_parameters(result: &str, is_static: bool) -> Member {
    let (parameters, result) = (Vec::new(), result.to_owned());
    Member::Method(Signature {
        parameters,
        required: 0,
        takes_more: false,
        result,
        is_const: false,
        is_static,
    })
}

fn named_member(owners: &[&str], name: &str) -> Option<Member> {
    api::named(owners, name).find_map(|named| match named {
        Named::Constant(type_name, value) => {
            Some(Member::Constant(type_name.to_owned(), value.map(|it| it as f64)))
        }
        Named::Enum => Some(Member::Enum),
        Named::Signal => Some(Member::Signal),
        Named::Part(type_name) => Some(Member::Property(type_name.to_owned())),
        Named::Class { .. } | Named::Singleton | Named::Type => None,
    })
}

fn can_be_made(class: &str) -> bool {
    matches!(api::named(&[""], class).last(), Some(Named::Class { is_abstract: false, .. }))
}

fn class_member(ancestry: &[&str], name: &str) -> Option<Member> {
    if let Some(property) = api::inherited_property(ancestry, name) {
        let declared = if property.type_name.contains(',') { "Resource" } else { property.type_name };
        // The inspector's type can be narrower than that of the getter, which GDScript goes by.
        return Some(Member::Property(type_name(property.getter.map_or(declared, |getter| getter.result))));
    }
    match name {
        "new" => can_be_made(ancestry[0]).then(|| without_parameters(ancestry[0], true)),
        "free" => Some(without_parameters("void", false)),
        "script" => Some(Member::Property(ANY.to_owned())),
        _ => api::inherited_method(ancestry, name).map(signature).map(Member::Method),
    }
    .or_else(|| named_member(ancestry, name))
}

impl ClassDatabase for GodotClasses {
    fn global(&self, name: &str) -> Option<Global> {
        let mut functions = api::built_ins("", name).map(built_in_signature);
        match api::named(&[""], name).last() {
            Some(Named::Class { .. }) => Some(Global::Class),
            Some(Named::Singleton) => Some(Global::Singleton { class: name.to_owned() }),
            Some(Named::Enum) if !name.contains('.') => Some(Global::Enum),
            Some(Named::Type) => Some(Global::Type(functions.collect())),
            Some(Named::Constant(_, value)) => Some(Global::Constant(value? as f64)),
            _ => match NUMBERS.iter().find(|(other, _)| *other == name) {
                Some((_, value)) => Some(Global::Constant(*value)),
                None => functions.next().map(Global::Function),
            },
        }
    }

    fn member(&self, owner: &str, name: &str) -> Option<Member> {
        let ancestry = api::ancestry(owner);
        if !ancestry.is_empty() {
            return class_member(&ancestry, name);
        }
        forms_of(owner).filter(|owner| !owner.is_empty()).find_map(|owner| {
            let method = api::built_ins(owner, name).next().map(built_in_signature);
            method.map(Member::Method).or_else(|| named_member(&[owner], name))
        })
    }

    fn base(&self, class: &str) -> Option<String> {
        match api::named(&[""], class).next()? {
            Named::Class { base, .. } => base.map(str::to_owned),
            _ => None,
        }
    }

    fn is_member_name(&self, name: &str) -> bool {
        api::is_member_name(name) || matches!(name, "free" | "script" | "new")
    }

    fn is_complete(&self, owner: &str) -> bool {
        matches!(api::named(&[""], owner).next(), Some(Named::Class { .. } | Named::Type | Named::Enum))
    }

    fn converts(&self, from: &str, to: &str) -> bool {
        let converts = |from: &str| match (from, to) {
            ("bool" | "int" | "float", "bool" | "int" | "float")
            | ("String", "NodePath" | "Color")
            | ("NodePath", "String")
            | ("int", "Color")
            | ("Rect2" | "Rect2i", "Rect2" | "Rect2i")
            | ("Vector4" | "Vector4i", "Vector4" | "Vector4i")
            | ("Quaternion" | "Basis", "Quaternion" | "Basis" | "Transform3D")
            | ("Transform2D" | "Projection", "Transform3D")
            | ("Transform3D", "Transform2D" | "Projection")
            | ("Object", "RID")
            | ("Nil", "Object") => true,
            ("Array", other) | (other, "Array")
                if other.starts_with("Packed") && other.ends_with("Array") =>
            {
                true
            }
            _ => from == to || from == ANY || to == ANY,
        };
        forms_of(from).any(converts)
    }

    fn names(&self, owner: Option<&str>) -> Vec<String> {
        let names = match owner.map(|owner| (owner, api::ancestry(owner))) {
            None => {
                let known = api::names_in(&[""]).into_iter().filter(|name| self.global(name).is_some());
                known.chain(NUMBERS.map(|(name, _)| name)).collect()
            }
            Some((owner, ancestry)) if ancestry.is_empty() => {
                api::names_in(&forms_of(owner).collect::<Vec<_>>())
            }
            Some((owner, ancestry)) => {
                let added = ["free", "script"].into_iter().chain(can_be_made(owner).then_some("new"));
                api::names_in(&ancestry).into_iter().chain(added).collect()
            }
        };
        names.into_iter().map(str::to_owned).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn method(owner: &str, name: &str) -> Signature {
        match GodotClasses.member(owner, name) {
            Some(Member::Method(signature)) => signature,
            other => panic!("{owner}.{name} is {other:?}"),
        }
    }

    #[test]
    fn global_names_have_their_kinds() {
        let global = |name| GodotClasses.global(name);
        assert_eq!(global("KEY_A"), Some(Global::Constant(65.0)));
        assert_eq!((global("Key"), GodotClasses.member("Key", "OK")), (Some(Global::Enum), None));
        assert_eq!(global("TAU"), Some(Global::Constant(TAU)));
        assert_eq!(global("AStarGrid2D"), Some(Global::Class));
        assert_eq!(global("Input"), Some(Global::Singleton { class: "Input".to_owned() }));
        assert!(matches!(global("Rect2"), Some(Global::Type(all)) if all.len() == 5));
        assert!(matches!(global("atan2"), Some(Global::Function(it)) if it.is_const && it.required == 2));
        assert!(matches!(global("randf"), Some(Global::Function(it)) if !it.is_const));
        assert!(matches!(global("range"), Some(Global::Function(it)) if it.required == 1));
        assert_eq!([global("EditorPlugin"), global("move_and_slide"), global("")], [None, None, None]);
    }

    #[test]
    fn members_are_inherited() {
        let member = |name| GodotClasses.member("CharacterBody2D", name);
        assert_eq!(member("position"), Some(Member::Property("Vector2".to_owned())));
        assert_eq!(member("material"), Some(Member::Property("Material".to_owned())));
        assert_eq!(member("ready"), Some(Member::Signal));
        assert_eq!(member("ProcessMode"), Some(Member::Enum));
        assert_eq!(member("PROCESS_MODE_ALWAYS"), Some(Member::Constant("int".to_owned(), Some(3.0))));
        assert_eq!(member("flip_h"), None);
        let add_child = method("Sprite2D", "add_child");
        assert_eq!((add_child.required, add_child.parameters[0].type_name.as_str()), (1, "Node"));
        assert!(method("JSON", "parse_string").is_static);
        assert_eq!(method("Timer", "new").result, "Timer");
        assert_eq!(
            [GodotClasses.member("CanvasItem", "new"), GodotClasses.member("OS", "new")],
            [None, None]
        );
    }

    #[test]
    fn a_vector_has_the_methods_of_both_its_forms() {
        assert_eq!(method("Vector2", "clampi").result, "Vector2i");
        assert_eq!(method("Vector2i", "normalized").result, "Vector2");
        assert!(method("Array", "has").is_const && !method("Array", "map").is_const);
    }

    #[test]
    fn every_listed_name_is_found() {
        for owner in ["Button", "Vector3", "String", "Color"] {
            let names = GodotClasses.names(Some(owner));
            assert!(names.len() > 50, "{owner}");
            for name in names {
                assert!(GodotClasses.member(owner, &name).is_some(), "{owner}.{name}");
            }
        }
    }
}
