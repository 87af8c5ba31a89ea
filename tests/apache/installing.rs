//! The pack's CRDs and rights are given only to a cluster that asks for them.

use crate::ENABLED;
use crate::harness::{firesteel, output_of};

#[test]
fn crds_and_rbac_leave_the_pack_out_until_it_is_enabled() {
    for command in ["crds", "rbac"] {
        let by_default = output_of(firesteel().arg(command));
        assert!(by_default.contains("spark.stackable.tech") && !by_default.contains("spark.apache.org"), "{command}");
        assert!(output_of(firesteel().args([command, ENABLED])).contains("spark.apache.org"), "{command}");
    }
}
