//! The history of states stays small, however often the state changes.

use serde_json::{Map, json};

use crate::render::render;
use crate::{application, history_of};

#[test]
fn a_long_history_keeps_its_first_and_latest_entries() {
    let entry = |state: &str| json!({"currentStateSummary": state, "lastTransitionTime": "2026-01-01T00:00:00Z"});
    let history = Map::from_iter((0..200).map(|number| (number.to_string(), entry("RunningHealthy"))));
    let status = json!({"currentState": entry("RunningHealthy"), "stateTransitionHistory": history});

    // It has no driver, so it ends.
    let rendered = render(&[application(&json!({"status": status}))], &["--with-status"]);

    let ended = &rendered.objects[0];
    let numbers = ended["status"]["stateTransitionHistory"].as_object().unwrap().keys();
    let mut numbers = Vec::from_iter(numbers.map(|number| number.parse::<u32>().unwrap()));
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter((0..8).chain(146..202)));
    assert_eq!(history_of(ended)[62..], ["Failed", "ResourceReleased"]);
}
