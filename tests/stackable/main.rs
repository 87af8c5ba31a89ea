//! The Stackable pack, where its scenarios cannot reach: a real API server, and a real shell.
//!
//! With `FIRESTEEL_UPSTREAM` set, Stackable's own CRDs take the place of ours, and its examples are tried too.

#[path = "../harness/mod.rs"]
mod harness;

mod examples;
mod operator;
mod random;
mod scripts;

use std::fs;

use serde_json::{Value, json};

use harness::{Kind, firesteel};

const APPLICATION: Kind = Kind("spark.stackable.tech/v1alpha1", "sparkapplications");
const CONNECT: Kind = Kind("spark.stackable.tech/v1alpha1", "sparkconnectservers");
const JOB: Kind = Kind("batch/v1", "jobs");
const STATEFUL_SET: Kind = Kind("apps/v1", "statefulsets");

fn enabled_on(platform: &str) -> [String; 2] {
    ["--set=stackable.enabled=true".into(), format!("--set=stackable.platform={platform}")]
}

fn parse_yaml(text: &str) -> Vec<Value> {
    serde_saphyr::from_str_multiple(text).unwrap()
}

fn list_of(objects: &[Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

/// The children of objects that must render without so much as a warning.
#[track_caller]
fn render(objects: &[Value], platform: &str) -> Vec<Value> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, list_of(objects)).unwrap();
    let output =
        firesteel().args(["render", "-o", "json"]).arg(file.path()).args(enabled_on(platform)).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && stderr.is_empty(), "{stderr}");
    serde_json::from_value(serde_json::from_slice::<Value>(&output.stdout).unwrap()["items"].take()).unwrap()
}

/// A minimal application named `pi`.
fn application() -> Value {
    parse_yaml(include_str!("../../rules/stackable/tests/objects/application.yaml")).remove(0)
}

/// The pod that Spark would make of a template.
fn pod_from(template: &Value, name: &str) -> Value {
    let mut pod = template.clone();
    pod["apiVersion"] = json!("v1");
    pod["kind"] = json!("Pod");
    pod["metadata"]["name"] = json!(name);
    pod["spec"]["containers"][0]["image"] = json!("spark");
    pod
}
