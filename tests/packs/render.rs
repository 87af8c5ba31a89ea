//! `firesteel render`, on objects in memory. Loading the packs takes longer than rendering, so a test gives all its
//! cases to one run, each in a namespace of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::harness::firesteel;

pub struct Rendered {
    pub objects: Vec<Value>,
    pub stderr: String,
}

impl Rendered {
    pub fn objects_in(&self, namespace: &str) -> Vec<Value> {
        self.objects.iter().filter(|object| object["metadata"]["namespace"] == namespace).cloned().collect()
    }

    /// The lines of stderr about objects in this namespace.
    pub fn warnings_in(&self, namespace: &str) -> Vec<&str> {
        self.stderr.lines().filter(|line| line.contains(&format!("{namespace}/"))).collect()
    }
}

/// Renders inputs that must be accepted.
#[track_caller]
pub fn render(inputs: &[Value], arguments: &[&str]) -> Rendered {
    let (accepted, rendered) = try_render(inputs, arguments);
    assert!(accepted, "{}", rendered.stderr);
    rendered
}

/// Also says whether all were accepted.
#[track_caller]
pub fn try_render(inputs: &[Value], arguments: &[&str]) -> (bool, Rendered) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, json!({"apiVersion": "v1", "kind": "List", "items": inputs}).to_string()).unwrap();
    let mut command = firesteel();
    command.args(["render", "-o", "json", "--now", "2026-01-01T00:00:00Z"]).arg(file.path()).args(arguments);
    let output = command.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    let Ok(mut list) = serde_json::from_slice::<Value>(&output.stdout) else {
        panic!("nothing was rendered: {stderr}")
    };
    (output.status.success(), Rendered { objects: serde_json::from_value(list["items"].take()).unwrap(), stderr })
}

pub fn namespace(case: usize) -> String {
    format!("case-{case:03}")
}

pub fn minimal_application() -> Value {
    read_yaml(&Path::new(env!("CARGO_MANIFEST_DIR")).join("rules/kubeflow/tests/objects/minimal.yaml")).remove(0)
}

pub fn test_data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/packs").join(path)
}

/// Kubeflow's own CRDs and examples, if `FIRESTEEL_UPSTREAM` says where they are.
pub fn upstream(folder: &str) -> Option<PathBuf> {
    std::env::var_os("FIRESTEEL_UPSTREAM").map(|root| Path::new(&root).join("kubeflow").join(folder))
}

pub fn read_yaml(file: &Path) -> Vec<Value> {
    parse_yaml(&fs::read_to_string(file).unwrap())
}

pub fn parse_yaml(text: &str) -> Vec<Value> {
    serde_saphyr::from_str_multiple(text).unwrap()
}

/// The files under a folder, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// Puts the recordings' placeholders where a value changes from run to run.
pub fn masked(value: &Value) -> Value {
    static MASKS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let masks = [
            (r"spark-[0-9a-f]{32}", "APP_ID"),
            (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "UUID"),
            (r"-[0-9a-f]{16}-", "-RESOURCE_ID-"),
            (r"submitTime=[0-9]{13}", "submitTime=SUBMIT_TIME"),
            // The number follows the order of a hash map in Spark.
            (r"-driver-pvc-[0-9]+", "-driver-pvc-N"),
        ];
        masks.map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask)).into()
    });
    let text = MASKS.iter().fold(value.to_string(), |text, (pattern, mask)| pattern.replace_all(&text, *mask).into());
    serde_json::from_str(&text).unwrap()
}

/// Applies a JSON merge patch.
pub fn patch(target: &mut Value, change: &Value) {
    let Value::Object(entries) = change else { return *target = change.clone() };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, value) in entries {
        if value.is_null() {
            target.as_object_mut().unwrap().remove(key);
        } else {
            patch(&mut target[key], value);
        }
    }
}
