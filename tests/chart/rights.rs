//! The chart grants exactly what `firesteel rbac` asks for.

use std::collections::BTreeSet;
use std::fs;

use regex::Regex;
use serde_json::{Value, json};

use crate::programs::{Release, documents, firesteel, items, root, texts};

/// Each setting that changes the rights, with the value that does so.
const SWITCHES: [(&str, &str); 7] = [
    ("kubeflow.enabled", "false"),
    ("kubeflow.uiHTTPRoute.enable", "true"),
    ("kubeflow.driverPodDisruptionBudget.enable", "true"),
    ("kubeflow.batchScheduler.enable", "true"),
    ("kubeflow.resourceQuotaEnforcement.enable", "true"),
    ("stackable.platform", "\"plain\""),
    ("apache.enabled", "true"),
];

const IDLE: &str = "fn input(ctx, object) { object }";

/// Lines such as `jobs: patch /pods`, or `cluster: …`.
type Rights = BTreeSet<String>;

fn rights_of(role: &Value, place: &str) -> Rights {
    let mut rights = Rights::new();
    for rule in items(&role["rules"]) {
        let names: Vec<_> = texts(&rule["resourceNames"]).collect();
        for group in texts(&rule["apiGroups"]) {
            for resource in texts(&rule["resources"]) {
                rights
                    .extend(texts(&rule["verbs"]).map(|verb| format!("{place}: {verb} {group}/{resource} {names:?}")));
            }
        }
    }
    rights
}

/// What the release's bindings give to one of its service accounts.
fn granted(release: &Release, account: &str) -> Rights {
    let subject = json!({"kind": "ServiceAccount", "name": account, "namespace": "ops"});
    let bindings = release.0.iter().filter(|object| items(&object["subjects"]).any(|bound| *bound == subject));
    let rights = bindings.flat_map(|binding| {
        let namespace = &binding["metadata"]["namespace"];
        let roles = release.all(binding["roleRef"]["kind"].as_str().unwrap());
        let role = roles.into_iter().find(|role| {
            role["metadata"]["name"] == binding["roleRef"]["name"] && role["metadata"]["namespace"] == *namespace
        });
        rights_of(role.expect("the binding's role"), namespace.as_str().unwrap_or("cluster"))
    });
    rights.collect()
}

/// What `firesteel rbac ARGS` prints, with those of its Roles that name no namespace placed in `namespace`.
fn asked(args: &[&str], namespace: &str) -> Rights {
    let roles = documents(&firesteel(&[&["rbac"], args].concat()));
    let rights = roles.iter().flat_map(|role| {
        let unnamed = if role["kind"] == "Role" { namespace } else { "cluster" };
        rights_of(role, role["metadata"]["namespace"].as_str().unwrap_or(unnamed))
    });
    rights.collect()
}

/// The same for the bundle that a release's values make.
fn asked_by_bundle(release: &Release, args: &[&str]) -> Rights {
    let volume = release.bundle();
    asked(&[args, &["--bundle", volume.path().to_str().unwrap()]].concat(), "default")
}

fn own() -> Rights {
    asked(&["--own"], "ops")
}

fn assert_same(granted: &Rights, asked: &Rights, case: &str) {
    let missing: Vec<_> = asked.difference(granted).collect();
    let extra: Vec<_> = granted.difference(asked).collect();
    assert!(missing.is_empty() && extra.is_empty(), "{case}: the chart lacks {missing:#?}\nand adds {extra:#?}");
    assert!(!granted.iter().any(|right| right.contains('*')), "{case}: {granted:#?}");
}

#[test]
#[ignore = "needs Helm"]
fn each_setting_brings_the_rights_that_it_needs_and_no_more() {
    let own = own();
    for stackable in [false, true] {
        for (path, value) in [("kubeflow.enabled", "true")].into_iter().chain(SWITCHES) {
            let mut settings = json!({"stackable": {"enabled": stackable}});
            *path.split('.').fold(&mut settings, |map, key| &mut map[key]) = serde_json::from_str(value).unwrap();
            let release = Release::render(&json!({"settings": settings, "spark": {"jobNamespaces": ["jobs"]}}));

            let packs = format!("--set=stackable.enabled={stackable}");
            let switch = format!("--set={path}={}", value.trim_matches('"'));
            let asked = asked(&["--namespaced", &packs, &switch], "jobs");
            assert_same(&granted(&release, "firesteel"), &(&asked | &own), &format!("{packs} {switch}"));
        }
    }
}

#[test]
#[ignore = "needs Helm"]
fn the_apache_pack_alone_has_the_rights_that_it_needs() {
    let settings = json!({"apache": {"enabled": true}, "kubeflow": {"enabled": false}});
    let release = Release::render(&json!({"settings": settings}));
    assert_same(&granted(&release, "firesteel"), &(&asked_by_bundle(&release, &["--namespaced"]) | &own()), "apache");
}

#[test]
fn no_setting_that_changes_the_rights_is_left_untried() {
    let condition = Regex::new(r"when: \$settings\.([\w.]+)").unwrap();
    for pack in ["apache", "kubeflow", "stackable"] {
        let declared = fs::read_to_string(root().join(format!("rules/{pack}/pack.yaml"))).unwrap();
        for found in condition.captures_iter(&declared) {
            let path = format!("{pack}.{}", &found[1]);
            assert!(SWITCHES.iter().any(|(switch, _)| *switch == path), "add {path} to SWITCHES");
        }
    }
}

#[test]
#[ignore = "needs Helm"]
fn the_rights_reach_as_far_as_the_namespaces_served() {
    let kubeflow = "--set=stackable.enabled=false";
    let listed = &asked(&[kubeflow, "--namespaced"], "a") | &asked(&[kubeflow, "--namespaced"], "b");
    for (spark, asked) in [
        (json!({"jobNamespaces": ["a", "b", "a"]}), listed),
        (json!({"jobNamespaces": ["a", ""]}), asked(&[kubeflow], "")),
        (json!({"jobNamespaces": []}), asked(&[kubeflow], "")),
        (json!({"jobNamespaceSelector": "spark=on"}), asked(&[kubeflow, "--namespace-selector=spark=on"], "")),
    ] {
        let release = Release::render(&json!({"spark": spark}));
        assert_same(&granted(&release, "firesteel"), &(&asked | &own()), &spark.to_string());
        assert_same(&granted(&release, "firesteel-release-holds"), &asked, &format!("the hook, {spark}"));
    }
}

#[test]
#[ignore = "needs Helm"]
fn extra_rules_and_a_shared_lease_are_granted_where_they_are_needed() {
    let rule = |resource: &str| json!([{"apiGroups": ["example.com"], "resources": [resource], "verbs": ["list"]}]);
    let release = Release::render(&json!({"controller": {
        "rbac": {"extraRules": rule("websites"), "extraClusterRules": rule("zones")},
        "leaderElection": {"lockName": "their-lock", "lockNamespace": "theirs"},
    }}));
    let granted = granted(&release, "firesteel");
    for right in [
        "default: list example.com/websites []",
        "cluster: list example.com/zones []",
        "theirs: update coordination.k8s.io/leases [\"their-lock\"]",
    ] {
        assert!(granted.contains(right), "{right} is not among {granted:#?}");
    }
}

#[test]
#[ignore = "needs Helm"]
fn namespaces_may_be_read_only_if_a_policy_might_read_them() {
    let policy = include_str!("../../examples/cookbook/policies/cost-labels.rhai");
    let with_policy = asked_by_bundle(&Release::render(&json!({"policies": {"cost": policy}})), &["--namespaced"]);
    let without = asked(&["--namespaced", "--set=stackable.enabled=false"], "default");
    assert_ne!(with_policy, without);
    for (case, values, asked) in [
        ("in the values", json!({"policies": {"cost": policy}}), &with_policy),
        (
            "by a selector",
            json!({"policies": {"idle": IDLE}, "settings": {"policies": {"idle": {"namespaceSelector": "a=b"}}}}),
            &with_policy,
        ),
        ("unseen", json!({"bundle": {"existingConfigMap": "mine"}}), &with_policy),
        ("denied", json!({"bundle": {"existingConfigMap": "mine", "readsNamespaceLabels": false}}), &without),
    ] {
        assert_same(&granted(&Release::render(&values), "firesteel"), &(asked | &own()), case);
    }
}

#[test]
#[ignore = "needs Helm"]
fn jobs_may_apply_a_network_policy_only_where_spark_submit_runs() {
    for (mode, allowed) in [("auto", true), ("native", false)] {
        let release = Release::render(&json!({"settings": {"kubeflow": {"submitter": {"mode": mode}}}}));
        let rights = rights_of(release.get("Role", "firesteel-spark"), "jobs");
        for verb in ["create", "patch"] {
            assert_eq!(
                rights.contains(&format!("jobs: {verb} networking.k8s.io/networkpolicies []")),
                allowed,
                "{mode}"
            );
        }
    }
}

#[test]
#[ignore = "needs Helm"]
fn the_cookbooks_policies_get_the_rights_that_they_declare() {
    let (mut policies, mut files) = (json!({}), json!({}));
    for entry in fs::read_dir(root().join("examples/cookbook/policies")).unwrap().map(Result::unwrap) {
        let (name, text) = (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
        policies[name.trim_end_matches(".rhai")] = json!(text);
        files[format!("policies/{name}")] = json!(text);
    }
    let cookbook = ["--set=stackable.enabled=false", "--bundle=examples/cookbook"];
    let moved = json!({"policies": {"default-per-team": {"mode": "off", "params": {"namespace": "central"}}}});
    for (case, values, flags, namespace) in [
        ("as policies", json!({"policies": policies}), vec!["--namespaced"], "platform"),
        (
            "as files, everywhere",
            json!({"bundle": {"files": files}, "settings": moved, "spark": {"jobNamespaces": [""]}}),
            vec!["--set=policies.default-per-team.params.namespace=central"],
            "central",
        ),
    ] {
        let granted = granted(&Release::render(&values), "firesteel");
        assert!(granted.contains(&format!("{namespace}: watch /configmaps []")), "{case}: {granted:#?}");
        assert_same(&granted, &(&asked(&[&cookbook[..], &flags].concat(), "default") | &own()), case);
    }
}

#[test]
#[ignore = "needs Helm"]
fn the_chart_reads_a_policys_kinds_and_parameters_as_firesteel_does() {
    let declaration = "
params: {enable: true, home: platform, store: {type: s3}, kinds: []}
lookups:
  - {apiVersion: v1, kind: Endpoints, namespace: $params.home}
  - {apiVersion: v1, kind: Secret, when: $params.enable}
  - {apiVersion: v1, kind: LimitRange, when: $params.store.type == s3}
  - {apiVersion: v1, kind: ServiceAccount, when: $params.store.type != s3}
  - {apiVersion: v1, kind: ResourceQuota, when: $params.kinds}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
  - {apiVersion: spark.stackable.tech/v1alpha1, kind: SparkApplicationTemplate}
  - {apiVersion: example.com/v1, kind: Gateway}
  - {apiVersion: example.com/v1, kind: Proxy}
  - {apiVersion: example.com/v1, kind: Cactus, plural: cacti, scope: Cluster}
children: $params.kinds
";
    let kinds = json!([{"apiVersion": "apps/v1", "kind": "Deployment"}]);
    for params in [json!({}), json!({"enable": false, "home": "", "store": {"type": "gcs"}, "kinds": kinds})] {
        let release = Release::render(&json!({
            "policies": {"reader": IDLE, "reader.yaml": declaration},
            "settings": {"policies": {"reader": {"params": params}}},
        }));
        let asked = asked_by_bundle(&release, &["--namespaced"]);
        assert_same(&granted(&release, "firesteel"), &(&asked | &own()), &params.to_string());
    }
}
