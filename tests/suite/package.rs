//! The zip, as a user installs it.

use std::fs::File;
use std::path::PathBuf;

use luny_tests::{Profile, Project, addon_library};
use xtask::platform::Platform;
use xtask::{addon, package};
use zip::ZipArchive;

fn write_package(project: &Project) -> PathBuf {
    let zip = project.home().join("luny.zip");
    let libraries = [(Platform::host().unwrap(), addon_library(Profile::Debug))];
    package::write(&zip, &libraries, zip::CompressionMethod::Stored).unwrap();
    zip
}

#[test]
fn the_asset_librarys_installer_puts_the_addon_where_it_loads() {
    let project = Project::bare().with_files("tests/godot/installing");
    let zip = write_package(&project);
    let run =
        project.godot(&["--editor"]).real_time().time_out(150).env("LUNY_ZIP", zip.to_str().unwrap()).run();
    assert!(
        run.stdout.contains("drops the top folder: false")
            && run.stdout.contains(r#"languages: ["GDScript", "Luny"]"#),
        "{run}"
    );
    assert!(project.path(addon::FOLDER).join(addon::MANIFEST).is_file());
}

#[test]
fn the_package_unzips_into_a_new_project_that_runs_and_exports() {
    let project = Project::bare().with_files("tests/godot/packaged");
    let mut archive = ZipArchive::new(File::open(write_package(&project)).unwrap()).unwrap();
    archive.extract(project.path("")).unwrap();
    let read = |file: &str| project.read(&format!("{}/{file}", addon::FOLDER));

    let manifest = read(addon::MANIFEST);
    let named: Vec<_> = manifest.split('"').filter_map(|text| text.strip_prefix("res://")).collect();
    assert_eq!(named.iter().filter(|file| file.contains("/bin/")).count(), 1);
    assert!(named.iter().all(|file| project.path(file).is_file()), "{manifest}");
    assert!(read("LICENSE").contains("MIT") && read("README.md").contains("LunyBehaviour"));
    let notices = read("THIRD-PARTY-NOTICES.txt");
    assert!(notices.contains("godot-core") && notices.contains(read("LICENSE").trim()));

    let check = project.godot(&["--script", "addons/luny/cli.gd", "--", "check"]).run();
    assert_eq!(check.lines(), ["Importing the project", "2 scripts, 0 errors, 0 warnings"]);
    let lines = |is_debug| ["walking".to_owned(), "footprint".into(), format!("x: 120, debug: {is_debug}")];
    assert_eq!(project.godot(&[]).run().lines(), lines(true));
    if cfg!(target_os = "linux") {
        for profile in [Profile::Debug, Profile::Release] {
            project.export(profile, "").run();
            assert_eq!(project.game(profile, &[]).run().lines(), lines(profile == Profile::Debug));
        }
    }
}
