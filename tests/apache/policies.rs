//! The pack under a site's policies. Its own scenarios run without any.

use crate::harness::assert_scenarios_pass;

#[test]
fn queues_hooks_and_edits_work_as_for_kubeflow() {
    assert_scenarios_pass("tests/apache/site", &[]);
}

#[test]
#[ignore = "needs a release build"]
fn queues_hooks_and_edits_pass_under_faults() {
    assert_scenarios_pass("tests/apache/site", &["--faults"]);
}
