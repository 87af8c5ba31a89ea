//! Native submission against recordings of the real spark-submit.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::harness::text_at;
use crate::render::{files_under, namespace, parse_yaml, read_yaml, render, test_data};
use crate::submission::{Submission, driver_container, items};

#[test]
fn native_submission_sends_what_spark_submit_sent() {
    let mut recordings = files_under(&test_data("recordings"));
    recordings.retain(|file| !file.ends_with("application.yaml") && !file.ends_with("README.md"));
    assert!(!recordings.is_empty());

    let application = |(index, recording): (usize, &PathBuf)| {
        let mut application = read_yaml(&recording.with_file_name("application.yaml")).remove(0);
        application["metadata"]["namespace"] = json!(namespace(index));
        application["spec"]["sparkVersion"] = json!(recording.file_stem().unwrap().to_str());
        application
    };

    let rendered = render(&recordings.iter().enumerate().map(application).collect::<Vec<_>>(), &[]);

    let mut differences = Vec::new();
    for (index, recording) in recordings.iter().enumerate() {
        let ours = rendered.objects_in(&namespace(index));
        let sparks = parse_yaml(&fs::read_to_string(recording).unwrap().replace("spark-jobs", &namespace(index)));
        assert_eq!(landmarks(&ours), landmarks(&sparks), "the order of variables in {}", recording.display());
        if let Some(difference) = Submission::of(&ours).difference_from(&Submission::of(&sparks)) {
            differences.push(format!("{}\n{difference}", recording.display()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// Where Spark's own variables stand among the user's. It decides which `$(NAME)` references expand.
fn landmarks(objects: &[Value]) -> Vec<(usize, &str)> {
    let names = items(&driver_container(objects)["env"]).iter().map(|variable| text_at(variable, "/name"));
    names.enumerate().filter(|(_, name)| name.contains("SPARK_") || name.starts_with("HADOOP_")).collect()
}
