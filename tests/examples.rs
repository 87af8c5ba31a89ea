//! The example bundles do what their pages say.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

fn example(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(path)
}

fn test(bundle: &Path, flags: &[&str]) -> Output {
    let binary = env::var_os("FIRESTEEL_BIN").unwrap_or_else(|| env!("CARGO_BIN_EXE_firesteel").into());
    Command::new(binary).arg("test").args(flags).arg("--bundle").arg(bundle).output().unwrap()
}

fn assert_passes(bundle: &Path, flags: &[&str]) {
    let Output { status, stdout, stderr } = test(bundle, flags);
    assert!(status.success(), "{}{}", String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
}

#[test]
fn the_website_pack_passes_under_faults() {
    assert_passes(&example("website"), &["--faults"]);
}

#[test]
fn the_starter_passes_under_faults() {
    assert_passes(&example("starter"), &["--faults"]);
}

#[test]
fn the_cookbooks_policies_pass_together() {
    assert_passes(&example("cookbook"), &[]);
}

#[test]
fn each_cookbook_policy_is_listed_and_its_scenarios_pass_with_it_alone_and_fail_without_it() {
    let page = include_str!("../docs/cookbook.md");
    for policy in fs::read_dir(example("cookbook/policies")).unwrap() {
        let name = policy.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        assert!(page.contains(&format!("policies/{name}.rhai")), "docs/cookbook.md leaves out {name}");

        let bundle = tempfile::tempdir().unwrap();
        let take = |path: &str| {
            fs::copy(example("cookbook").join(path), bundle.path().join(path.replace('/', "__"))).unwrap();
        };
        take("tests/objects/pi.yaml");
        take(&format!("tests/{name}.yaml"));
        assert_eq!(test(bundle.path(), &[]).status.code(), Some(1), "the scenarios of {name} do not need it");
        take(&format!("policies/{name}.rhai"));
        assert_passes(bundle.path(), &[]);
    }
}
