//! The declared types of properties and parameters, so that a script's mistake is refused before Godot sees it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use godot::classes::{Engine, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use luny_core::engine::{EngineError, EngineResult};
use luny_core::{ObjectId, Text, Value, suggest};
use rustc_hash::FxHashMap;

use super::declared::Declared;
use super::handles;
use super::signatures::{Arguments, Signature, declared, field};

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

/// An engine class together with one script or none.
#[derive(Default)]
pub(super) struct Description {
    frame: u64,
    is_replaced: Cell<bool>,
    properties: OnceCell<FxHashMap<StringName, Declared>>,
    methods: OnceCell<FxHashMap<StringName, Signature>>,
    /// Finding the nearest name is slow, and thousands of instances may make one mistake in every frame.
    hints: RefCell<FxHashMap<(Member, String), String>>,
    getters: RefCell<FxHashMap<StringName, bool>>,
}

impl Description {
    /// `false` once its script has been described afresh.
    pub fn is_current(&self) -> bool {
        !self.is_replaced.get()
    }

    fn properties(&self, object: ObjectId) -> &FxHashMap<StringName, Declared> {
        filled(&self.properties, || handles::get(object).as_ref().map(properties_of).unwrap_or_default())
    }

    fn methods(&self, object: ObjectId) -> &FxHashMap<StringName, Signature> {
        filled(&self.methods, || handles::get(object).as_ref().map(methods_of).unwrap_or_default())
    }

    /// Whether `property` takes a value of any type.
    pub fn is_untyped(&self, object: ObjectId, property: &StringName) -> bool {
        self.properties(object).get(property).is_none_or(|declared| declared.kind == VariantType::NIL)
    }

    /// Whether reading `property` may run a function. Godot does not say, but GDScript calls a getter that is
    /// written in place `@name_getter`, and one that is written apart has the property's name in its own by custom.
    pub fn may_have_getter(&self, object: ObjectId, property: &Text) -> bool {
        let known = self.getters.borrow().get(handles::name(property)).copied();
        known.unwrap_or_else(|| {
            let is_getter = |(name, signature): (&StringName, &Signature)| {
                signature.required == 0 && name.to_string().contains(property.trim_start_matches('_'))
            };
            let script = handles::get::<Object>(object).and_then(|object| object.get_script());
            let methods = script.as_ref().map(script_methods_of);
            let found = methods
                .is_none_or(|all| all.contains_key(&StringName::from("_get")) || all.iter().any(is_getter));
            self.getters.borrow_mut().insert(handles::name(property).clone(), found);
            found
        })
    }
}

/// A description, with what it says of the member at one place in a script.
pub(super) struct Described {
    pub all: Rc<Description>,
    kind: OnceCell<VariantType>,
    takes_colour: OnceCell<bool>,
}

impl Described {
    pub fn new(all: Rc<Description>) -> Self {
        Self { all, kind: OnceCell::new(), takes_colour: OnceCell::new() }
    }

    /// The declared type of the property, or `NIL`.
    #[inline]
    pub fn kind(&self, object: ObjectId, property: &StringName) -> VariantType {
        *filled(&self.kind, || {
            self.all.properties(object).get(property).map_or(VariantType::NIL, |it| it.kind)
        })
    }

    /// Whether the method may have a parameter that is a colour.
    #[inline]
    pub fn takes_colour(&self, object: ObjectId, method: &StringName) -> bool {
        *filled(&self.takes_colour, || {
            self.all.methods(object).get(method).is_none_or(Signature::takes_colour)
        })
    }
}

#[derive(Default)]
pub(super) struct Reflection(RefCell<FxHashMap<ClassAndScript, Rc<Description>>>);

impl Reflection {
    fn class(&self, object: &Gd<Object>, must_be_fresh: bool) -> Rc<Description> {
        let key = (object.get_class(), object.get_script().map(|script| script.instance_id_unchecked()));
        let frame = || Engine::singleton().get_process_frames();
        let new = || Rc::new(Description { frame: frame(), ..Description::default() });
        let (has_script, mut classes) = (key.1.is_some(), self.0.borrow_mut());
        let class = classes.entry(key).or_insert_with(new);
        if must_be_fresh && has_script && frame() - class.frame > FRESH_FRAMES {
            std::mem::replace(class, new()).is_replaced.set(true);
        }
        class.clone()
    }

    pub fn describe(&self, object: &Gd<Object>) -> Rc<Description> {
        self.class(object, false)
    }

    fn describe_afresh(&self, object: ObjectId) -> Option<Rc<Description>> {
        Some(self.class(&handles::get(object)?, true))
    }

    /// `value` as the declared type of a property. `None` if it has none, or is not known to exist.
    pub fn property_value(
        &self,
        description: &Description,
        object: ObjectId,
        name: &StringName,
        value: &Value,
    ) -> Option<Result<Variant, String>> {
        let convert =
            |description: &Description| Some(description.properties(object).get(name)?.convert(value));
        match convert(description)? {
            Err(_) => convert(&*self.describe_afresh(object)?),
            converted => Some(converted),
        }
    }

    /// `arguments` as the declared types of a method's parameters.
    pub fn arguments(
        &self,
        description: &Description,
        object: ObjectId,
        method: &Text,
        arguments: &[Value],
    ) -> EngineResult<Arguments> {
        let convert = |description: &Description| {
            let anything = Signature::anything();
            description
                .methods(object)
                .get(handles::name(method))
                .unwrap_or(&anything)
                .convert(method, arguments)
        };
        convert(description)
            .or_else(|error| self.describe_afresh(object).map_or(Err(error), |fresh| convert(&fresh)))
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

fn is_heading(entry: &VarDictionary) -> bool {
    has_usage(entry, PropertyUsageFlags::CATEGORY | PropertyUsageFlags::GROUP | PropertyUsageFlags::SUBGROUP)
}

fn has_usage(entry: &VarDictionary, any_of: PropertyUsageFlags) -> bool {
    field::<i64>(entry, "usage").cast_unsigned() & any_of.ord() != 0
}

fn properties_of(object: &Gd<Object>) -> FxHashMap<StringName, Declared> {
    let (entries, of_script) =
        (object.get_property_list(), object.get_script().map(|it| it.get_property_list()));
    // Only the script itself lists its static variables.
    let statics = of_script
        .iter()
        .flat_map(Array::iter_shared)
        .filter(|entry| has_usage(entry, PropertyUsageFlags::SCRIPT_VARIABLE));
    let typed = statics.chain(entries.iter_shared()).filter(|entry| !is_heading(entry));
    let named = typed.map(|entry| (field::<StringName>(&entry, "name"), declared(&entry)));
    // A name with a slash belongs to one instance, such as a shader's parameter.
    named.filter(|(name, _)| !name.contains("/")).collect()
}

fn signature(entry: VarDictionary) -> (StringName, Signature) {
    (field(&entry, "name"), Signature::declared_by(&entry))
}

/// A script lists its own methods before those that they override, and Godot calls the first.
fn script_methods_of(script: &Gd<Script>) -> FxHashMap<StringName, Signature> {
    let methods: Vec<_> = script.get_script_method_list().iter_shared().map(signature).collect();
    methods.into_iter().rev().collect()
}

fn methods_of(object: &Gd<Object>) -> FxHashMap<StringName, Signature> {
    let mut methods: FxHashMap<_, _> = object.get_method_list().iter_shared().map(signature).collect();
    methods.extend(object.get_script().iter().flat_map(script_methods_of));
    methods
}
