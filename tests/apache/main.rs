//! The Apache pack, where its own scenarios cannot reach: policies, a real API server, and Spark's own code.
//!
//! With `FIRESTEEL_UPSTREAM` set, Apache's own CRDs take the place of ours, and its examples are tried too.

#[path = "../harness/mod.rs"]
mod harness;
// These tests use a part of it.
#[allow(dead_code)]
#[path = "../packs/render.rs"]
mod render;

mod builder;
mod complaints;
mod examples;
mod history;
mod installing;
mod library;
mod operator;
mod policies;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Once;

use serde_json::{Value, json};

use harness::{Cluster, Kind, Namespace, firesteel, name_of, output_of};
use render::{parse_yaml, patch};

const ENABLED: &str = "--set=apache.enabled=true";
const APPLICATION: Kind = Kind("spark.apache.org/v1", "sparkapplications");
const SPARK_CLUSTER: Kind = Kind("spark.apache.org/v1", "sparkclusters");
const STATEFUL_SET: Kind = Kind("apps/v1", "statefulsets");
const STATE: &str = "/status/currentState/currentStateSummary";

fn test_data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/apache").join(path)
}

fn upstream() -> Option<PathBuf> {
    env::var_os("FIRESTEEL_UPSTREAM").map(|root| Path::new(&root).join("apache"))
}

/// The shared cluster, with Apache's CRDs if it has been given those, and else with ours.
fn cluster() -> &'static Cluster {
    static INSTALL: Once = Once::new();
    let cluster = Cluster::shared();
    if upstream().is_none() {
        INSTALL.call_once(|| install_our_crds(cluster));
    }
    cluster
}

fn install_our_crds(cluster: &Cluster) {
    let only = [ENABLED, "--set=kubeflow.enabled=false", "--set=stackable.enabled=false"];
    cluster.kubectl(&["create", "-f", "-"], &output_of(firesteel().arg("crds").args(only)));
    cluster.wait_for_crds();
}

/// A minimal application named `pi`, after a merge patch.
fn application(change: &Value) -> Value {
    patched(include_str!("../../rules/apache/tests/objects/app.yaml"), change)
}

/// A minimal SparkCluster named `qa`, after a merge patch.
fn spark_cluster(change: &Value) -> Value {
    patched(include_str!("../../rules/apache/tests/objects/cluster.yaml"), change)
}

fn patched(manifest: &str, change: &Value) -> Value {
    let mut object = parse_yaml(manifest).remove(0);
    patch(&mut object, change);
    object
}

/// The states in an object's history, oldest first.
fn history_of(object: &Value) -> Vec<&str> {
    let entries = object["status"]["stateTransitionHistory"].as_object().unwrap();
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|(number, _)| number.parse::<u64>().unwrap());
    entries.into_iter().map(|(_, entry)| entry["currentStateSummary"].as_str().unwrap()).collect()
}

/// Reports all of a StatefulSet's pods as ready, as its controller would.
fn report_ready(space: &Namespace, set: &Value) {
    let replicas = &set["spec"]["replicas"];
    let status = json!({"status": {"replicas": replicas, "readyReplicas": replicas}});
    space.patch(STATEFUL_SET, &format!("{}/status", name_of(set)), &status);
}
