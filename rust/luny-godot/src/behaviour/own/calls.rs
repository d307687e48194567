//! Calls of a script's functions as methods of its node, Godot's virtual methods among them.

use godot::classes::notify::NodeNotification;
use godot::init::{is_editor_hint, is_main_thread};
use godot::prelude::*;
use luny_core::Value;
use smallvec::SmallVec;

use super::Instance;
use crate::behaviour::methods::running;
use crate::engine::values::{from_variant, to_variant};
use crate::script::exported::integer;

impl Instance {
    /// Godot asks this of every node for a dozen virtual methods.
    pub(super) fn has_function(&self, method: &StringName) -> bool {
        let functions = &self.current().members.functions;
        !functions.is_empty() && functions.contains_key(method)
    }

    /// Luny's own answer to a method that the editor calls.
    pub(super) fn answer_editor(&self, method: &StringName) -> Option<Variant> {
        #[cfg(feature = "editor")]
        if self.is_host() && *method == "_get_configuration_warnings" {
            return Some(crate::behaviour::warnings::of(&crate::engine::raw::node(self.owner)?).to_variant());
        }
        _ = method;
        None
    }

    /// The script hears of a beginning after Luny has, and of an end before.
    pub(super) fn notify(&self, what: NodeNotification, is_end: bool) {
        let method = self.current().members.on_notification.clone();
        let Some(method) = method else { return self.notice(what) };
        let tell = || self.call(&method, &[&i32::from(what).to_variant()]);
        if is_end {
            tell();
        }
        self.notice(what);
        if !is_end {
            tell();
        }
    }

    /// `None` if the script has no such function, and in the editor.
    pub(super) fn call(&self, method: &StringName, arguments: &[&Variant]) -> Option<Variant> {
        let members = self.members();
        let function = members.functions.get(method).filter(|_| !is_editor_hint())?;
        let complain = |reason: &str| {
            if function.may_complain() {
                let (file, line, column) = members.program.locate(function.prototype.span);
                tracing::error!(
                    file,
                    line,
                    "{file}:{line}:{column}: the function \"{method}\" cannot run: {reason}"
                );
            }
        };
        if !is_main_thread() {
            complain(
                "it was called on another thread, and scripts run only on the main one; use call_deferred",
            );
            return Some(Variant::nil());
        }
        let Some(runtime) = running() else { return Some(Variant::nil()) };
        let Some(behaviour) = self.behaviour(&runtime) else {
            if !self.is_host() {
                complain("its LunyBehaviour has not entered the tree yet");
            }
            return Some(Variant::nil());
        };
        let values: SmallVec<[Value; 4]> = arguments.iter().copied().map(from_variant).collect();
        let call = || behaviour.call_back(&function.prototype.name, &values);
        // A script that has errors or does not fit its node has no functions, and has said why.
        let result = runtime.engine.closed(|| runtime.engine.notified(call));
        let result = result.as_ref().map(to_variant).unwrap_or_default();
        Some(if function.gives_integer { integer(result) } else { result })
    }

    /// Calls one of the virtual methods that Godot leaves to the script instance.
    pub(super) fn call_virtual(
        &self,
        method: Option<&StringName>,
        arguments: &[&Variant],
    ) -> Option<Variant> {
        self.call(method.filter(|_| self.is_host())?, arguments)
    }
}
