//! `check`: the mistakes in every script and scene of the project.

use std::collections::HashSet;

use godot::prelude::*;
use luny_lang::Silence;
use luny_lang::project::{BlindSpot, Finding, Survey};
use luny_script::{Code, Diagnostic, Script, Severity};

use super::arguments::CheckOptions;
use super::uses::Located;
use super::{local, suite};
use crate::runtime::Runtime;
use crate::script::with_draft;
use crate::survey::{Assets, IndexedProject, file_of};

#[derive(Default)]
struct Report {
    /// A mistake in an import is found in each of its importers.
    printed: HashSet<String>,
    errors: usize,
    warnings: usize,
}

impl Report {
    fn add(&mut self, severity: Severity, remark: &str, code: Code) {
        let line = format!("{remark} [{code}]");
        if !self.printed.contains(&line) {
            *if severity == Severity::Error { &mut self.errors } else { &mut self.warnings } += 1;
            godot_print!("{line}");
            self.printed.insert(line);
        }
    }

    fn add_finding(&mut self, Finding { path, line, code, message }: &Finding) {
        let severity = if *code == Code::DamagedFile { Severity::Error } else { Severity::Warning };
        // A binary file has no lines.
        self.add(severity, &format!("{}:{}:1: {severity}: {message}", local(path), line.max(&1)), *code);
    }
}

/// Prints the report, and says whether the project passes.
pub(super) fn run(options: &CheckOptions) -> bool {
    let mut report = Report::default();
    if !Runtime::current().is_some_and(|runtime| runtime.dispatcher.is_running()) {
        report.add(
            Severity::Error,
            "error: the modules did not start, so no script would run",
            Code::Modules,
        );
    }
    let mut project = IndexedProject::default();
    with_draft("", "", |draft| {
        project.refresh(draft.project);
        project.damaged.values().for_each(|damage| report.add_finding(damage));
        if let Some(classes) = draft.project.classes() {
            check_index(&project, &project.index.survey(classes), options, &mut report);
        }
    });
    let counts =
        [(project.index.scripts().count(), "script"), (report.errors, "error"), (report.warnings, "warning")];
    let counts = counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    godot_print!("{}", counts.join(", "));
    report.errors == 0 && (report.warnings == 0 || !options.is_strict)
}

fn check_index(project: &IndexedProject, survey: &Survey, options: &CheckOptions, report: &mut Report) {
    let unknown_action = if options.allows_unknown_actions { Severity::Warning } else { Severity::Error };
    let assets = Assets::new(&project.index, unknown_action);
    for (script, mut found) in survey.check_all() {
        found.extend(script.diagnostics().iter().cloned().chain(assets.check(script, survey)));
        found.extend(stray_test(script, survey));
        found.sort_by_key(|it| (it.span.file, it.span.start));
        let (path, file) = (script.name(), local(file_of(script.name())));
        let place =
            project.node_of(path).map_or_else(|| local(path).to_owned(), |node| format!("{file}[{node}]"));
        let located = Located { place, path: path.to_owned(), script: script.clone() };
        for it in found {
            report.add(it.severity, &located.remark(it.span, it.severity, &it.message), it.code);
        }
    }
    survey.check_scenes().iter().for_each(|finding| report.add_finding(finding));
    if project.index.settings().has_native_code {
        godot_print!(
            "note: the game's Rust may supply any event, global, group, node or clip, so those are not checked"
        );
        return;
    }
    for BlindSpot { path, line, message } in survey.blind_spots() {
        godot_print!("{}:{line}:1: note: {message}", local(&path));
    }
}

pub(crate) fn stray_test(script: &Script, survey: &Survey) -> Option<Diagnostic> {
    let stray = suite::stray_test(script.name(), script, || survey.is_in_started_scene(script.name()))?;
    (!Silence::of(script).covers(stray.code, stray.span)).then_some(stray)
}
