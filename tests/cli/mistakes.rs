//! Mistakes that stop nothing by themselves: `check` finds them, or `render` and `test` warn of them.

use std::os::unix::fs::symlink;

use crate::shell::{Ran, Shell};

const PACK: &str = "
settings: {image: a}
rules:
  - script: x.rhai
    for: {apiVersion: example.com/v1, kind: X}
    children: [{apiVersion: v1, kind: Pod, fields: [status.phase, spec.containers.name]}]
    observes: [{name: others, apiVersion: v1, kind: Pod, label: x, fields: [status.phase]}]
    lookups: [{apiVersion: v1, kind: Secret}, {apiVersion: v1, kind: ConfigMap, fields: [data.kept]}]
    metrics: [{name: runs, type: counter}]
";
const CRD: &str = "
kind: CustomResourceDefinition
metadata: {name: xs.example.com}
spec:
  group: example.com
  names: {kind: X, plural: xs}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status:
              type: object
              properties:
                phase: {type: string}
                bare: {type: object}
                open: {type: object, x-kubernetes-preserve-unknown-fields: true}
";
const OBJECTS: &str = "
{apiVersion: example.com/v1, kind: X, metadata: {name: x}}
---
apiVersion: v1
kind: Pod
metadata: {name: p, labels: {x: x}, ownerReferences: [{apiVersion: example.com/v1, kind: X, name: x}]}
spec: {containers: [{name: c, image: i}]}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {k: dg==}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {other: a}}
";

/// The code stands on the second line of `rules/x/x.rhai`.
fn with_rule(code: &str) -> Shell {
    Shell::with(&[
        ("site/rules/x/pack.yaml", PACK),
        ("site/rules/x/crds/x.yaml", CRD),
        ("site/rules/x/x.rhai", &format!("fn reconcile(ctx, plan) {{\n{code}\n}}")),
        ("site/tests/objects/all.yaml", OBJECTS),
        ("site/tests/x.yaml", "name: one\ngiven: [{file: objects/all.yaml}]\nsteps: [{expect: X/x}]"),
    ])
}

/// Each warning's first line, and the number of the line that it points at. The command must succeed.
#[track_caller]
fn warnings(ran: Ran) -> Vec<(usize, String)> {
    let read = |warning: &str| {
        let line = warning.split_once("--> ").and_then(|(_, place)| place.split(':').nth(1)?.parse().ok());
        (line.unwrap_or(0), warning.lines().next().unwrap().to_owned())
    };
    let warnings = ran.stderr.split("warning: ").skip(1).map(read).collect();
    ran.succeeds();
    warnings
}

/// The cases stand on a line each, from the second. One with no text must draw no warning.
#[track_caller]
fn assert_warns(ran: Ran, cases: &[(&str, &str)]) {
    let found = warnings(ran);
    let wanted = Vec::from_iter((2..).zip(cases).filter(|(_, (_, said))| !said.is_empty()));
    for (line, (code, said)) in &wanted {
        assert!(found.iter().any(|(at, text)| at == line && text.contains(said)), "{code}\n{found:#?}");
    }
    assert_eq!(found.len(), wanted.len(), "{found:#?}");
}

fn lines(cases: &[(&str, &str)]) -> String {
    Vec::from_iter(cases.iter().map(|(code, _)| *code)).join("\n")
}

#[test]
fn a_read_of_what_the_cache_never_has_is_warned_of() {
    let cases = [
        ("let pod = ctx.child(\"Pod\", \"p\"); let seen = [pod.status.phase, pod.metadata.labels.none];", ""),
        (
            "seen += pod.status.podIP ?? 0;",
            "status.podIP is cut from the cache, and reads as (); add it to the `fields` of Pod",
        ),
        ("seen += pod.spec.containers.map(|c| c[\"image\"]);", "spec.containers.image is cut"),
        ("seen += \"nodeName\" in pod.spec;", "spec.nodeName is cut"),
        ("seen += pod.metadata.annotations?[\"a/b\"] ?? 0;", "metadata.annotations is cut"),
        ("seen += ctx.observed(\"others\")[0].spec ?? 0;", "`fields` of others under `observes`"),
        ("seen += ctx.list(\"ConfigMap\")[0].data.other ?? 0;", "data.other is cut"),
        ("seen += ctx.get(\"ConfigMap\", \"c\").data.kept ?? ctx.object.spec ?? 0;", ""),
        ("seen += pod.at(\"status.hostIP\", 0);", "status.hostIP is cut"),
        ("seen += pod.annotation(\"a/b\", 0);", "metadata.annotations is cut"),
        ("seen += [pod.label(\"none\"), pod.at(\"status.phase\"), pod.containers()];", ""),
        ("seen += ctx.get(\"Secret\", \"s\").data ?? 0;", "a Secret comes without its data"),
    ];
    let shell = with_rule(&lines(&cases));
    assert_warns(shell.run("test --bundle site"), &cases);
    assert_warns(shell.run("render site/tests/objects --bundle site"), &cases);
}

#[test]
fn a_status_field_that_the_crd_prunes_is_warned_of() {
    let shell = with_rule("plan.status(#{ phase: \"a\", phsae: \"b\", bare: #{ a: 1 }, open: #{ a: 1 } });");
    for command in ["test --bundle site", "render site/tests/objects --bundle site"] {
        let mut found = Vec::from_iter(warnings(shell.run(command)).into_iter().map(|(_, text)| text));
        found.sort();
        let said = "rules/x/x.rhai: the CRD of X drops what this rule writes to status";
        assert_eq!(
            found,
            [format!("{said}.bare.a: unknown field"), format!("{said}.phsae: unknown field; did you mean \"phase\"?")]
        );
    }
}

#[test]
fn check_finds_what_ctx_and_plan_do_not_have_where_no_scenario_goes() {
    let cases = [
        (
            "if ctx.object.spec != () { let seen = [ctx.now, ctx.settings.image, ctx.get(\"Secret\", \"a\"), type_of(ctx)];",
            "",
        ),
        ("seen += ctx.objcet;", "ctx has no member objcet; did you mean \"object\"?"),
        ("seen += ctx.children;", "ctx.children is a function"),
        ("ctx.event(\"Normal\", \"a\", \"b\");", "did you mean plan.event?"),
        ("plan.status = #{};", "plan.status is a function"),
        ("seen += ctx.get(\"Secrte\", \"a\");", "Secrte is not among this rule's lookups in pack.yaml; did you mean"),
        ("seen += [1].map(|n| ctx.children(\"Job\"));", "Job is not among this rule's children"),
        ("seen += ctx.observed(\"pods\");", "pods is not among this rule's observes"),
        ("seen += ctx.settings.imag;", "there is no setting imag; did you mean \"image\"?"),
        ("seen += ctx.settings.at(\"imgae.tag\");", "there is no setting imgae"),
        ("seen += ctx.label(\"a\");", "ctx has no member label"),
        ("seen += ctx.is_due(ctx.now);", "did you mean plan.is_due?"),
        ("seen += ctx.params;", "only a policy has ctx.params"),
        ("plan.metric(\"run\", 1);", "run is not among this rule's metrics"),
        ("plan.metric(\"runs\", 1); helper(seen, ctx); other(#{}); }}", ""),
        ("fn helper(seen, c) { c.list(\"Node\") }", "Node is not among this rule's lookups"),
        ("fn other(ctx) { ctx.runAsUser", ""),
    ];
    let shell = with_rule(&lines(&cases));
    for command in ["check --bundle site", "test --bundle site", "render site/tests/objects --bundle site"] {
        assert_warns(shell.run(command), &cases);
    }
}

#[test]
fn a_policy_may_read_its_own_kinds_and_parameters_and_the_rules() {
    let cases = [
        ("ctx.get(\"Node\", \"a\"); ctx.children(\"Pod\"); print(ctx.params.max); print(ctx.settings.uiService);", ""),
        ("ctx.get(\"Secret\", \"a\");", "Secret is not among this policy's lookups in policies/a.yaml"),
        ("print(ctx.params.maxx);", "there is no parameter maxx; did you mean \"max\"?"),
    ];
    let shell = Shell::with(&[
        ("site/policies/a.rhai", &format!("fn admit(ctx) {{\n{}\n}}", lines(&cases))),
        ("site/policies/a.yaml", "{params: {max: 1}, lookups: [{apiVersion: v1, kind: Node}]}"),
    ]);
    assert_warns(shell.run("check --bundle site"), &cases);
}

#[test]
fn an_edit_of_a_copy_is_warned_of_unless_something_reads_it() {
    let (of_loop, of_copy) = ("is a copy of the loop's item", "is a copy that nothing reads");
    let cases = [
        ("let m = #{ cs: [] }; let out = [];", ""),
        ("for c in m.cs { c.workingDir = \"/x\"; }", of_loop),
        ("for c in m.cs { if c.env == () { c.env = []; } c.env.push(1); print(c.name); }", of_loop),
        ("for c in m.cs { c = merge(c, #{ a: 1 }); }", of_loop),
        ("for c in m.cs { c.remove(\"a\"); }", of_loop),
        ("for c in m.cs { for e in c.env { e[\"value\"] = 1; } out.push(c); }", of_loop),
        ("for c in m.cs { c.a = 1; out.push(c); }", ""),
        ("for (c, i) in m.cs { c.a = 1; m.cs[i] = c; }", ""),
        ("for (c, i) in m.cs { m.cs[i].a = c.b; }", ""),
        ("for c in m.cs { c.a = 1; c.b = c.a; out.push(c.b); }", ""),
        ("for c in m.cs { for n in 0..2 { out.push(c.a); c.a = n; } }", ""),
        ("for i in [0] { i += 1; out.push(m.cs[i].a); }", ""),
        ("let first = m.cs[0]; first.a = 1;", of_copy),
        ("let seen = []; let count = || seen.len(); seen.push(1); out.push(count.call());", ""),
        ("let all = []; m.cs.for_each(|| all.push(this)); print([m, out, all]); }", ""),
        ("fn label(pod) { pod.metadata.labels.a = 1; }", of_copy),
        ("fn labelled(pod) { pod.metadata.labels.a = 1; pod }", ""),
        ("fn set_label(pod) { pod.set_at(\"metadata.labels.a\", 1); }", of_copy),
        ("fn add_env(pod) { for c in pod.containers() { c.add_at(\"env\", [1]); } pod }", of_loop),
        ("fn popped(map) { map.remove(\"a\") }", ""),
        ("fn edit() { this.a = 1;", ""),
    ];
    assert_warns(with_rule(&lines(&cases)).run("check --bundle site"), &cases);
}

#[test]
fn a_reserved_word_is_called_one_wherever_it_stands() {
    let cases = [
        "let until = 1;",
        "ctx.object.until;",
        "#{ until: 1 };",
        "#{ a: 1, until: 1 };",
        "[1].map(|until| 1);",
        "print(until);",
        "until = 1;",
        "} fn until() {",
    ];
    let shell = Shell::with(&[]);
    for (at, code) in cases.iter().flat_map(|code| [code.to_string(), code.replace("until", "default")]).enumerate() {
        shell.write(&format!("site/rules/x/{at}.rhai"), format!("fn reconcile(ctx, plan) {{ {code} }}"));
    }
    shell.write("site/rules/x/semicolon.rhai", "fn f() { let a = 1 let b = 2; }");
    let ran = shell.run("check --bundle site");
    let count = |word: &str| ran.stderr.matches(&format!("error: {word} is a reserved word")).count();
    assert_eq!([count("until"), count("default"), count("let")], [cases.len(), cases.len(), 0], "{}", ran.stderr);
}

#[test]
fn a_write_through_a_missing_value_gets_advice_about_writing() {
    let cases = [
        ("m.a.b = 1;", "first write `m.a = m.a ?? #{};`"),
        ("m.a.b.c += 1;", "first write `m.a = m.a ?? #{};`"),
        ("m.x.labels[\"k\"] = 1;", "first write `m.x.labels = m.x.labels ?? #{};`"),
        ("m.list[0].env.push(1);", "first write `m.list[0].env = m.list[0].env ?? [];`"),
        ("m.x[m.a.b] = 1;", "write `?.b` to read it as ()"),
        ("m.y = m.a[\"k\"];", "write `?[` to read it as ()"),
    ];
    let shell = with_rule(&format!(
        "let m = #{{ x: #{{}}, list: [#{{}}] }}; switch ctx.object.metadata.name {{ {} }} print(m);",
        String::from_iter(cases.iter().enumerate().map(|(at, (code, _))| format!("\"x{at}\" => {{ {code} }}\n")))
    ));
    let object = |at| format!("---\n{{apiVersion: example.com/v1, kind: X, metadata: {{name: x{at}}}}}\n");
    shell.write("xs.yaml", String::from_iter((0..cases.len()).map(object)));
    let ran = shell.run("render xs.yaml --bundle site");
    let errors = Vec::from_iter(ran.stderr.lines().filter(|line| line.starts_with("error: ")));
    assert_eq!(errors.len(), cases.len(), "{}", ran.stderr);
    for (error, (code, said)) in errors.iter().zip(cases) {
        assert!(error.contains(said), "{code}: {error}");
    }
}

#[test]
fn looping_links_are_passed_over_and_others_are_followed() {
    let shell = Shell::with(&[("shared/a.rhai", "fn child(ctx, m) { m }"), ("site/README.md", "")]);
    let link = |target: &str, path: &str| symlink(target, shell.path().join(path)).unwrap();
    link("../shared", "site/policies");
    let plain = shell.run("check --bundle site").succeeds();
    assert!(plain.contains("policies: 1"));
    for (target, name) in [(".", "here"), (".", "again"), ("..", "up"), ("../site", "root"), ("itself", "itself")] {
        link(target, &format!("shared/{name}"));
    }
    assert_eq!(shell.run("check --bundle site").succeeds(), plain);

    // No folder leads back to itself here, and yet there are thousands of ways to the last.
    for level in 0..12 {
        shell.write(&format!("site/tests/{level}/README.md"), "");
        ["a", "b"].iter().for_each(|name| link(&format!("../{}", level + 1), &format!("site/tests/{level}/{name}")));
    }
    shell.run("check --bundle site").fails(2, &["more than 1000 links lead to folders"]);
}

#[test]
fn the_built_in_packs_and_the_examples_draw_no_false_warning() {
    let shell = Shell::with(&[]);
    for name in ["apache", "kubeflow", "stackable", "spark"] {
        shell.run(&format!("init copy --eject {name}")).succeeds();
    }
    assert_eq!(warnings(shell.run("test --bundle copy")), []);

    for example in ["cookbook", "starter", "website"] {
        symlink(format!("{}/examples/{example}", env!("CARGO_MANIFEST_DIR")), shell.path().join(example)).unwrap();
        assert_eq!(warnings(shell.run(&format!("test --bundle {example}"))), [], "{example}");
    }
}
