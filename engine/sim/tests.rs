//! The fault tests must be able to fail: with any one safeguard taken out, a built-in scenario does.

use std::sync::Arc;

use super::{Faults, Suite};
use crate::bundle::Bundle;
use crate::reconcile::safeguard::{BYPASSED, Safeguard};
use crate::script::{Files, STACK_BYTES};

fn faults_expose(safeguard: Safeguard) {
    let search = move || {
        let suite = Suite::collect(&Arc::new(Bundle::load(Files::new(), &[]).unwrap()), true).unwrap();
        BYPASSED.set(Some(safeguard));
        // Only a scenario that passes cleanly shows what the faults add.
        let exposes =
            |scenario: &&super::Scenario| scenario.run(&Faults::None).is_ok() && scenario.run(&Faults::All).is_err();
        let scenario = suite.0.iter().find(exposes).expect("a scenario that fails under faults");
        let report = scenario.run(&Faults::All).unwrap_err().message;
        assert!(report.contains('←'), "{report}");

        let injections = report.rsplit("--fault ").next().unwrap().split(',').map(|fault| fault.parse().unwrap());
        let replay = Faults::These(injections.collect());
        assert_eq!(scenario.run(&replay).unwrap_err().message, report);
        BYPASSED.set(None);
        assert_eq!(scenario.run(&replay), Ok(2));
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(search).unwrap().join().unwrap();
}

#[test]
fn without_live_reads_a_scenario_fails() {
    faults_expose(Safeguard::LiveReads);
}

#[test]
fn without_holds_a_scenario_fails() {
    faults_expose(Safeguard::Holds);
}

#[test]
fn without_a_view_of_our_own_writes_a_scenario_fails() {
    faults_expose(Safeguard::OwnWrites);
}
