//! The chart carries the packs' CRDs, and leaves alone those that are not its own.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Cluster, output_of};
use crate::programs::{Release, chart_file, documents, firesteel, root};

#[test]
fn the_charts_copies_are_what_firesteel_prints() {
    const PACKS: [&str; 3] = ["apache", "kubeflow", "stackable"];
    for pack in PACKS {
        let only = PACKS.map(|other| format!("--set={other}.enabled={}", other == pack));
        let copy = fs::read_to_string(chart_file(&format!("crds/{pack}.yaml"))).unwrap();
        assert!(
            documents(&copy) == documents(&firesteel(&["crds", &only[0], &only[1], &only[2]])),
            "stale; run: cargo run -- crds {} > charts/firesteel/files/crds/{pack}.yaml",
            only.join(" ")
        );
    }
}

#[test]
#[ignore = "needs Helm"]
fn only_enabled_packs_bring_their_crds() {
    let names = |objects: Vec<Value>| {
        let crds = objects.into_iter().filter(|object| object["kind"] == "CustomResourceDefinition");
        let mut names: Vec<_> = crds.map(|crd| crd["metadata"]["name"].to_string()).collect();
        names.sort();
        names
    };
    let charts = |values: Value| names(Release::render(&values).0);
    let printed = |setting: &str| names(documents(&firesteel(&["crds", "--set", setting])));
    assert_eq!(charts(json!({})), printed("stackable.enabled=false"));
    assert_eq!(charts(json!({"settings": {"stackable": {"enabled": true}}})), printed("stackable.enabled=true"));
    let all = json!({"settings": {"stackable": {"enabled": true}, "apache": {"enabled": true}}});
    assert_eq!(charts(all), printed("apache.enabled=true"));
    assert!(charts(json!({"crds": {"install": false}})).is_empty());
}

#[test]
#[ignore = "needs an API server and Helm"]
fn a_release_upgrades_its_own_crds_leaves_others_alone_and_deletes_none() {
    const THEIRS: &str = "crd/sparkconnects.sparkoperator.k8s.io";
    const OURS: &str = "crd/sparkapplications.sparkoperator.k8s.io";
    let cluster = Cluster::start();
    let helm = |args: &[&str]| {
        output_of(Command::new("helm").current_dir(root()).arg("--kubeconfig").arg(cluster.kubeconfig()).args(args))
    };
    let get = |object: &str, path: &str| cluster.kubectl(&["get", object, "-o", &format!("jsonpath={{{path}}}")], "");

    let crds = documents(&firesteel(&["crds"]));
    let theirs = crds.iter().find(|crd| crd["metadata"]["name"] == THEIRS.trim_start_matches("crd/")).unwrap();
    cluster.kubectl(&["create", "-f", "-"], &theirs.to_string());
    let notes = get(THEIRS, ".metadata.annotations");

    helm(&["install", "firesteel", "charts/firesteel", "--namespace=default"]);
    helm(&["install", "shard", "charts/firesteel", "--namespace=default", "--set=spark.jobNamespaces={kube-public}"]);
    cluster
        .kubectl(&["patch", OURS, "--type=json", "-p", r#"[{"op": "remove", "path": "/spec/names/shortNames"}]"#], "");
    helm(&["upgrade", "firesteel", "charts/firesteel", "--namespace=default"]);
    assert_eq!(get(OURS, ".spec.names.shortNames[0]"), "sparkapp");

    // There is no kubelet here to run the hook.
    helm(&["uninstall", "firesteel", "shard", "--namespace=default", "--no-hooks"]);
    assert_eq!(get(OURS, ".metadata.deletionTimestamp"), "");
    assert_eq!(get(THEIRS, ".metadata.annotations"), notes);
}
