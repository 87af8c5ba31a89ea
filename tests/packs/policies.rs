//! How the three kinds bear a policy that refuses or fails. The pack's own scenarios run without policies.

use crate::harness::{firesteel, output_of};

#[test]
fn a_policy_that_refuses_or_fails_disturbs_nothing_that_is_running() {
    let bundle = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/packs/moody");
    let report = output_of(firesteel().args(["test", "--faults", "--bundle", bundle]));
    assert!(report.contains("5 passed"), "{report}");
}
