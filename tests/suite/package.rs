//! The zip, as a user installs it.

use std::fs::File;

use luny_tests::{Profile, Project, addon_library};
use xtask::platform::Platform;
use xtask::{addon, package};
use zip::ZipArchive;

#[test]
fn the_package_unzips_into_a_new_project_that_runs_and_exports() {
    let (project, platform) = (Project::bare().with_files("tests/godot/packaged"), Platform::host().unwrap());
    let zip = project.home().join("luny.zip");
    package::write(&zip, &[(platform, addon_library(Profile::Debug))], zip::CompressionMethod::Stored)
        .unwrap();
    let mut archive = ZipArchive::new(File::open(zip).unwrap()).unwrap();
    archive.extract(project.path("")).unwrap();
    let read = |file: &str| project.read(&format!("{}/{file}", addon::FOLDER));

    let manifest = read(addon::MANIFEST);
    let named: Vec<_> = manifest.split('"').filter_map(|text| text.strip_prefix("res://")).collect();
    assert_eq!(named.iter().filter(|file| file.contains("/bin/")).count(), 1);
    assert!(named.iter().all(|file| project.path(file).is_file()), "{manifest}");
    assert!(read("LICENSE").contains("MIT") && read("README.md").contains("LunyBehaviour"));
    assert!(read("THIRD-PARTY-NOTICES.txt").contains("godot-core"));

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
