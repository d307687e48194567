use crate::{files, repository};

/// The fenced blocks of one language, each with the line of its fence.
fn blocks(page: &str, language: &str) -> Vec<(usize, String)> {
    let mut lines = page.lines().zip(1..);
    let mut blocks = Vec::new();
    while let Some((_, number)) = lines.find(|(line, _)| line.trim().strip_prefix("```") == Some(language)) {
        let inside = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
        blocks.push((number, inside.collect::<Vec<_>>().join("\n")));
    }
    blocks
}

#[test]
fn every_example_in_the_manual_builds_without_diagnostics() {
    let (mut examples, mut reports) = (0, Vec::new());
    for (path, page) in [".", "docs", "addons/luny"].into_iter().flat_map(|folder| files(folder, "md")) {
        let name = path.strip_prefix(repository()).unwrap().display().to_string();
        // The recipes need their game around them. The `manual` test finds each in a script that runs.
        if path.ends_with("recipes.md") {
            continue;
        }
        let mut project = luny_sim::Files::default();
        for (line, example) in blocks(&page, "luny") {
            examples += 1;
            // An example that starts with a file's name can be imported by the later ones.
            let file =
                example.strip_prefix("// ").and_then(|rest| rest.lines().next()?.strip_suffix(".luny"));
            reports.push(luny_lang::report(
                &project.add(file.unwrap_or(&name.replace("docs/", "")), &("\n".repeat(line) + &example)),
            ));
        }
    }
    reports.retain(|report| !report.is_empty());
    assert!(examples > 20, "found only {examples} examples");
    assert!(reports.is_empty(), "{}", reports.join("\n\n"));
}

#[test]
fn the_report_in_the_manual_is_a_real_one() {
    let page = std::fs::read_to_string(repository().join("docs/language.md")).unwrap();
    let script = luny_lang::build("res://player.luny", "On.PhysicsProcess(Debug.Lgo(\"step\"))");
    assert_eq!(blocks(&page, "text")[0].1, luny_lang::report(&script));
}
