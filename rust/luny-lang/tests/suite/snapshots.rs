//! Each script in `ok/` is beside what it logs, each in `err/` beside its report, and each in `dumps/` beside its
//! instructions.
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

fn build(name: &str, source: &str) -> luny_script::Script {
    luny_lang::build_in(name, source, &luny_sim::Files::default())
}

#[test]
fn good_scripts_log_what_they_should() {
    check("ok", |name, source| {
        assert_eq!(luny_lang::report(&build(name, source)), "");
        log(source).join("\n")
    });
}

#[test]
fn mistakes_are_reported() {
    check("err", |name, source| {
        let script = build(name, source);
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

#[test]
fn scripts_lower_to_these_instructions() {
    check("dumps", |name, source| {
        let script = build(name, source);
        assert_eq!(luny_lang::report(&script), "");
        script.dump()
    });
}
