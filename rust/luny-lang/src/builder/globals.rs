//! The names that are neither the script's nor Luny's: the host's members, and Godot's and the project's globals.

use luny_blocks::MethodCall;
use luny_blocks::names::{dot, engine_function, own_function, own_functions, singleton};
use luny_core::classes::{Global, Member, Signature};
use luny_core::suggest;
use luny_script::registry::{self, Block, Entry, Typed};
use luny_script::{Code, Expr, Literal, Name};

use super::chain::Call;
use super::types::Known;
use super::{Builder, Built};
use crate::problems::shortened;
use crate::syntax::tree::Link;

fn certain() -> Known {
    Known { name: "".into(), is_certain: true }
}

impl Builder<'_> {
    fn host_member(&self, name: &str) -> Option<Member> {
        self.classes?.member(&self.file.host.as_ref()?.name, name).filter(|_| name != "new")
    }

    pub(super) fn is_global_function(&self, name: &str) -> bool {
        matches!(self.global(name), Some(Global::Function(_) | Global::Type(_)))
            || own_functions().any(|(other, _)| other == name)
    }

    pub(super) fn is_outer_function(&self, name: &str) -> bool {
        matches!(self.host_member(name), Some(Member::Method(_))) || self.is_global_function(name)
    }

    /// Whether a call such as `Color(tint, 0.5)` is of Godot's constructor, and not of Luny's block.
    pub(super) fn is_constructor(&self, entries: &[&Entry], call: &Call) -> bool {
        let is_copy = call.name == "Color"
            && call.arguments.len() == 1
            && call.arguments[0].known().is_some_and(|it| it.family() == "Color");
        let is_lunys = !is_copy
            && entries.iter().any(|entry| entry.accepts(call.arguments.len()) && entry.returns.is::<Expr>());
        let takes = |all: Vec<Signature>| all.iter().any(|one| self.takes(one, &call.arguments));
        call.has_brackets()
            && !is_lunys
            && entries.iter().any(|entry| entry.returns.is::<Expr>() || call.name == "Signal")
            && matches!(self.global(call.name), Some(Global::Type(all)) if takes(all.clone()))
    }

    /// How many of a chain's first links name a class, or its enum. What a block lacks is looked for in the class or
    /// autoload of its name.
    pub(super) fn class_qualifiers(&self, links: &[Link]) -> usize {
        let (
            Some(classes),
            [
                first @ Link { arguments: None, body: None, .. },
                second @ Link { name: Some(_), .. },
                rest @ ..,
            ],
        ) = (self.classes, links)
        else {
            return 0;
        };
        let (owner, name) = (first.name_in(self.file.source), second.name_in(self.file.source));
        let words = registry::find(None, owner);
        let is_lunys = words.iter().any(|word| !registry::find(Some(word.returns), name).is_empty());
        if is_lunys || self.host_member(owner).is_some_and(|member| member != Member::Enum) {
            return 0;
        }
        let class = match classes.global(owner) {
            Some(Global::Singleton { class }) => class,
            Some(Global::Class | Global::Type(_) | Global::Enum) => owner.to_owned(),
            _ => return usize::from(self.host_member(owner).is_some()),
        };
        match classes.member(&class, name) {
            Some(Member::Enum) if rest.first().is_some_and(|constant| constant.name.is_some()) => 2,
            None if !words.is_empty() && (crate::is_lunys(name) || name.is_empty()) => 0,
            _ => 1,
        }
    }

    fn singleton(&self, name: &str, class: &str) -> Expr {
        singleton(name, class == name && self.classes.is_some_and(|classes| classes.is_complete(class)))
    }

    pub(super) fn class_member(&mut self, owner: &str, mut call: Call) -> Built {
        let (global, name) = (self.global(owner), call.name);
        let class = match (&global, &self.file.host) {
            (Some(Global::Singleton { class }), _) => class.clone(),
            // One of the host's enums.
            (None, Some(host)) => host.name.to_string(),
            _ => owner.to_owned(),
        };
        let Some(classes) = self.classes else { return Built::Failed(None) };
        let (member, is_complete) = (classes.member(&class, name), classes.is_complete(&class));
        match (member, call.has_brackets(), global) {
            (member @ Some(Member::Constant(_, Some(_))), false, _) => {
                self.class_constant(&class, member, &call)
            }
            (None, _, Some(Global::Singleton { .. })) if class == owner && is_complete => {
                self.unknown_in_class(owner, &call)
            }
            (_, _, Some(Global::Singleton { .. })) => {
                let object = Built::Block(
                    Block::new(self.singleton(owner, &class).named("singleton"), call.span),
                    Known::of(&class),
                );
                match registry::find(Some(Expr::KIND), name) {
                    // An enum of an autoload's script.
                    [] if class != owner && crate::is_lunys(name) && !call.has_brackets() => self.made(
                        dot(self.singleton(owner, &class), Name::new(name, call.name_span())).named("member"),
                        call.span,
                        [&object],
                    ),
                    [] => self.member(&object, call),
                    entries => self.block_call(entries, Some(object), call, &mut None),
                }
            }
            (Some(Member::Method(signature)), true, _) if signature.is_static => {
                self.engine_call(&format!("{owner}.{name}"), Some(&signature), &mut call)
            }
            (member @ Some(Member::Constant(..)), false, _) => self.class_constant(&class, member, &call),
            (None, true, _) if !is_complete => self.engine_call(&format!("{owner}.{name}"), None, &mut call),
            (None, false, _) if !is_complete && crate::is_lunys(name) => {
                self.class_constant(&class, None, &call)
            }
            // A constant or a static variable, which the class's script has as a property.
            (None, false, _) if !is_complete => {
                let script = luny_blocks::GodotBlocks::constant(&luny_blocks::Godot, class);
                self.member(&Built::Block(Block::new(script, call.span), None), call)
            }
            (None, ..) => self.unknown_in_class(owner, &call),
            (Some(member), ..) => {
                let problem = match member {
                    Member::Method(signature) if signature.is_static => "needs its parentheses".to_owned(),
                    Member::Constant(..) => "is a constant, and takes no parentheses".to_owned(),
                    Member::Enum => "is an enum; write one of its constants after it".to_owned(),
                    _ => format!("belongs to each {owner}, and not to the type itself"),
                };
                self.fail(call.name_span(), format!("`{name}` {problem}"), None)
            }
        }
    }

    fn unknown_in_class(&mut self, owner: &str, call: &Call) -> Built {
        let (span, name) = (call.name_span(), shortened(call.name));
        if !self.problems.wants_error(span) {
            return Built::Failed(None);
        }
        let mut names = self.classes.map(|classes| classes.names(Some(owner))).unwrap_or_default();
        for word in registry::find(None, owner).iter().filter(|word| word.params.is_empty()) {
            names.extend(registry::members(Some(word.returns)).iter().map(|entry| entry.names[0].to_owned()));
        }
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let advice = match &*name {
            "new" => Some("; Godot makes the objects of this class itself".to_owned()),
            _ => super::advice::nearest_of(&name, &names),
        };
        self.fail_as(
            Code::UnknownMember,
            span,
            format!("`{owner}` has no `{name}`{}", advice.unwrap_or_default()),
            None,
        )
    }

    pub(super) fn outer_name(&mut self, mut call: Call) -> Built {
        let name = call.name;
        let member = self.host_member(name);
        let is_global = call.has_brackets()
            && !matches!(member, Some(Member::Method(_)))
            && self.is_global_function(name);
        // It must not mean the host's member here, and the script's own name further down.
        let is_own = !call.has_brackets() && member.is_some() && self.top_level_name(name).is_some();
        match (member.filter(|_| !is_global), self.file.host.clone()) {
            _ if is_own => return self.unknown(None, &call),
            (member @ Some(Member::Constant(..)), Some(host)) => {
                return self.class_constant(&host.name, member, &call);
            }
            (Some(_), host) => {
                return self.member(&Built::Block(Block::new(Expr::host(), call.span), host), call);
            }
            _ => {}
        }
        match (self.global(name), call.has_brackets()) {
            (Some(Global::Function(signature)), true) => self.engine_call(name, Some(&signature), &mut call),
            (Some(Global::Type(constructors)), true) => self.construct(&constructors, call),
            (Some(Global::Constant(number)), false) => Self::constant(Literal::Number(number), call.span),
            (Some(Global::Singleton { class }), false) => Built::Block(
                Block::new(self.singleton(name, &class).named("singleton"), call.span),
                Known::of(&class),
            ),
            (None, true) if self.is_global_function(name) => self.engine_call(name, None, &mut call),
            (None, _) => self.unknown(None, &call),
            (Some(_), _) if self.top_level_name(name).is_some() => self.unknown(None, &call),
            (Some(global), _) => {
                let problem = match global {
                    Global::Function(_) => format!("is a function; write `{name}(…)`"),
                    Global::Type(_) => format!("is a type; for a value of it write `{name}(…)`"),
                    Global::Class => format!("is a class; for an object of it write `{name}.new()`"),
                    Global::Enum => "is an enum; write one of its constants after it".to_owned(),
                    _ => "is no function, and takes no parentheses".to_owned(),
                };
                self.fail(call.name_span(), format!("`{name}` {problem}"), None)
            }
        }
    }

    fn construct(&mut self, constructors: &[Signature], mut call: Call) -> Built {
        let name = call.name;
        if call.is_broken() || constructors.iter().any(|one| self.takes(one, &call.arguments)) {
            return self.engine_call(name, None, &mut call).of_type(Known::of(name));
        }
        let form = |one: &Signature| {
            let types: Vec<&str> =
                one.parameters.iter().map(|parameter| parameter.type_name.as_str()).collect();
            format!("({})", types.join(", "))
        };
        let forms: Vec<String> = constructors.iter().map(form).collect();
        self.fail_as(
            Code::TypeMismatch,
            call.link.span,
            format!("`{name}` does not take these arguments; it takes {}", forms.join(" or ")),
            None,
        )
    }

    fn engine_call(&mut self, name: &str, signature: Option<&Signature>, call: &mut Call) -> Built {
        let (values, errors) = (self.values(call), self.problems.error_count());
        match (signature, own_functions().find(|(other, _)| *other == name)) {
            (Some(signature), _) => self.check_arguments(&certain(), name, signature, call),
            (None, Some((_, count))) if !call.is_broken() => {
                let counted = suggest::argument_count(name, count, values.len());
                counted.unwrap_or_else(|message| {
                    self.problems.error_as(Code::ArgumentCount, call.link.span, message)
                });
            }
            _ => {}
        }
        if self.problems.error_count() > errors {
            return Built::Failed(Some(MethodCall::KIND));
        }
        self.rolls += u32::from(name.starts_with("randf") || name.starts_with("randi"));
        let block = own_function(name, &values).unwrap_or_else(|| engine_function(name, values));
        let known = signature.and_then(|signature| Known::of(&signature.result));
        self.made(block.named("function"), call.span, &call.arguments).of_type(known)
    }
}
