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
        ("templates/kubeflow/submit/driver-pod.yaml.j2", "spark/driver-pod", "spark/claim"),
        ("templates/spark/driver-pod.yaml.j2", "restartPolicy:", "restartPolisy:"),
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

const NAMES: &str = "site/rules/kubeflow/submit/names.rhai";

#[test]
fn an_override_of_one_function_is_called_by_the_built_in_ones_and_may_use_their_imports() {
    let memory = "private fn overhead(conf, role, language, heap) { setting::mib(#{ x: \"2g\" }, \"x\") - heap }";
    let shell = Shell::with(&[("site/rules/spark/memory.rhai", memory)]);
    assert!(shell.run("render pi.yaml --bundle site").succeeds().contains("memory: 2048Mi"));
    assert_eq!(shell.run("check --bundle site").stderr, "overrides rules/spark/memory.rhai: overhead\n");

    shell.write("site/rules/spark/memory.rhai", "const MINIMUM_OVERHEAD_MIB = 1000 // with no semicolon");
    assert!(shell.run("render pi.yaml --bundle site").succeeds().contains("memory: 1512Mi"));
}

#[test]
fn every_built_in_script_can_be_overridden_by_an_empty_file() {
    let shell = Shell::with(&[]);
    for pack in ["apache", "kubeflow", "spark", "stackable"] {
        shell.run(&format!("init copy --eject {pack}")).succeeds();
    }
    let mut folders = vec![shell.path().join("copy/rules")];
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            match path.extension() {
                None => folders.push(path),
                Some(extension) if extension == "rhai" => std::fs::write(path, "// Nothing of ours yet.\n").unwrap(),
                Some(_) => {}
            }
        }
    }
    let render = |flags: &str| shell.run(&format!("render pi.yaml {}{flags}", crate::shell::NOW)).succeeds();
    assert_eq!(render(" --bundle copy"), render(""));
}

#[test]
fn an_error_is_placed_in_the_file_that_has_the_line() {
    let shell = Shell::with(&[("site/rules/spark/memory.rhai", "\nfn shared_factor(conf, language) { () + 1 }")]);
    shell.run("render pi.yaml --bundle site").fails(1, &["rules/spark/memory.rhai:2:"]);

    shell.write("site/rules/spark/memory.rhai", "const MINIMUM_OVERHEAD_MIB = [];");
    let line = built_in("rules/spark/memory.rhai").lines().position(|line| line.contains("max((factor")).unwrap() + 1;
    shell.run("render pi.yaml --bundle site").fails(1, &[&format!("memory.rhai (built in):{line}:"), "max((factor"]);
}

#[test]
fn a_partial_pack_yaml_keeps_the_built_in_rules_settings_and_hooks() {
    let shell = Shell::with(&[("site/rules/kubeflow/pack.yaml", "settings: {uiService: {enable: false}, ours: 1}")]);
    let rendered = shell.run("render pi.yaml --bundle site --set kubeflow.ours=2").succeeds();
    assert!(rendered.contains("kind: Pod") && !rendered.contains("ui-svc"), "{rendered}");
}

#[test]
fn an_older_pack_yaml_takes_the_metrics_that_built_in_scripts_feed_even_through_a_script_of_the_sites() {
    let older = built_in("tests/releases/1/copied-pack/rules/kubeflow/pack.yaml");
    let ours = r#"import "schedule" as built_in; fn reconcile(ctx, plan) { built_in::reconcile(ctx, plan) }"#;
    let shell = Shell::with(&[
        ("site/rules/kubeflow/pack.yaml", &older.replace("script: schedule.rhai", "script: ours.rhai")),
        ("site/rules/kubeflow/ours.rhai", ours),
    ]);
    assert!(shell.run("test alerts.yaml --bundle site --strict").succeeds().contains("3 passed"));
}

#[test]
fn the_releases_pack_yaml_under_another_name_still_runs_the_built_in_scripts() {
    let released = include_str!("../releases/1/copied-pack/rules/kubeflow/pack.yaml");
    let scenario = "name: a job runs to its end
given: [{file: objects/pi.yaml}]
steps:
  - advance: 3m
  - {pod: spark-pi-driver, phase: Running}
  - {pod: spark-pi-driver, phase: Succeeded}
  - {expect: SparkApplication, has: {status: {applicationState: {state: COMPLETED}}}}";
    let shell = Shell::with(&[
        ("site/rules/ours/pack.yaml", released),
        ("site/settings.yaml", "kubeflow: {enabled: false}"),
        ("site/tests/objects/pi.yaml", include_str!("../../examples/spark-pi.yaml")),
        ("site/tests/job.yaml", scenario),
    ]);
    for rule in ["application", "schedule", "connect"] {
        let script =
            format!("import \"kubeflow/{rule}\" as rule; fn reconcile(ctx, plan) {{ rule::reconcile(ctx, plan) }}");
        shell.write(&format!("site/rules/ours/{rule}.rhai"), &script);
    }
    assert!(shell.run("test --bundle site").succeeds().contains("1 passed"));
}

#[test]
fn check_warns_of_what_overrides_nothing_and_of_a_hook_that_is_not_asked() {
    let shell = Shell::with(&[
        ("site/rules/kubeflow/retry.rhai", "fn allowed(ctx, app, outcome) { false }"),
        ("site/templates/kubeflow/submit/driver-pods.yaml.j2", "a: 1"),
        ("site/policies/gone.yaml", ""),
        ("site/policies/lib/used.rhai", "fn same(x) { x }"),
        ("site/policies/user.rhai", "import \"lib/used\" as used; fn input(ctx, object) { used::same(object) }"),
        (NAMES, "fn aplication_id(id) { id }"),
        ("site/rules/kubeflow/application/retry_decision.rhai", "fn next_step(ctx, plan, app) { \"finish\" }"),
    ]);
    let ran = shell.run("check --bundle site");
    let warnings: Vec<_> = ran.stderr.lines().filter_map(|line| line.strip_prefix("warning: ")).collect();
    let expected = [
        "policies/gone.yaml overrides nothing, and nothing uses it",
        "rules/kubeflow/retry.rhai overrides nothing, and nothing uses it; did you mean rules/kubeflow/application/retry.rhai?",
        "driver-pods.yaml.j2 overrides nothing, and nothing uses it; did you mean templates/kubeflow/submit/driver-pod.yaml.j2?",
        "names.rhai: aplication_id overrides nothing, and nothing calls it; did you mean \"application_id\"?",
        "no rule of kubeflow asks the hook on_retry, so no policy can answer it; see rules/kubeflow/application/retry_decision.rhai",
    ];
    assert!(
        warnings.len() == expected.len() && warnings.iter().zip(expected).all(|(said, text)| said.contains(text)),
        "{ran:?}"
    );
    assert_eq!(Shell::with(&[]).run("check").stderr, "");
}

#[test]
fn eject_takes_one_file_by_its_path() {
    let shell = Shell::with(&[]);
    shell.run(&format!("init site --eject {RETRY}")).succeeds();
    shell.run("init site --eject kubeflow/submit/driver-pod.yaml.j2").succeeds();
    assert_eq!(std::fs::read_to_string(shell.path().join("site").join(RETRY)).unwrap(), built_in(RETRY));
    assert!(shell.path().join("site/templates/kubeflow/submit/driver-pod.yaml.j2").exists());
    shell.run("init site --eject rules/spark/memroy.rhai").fails(2, &["did you mean \"rules/spark/memory.rhai\"?"]);
}

#[test]
fn a_sites_crd_file_takes_the_place_of_the_built_in_one() {
    let path = "rules/kubeflow/crds/sparkoperator.k8s.io.yaml";
    let shell = Shell::with(&[(&format!("site/{path}"), &built_in(path).replace("sparkapp", "ourapp"))]);
    let printed = shell.run("crds --bundle site --set stackable.enabled=false").succeeds();
    assert!(printed.contains("ourapp") && !printed.contains("sparkapp"), "{printed}");
}
