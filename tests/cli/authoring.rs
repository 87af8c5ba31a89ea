//! The rule author's tools: `init`, `check`, `configmap`, `render --explain` and `render --watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::shell::{NOW, Shell};

fn labelling(value: &str) -> String {
    format!("fn child(ctx, m) {{ merge(m, #{{ metadata: #{{ labels: #{{ team: \"{value}\" }} }} }}) }}")
}

#[test]
fn init_writes_a_bundle_that_passes_and_never_overwrites() {
    let shell = Shell::with(&[]);
    shell.run("init site").succeeds();
    assert!(shell.run("test --bundle site").succeeds().contains("ok     tests/"));
    shell.write("site/settings.yaml", "# mine");
    shell.run("init site").fails(2, &["exists already"]);
    assert_eq!(std::fs::read_to_string(shell.path().join("site/settings.yaml")).unwrap(), "# mine");
}

#[test]
fn an_ejected_pack_renders_as_the_built_in_one_until_it_is_edited() {
    let shell = Shell::with(&[]);
    shell.run("init site --eject kubeflo").fails(2, &["choose from apache, kubeflow, spark, stackable"]);
    shell.run("init site --eject kubeflow").succeeds();
    let render = format!("render pi.yaml {NOW} --bundle site");
    assert_eq!(shell.run(&render).succeeds(), shell.run(&format!("render pi.yaml {NOW}")).succeeds());
    shell.write("site/rules/kubeflow/application.rhai", "fn reconcile(ctx, plan) { }");
    assert_eq!(shell.run(&render).succeeds(), "");
}

#[test]
fn a_configmaps_keys_are_the_same_bundle() {
    let shell = Shell::with(&[("site/policies/team.rhai", &labelling("a")), ("site/README.md", "not part of it")]);
    let manifest: Value = serde_json::from_str(&shell.run("configmap site -o json").succeeds()).unwrap();
    let data = manifest["items"][0]["data"].as_object().unwrap();
    assert_eq!(Vec::from_iter(data.keys()), ["policies__team.rhai"]);
    data.iter().for_each(|(key, text)| shell.write(&format!("flat/{key}"), text.as_str().unwrap()));
    assert_eq!(shell.run("check --bundle flat").succeeds(), shell.run("check --bundle site").succeeds());
}

#[test]
fn check_shows_the_line_with_a_caret() {
    let ran = Shell::with(&[("site/policies/a.rhai", "fn child(ctx, m) {\n    refuze(\"no\")\n}\n")])
        .run("check --bundle site");
    let expected = "\
error: there is no function refuze; did you mean \"refuse\"?
 --> policies/a.rhai:2:5
  |
2 |     refuze(\"no\")
  |     ^^^^^^
";
    assert_eq!((ran.code, ran.stderr.trim_end()), (Some(1), expected.trim_end()));
}

#[test]
fn check_finds_what_would_silently_do_nothing() {
    let pack = "rules:\n  - script: x.rhai\n    for: {apiVersion: example.com/v1, kind: X}\n";
    for (path, text, code, said) in [
        ("policies/a.rhai", "fn chlid(ctx, m) { m }", 1, "a policy needs `fn input"),
        ("policies/a.rhai", "fn child(m) { m }", 1, "take ctx and one map"),
        ("a.rhai", "fn child(ctx, m) { m }", 2, "put it in policies/"),
        ("rules/x/pack.yaml", &format!("{pack}    chidren: []\n"), 1, "pack.yaml:4:5"),
        (
            "rules/x/pack.yaml",
            &format!("{pack}    lookups: [{{apiVersion: v1, kind: Pod, hold: true}}]\n"),
            1,
            "`hold` has no meaning",
        ),
        ("rules/x/pack.yaml", &pack.replace("x.rhai", "y.rhai"), 1, "there is no script rules/x/y.rhai"),
        ("tests/a.yaml", "name: a\nstpes: []\n", 1, "did you mean \"steps\"?"),
    ] {
        let shell =
            Shell::with(&[("site/rules/x/x.rhai", "fn reconcile(ctx, plan) { }"), (&format!("site/{path}"), text)]);
        shell.run("check --bundle site").fails(code, &[said]);
    }
}

#[test]
fn a_policy_that_spoils_a_pod_is_reported_with_the_path() {
    for (edit, said) in [
        ("m.spec.tolerationz = []", "spec.tolerationz: unknown field; did you mean \"tolerations\"?"),
        (
            "m.spec.containers[0].env = [#{ name: \"A\", value: 1 }]",
            "spec.containers[0].env[0].value: expected text, found 1",
        ),
        ("return", "must return the map"),
        ("refuse(\"not here\")", "not here"),
    ] {
        let policy = format!("fn child(ctx, m) {{ if m.kind == \"Pod\" {{ {edit}; }} m }}");
        let ran = Shell::with(&[("site/policies/a.rhai", &policy)]).run("render pi.yaml --bundle site");
        assert_eq!(ran.stdout, "");
        ran.fails(1, &[said]);
    }
}

#[test]
fn explain_shows_what_each_policy_changed_in_name_order() {
    let shell = Shell::with(&[("site/policies/b.rhai", &labelling("b")), ("site/policies/a.rhai", &labelling("a"))]);
    let ran = shell.run("render pi.yaml --bundle site --explain");
    let change = ran.stderr.split("policies/b.rhai changed Pod default/spark-pi-driver").nth(1).unwrap();
    assert!(change.contains("-    team: a\n      +    team: b\n") && ran.stderr.contains("pass 2"), "{ran:?}");
}

#[test]
fn watch_renders_again_after_an_edit() {
    let shell = Shell::with(&[("site/policies/a.rhai", &labelling("first"))]);
    let mut child = shell
        .command("render pi.yaml --bundle site --watch")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.any(|line| line.ends_with("team: first"));
    shell.write("site/policies/a.rhai", labelling("second"));
    let second = lines.any(|line| line.ends_with("team: second"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first && second);
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Shell::with(&[]).run(&format!("completions {shell}")).succeeds().contains("release-holds"));
    }
}
