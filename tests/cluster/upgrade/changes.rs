//! What happened between two listings, a line for each object.
//!
//! It leaves out times, messages and whatever a later release may add, so the text is the same on any day.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::objects::{Objects, is_held, is_workload};

const PIN: &str = "/metadata/annotations/firesteel.dev~1pin";

/// The fields that are compared, each with its name in the text.
const FIELDS: [(&str, &str); 18] = [
    ("state", "/status/applicationState/state"),
    ("state", "/status/state"),
    ("state", "/status/scheduleState"),
    ("phase", "/status/phase"),
    ("id", "/status/submissionID"),
    ("id", "/metadata/labels/sparkoperator.k8s.io~1submission-id"),
    ("submissions", "/status/submissionAttempts"),
    ("executions", "/status/executionAttempts"),
    ("spark-id", "/status/sparkApplicationId"),
    ("driver", "/status/driverInfo/podName"),
    ("driver", "/metadata/annotations/firesteel.dev~1driver"),
    ("executors", "/status/executorState"),
    ("last-run", "/status/lastRunName"),
    ("past-runs", "/status/pastSuccessfulRunNames"),
    ("slot", "/metadata/annotations/firesteel.dev~1slot"),
    ("timetable", "/metadata/annotations/firesteel.dev~1timetable"),
    ("adopted-spec", "/metadata/annotations/firesteel.dev~1adopted-spec"),
    ("pin", PIN),
];

pub fn between(before: &Objects, after: &Objects) -> String {
    let titles: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let mut text = String::new();
    for title in titles {
        let words = match (before.get(title), after.get(title)) {
            (_, None) => vec!["deleted".to_owned()],
            (None, Some(new)) => appeared("created", new),
            (Some(old), Some(new)) if old["metadata"]["uid"] != new["metadata"]["uid"] => appeared("replaced", new),
            (Some(old), Some(new)) => updated(old, new),
        };
        if !words.is_empty() {
            text += &format!("{title}: {}\n", words.join(" "));
        }
    }
    text
}

/// All of an object that its creator decides, apart from the hold.
pub fn content(object: &Value) -> Value {
    let metadata = ["uid", "labels", "annotations", "ownerReferences", "deletionTimestamp"];
    json!([metadata.map(|field| &object["metadata"][field]), object["spec"], object["data"]])
}

fn appeared(how: &str, object: &Value) -> Vec<String> {
    [vec![how.to_owned()], changed_fields(&Value::Null, object)].concat()
}

fn updated(old: &Value, new: &Value) -> Vec<String> {
    // A child with no pin follows its template, which a later release may improve.
    let is_fixed = is_workload(old) || old.pointer(PIN).is_some();
    let mut words = changed_fields(old, new);
    if is_fixed && content(old) != content(new) {
        words.insert(0, "rewritten".to_owned());
    }
    words
}

fn changed_fields(old: &Value, new: &Value) -> Vec<String> {
    let mut words = Vec::new();
    for (name, pointer) in FIELDS.into_iter().filter(|(_, pointer)| old.pointer(pointer) != new.pointer(pointer)) {
        words.push(match new.pointer(pointer).unwrap_or(&Value::Null) {
            Value::String(text) => format!("{name}={text}"),
            other => format!("{name}={other}"),
        });
    }
    match (is_held(old), is_held(new)) {
        (false, true) => words.push("held".to_owned()),
        (true, false) => words.push("released".to_owned()),
        _ => {}
    }
    words
}
