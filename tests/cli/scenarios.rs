//! `firesteel test`, and through it the built-in packs and the guard.

use crate::shell::{Ran, Shell};

const PACKS: [&str; 3] = ["apache", "kubeflow", "stackable"];

const PACK: &str = "
rules:
  - script: x.rhai
    for: {apiVersion: example.com/v1, kind: X}
    children: [{apiVersion: v1, kind: Pod, hold: true}, {apiVersion: v1, kind: ConfigMap, selector: app=x}]
    lookups: [{apiVersion: v1, kind: Secret}]
";
const MAKE: &str = "
fn pod(name) { #{ apiVersion: \"v1\", kind: \"Pod\", metadata: #{ name: name }, spec: #{ containers: [#{ name: \"c\", image: \"i\" }] } } }
fn made(kind, metadata) { #{ apiVersion: \"v1\", kind: kind, metadata: metadata } }
";

fn with_rule(rule: &str, steps: &str) -> Shell {
    let given = "[{apiVersion: example.com/v1, kind: X, metadata: {name: x}}, {apiVersion: v1, kind: Secret, metadata: {name: s}, data: {k: dg==}}]";
    Shell::with(&[
        ("site/rules/x/pack.yaml", PACK),
        ("site/rules/x/x.rhai", &format!("fn reconcile(ctx, plan) {{\n{rule}\n}}{MAKE}")),
        ("site/tests/x.yaml", &format!("name: one\ngiven: {given}\nsteps:\n{steps}")),
    ])
}

#[test]
fn the_built_in_packs_pass_their_scenarios() {
    let output = Shell::with(&[]).run("test").succeeds();
    assert!(PACKS.iter().all(|pack| output.contains(&format!("ok     rules/{pack}/"))));
}

/// The part of the whole search that shows that no job runs twice and no outcome is lost.
#[test]
fn a_sample_of_the_built_in_scenarios_passes_under_every_fault() {
    for filter in [
        "a driver that was launched, finished and deleted before it was ever recorded still counts",
        "a driver that finished and was deleted while firesteel was down still counts",
        "a finished driver that is removed is not launched again",
        "each slot gets one run",
        "an application runs once, though its Job expires",
        "an outcome survives the deletion of the driver",
        "a job that ends before it is seen ready has succeeded, and does not run again",
    ] {
        let report = Ran::of(Shell::with(&[]).command("test --faults").arg(filter)).succeeds();
        assert!(report.ends_with(" runs), 0 failed\n"), "{report}");
    }
}

#[test]
#[ignore = "needs a release build"]
fn the_built_in_packs_pass_their_scenarios_under_every_fault() {
    let output = Shell::with(&[]).run("test --faults").succeeds();
    assert!(PACKS.iter().all(|pack| output.contains(&format!("ok     rules/{pack}/"))));
}

#[test]
fn a_failed_expectation_shows_its_line_and_a_diff() {
    let shell = with_rule(
        "plan.status(#{ a: 1, b: 2 });",
        "  - expect: X/x\n  - expect: X/x\n    has: {status: {a: 1, b: 3}}\n",
    );
    shell
        .run("test --bundle site")
        .fails(1, &["tests/x.yaml:5:5", "   a: 1\n-  b: 3\n+  b: 2\n", "0 passed, 1 failed"]);
}

#[test]
fn faults_catch_a_rule_that_records_what_it_has_not_seen() {
    let shell = with_rule(
        "if ctx.object.status == () { plan.status(#{ made: true }); plan.create(pod(\"p\")); }",
        "  - expect: Pod/p\n",
    );
    shell.run("test --bundle site").succeeds();
    shell.run("test --bundle site --faults").fails(1, &["Pod p ends differently", "←", "one --fault "]);
}

#[test]
fn the_guard_keeps_a_rule_to_what_it_declared() {
    for (rule, said) in [
        ("plan.create(made(\"Service\", #{ name: \"a\" }));", "Service (v1) is not among this rule's children"),
        ("plan.create(made(\"Pod\", #{ name: \"a\", namespace: \"other\" }));", "outside its parent's namespace"),
        ("plan.apply(made(\"ConfigMap\", #{ name: \"a\" }));", "lacks the labels of its selector"),
        ("plan.create(pod(\"a\")); plan.create(pod(\"a\"));", "twice"),
        ("plan.delete(ctx.get(\"Secret\", \"s\"));", "only a child, an observed object or the parent"),
        ("ctx.get(\"ConfigMap\", \"a\");", "not among this rule's lookups"),
        ("plan.create(pod(\"a\"), #{ optinal: true });", "did you mean \"optional\"?"),
    ] {
        with_rule(rule, "  - expect: X/x\n").run("test --bundle site").fails(1, &["rules/x/x.rhai:2:", said]);
    }
}

#[test]
fn a_rule_never_sees_a_secrets_data() {
    let steps = "  - expect: X/x\n    has: {status: {secret: {metadata: {name: s}, data: null}}}\n";
    with_rule("plan.status(#{ secret: ctx.get(\"Secret\", \"s\") });", steps).run("test --bundle site").succeeds();
}

#[test]
fn a_rule_that_never_settles_is_reported() {
    let shell = with_rule("plan.status(#{ n: (ctx.object.status?.n ?? 0) + 1 });", "  - expect: X/x\n");
    shell.run("test --bundle site").fails(1, &["does not settle"]);
}
