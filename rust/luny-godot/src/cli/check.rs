//! `check`: the mistakes in every script of the project.

use std::collections::HashSet;

use godot::classes::{AudioStream, InputMap};
use godot::prelude::*;
use luny_core::input::{Control, unknown_action_message};
use luny_script::{AssetKind, InputUse, Severity, Span};

use super::uses::{Contents, HOLDERS, Located};
use super::{local, suite};
use crate::engine::files::{self, ProjectFiles};
use crate::runtime::Runtime;

/// What scripts may name.
struct Project {
    files: ProjectFiles,
    actions: Vec<String>,
    input_patterns: Vec<String>,
    node_names: HashSet<String>,
    unknown_action: Severity,
}

/// Prints the report, and says whether it has no error.
pub(super) fn run(allows_unknown_actions: bool) -> bool {
    let mut project = Project {
        files: ProjectFiles::default(),
        actions: InputMap::singleton().get_actions().iter_shared().map(|name| name.to_string()).collect(),
        input_patterns: Vec::new(),
        node_names: HashSet::new(),
        unknown_action: if allows_unknown_actions { Severity::Warning } else { Severity::Error },
    };
    let (mut scripts, mut errors, mut warnings) = (Vec::new(), 0, 0);
    if !Runtime::current().is_some_and(|runtime| runtime.dispatcher.is_running()) {
        godot_print!("error: the modules did not start, so no script would run");
        errors += 1;
    }
    for path in files::list(HOLDERS) {
        let Some(contents) = Contents::of(&path) else {
            godot_print!("{}: error: Godot cannot load this file", local(&path));
            errors += 1;
            continue;
        };
        scripts.extend(contents.scripts);
        project.input_patterns.extend(contents.input_patterns);
        project.node_names.extend(contents.node_names);
    }
    for located in &scripts {
        for (span, severity, message) in project.mistakes(located) {
            *if severity == Severity::Error { &mut errors } else { &mut warnings } += 1;
            godot_print!("{}", located.remark(span, severity, &message));
        }
    }
    warnings += suite::warn_of_strays(&scripts);
    let counts = [(scripts.len(), "script"), (errors, "error"), (warnings, "warning")];
    let counts = counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    godot_print!("{}", counts.join(", "));
    errors == 0
}

impl Project {
    fn mistakes(&self, Located { script, .. }: &Located) -> Vec<(Span, Severity, String)> {
        let built =
            script.diagnostics().iter().map(|found| (found.span, found.severity, found.message.clone()));
        let outline = script.outline();
        let inputs = outline
            .inputs
            .iter()
            .filter_map(|input| Some((input.span, self.unknown_action, self.unknown_action_in(input)?)));
        let scenes =
            outline.assets.iter().filter(|asset| asset.kind == AssetKind::Scene).filter_map(|asset| {
                Some((
                    asset.span,
                    Severity::Error,
                    self.files.find::<PackedScene>(&asset.name).err()?.to_string(),
                ))
            });
        // Only a warning, because the game may make a player of that name as it runs.
        let sounds = outline.assets.iter().filter(|asset| asset.kind == AssetKind::Sound);
        let sounds = sounds
            .filter_map(|asset| Some((asset.span, Severity::Warning, self.unknown_sound(&asset.name)?)));
        let mut mistakes: Vec<_> = built.chain(inputs).chain(scenes).chain(sounds).collect();
        mistakes.sort_by_key(|(span, ..)| span.start);
        mistakes
    }

    fn unknown_sound(&self, name: &str) -> Option<String> {
        let node = name.rsplit('/').next()?.trim_start_matches('%');
        let no_file = self.files.find::<AudioStream>(name).err()?;
        (!self.node_names.contains(node)).then(|| format!("{no_file} (and no scene has a node of that name)"))
    }

    fn unknown_action_in(&self, input: &InputUse) -> Option<String> {
        let has = |action: &luny_core::Text| self.actions.iter().any(|known| known == action.as_str());
        let is_known = |pattern: &str| match Control::of(&input.actions, pattern) {
            Some(control) => control.actions().iter().all(has),
            None => Control::resolve(&input.name, pattern, has).is_some(),
        };
        // A spawned behaviour may be given any pattern that a scene uses.
        if is_known("") || input.is_renamed && self.input_patterns.iter().any(|pattern| is_known(pattern)) {
            return None;
        }
        let missing = input.actions.iter().find(|action| !self.actions.contains(action));
        Some(unknown_action_message(missing.unwrap_or(&input.name), "", &self.actions))
    }
}
