//! The operator on a real API server, with the test as its kubelet.

use serde_json::{Value, json};

use crate::harness::{Answer, Bundle, Kind, Launcher, Namespace, kubelet, wait_until};
use crate::render::{parse_yaml, patch, read_yaml};
use crate::{
    APPLICATION, ENABLED, SPARK_CLUSTER, STATE, STATEFUL_SET, application, cluster, history_of, report_ready,
    spark_cluster, upstream,
};

/// Submits an application, and ends its driver with the exit code if there is one.
fn run(space: &Namespace, name: &str, tolerations: &Value, exit_code: Option<i32>) {
    let change = json!({"metadata": {"name": name}, "spec": {"applicationTolerations": tolerations}});
    space.create(APPLICATION, &application(&change));
    let Some(exit_code) = exit_code else { return };
    let driver = space.wait_for(Kind::POD, &format!("{name}-0-driver"));
    kubelet::start(space, &driver);
    space.wait_for_value(APPLICATION, name, STATE, "RunningHealthy");
    kubelet::finish(space, &driver, exit_code);
}

#[test]
#[ignore = "needs an API server and FIRESTEEL_UPSTREAM"]
fn the_histories_are_those_that_apaches_own_tests_expect() {
    let space = cluster().namespace("histories");
    let _operator = Launcher::serving(&space).args([ENABLED]).start();
    let assert_history = |kind: Kind, name: &str, file: &str| {
        let assertion = read_yaml(&upstream().unwrap().join("expected").join(file)).remove(0);
        let expected = assertion["status"]["stateTransitionHistory"]["(*.currentStateSummary)"].as_array().unwrap();
        let object = space.wait_for_value(kind, name, STATE, expected.last().unwrap().clone());
        assert_eq!(history_of(&object), *expected, "{file}");
    };

    run(&space, "plain", &json!({}), Some(0));
    assert_history(APPLICATION, "plain", "spark-state-transition.yaml");
    run(&space, "failed", &json!({"resourceRetainPolicy": "OnFailure"}), Some(1));
    assert_history(APPLICATION, "failed", "spark-state-transition-failed-with-retain-check.yaml");
    run(&space, "kept", &json!({"resourceRetainPolicy": "Always", "resourceRetainDurationMillis": 500}), Some(0));
    assert_history(APPLICATION, "kept", "spark-state-transition-with-retain-check.yaml");
    run(&space, "slow", &json!({"applicationTimeoutConfig": {"driverStartTimeoutMillis": 500}}), None);
    assert_history(APPLICATION, "slow", "spark-driver-start-timeout-state-transition.yaml");

    space.create(SPARK_CLUSTER, &spark_cluster(&json!({})));
    for name in ["qa-master", "qa-worker"] {
        report_ready(&space, &space.wait_for(STATEFUL_SET, name));
    }
    assert_history(SPARK_CLUSTER, "qa", "spark-cluster-state-transition.yaml");
}

/// Creates the objects in a scenario's file as children of `parent`, as Apache's operator would.
fn apply_as_apache(space: &Namespace, parent: &Value, children: &str) {
    for mut child in parse_yaml(children).into_iter().filter(|child| child["kind"] != "ConfigMap") {
        child["metadata"]["ownerReferences"][0]["uid"] = parent["metadata"]["uid"].clone();
        patch(&mut child, &json!({"status": null, "spec": {"nodeName": null}}));
        let arguments = ["apply", "--server-side", "--field-manager=fabric8", "-n", &space.name, "-f", "-"];
        cluster().kubectl(&arguments, &child.to_string());
    }
}

fn running_under_apache(space: &Namespace, kind: Kind, mut object: Value) -> Value {
    object["metadata"]["finalizers"] = json!([format!("{}.spark.apache.org/finalizer", kind.1)]);
    let name = object["metadata"]["name"].as_str().unwrap();
    space.create(kind, &object);
    let state = json!({"currentStateSummary": "RunningHealthy", "lastTransitionTime": "2026-01-01T00:00:00.123456Z"});
    let status = json!({"status": {"currentState": state, "stateTransitionHistory": {"4": state}}});
    space.patch(kind, &format!("{name}/status"), &status)
}

#[test]
#[ignore = "needs an API server"]
fn enabling_the_pack_takes_over_what_is_running_and_restarts_nothing() {
    let space = cluster().namespace("takeover");
    let app = running_under_apache(&space, APPLICATION, application(&json!({})));
    apply_as_apache(&space, &app, include_str!("../../rules/apache/tests/objects/their-driver.yaml"));
    let driver = space.wait_for(Kind::POD, "pi-0-driver");
    kubelet::start(&space, &driver);
    let standalone = running_under_apache(&space, SPARK_CLUSTER, spark_cluster(&json!({})));
    apply_as_apache(&space, &standalone, include_str!("../../rules/apache/tests/objects/their-stateful-sets.yaml"));
    let specs = || Vec::from_iter(space.list(STATEFUL_SET).into_iter().map(|mut set| set["spec"].take()));
    let theirs = specs();

    let mut bundle = Bundle::volume(&[("settings.yaml", "apache: {enabled: false}")]);
    let mut operator = Launcher::serving(&space).bundle(&bundle).start();
    operator.reload(|| bundle.write(&[("settings.yaml", "apache: {enabled: true}")]));

    space.wait_for_value(STATEFUL_SET, "qa-worker", "/metadata/annotations/firesteel.dev~1init-workers", "2");
    assert_eq!(specs(), theirs);
    assert_eq!(space.wait_for(APPLICATION, "pi")["status"], app["status"]);
    assert_eq!(space.list(Kind::POD).len(), 1);

    // An edit replaces what Apache's operator wrote, apart from the selector and the size.
    space.patch(SPARK_CLUSTER, "qa", &json!({"spec": {"runtimeVersions": {"sparkVersion": "4.1.0"}}}));
    for (name, before) in ["qa-master", "qa-worker"].into_iter().zip(&theirs) {
        let set =
            space.wait_for_value(STATEFUL_SET, name, "/spec/template/spec/containers/0/image", "apache/spark:4.1.0");
        assert_eq!([&set["spec"]["selector"], &set["spec"]["replicas"]], [&before["selector"], &before["replicas"]]);
    }

    kubelet::finish(&space, &driver, 0);
    let ended = space.wait_for_value(APPLICATION, "pi", STATE, "ResourceReleased");
    assert_eq!(history_of(&ended), ["RunningHealthy", "Succeeded", "ResourceReleased"]);
    for (kind, name) in [(APPLICATION, "pi"), (SPARK_CLUSTER, "qa")] {
        space.delete(kind, name);
        space.wait_until_gone(kind, name);
    }
}

#[test]
#[ignore = "needs an API server"]
fn a_new_policy_restarts_no_cluster_and_a_mended_one_lets_a_waiting_job_start() {
    let space = cluster().namespace("reload");
    let mut bundle = Bundle::volume(&[("settings.yaml", "apache: {enabled: true}")]);
    let mut operator = Launcher::serving(&space).bundle(&bundle).start();
    space.create(SPARK_CLUSTER, &spark_cluster(&json!({})));
    let before = space.wait_for(STATEFUL_SET, "qa-worker");

    let policy = r#"fn child(ctx, manifest) {
        if ctx.object.metadata.name == "pi" { throw "a bug"; }
        manifest.edit_containers(|container| container + #{ workingDir: "/tmp" });
        manifest
    }"#;
    operator.reload(|| bundle.write(&[("policies/site.rhai", policy)]));
    space.create(APPLICATION, &application(&json!({})));
    space.wait_for_warning("pi", "a bug");
    assert_eq!(space.wait_for(APPLICATION, "pi").pointer(STATE), Some(&json!("Submitted")));

    operator.reload(|| bundle.write(&[("policies/site.rhai", &policy.replace("\"pi\"", "\"other\""))]));
    assert_eq!(space.wait_for(Kind::POD, "pi-0-driver")["spec"]["containers"][0]["workingDir"], "/tmp");
    assert_eq!(space.wait_for(STATEFUL_SET, "qa-worker"), before);
}

#[test]
#[ignore = "needs an API server"]
fn kubectl_shows_the_state_and_why_shows_the_attempts() {
    let space = cluster().namespace("why");
    let _operator = Launcher::serving(&space).args([ENABLED]).start();
    let restarts = json!({"restartConfig": {"restartPolicy": "OnFailure", "restartBackoffMillis": 3_600_000}});
    run(&space, "pi", &restarts, Some(52));

    for version in ["v1", "v1beta1"] {
        let resource = format!("sparkapplications.{version}.spark.apache.org");
        wait_until("the column", || {
            let table = cluster().kubectl(&["get", &resource, "-n", &space.name], "");
            table.contains("CURRENT STATE") && table.contains("ScheduledToRestart")
        });
    }
    let why = || Answer::why(&space, "SparkApplication.spark.apache.org/pi", &[]);
    Answer::once_it_says("its next attempt", why).assert(0, &["ScheduledToRestart", "OutOfMemory"]);
}
