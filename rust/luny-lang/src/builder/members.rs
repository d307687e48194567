//! `value.name` and `value.name(…)` with Godot's names, checked as far as the value's type is known.

use luny_blocks::names::{dot, dot_of_place, item_of_place, method, of_host};
use luny_blocks::{MethodCall, collection_method, collection_methods};
use luny_core::classes::{Member, Signature};
use luny_core::suggest;
use luny_script::registry::{self, Typed};
use luny_script::{Code, Expr, Literal, Name, Place};

use super::chain::Call;
use super::types::{FUNCTION, Known, NULL};
use super::{Builder, Built};
use crate::problems::shortened;
use crate::syntax::tree::Form;

impl Builder<'_> {
    pub(super) fn member(&mut self, receiver: &Built, mut call: Call) -> Built {
        if crate::is_lunys(call.name) {
            return self.unknown(Some(receiver), &call);
        }
        let values = self.values(&mut call);
        let kind = if call.has_brackets() { MethodCall::KIND } else { Place::KIND };
        let Some(owner) = receiver.to::<Expr>() else { return Built::Failed(Some(kind)) };
        let owner_type = receiver.known().filter(|known| *known.name != *NULL);
        let errors = self.problems.error_count();
        let known = owner_type.and_then(|owner| self.check_member(owner, &call));
        self.refuse_missing_key(&owner, &call);
        if self.problems.error_count() > errors {
            return Built::Failed(None);
        }
        self.rolls += u32::from(call.name == "pick_random");
        let parts = [receiver].into_iter().chain(&call.arguments);
        let name = Name::new(call.name, call.name_span());
        if call.has_brackets() {
            return self.made(method(owner, name, values).named("method"), call.span, parts).of_type(known);
        }
        let is_reference = owner_type
            .is_some_and(|it| it.is_certain && (self.is_class(&it.name) || it.family() == "Dictionary"));
        let host_class = owner_type.filter(|it| it.is_certain && owner.is_host());
        let placement = [("Node2D", true), ("Node3D", false)].into_iter().find_map(|(class, is_flat)| {
            of_host(call.name, is_flat).filter(|_| host_class.is_some_and(|it| self.extends(&it.name, class)))
        });
        let place = match (placement, receiver.to::<Place>().filter(|_| !is_reference)) {
            (Some(place), _) => place,
            (None, Some(place)) => dot_of_place(&place, name),
            (None, None) => dot(owner, name),
        };
        self.made(place.named("member"), call.span, parts).of_type(known)
    }

    /// Whether this is `place[key]` where the place may hold a vector or the like, which a write must put back.
    pub(super) fn may_index_plain_value(&self, receiver: &Built, call: &Call) -> bool {
        let is_reference =
            |it: &Known| self.is_class(&it.name) || matches!(it.family(), "Array" | "Dictionary");
        let is_name = |key: &Built| key.known().is_some_and(|it| it.family() == "String");
        call.name == "[]"
            && !call.is_broken()
            && matches!(&call.arguments[..], [key] if !is_name(key))
            && !receiver.known().is_some_and(is_reference)
            && receiver.to::<Place>().is_some()
    }

    pub(super) fn item(&mut self, receiver: &Built, mut call: Call) -> Built {
        let (Some(place), Some(key)) = (receiver.to::<Place>(), self.values(&mut call).pop()) else {
            return Built::Failed(Some(Place::KIND));
        };
        self.made(
            item_of_place(&place, key).named("[]"),
            call.span,
            [receiver].into_iter().chain(&call.arguments),
        )
    }

    /// Reports what the owner's type shows to be wrong, and gives the type of the result.
    fn check_member(&mut self, owner: &Known, call: &Call) -> Option<Known> {
        let (name, is_map) = (call.name, owner.family() == "Dictionary");
        if is_map && !call.has_brackets() {
            return None;
        }
        let member = self.classes.and_then(|classes| classes.member(&owner.name, name));
        let result = match (member, call.has_brackets()) {
            (Some(Member::Method(signature)), true) => {
                self.check_arguments(owner, name, &signature, call);
                Known::of(&signature.result)
            }
            (Some(Member::Method(_)), false) if self.is_class(&owner.name) => Known::of(FUNCTION),
            (Some(Member::Method(_)), false) => {
                return self.refuse(owner, call, format!("a method needs its parentheses: `{name}()`"));
            }
            (Some(Member::Property(type_name) | Member::Constant(type_name, _)), false) => {
                Known::of(&type_name)
            }
            (Some(Member::Signal), false) => Known::of("Signal"),
            (Some(Member::Signal), true) => {
                return self.refuse(owner, call, format!("`{name}` is a signal; write `{name}.emit(…)`"));
            }
            (Some(Member::Property(_)), true) if !self.is_class(&owner.name) || self.is_hosts(call) => {
                return self.refuse(owner, call, format!("`{name}` is a property, and takes no parentheses"));
            }
            (Some(_), _) => None,
            (None, _) => return self.check_unknown_member(owner, call),
        };
        result.map(|result| Known { is_certain: owner.is_certain, ..result })
    }

    /// Whether the call is a bare name, which only the host can have.
    fn is_hosts(&self, call: &Call) -> bool {
        call.link.span.start == self.file.tree[call.chain].span.start
    }

    fn refuse(&mut self, owner: &Known, call: &Call, message: String) -> Option<Known> {
        self.complain(Code::Misuse, owner, call.name_span(), message);
        None
    }

    /// An object may be of a subclass, so only a built-in type is sure to lack a member.
    fn check_unknown_member(&mut self, owner: &Known, call: &Call) -> Option<Known> {
        let (name, is_map) = (shortened(call.name), owner.family() == "Dictionary");
        let names: Vec<String> = match self.classes {
            _ if self.is_class(&owner.name) || !self.problems.wants_error(call.name_span()) => return None,
            Some(classes) => classes.names(Some(&owner.name)),
            None if is_map || owner.family() == "Array" => match collection_method(is_map, call.name) {
                Some(count) => {
                    let counted = suggest::argument_count(call.name, count, call.arguments.len());
                    if let Some(error) = counted.err().filter(|_| !call.is_broken()) {
                        self.complain(Code::ArgumentCount, owner, call.name_span(), error);
                    }
                    return None;
                }
                None => collection_methods(is_map).map(str::to_owned).collect(),
            },
            None => return None,
        };
        let is_on_template = match &self.file.tree[call.chain].form {
            Form::Chain { root: Some(root), links } if std::ptr::eq(&links[0], call.link) => {
                Some(&self.file.tree[*root]).filter(|root| matches!(root.form, Form::Template(_)))
            }
            _ => None,
        };
        let lunys = registry::members(Some(Place::KIND)).into_iter().map(|entry| entry.names[0]);
        let hint = match (is_on_template, super::godot::member(owner.family(), call.name)) {
            (Some(root), _) => {
                format!(
                    "; `$\"…\"` is a string, and the node at that path is `Get.Node({})`",
                    shortened(&self.text(root.span)[1..])
                )
            }
            (_, Some(meant)) => format!("; write `{meant}`"),
            _ => lunys
                .into_iter()
                .find(|other| other.len() > 1 && other.eq_ignore_ascii_case(call.name))
                .map(|meant| format!("; letter case matters, so write `{meant}`"))
                .or_else(|| {
                    suggest::nearest(call.name, &names).map(|meant| format!("; did you mean `{meant}`?"))
                })
                .unwrap_or_default(),
        };
        let message = format!("{} has no `{name}`{hint}", owner.describe());
        self.complain(Code::UnknownMember, owner, call.name_span(), message);
        None
    }

    /// Whether the text allows these arguments to be those of `signature`.
    pub(super) fn takes(&self, signature: &Signature, arguments: &[Built]) -> bool {
        let fits = |(parameter, argument): (&luny_core::classes::Parameter, &Built)| {
            let types =
                argument.known().filter(|known| known.is_certain).zip(Known::of(&parameter.type_name));
            types.is_none_or(|(found, wanted)| self.fits(found, &wanted, true))
        };
        counts(signature).contains(&arguments.len()) && signature.parameters.iter().zip(arguments).all(fits)
    }

    pub(super) fn check_arguments(&mut self, owner: &Known, name: &str, signature: &Signature, call: &Call) {
        match suggest::argument_count(name, counts(signature), call.arguments.len()) {
            Err(_) if call.is_broken() => return,
            Err(message) => {
                let names: Vec<&str> =
                    signature.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
                return self.complain(
                    Code::ArgumentCount,
                    owner,
                    call.link.span,
                    format!("{message}; write it like `{name}({})`", names.join(", ")),
                );
            }
            Ok(()) => {}
        }
        for (parameter, argument) in
            signature.parameters.iter().zip(&call.arguments).filter(|_| owner.is_certain)
        {
            if let Some(wanted) = Known::of(&parameter.type_name) {
                self.check_type(argument, &wanted, true, &format!("`{}` of `{name}`", parameter.name));
            }
        }
    }

    /// A constant of a class or a built-in type.
    pub(super) fn class_constant(&mut self, owner: &str, member: Option<Member>, call: &Call) -> Built {
        if let Some(Member::Constant(_, Some(number))) = member {
            return Self::constant(Literal::Number(number), call.span);
        }
        let known =
            if let Some(Member::Constant(type_name, _)) = member { Known::of(&type_name) } else { None };
        // Those that Luny has itself can be the first value of a `var`.
        let own = match owner {
            "Color" => luny_blocks::color_named(call.name).constant(),
            "Vector2" | "Vector2i" | "Vector3" | "Vector3i" => own_vector(&owner[..7], call.name),
            _ => None,
        };
        let asked =
            || luny_blocks::GodotBlocks::constant(&luny_blocks::Godot, format!("{owner}.{}", call.name));
        self.made(own.map_or_else(asked, Expr::from), call.span, []).of_type(known)
    }
}

fn counts(signature: &Signature) -> std::ops::RangeInclusive<usize> {
    signature.required..=if signature.takes_more { usize::MAX } else { signature.parameters.len() }
}

fn own_vector(owner: &str, name: &str) -> Option<Literal> {
    let word = registry::find(None, owner).iter().find(|entry| entry.params.is_empty())?;
    let entry = registry::members(Some(word.returns))
        .into_iter()
        .find(|entry| entry.names[0].eq_ignore_ascii_case(name))?;
    let word = word.apply(None, &[], Default::default()).ok()?;
    entry.apply(Some(&word), &[], Default::default()).ok()?.to::<Expr>()?.constant()
}
