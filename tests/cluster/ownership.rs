//! Other managers of a parent's fields, as server-side apply knows them.

use serde_json::{Value, json};

use crate::harness::jobs::{self, APPLICATION};
use crate::harness::{Cluster, Launcher};

#[test]
fn writing_the_status_takes_no_field_from_its_manager() {
    let cluster = Cluster::shared();
    let space = cluster.namespace("managers");
    let apply = |flags: &[&str], manifest: &Value| {
        cluster.kubectl(&[&["apply", "-n", &space.name, "-f", "-"], flags].concat(), &manifest.to_string());
    };
    let managers = |name: &str| -> Value {
        let stored = space.wait_for(APPLICATION, name);
        let entries = stored["metadata"]["managedFields"].as_array().unwrap().iter();
        entries.filter(|entry| entry["manager"] != "firesteel").cloned().collect()
    };
    let ways = [("server-side", &["--server-side"][..]), ("client-side", &[])];
    let before = ways.map(|(name, flags)| {
        let mut application = jobs::application(name);
        application["metadata"] =
            json!({"name": name, "labels": {"team": "a"}, "annotations": {"note": "b"}, "finalizers": ["example.com/c"]});
        apply(flags, &application);
        managers(name)
    });
    let _operator = Launcher::serving(&space).start();

    for ((name, flags), before) in ways.into_iter().zip(before) {
        jobs::wait_for_state(&space, name, "SUBMITTED");
        assert_eq!(managers(name), before);

        apply(flags, &jobs::application(name));
        let metadata = &space.wait_for(APPLICATION, name)["metadata"];
        assert_eq!([&metadata["labels"], &metadata["annotations"]["note"], &metadata["finalizers"]], [&Value::Null; 3]);
    }
}
