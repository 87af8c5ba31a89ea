//! `firesteel test` on a bundle that overrides built-in files, or that fails on the packs' samples.

use crate::shell::Shell;

const RETRY: &str = "rules/kubeflow/application/retry.rhai";
/// Only these scenarios are run, to keep the tests quick.
const TEST_RETRIES: &str = "test application-retries --bundle site";

fn built_in(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A site with a copy of one built-in file, in which some text is replaced.
#[track_caller]
fn with_copy(path: &str, from: &str, to: &str) -> Shell {
    assert!(built_in(path).contains(from), "{path} has no {from}");
    Shell::with(&[(&format!("site/{path}"), &built_in(path).replace(from, to))])
}

#[test]
fn a_misspelt_field_in_a_copy_warns_and_fails_under_strict_unless_the_scenarios_are_skipped() {
    let shell = with_copy(RETRY, "policy.onFailureRetries", "policy.onFailureRetrys");
    let output = shell.run(TEST_RETRIES).succeeds();
    let warned = output.lines().filter_map(|line| line.strip_prefix("WARNED rules/")?.split_once(": "));
    let names: Vec<_> = warned.map(|(_, name)| name).collect();
    assert!(output.ends_with(&format!(", 0 failed, {} warned\n", names.len())), "{output}");
    shell.run(&format!("{TEST_RETRIES} --strict")).fails(1, &["FAILED rules/kubeflow/tests/application-retries.yaml"]);

    shell.write("site/settings.yaml", serde_json::json!({"kubeflow": {"skipScenarios": names}}).to_string());
    shell.write("site/rules/kubeflow/pack.yaml", built_in("rules/kubeflow/pack.yaml"));
    shell.run(&format!("{TEST_RETRIES} --strict")).succeeds();
}

#[test]
fn a_template_or_a_shared_module_overrides_the_pack_that_uses_it() {
    for (path, from, to) in [
        ("templates/kubeflow/submit/driver-pod.yaml.j2", "restartPolicy:", "restartPolisy:"),
        ("rules/spark/memory.rhai", "fn ", "// Ours.\nfn "),
    ] {
        let output = with_copy(path, from, to).run(TEST_RETRIES).succeeds();
        assert_eq!(output.contains("WARNED"), path.starts_with("templates/"), "{output}");
    }
}

#[test]
fn a_bundle_that_overrides_nothing_runs_no_built_in_scenario() {
    let shell = Shell::with(&[
        ("site/policies/a.rhai", "fn input(ctx, object) { object }"),
        ("site/rules/kubeflow/samples/ours.yaml", crate::shell::PI),
    ]);
    assert_eq!(shell.run("test --strict --bundle site").succeeds(), "\n0 passed, 0 failed\n");
}

#[test]
fn an_ejected_pack_runs_only_its_copied_scenarios_though_the_built_in_one_has_more_files() {
    let shell = Shell::with(&[]);
    shell.run("init site --eject kubeflow").succeeds();
    let pack = shell.path().join("site/rules/kubeflow");
    std::fs::remove_dir_all(pack.join("samples")).unwrap();
    std::fs::remove_file(pack.join("tests/application-retries.yaml")).unwrap();
    shell.run(TEST_RETRIES).fails(2, &["no scenario has"]);

    std::fs::remove_file(pack.join("application/retry.rhai")).unwrap();
    shell.run(TEST_RETRIES).succeeds();
}

#[test]
fn a_skip_that_names_no_scenario_is_a_warning() {
    let ran = Shell::with(&[]).run("check --set stackable.skipScenarios=misspelt");
    assert!(ran.stderr.contains("stackable.skipScenarios: the pack has no scenario \"misspelt\""), "{ran:?}");
    ran.succeeds();
}

#[test]
fn test_warns_of_a_failure_on_a_sample_and_the_built_in_packs_have_none() {
    let shell = Shell::with(&[("site/settings.yaml", "stackable: {enabled: true}")]);
    let ran = shell.run("test --bundle site");
    assert!(!ran.stderr.contains("sample"), "{ran:?}");

    shell.write("site/policies/a.rhai", "fn child(ctx, m) { m.spec.missing.field; m }");
    let ran = shell.run("test --bundle site");
    assert!(
        ran.stderr.contains("fails on the sample SparkApplication default/sample-plain: policies/a.rhai:1"),
        "{ran:?}"
    );
    ran.succeeds();
}
