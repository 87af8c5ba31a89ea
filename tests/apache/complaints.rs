//! What the pack says about input that it refuses, or cannot act on. The cases are in complaints.yaml.

use serde_json::{Value, json};

use crate::harness::text_at;
use crate::render::{namespace, read_yaml, render, try_render};
use crate::{application, spark_cluster, test_data};

#[test]
fn a_bad_value_names_its_field_in_the_status_and_creates_nothing() {
    let (cases, objects) = cases("refused");
    let (accepted, rendered) = try_render(&objects, &["--with-status"]);
    assert!(!accepted);
    for (index, case) in cases.iter().enumerate() {
        let own = rendered.objects_in(&namespace(index));
        assert_eq!(own.len(), 1, "{case} creates nothing");
        let message = own[0]["status"]["currentState"]["message"].as_str().unwrap_or(&rendered.stderr);
        assert!(message.contains(text_at(case, "/says")), "{case} got: {message}");
    }
}

#[test]
fn what_cannot_take_effect_draws_a_warning_and_still_runs() {
    let (cases, objects) = cases("warned");
    let rendered = render(&objects, &[]);
    for (index, case) in cases.iter().enumerate() {
        let warnings = rendered.warnings_in(&namespace(index));
        assert!(matches!(warnings[..], [only] if only.contains(text_at(case, "/says"))), "{case} got: {warnings:?}");
        assert!(rendered.objects_in(&namespace(index)).len() >= 3, "{case}");
    }
}

/// One list of the file, and an object for each of its cases.
fn cases(list: &str) -> (Vec<Value>, Vec<Value>) {
    let cases = read_yaml(&test_data("complaints.yaml"))[0][list].as_array().unwrap().clone();
    let object_of = |(index, case): (usize, &Value)| {
        let mut object = case.get("app").map_or_else(|| spark_cluster(&case["cluster"]), application);
        object["metadata"]["namespace"] = json!(namespace(index));
        object
    };
    let objects = cases.iter().enumerate().map(object_of).collect();
    (cases, objects)
}
