//! What a member's name means, worked out once for each place in a script and each class.
//!
//! A name in a script is one [`Text`], which keeps a [`Site`]. The site has every member of that name in the class
//! table. An object's member is that of the first class it belongs to, and the site remembers it for a few classes.
#![allow(unsafe_code)]

use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;

use godot::classes::ClassDb;
use godot::prelude::*;
use luny_core::{ObjectId, Text, Value};
use rustc_hash::FxHashMap;

use super::api::{self, Member, MethodInfo, PropertyInfo};
use super::binds::Class;
use super::class_tests::ClassTest;
use super::direct::{Call, Direct, Rooms};
use super::effects::Effect;
use super::hazards::Hazard;
use super::raw::ObjectPointer;
use super::records::{ClassKey, Known};
use super::reflection::Described;
use super::{handles, hazards};

/// A site remembers what this many classes have.
const CLASSES: usize = 8;

/// A method of the class table.
pub(super) struct NativeMethod {
    pub effect: Effect,
    direct: Option<Direct>,
}

/// A property of the class table.
pub(super) struct NativeProperty {
    /// Of writing it.
    pub effect: Effect,
    getter: Option<Direct>,
    setter: Option<Direct>,
}

/// What a line of the table becomes when an object first has it.
pub(super) trait Native: Sized {
    type Info;

    fn of(info: &Self::Info) -> Self;
}

impl Native for NativeMethod {
    type Info = MethodInfo;

    fn of(method: &MethodInfo) -> Self {
        Self { effect: Effect::of(method), direct: Direct::of(method, None) }
    }
}

impl Native for NativeProperty {
    type Info = PropertyInfo;

    fn of(property: &PropertyInfo) -> Self {
        // Such as a material, of which a property takes fewer kinds than its setter does.
        let takes_the_same = |setter: &&MethodInfo| {
            let value = setter.parameters.get(usize::from(property.index.is_some()));
            value.is_some_and(|value| value.type_name == property.type_name)
        };
        let direct = |accessor| Direct::of(accessor, property.index);
        Self {
            effect: property.setter.as_ref().map_or(Effect::Any, Effect::of),
            getter: property.getter.as_ref().and_then(direct),
            setter: property.setter.as_ref().filter(takes_the_same).and_then(direct),
        }
    }
}

/// A member of the class table, with a live object that has it. Use it before anything can run the game's code.
pub(super) struct Bound<'a, T> {
    pub member: &'a T,
    object: ObjectPointer,
}

// SAFETY, for every call below: the object belongs to the member's class, and so to those of its accessors.
impl<'a> Bound<'a, NativeMethod> {
    /// The call, if it can be made directly.
    #[inline(always)]
    pub fn call(&self, arguments: &'a [Value], rooms: &'a mut Rooms) -> Option<Call<'a>> {
        unsafe { self.member.direct.as_ref()?.prepare(self.object, arguments, rooms) }
    }
}

impl<'a> Bound<'a, NativeProperty> {
    /// The call of the getter, if it can be made directly.
    #[inline(always)]
    pub fn get(&self, rooms: &'a mut Rooms) -> Option<Call<'a>> {
        unsafe { self.member.getter.as_ref()?.prepare(self.object, &[], rooms) }
    }

    /// The call of the setter, if it can be made directly.
    #[inline(always)]
    pub fn set(&self, value: &'a Value, rooms: &'a mut Rooms) -> Option<Call<'a>> {
        unsafe { self.member.setter.as_ref()?.prepare(self.object, std::slice::from_ref(value), rooms) }
    }
}

struct Candidate<T: Native> {
    class: Class,
    line: Member<T::Info>,
    member: OnceCell<T>,
}

type Candidates<T> = Rc<[Candidate<T>]>;

/// The members that have one name.
struct Namesakes<T: Native> {
    /// What the latest classes have. Each member lies in `all`.
    resolved: [Cell<(ClassKey, Option<NonNull<T>>)>; CLASSES],
    all: OnceCell<Candidates<T>>,
}

impl<T: Native> Namesakes<T> {
    fn new() -> Self {
        Self { resolved: Default::default(), all: OnceCell::new() }
    }

    #[inline(always)]
    fn find(&self, object: Known, all: impl FnOnce() -> Candidates<T>) -> Option<Bound<'_, T>> {
        let (class, member) = self.resolved[object.class().slot_among(CLASSES)].get();
        let member = if class == object.class() { member } else { self.resolve(object, all) }?;
        // SAFETY: `all` is never replaced, and neither is a member in it.
        Some(Bound { member: unsafe { member.as_ref() }, object: object.pointer })
    }

    #[cold]
    #[inline(never)]
    fn resolve(&self, object: Known, all: impl FnOnce() -> Candidates<T>) -> Option<NonNull<T>> {
        let found =
            self.all.get_or_init(all).iter().find(|candidate| candidate.class.includes(object.pointer));
        let member = found.map(|found| NonNull::from(found.member.get_or_init(|| T::of(&found.line.info))));
        self.resolved[object.class().slot_among(CLASSES)].set((object.class(), member));
        member
    }
}

/// The part of the class table that has been asked for, which all sites of one name share.
struct Shelf<T: Native>(RefCell<FxHashMap<Box<str>, Candidates<T>>>);

impl<T: Native> Default for Shelf<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Native> Shelf<T> {
    fn namesakes<I: Iterator<Item = Member<T::Info>>>(
        &self,
        name: &str,
        lines: impl FnOnce() -> I,
    ) -> Candidates<T> {
        let known = self.0.borrow().get(name).cloned();
        known.unwrap_or_else(|| {
            let candidate = |line: Member<T::Info>| Candidate {
                class: Class::of(line.class),
                line,
                member: OnceCell::new(),
            };
            let all: Rc<[_]> = lines().map(candidate).collect();
            // Names can be computed, so only those of the table are kept.
            if !all.is_empty() {
                self.0.borrow_mut().insert(name.into(), all.clone());
            }
            all
        })
    }
}

#[derive(Default)]
pub(super) struct Natives {
    methods: Shelf<NativeMethod>,
    properties: Shelf<NativeProperty>,
}

/// What follows the first name of a property's path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rest {
    Nothing,
    /// X, Y or Z of a vector, by its number.
    Axis(usize),
    /// Red, green, blue or alpha of a colour, by its number.
    Channel(usize),
    Other,
}

/// An object's script and class, which declare its members.
pub(super) type Declarer = (Option<ObjectId>, ClassKey);

pub(super) struct Site {
    methods: Namesakes<NativeMethod>,
    properties: Namesakes<NativeProperty>,
    /// Whether the latest classes have a method of this name in the running Godot.
    class_has_method: [Cell<(ClassKey, bool)>; CLASSES],
    /// Whether a node of the latest classes that has no script has any member of this name.
    node_has_member: [Cell<(ClassKey, bool)>; CLASSES],
    pub rest: Rest,
    /// How a method of this name can crash the game.
    pub hazard: Option<(Class, Hazard)>,
    /// The latest that was found to have a signal of this name.
    pub declarer_of_signal: Cell<Option<Declarer>>,
    pub class_test: OnceCell<ClassTest>,
    /// What described the member in the latest dynamic call.
    pub description: RefCell<Option<(Declarer, Rc<Described>)>>,
}

impl Site {
    #[inline(always)]
    pub fn of(name: &Text) -> &Self {
        handles::site(name)
    }

    pub fn new(name: &Text) -> Self {
        let number = |rest: &str, names: &[&str]| names.iter().position(|name| *name == rest);
        let rest = name.split_once(':').map_or(Rest::Nothing, |(_, rest)| {
            let axis = number(rest, &["x", "y", "z"]).map(Rest::Axis);
            axis.or(number(rest, &["r", "g", "b", "a"]).map(Rest::Channel)).unwrap_or(Rest::Other)
        });
        Self {
            methods: Namesakes::new(),
            properties: Namesakes::new(),
            class_has_method: Default::default(),
            node_has_member: Default::default(),
            rest,
            hazard: hazards::hazard(name).map(|(class, hazard)| (Class::of(class), hazard)),
            declarer_of_signal: Cell::new(None),
            class_test: OnceCell::new(),
            description: RefCell::default(),
        }
    }

    /// The table's method `name` of a live object.
    #[inline(always)]
    pub fn method(&self, natives: &Natives, name: &Text, object: Known) -> Option<Bound<'_, NativeMethod>> {
        self.methods.find(object, move || natives.methods.namesakes(name, || api::methods(name)))
    }

    /// Whether the object's class has the method, also if the table does not: it may be newer, or an extension's.
    #[inline(always)]
    pub fn is_class_method(&self, name: &Text, object: Known) -> bool {
        match self.class_has_method[object.class().slot_among(CLASSES)].get() {
            (class, answer) if class == object.class() => answer,
            _ => self.ask_class(name, object),
        }
    }

    /// Whether a node without a script has a member of this name. `ask` finds out, once for its class.
    #[inline(always)]
    pub fn is_node_member(&self, node: Known, ask: impl FnOnce() -> bool) -> bool {
        let (class, slot) = (node.class(), &self.node_has_member[node.class().slot_among(CLASSES)]);
        if slot.get().0 != class {
            slot.set((class, ask()));
        }
        slot.get().1
    }

    #[cold]
    fn ask_class(&self, name: &Text, object: Known) -> bool {
        let answer = handles::get::<Object>(object.id()).is_none_or(|object| {
            ClassDb::singleton().class_has_method(&StringName::from(&object.get_class()), handles::name(name))
        });
        self.class_has_method[object.class().slot_among(CLASSES)].set((object.class(), answer));
        answer
    }

    /// The table's property of a live object with which the path `name` starts.
    #[inline(always)]
    pub fn property(
        &self,
        natives: &Natives,
        name: &Text,
        object: Known,
    ) -> Option<Bound<'_, NativeProperty>> {
        let namesakes = move || {
            let first = name.split(':').next().unwrap_or_default();
            natives.properties.namesakes(first, || api::properties(first))
        };
        self.properties.find(object, namesakes)
    }
}
