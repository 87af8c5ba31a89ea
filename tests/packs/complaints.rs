//! What the pack says about input that it refuses, or cannot act on. The cases are in complaints.yaml.

use serde_json::{Value, json};

use crate::harness::text_at;
use crate::render::{minimal_application, namespace, patch, read_yaml, test_data, try_render};
use crate::submission::items;

#[test]
fn bad_input_is_refused_with_its_field_and_a_remedy() {
    let (cases, applications) = cases("refused");
    let (accepted, rendered) = try_render(&applications, &["--with-status"]);
    assert!(!accepted);
    for (index, case) in cases.iter().enumerate() {
        let own = rendered.objects_in(&namespace(index));
        assert_eq!(own.len(), 1, "{case} creates nothing");
        let message = text_at(&own[0], "/status/applicationState/errorMessage");
        assert!(message.contains(text_at(case, "/says")), "{case} got: {message}");
    }
}

#[test]
fn what_cannot_take_effect_draws_a_warning_and_still_runs() {
    let (cases, applications) = cases("warned");
    let (accepted, rendered) = try_render(&applications, &[]);
    assert!(accepted, "{}", rendered.stderr);
    for (index, case) in cases.iter().enumerate() {
        let warnings = rendered.warnings_in(&namespace(index));
        assert!(matches!(warnings[..], [only] if only.contains(text_at(case, "/says"))), "{case} got: {warnings:?}");
    }
}

/// One list of the file, and an application for each of its cases.
fn cases(list: &str) -> (Vec<Value>, Vec<Value>) {
    let cases = items(&read_yaml(&test_data("complaints.yaml"))[0][list]).to_vec();
    assert!(!cases.is_empty());
    let application = |(index, case): (usize, &Value)| {
        let mut application = minimal_application();
        patch(&mut application, &json!({"metadata": {"namespace": namespace(index)}}));
        for part in ["metadata", "spec"] {
            patch(&mut application[part], case.get(part).unwrap_or(&json!({})));
        }
        application
    };
    let applications = cases.iter().enumerate().map(application).collect();
    (cases, applications)
}
