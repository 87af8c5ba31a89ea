//! Policies: their declarations, their settings, and the scenarios in `tests/policies`.

use serde_json::Value;

use crate::shell::{NOW, PI, Ran, Shell};

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/policies");
const ADMIT: (&str, &str) =
    ("site/policies/queue.rhai", r#"fn admit(ctx) { wait_turn("all", #{ limit: ctx.params.max }); }"#);
const DECLARATION: &str = "site/policies/queue.yaml";

fn items(json: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(json).unwrap()["items"].as_array().unwrap().clone()
}

#[test]
fn waits_queues_children_hooks_and_modes_pass_their_scenarios() {
    let report = Ran::of(Shell::with(&[]).command("test --bundle").arg(SCENARIOS)).succeeds();
    assert!(report.contains("waiting.yaml"), "{report}");
}

#[test]
#[ignore = "needs a release build"]
fn waits_queues_children_hooks_and_modes_hold_under_every_fault() {
    let report = Ran::of(Shell::with(&[]).command("test --faults --bundle").arg(SCENARIOS)).succeeds();
    assert!(report.contains("waiting.yaml") && report.ends_with(" runs), 0 failed\n"), "{report}");
}

#[test]
fn a_mistake_in_a_declaration_or_a_setting_is_named() {
    for (declaration, flag, code, said) in [
        ("param: {max: 1}", "", 1, "unknown field `param`"),
        ("for: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApp}]", "", 1, "no rule serves SparkApp "),
        ("children: [{apiVersion: v1, kind: Pod, hold: true}]", "", 1, "only a rule's children can be held"),
        ("lookups: [{apiVersion: v1, kind: Node, namespace: a}]", "", 1, "a Node is in no namespace"),
        ("lookups: [{apiVersion: v1, kind: Pod, namespace: $params.home}]", "", 1, "$params.home names no parameter"),
        ("params: {max: 1}", "queue.params.mx=2", 2, "no setting policies.queue.params.mx; did you mean \"max\"?"),
        ("params: {max: 1}", "queue.params.max=many", 2, "policies.queue.params.max: expected a number"),
        ("", "queu.mode=warn", 2, "there is no policy queu; did you mean \"queue\"?"),
        ("", "queue.mode=audit", 2, "expected enforce, warn or off"),
        ("", "queue.percent=150", 2, "from 0 to 100"),
        ("", "queue.namespaceSelector=a==b==c", 2, "is not a label selector"),
    ] {
        let flag = if flag.is_empty() { String::new() } else { format!(" --set policies.{flag}") };
        Shell::with(&[ADMIT, (DECLARATION, declaration)])
            .run(&format!("check --bundle site{flag}"))
            .fails(code, &[said]);
    }
}

#[test]
fn only_a_policy_with_a_declaration_is_asked_for_admit_after_and_hooks() {
    let helpers = r#"
        fn input(ctx, object) { after(ctx, object) }
        fn after(ctx, object) { object }
        fn admit(ctx) { refuse("asked"); }"#;
    let shell = Shell::with(&[("site/policies/old.rhai", helpers)]);
    shell.run("render pi.yaml --bundle site").succeeds();
    let warnings = shell.run("check --bundle site").stderr;
    assert_eq!(
        warnings,
        "warning: policies/old.rhai: admit is called only if policies/old.yaml exists; \
         it may be empty if the script reads no parameters\n"
    );

    shell.write("site/policies/old.yaml", "");
    shell.run("render pi.yaml --bundle site").fails(1, &["asked"]);
    Shell::with(&[ADMIT]).run("check --bundle site").fails(1, &["admit is called only if policies/queue.yaml exists"]);
}

#[test]
fn a_misspelt_hook_or_a_misplaced_call_is_named() {
    let check = |script| Shell::with(&[(ADMIT.0, script), (DECLARATION, "")]);
    check("fn on_rety(ctx, decision) { decision }")
        .run("check --bundle site")
        .fails(1, &["did you mean \"on_retry\"?"]);
    check("fn admit(ctx, plan) { }").run("check --bundle site").fails(1, &["admit must be public and take ctx"]);
    check("fn admit(ctx) { let until = 1; }").run("check --bundle site").fails(1, &["until is a reserved word"]);
    let render = |script| check(script).run("render pi.yaml --bundle site");
    render(r#"fn input(ctx, object) { defer("later") }"#).fails(1, &["defer belongs in a policy's `fn admit(ctx)`"]);
    render(r#"fn admit(ctx) { wait_turn("q", #{ limit: "5" }) }"#).fails(1, &["limit is a whole number from 0 up"]);
    render(r#"fn after(ctx, plan) { refuse("no") }"#).fails(1, &["after cannot refuse"]);
}

#[test]
fn a_map_parameter_takes_new_keys_and_a_policy_with_no_declaration_has_settings_too() {
    let script = "fn input(ctx, app) { merge(app, #{ spec: #{ sparkConf: ctx.params.conf } }) }";
    let shell = Shell::with(&[
        ("site/policies/conf.rhai", script),
        ("site/policies/conf.yaml", "params: {conf: {spark.a: x}}"),
    ]);
    let rendered = shell.run("render pi.yaml --bundle site --set policies.conf.params.conf.spark.b.c=z").succeeds();
    assert!(rendered.contains("spark.a=x") && rendered.contains("spark.b.c=z"), "{rendered}");

    let shell = Shell::with(&[("site/policies/no.rhai", r#"fn input(ctx, app) { refuse("no") }"#)]);
    shell.run("render pi.yaml --bundle site").fails(1, &["no"]);
    shell.run("render pi.yaml --bundle site --set policies.no.mode=off").succeeds();
}

#[test]
fn raising_the_percent_only_adds_objects() {
    let jobs: String =
        (0..100).map(|number| format!("---\n{}", PI.replace("name: spark-pi", &format!("name: j{number}")))).collect();
    let shell = Shell::with(&[ADMIT, (DECLARATION, "params: {max: 0}"), ("jobs.yaml", &jobs)]);
    let deferred = |percent: u8| {
        let ran = shell.run(&format!("render jobs.yaml {NOW} --bundle site --set policies.queue.percent={percent}"));
        let lines = ran.stderr.lines().filter(|line| line.contains("waiting for a turn"));
        lines.map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
    };
    let [none, few, half, all] = [0, 10, 50, 100].map(deferred);
    assert!(none.is_empty() && few.is_subset(&half) && all.len() == 100, "{few:#?}");
    assert!((3..=20).contains(&few.len()) && (35..=65).contains(&half.len()), "{} and {}", few.len(), half.len());
}

#[test]
fn rbac_has_what_policies_declare_with_a_role_for_a_fixed_namespace() {
    let declaration = "lookups: [{apiVersion: v1, kind: Secret, namespace: platform}, {apiVersion: v1, kind: Node}]\n\
        children: [{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor}]";
    let shell = Shell::with(&[ADMIT, (DECLARATION, declaration)]);
    let flags = "--set policies.queue.mode=off --set policies.queue.namespaceSelector=a=b";
    let roles = items(&shell.run(&format!("rbac -o json --bundle site {flags}")).succeeds());
    let verbs = |role: &Value, resource: &str| {
        let names = |rule: &&Value| rule["resources"].as_array().unwrap().contains(&resource.into());
        role["rules"].as_array().unwrap().iter().find(names).map(|rule| rule["verbs"].to_string())
    };
    let read = Some(r#"["get","list","watch"]"#.to_owned());
    assert_eq!(verbs(&roles[0], "podmonitors").unwrap(), r#"["create","delete","get","list","patch","watch"]"#);
    assert_eq!([verbs(&roles[0], "nodes"), verbs(&roles[0], "namespaces")], [read.clone(), read.clone()]);
    assert_eq!([verbs(&roles[0], "secrets"), verbs(&roles[1], "secrets")], [None, read]);
    assert_eq!((&roles[1]["kind"], &roles[1]["metadata"]["namespace"]), (&"Role".into(), &"platform".into()));
}

#[test]
fn a_scenario_that_fails_only_under_the_sites_settings_says_which_it_does_not_pin() {
    let scenario = "name: it starts\ngiven: [{file: objects/pi.yaml}]\nsteps: [{expect: Pod, count: 1}]\n";
    let files =
        [ADMIT, (DECLARATION, "params: {max: 1}"), ("site/tests/a.yaml", scenario), ("site/tests/objects/pi.yaml", PI)];
    let shell = Shell::with(&files);
    shell.run("test --bundle site").succeeds();
    shell.write("site/settings.yaml", "policies: {queue: {params: {max: 0}}}");
    shell.run("test --bundle site").fails(1, &["does not pin", "policies.queue.params.max: 0"]);

    shell.write("site/tests/a.yaml", format!("{scenario}settings: {{policies: {{queue: {{params: {{max: 1}}}}}}}}"));
    shell.run("test --bundle site").succeeds();
}

#[test]
fn render_and_test_leave_out_a_pack_that_the_site_disables() {
    let scenario = "name: nothing starts\ngiven: [{file: objects/pi.yaml}]\nsteps: [{expect: Pod, count: 0}]\n";
    let shell = Shell::with(&[("site/tests/a.yaml", scenario), ("site/tests/objects/pi.yaml", PI)]);
    shell.run("render pi.yaml --set kubeflow.enabled=false").fails(2, &["kubeflow.enabled=false"]);
    shell.run("test --bundle site").fails(1, &["nothing starts"]);
    shell.run("test --bundle site --set kubeflow.enabled=false").succeeds();
}

#[test]
fn check_warns_of_a_hook_only_if_the_policy_is_for_none_of_the_kinds_that_ask_it() {
    let warnings_for = |kind: &str| {
        let declaration = format!("for: [{{apiVersion: sparkoperator.k8s.io/v1beta2, kind: {kind}}}]");
        let script = ("site/policies/queue.rhai", "fn on_retry(ctx, decision) { decision }");
        Shell::with(&[script, (DECLARATION, &declaration)]).run("check --bundle site").stderr
    };
    assert_eq!(warnings_for("SparkApplication"), "");
    assert!(warnings_for("ScheduledSparkApplication").contains("which its `for` leaves out"));
}
