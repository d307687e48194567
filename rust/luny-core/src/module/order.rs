//! Checks the graph of modules and puts them in order.

use super::{DependencyKind, ModuleInfo};
use crate::suggest;

/// Why the modules cannot start.
pub(super) struct Refusal {
    pub message: String,
    pub culprits: Vec<usize>,
}

/// The modules that must come before `module`.
pub(super) fn predecessors(infos: &[&ModuleInfo], module: usize) -> Vec<usize> {
    let ordering = infos[module].dependencies.iter().filter(|need| need.kind != DependencyKind::EventBased);
    ordering.filter_map(|need| infos.iter().position(|other| need.accepts(other))).collect()
}

/// `culprits`, and every module that cannot do without one of them.
pub(super) fn with_dependents(infos: &[&ModuleInfo], mut culprits: Vec<usize>) -> Vec<usize> {
    let mut checked = 0;
    while let Some(&failed) = culprits.get(checked) {
        for (index, info) in infos.iter().enumerate() {
            let mut needs = info.dependencies.iter();
            if needs.any(|need| need.kind == DependencyKind::Hard && need.id == infos[failed].id)
                && !culprits.contains(&index)
            {
                culprits.push(index);
            }
        }
        checked += 1;
    }
    culprits
}

/// The order in which the modules run: dependencies first, then lower priority, then id.
pub(super) fn sort(infos: &[&ModuleInfo]) -> Result<Vec<usize>, Refusal> {
    check_ids(infos)?;
    check_hard_dependencies(infos)?;
    let before: Vec<Vec<usize>> = (0..infos.len()).map(|module| predecessors(infos, module)).collect();
    let mut waiting: Vec<usize> = (0..infos.len()).collect();
    waiting.sort_by_key(|&module| (infos[module].priority, &infos[module].id));
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let is_free = |&module: &usize| before[module].iter().all(|earlier| order.contains(earlier));
        let Some(next) = waiting.iter().position(is_free) else {
            return Err(cycle(infos, &before, &waiting));
        };
        order.push(waiting.remove(next));
    }
    Ok(order)
}

fn check_ids(infos: &[&ModuleInfo]) -> Result<(), Refusal> {
    for info in infos {
        let culprits: Vec<usize> = (0..infos.len()).filter(|&other| infos[other].id == info.id).collect();
        if culprits.len() > 1 {
            let names: Vec<String> =
                culprits.iter().map(|&twin| format!("\"{}\"", infos[twin].name)).collect();
            let message = format!("the modules {} have the same id \"{}\"", names.join(" and "), info.id);
            return Err(Refusal { message, culprits });
        }
    }
    Ok(())
}

fn check_hard_dependencies(infos: &[&ModuleInfo]) -> Result<(), Refusal> {
    let mut problems = Vec::new();
    let mut culprits = Vec::new();
    for (index, info) in infos.iter().enumerate() {
        for need in info.dependencies.iter().filter(|need| need.kind == DependencyKind::Hard) {
            let found = match infos.iter().find(|other| other.id == need.id) {
                Some(other) if need.accepts(other) => continue,
                Some(other) => format!("which is only version {}", other.version),
                None => {
                    let others = infos.iter().map(|other| &other.id).filter(|id| **id != info.id);
                    let hint =
                        suggest::nearest(&need.id, others).map(|id| format!(" (did you mean \"{id}\"?)"));
                    format!("which is missing{}", hint.unwrap_or_default())
                }
            };
            let oldest =
                need.min_version.as_ref().map(|oldest| format!(" {oldest} or newer")).unwrap_or_default();
            problems.push(format!(
                "module \"{}\" {} needs \"{}\"{oldest}, {found}",
                info.id, info.version, need.id
            ));
            culprits.push(index);
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(Refusal { message: problems.join("; "), culprits }) }
}

/// Every waiting module waits for another, so following those edges must come round.
fn cycle(infos: &[&ModuleInfo], before: &[Vec<usize>], waiting: &[usize]) -> Refusal {
    let mut walk: Vec<usize> = Vec::new();
    let mut current = waiting[0];
    while !walk.contains(&current) {
        walk.push(current);
        current = before[current].iter().copied().find(|other| waiting.contains(other)).unwrap_or(current);
    }
    let culprits: Vec<usize> = walk.into_iter().skip_while(|&module| module != current).collect();
    let ids: Vec<String> =
        culprits.iter().chain([&current]).map(|&module| format!("\"{}\"", infos[module].id)).collect();
    Refusal { message: format!("modules depend on each other in a cycle: {}", ids.join(" -> ")), culprits }
}
