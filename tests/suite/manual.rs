//! The manual's GDScript and Rust come from files that run, and its links lead somewhere.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use luny_tests::root;
use markdown::mdast::Node;
use xtask::files;

/// The folders whose code is built and run by tests.
const CODE: [&str; 5] = ["addons", "bench", "godot-project", "rust", "tests"];

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let files = files::list(&root().join(folder), &[".godot"]).unwrap().into_iter();
    let wanted = files.filter(|file| file.extension().is_some_and(|found| found == extension));
    wanted.map(|file| root().join(folder).join(file)).collect()
}

/// Every element of a page, at any depth. Parsing is slow, and many links lead to the same page.
fn elements(page: &Path) -> Arc<[Node]> {
    static PARSED: Mutex<BTreeMap<PathBuf, Arc<[Node]>>> = Mutex::new(BTreeMap::new());

    let text = fs::read_to_string(page).unwrap_or_else(|error| panic!("{}: {error}", page.display()));
    let parse = || {
        let mut pending = vec![markdown::to_mdast(&text, &markdown::ParseOptions::gfm()).unwrap()];
        let mut elements = Vec::new();
        while let Some(element) = pending.pop() {
            pending.extend(element.children().into_iter().flatten().cloned());
            elements.push(element);
        }
        elements.into()
    };
    PARSED.lock().unwrap().entry(page.canonicalize().unwrap()).or_insert_with(parse).clone()
}

/// The faults that `judge` finds in the elements of all pages, each with its place.
fn faults(judge: impl Fn(&Path, &Node) -> Option<String>) -> Vec<String> {
    let mut pages = files_in("docs", "md");
    pages.extend(["README.md", "addons/luny/README.md"].map(|page| root().join(page)));
    let faults_of = |page: &PathBuf| -> Vec<_> {
        let place = |element: &Node| format!("{}:{}", page.display(), element.position().unwrap().start.line);
        let found = |element: &Node| Some(format!("{}: {}", place(element), judge(page, element)?));
        elements(page).iter().filter_map(found).collect()
    };
    pages.iter().flat_map(faults_of).collect()
}

/// Whether `source` has these lines in a row, all behind the same indentation or doc comment mark.
fn has_excerpt(source: &str, excerpt: &str) -> bool {
    let (source, excerpt): (Vec<_>, Vec<_>) = (source.lines().collect(), excerpt.lines().collect());
    source.windows(excerpt.len().max(1)).any(|lines| {
        let margin = excerpt.first().and_then(|first| lines[0].strip_suffix(first));
        margin.filter(|margin| ["", "///", "//!"].contains(&margin.trim())).is_some_and(|margin| {
            lines.iter().zip(&excerpt).all(|(line, wanted)| *line == format!("{margin}{wanted}").trim_end())
        })
    })
}

fn link_fault(page: &Path, url: &str) -> Option<String> {
    let (file, anchor) = url.split_once('#').unwrap_or((url, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name("").join(file) };
    let is_anchor = |element: &Node| {
        let slug = element.to_string().to_lowercase().replace(' ', "-");
        let slug = slug.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "");
        matches!(element, Node::Heading(_)) && slug == anchor
    };
    let resolves = || target.exists() && (anchor.is_empty() || elements(&target).iter().any(is_anchor));
    (!url.contains("://") && !resolves()).then(|| format!("{url} leads nowhere"))
}

#[test]
fn recipes_and_gdscript_and_rust_examples_are_excerpts_of_code_that_runs() {
    let sources = |extension| -> Vec<_> {
        let files = CODE.iter().flat_map(|folder| files_in(folder, extension));
        files.map(|file| fs::read_to_string(file).unwrap()).collect()
    };
    let languages = [("gdscript", sources("gd")), ("rust", sources("rs")), ("luny", sources("luny"))];
    let faults = faults(|page, element| {
        let Node::Code(code) = element else { return None };
        let language = code.lang.as_ref()?.split(',').next()?;
        // Luny's other examples are built by themselves.
        if language == "luny" && !page.ends_with("recipes.md") {
            return None;
        }
        let (_, sources) = languages.iter().find(|(name, _)| *name == language)?;
        let is_found = sources.iter().any(|source| has_excerpt(source, &code.value));
        (!is_found).then(|| format!("no {language} file has this example"))
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn relative_links_lead_to_a_file_and_a_heading() {
    let faults = faults(|page, element| match element {
        Node::Link(link) => link_fault(page, &link.url),
        Node::Image(image) => link_fault(page, &image.url),
        Node::Definition(definition) => link_fault(page, &definition.url),
        _ => None,
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn altered_examples_and_broken_links_are_noticed() {
    let source = "func f():\n\tif a:\n\t\tb()\n\n\tc()\n";
    assert!(has_excerpt(source, "if a:\n\tb()\n\nc()"));
    for altered in ["if a:\nb()", "if a:\n\tb()\nc()", "a:", ""] {
        assert!(!has_excerpt(source, altered), "{altered}");
    }
    let page = root().join("docs/building.md");
    assert_eq!(link_fault(&page, "#the-engine"), None);
    assert!(link_fault(&page, "#no-engine").is_some() && link_fault(&page, "nowhere.md").is_some());
}
