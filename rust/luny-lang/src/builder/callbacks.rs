//! Those of Godot's virtual methods that a script cannot have.

use luny_script::{Code, Span};

use super::Builder;

/// Their names, and what does the same in Luny.
const REPLACED: [(&str, &str); 4] = [
    ("_init", "On.Awake"),
    ("_ready", "On.Awake"),
    ("_process", "On.Update"),
    ("_physics_process", "On.Heartbeat"),
];

const OF_THE_EDITOR: [&str; 5] = [
    "_get_configuration_warnings",
    "_get_accessibility_configuration_warnings",
    "_validate_property",
    "_property_can_revert",
    "_property_get_revert",
];

impl Builder<'_> {
    /// Reports `func _process(delta)`, whose work the runner does for all scripts at once.
    pub(super) fn refuse_godots_callback(&mut self, span: Span) {
        let name = self.text(span);
        if let Some((_, event)) = REPLACED.iter().find(|(other, _)| *other == name) {
            self.problems.error(span, format!("Godot does not call this function; write `{event} {{ … }}`"));
        } else if OF_THE_EDITOR.contains(&name) {
            self.problems.warning(
                Code::NeverCalled,
                span,
                "only the editor calls this function, and scripts never run there",
            );
        }
    }
}
