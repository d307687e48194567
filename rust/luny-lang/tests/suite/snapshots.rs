//! Each script in `ok/` is beside what it logs, and each in `err/` beside its report.
//! `INSTA_UPDATE=always` rewrites those.

use crate::{files, log};

fn check(folder: &str, outcome: impl Fn(&str, &str) -> String) {
    let scripts = files(&format!("rust/luny-lang/tests/{folder}"), "luny");
    assert!(!scripts.is_empty());
    for (path, source) in scripts {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let outcome = outcome(&format!("{name}.luny"), &source);
        insta::with_settings!({ snapshot_path => format!("../{folder}"), prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, outcome);
        });
    }
}

#[test]
fn good_scripts_log_what_they_should() {
    check("ok", |name, source| {
        assert_eq!(luny_lang::report(&luny_lang::build(name, source)), "");
        log(source).join("\n")
    });
}

#[test]
fn mistakes_are_reported() {
    check("err", |name, source| {
        let script = luny_lang::build(name, source);
        let mut reported: Vec<usize> = script.diagnostics().iter().map(|found| found.line as usize).collect();
        reported.dedup();
        assert!(!reported.is_empty());
        let follow_ups: Vec<&str> = (source.lines().zip(1..))
            .filter_map(|(line, number)| {
                (line.ends_with("// fine") && reported.contains(&number)).then_some(line)
            })
            .collect();
        assert_eq!(follow_ups, [""; 0], "{}", luny_lang::report(&script));
        luny_lang::report(&script)
    });
}
