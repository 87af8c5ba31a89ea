//! Each example renders, and an API server accepts its children and every status up to its end.

use std::path::PathBuf;

use http::Method;
use serde_json::{Value, json};

use crate::harness::{Cluster, Kind, Launcher, Namespace, Proxy, kubelet, name_of, text_at, wait_for};
use crate::render::{files_under, read_yaml, render};
use crate::{APPLICATION, ENABLED, SPARK_CLUSTER, STATE, cluster, install_our_crds, report_ready, test_data, upstream};

#[test]
#[ignore = "needs an API server"]
fn the_examples_run_to_their_end_on_our_crds() {
    let cluster = Cluster::start();
    install_our_crds(&cluster);
    serve_examples(&cluster);
}

#[test]
#[ignore = "needs an API server and FIRESTEEL_UPSTREAM"]
fn the_examples_run_to_their_end_on_apaches_crds() {
    serve_examples(cluster());
}

fn example_files() -> Vec<PathBuf> {
    let folders = [Some(test_data("examples")), upstream().map(|upstream| upstream.join("examples"))];
    folders.into_iter().flatten().flat_map(|folder| files_under(&folder)).collect()
}

fn serve_examples(cluster: &Cluster) {
    let route = include_str!("../packs/route-crd.yaml");
    for crd in [route.to_owned(), route.replace("HTTP", "GRPC").replace("httproutes", "grpcroutes")] {
        cluster.kubectl(&["create", "-f", "-"], &crd);
    }
    cluster.wait_for_crds();

    // Some examples share a name, so each has a namespace.
    let mut examples = Vec::new();
    for mut object in example_files().iter().flat_map(|file| read_yaml(file)) {
        let space = cluster.namespace("example");
        object["metadata"]["namespace"] = json!(space.name);
        examples.push((object, space));
    }
    let rendered = render(&Vec::from_iter(examples.iter().map(|(object, _)| object.clone())), &[]);
    let namespaces = Vec::from_iter(examples.iter().map(|(_, space)| space.name.as_str()));
    let proxy = Proxy::start(cluster);
    let launcher = Launcher::housed_in(&examples[0].1).kubeconfig(proxy.kubeconfig());
    let operator =
        launcher.args([ENABLED, "--set=kubeflow.enabled=false", "--namespaces", &namespaces.join(",")]).start();

    for (object, space) in &examples {
        println!("{} in {}", name_of(object), space.name);
        create_strictly(space, object, "");
        let children = rendered.objects_in(&space.name);
        let stored = Vec::from_iter(children.iter().map(|child| space.wait_for(kind_of(child), name_of(child))));
        if object["kind"] == "SparkApplication" {
            run_application(space, name_of(object), stored.last().unwrap());
        } else {
            run_cluster(space, name_of(object), &stored[stored.len() - 2..]);
        }
    }

    proxy.wait_until_quiet();
    assert_eq!(operator.logged("pass failed"), [Value::Null; 0]);
    let refused = Vec::from_iter(proxy.writes().into_iter().filter(|call| matches!(call.code, Some(400 | 422))));
    assert!(refused.is_empty(), "{refused:?}");
}

/// A failure has the largest status, and may be followed by a restart.
fn run_application(space: &Namespace, name: &str, driver: &Value) {
    kubelet::start(space, driver);
    space.wait_for_value(APPLICATION, name, STATE, "RunningHealthy");
    kubelet::finish(space, driver, 1);
    let ended = wait_for("the state after Failed", || {
        let status = space.get(APPLICATION, name)?["status"].take();
        let attempt = status.get("previousAttemptSummary").unwrap_or(&status);
        attempt["stateTransitionHistory"]
            .get("5")
            .cloned()
            .filter(|_| status["stateTransitionHistory"]["6"].is_object())
    });
    assert_eq!(ended["currentStateSummary"], "Failed");
    assert_eq!(
        ended.pointer("/lastObservedDriverStatus/containerStatuses/0/state/terminated/exitCode"),
        Some(&json!(1))
    );
}

fn run_cluster(space: &Namespace, name: &str, stateful_sets: &[Value]) {
    for set in stateful_sets {
        // The API server checks a pod more closely than its template.
        let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial"}});
        pod["spec"] = set["spec"]["template"]["spec"].clone();
        create_strictly(space, &pod, "&dryRun=All");
        report_ready(space, set);
    }
    space.wait_for_value(SPARK_CLUSTER, name, STATE, "RunningHealthy");
}

fn kind_of(object: &Value) -> Kind {
    let plural = match text_at(object, "/kind") {
        "Ingress" => "ingresses".to_owned(),
        "NetworkPolicy" => "networkpolicies".to_owned(),
        kind => format!("{}s", kind.to_lowercase()),
    };
    Kind(text_at(object, "/apiVersion").to_owned().leak(), plural.leak())
}

/// An unknown field is an error.
fn create_strictly(space: &Namespace, object: &Value, options: &str) {
    let path = format!("{}?fieldValidation=Strict{options}", space.path(kind_of(object)));
    space.send(Method::POST, &path, Some(object)).unwrap();
}
