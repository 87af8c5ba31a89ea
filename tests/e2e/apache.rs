//! The Apache pack, alone and beside the other two.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::site::Site;

const ENABLED: &str = "--set=apache.enabled=true";
const STATE: &str = "/status/currentState/currentStateSummary";
const ENDS: [&str; 2] = ["ResourceReleased", "TerminatedWithoutReleaseResources"];

fn pi() -> Value {
    serde_saphyr::from_str(include_str!("manifests/apache-pi.yaml")).unwrap()
}

fn application(name: &str) -> String {
    format!("sparkapplications.spark.apache.org/{name}")
}

fn history_of(object: &Value) -> Vec<&str> {
    let entries = object["status"]["stateTransitionHistory"].as_object().unwrap();
    let in_order = BTreeMap::from_iter(entries.iter().map(|(number, entry)| (number.parse::<u64>().unwrap(), entry)));
    in_order.into_values().map(|entry| entry["currentStateSummary"].as_str().unwrap()).collect()
}

/// What Python prints in a pod, once it runs without an error.
fn python_in(site: &Site, pod: &str, script: &str) -> String {
    site.until(script, || site.try_kubectl(&["exec", pod, "--", "python3", "-c", script], "").ok())
}

fn fetch(url: &str) -> String {
    format!("import urllib.request as web; print(web.urlopen('{url}').read().decode())")
}

#[test]
#[ignore = "needs FIRESTEEL_E2E_KUBECONFIG"]
fn a_python_application_succeeds_with_apaches_history_of_states() {
    let site = Site::start("apache", &[ENABLED]);
    site.apply(&pi().to_string());
    site.until("an executor", || {
        site.list("pods", "spark-role=executor,spark.operator/spark-app-name=pi-apache").pop()
    });

    let ended = site.reach(&application("pi-apache"), STATE, "ResourceReleased", &[]);
    let expected = [
        "Submitted",
        "DriverRequested",
        "DriverStarted",
        "DriverReady",
        "RunningHealthy",
        "Succeeded",
        "ResourceReleased",
    ];
    assert_eq!(history_of(&ended), expected, "{:#}", ended["status"]);
    site.until("its resources to go", || {
        site.list("pods,services,configmaps", "spark-app-selector").is_empty().then_some(())
    });
}

#[test]
#[ignore = "needs FIRESTEEL_E2E_KUBECONFIG"]
fn a_spark_cluster_becomes_healthy_and_runs_a_job() {
    let site = Site::start("apache-cluster", &[ENABLED]);
    site.apply(include_str!("manifests/apache-cluster.yaml"));
    let healthy = site.reach("sparkclusters/qa", STATE, "RunningHealthy", &["SchedulingFailure"]);
    assert_eq!(history_of(&healthy), ["Submitted", "RunningHealthy"]);
    let page = python_in(&site, "qa-worker-0", &fetch("http://qa-master-svc:8080"));
    assert!(page.contains(r"Our &quot;QA&quot; \ $(HOME) cluster"), "{page}");

    let mut job = pi();
    job["spec"]["sparkConf"]["spark.master"] = json!("spark://qa-master-svc:7077");
    job["spec"]["applicationTolerations"] = json!({"resourceRetainPolicy": "Always"});
    site.apply(&job.to_string());
    site.reach(&application("pi-apache"), STATE, "TerminatedWithoutReleaseResources", &[]);
    let log = site.kubectl(&["logs", "pi-apache-0-driver"]);
    assert!(log.contains("Pi is roughly 3.1"), "{log}");
    assert!(site.kubectl(&["logs", "qa-worker-0"]).contains("Asked to launch executor"));
}

#[test]
#[ignore = "needs FIRESTEEL_E2E_KUBECONFIG"]
fn connect_thrift_and_history_servers_run_as_applications() {
    let site = Site::start("apache-servers", &[ENABLED]);
    for (name, class, port) in [
        ("connect", "org.apache.spark.sql.connect.service.SparkConnectServer", 15002),
        ("thrift", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", 10000),
        ("history", "org.apache.spark.deploy.history.HistoryServer", 18080),
    ] {
        let mut server = pi();
        server["metadata"]["name"] = json!(name);
        server["spec"]["pyFiles"] = Value::Null;
        server["spec"]["mainClass"] = json!(class);
        server["spec"]["sparkConf"]["spark.history.fs.logDirectory"] = json!("/tmp");
        site.apply(&server.to_string());
        site.reach(&application(name), STATE, "RunningHealthy", &ENDS);

        let connect = format!("import socket; socket.create_connection(('{name}-0-driver-svc', {port}))");
        python_in(&site, &format!("{name}-0-driver"), &connect);
        site.kubectl(&["delete", &application(name), "--cascade=foreground"]);
    }
}

#[test]
#[ignore = "needs FIRESTEEL_E2E_KUBECONFIG"]
fn all_three_packs_serve_in_one_process_under_one_policy() {
    let bundle = tempfile::tempdir().unwrap();
    let policy = r#"
        fn admit(ctx) { wait_turn("all", #{ limit: 1 }); }

        fn child(ctx, manifest) {
            if manifest.kind == "Pod" { manifest.set_at("metadata.labels.policy", "one"); }
            manifest
        }"#;
    std::fs::write(bundle.path().join("policies__one.rhai"), policy).unwrap();
    std::fs::write(bundle.path().join("policies__one.yaml"), "{}").unwrap();
    let stackable = ["--set=stackable.enabled=true", "--set=stackable.platform=plain"];
    let site =
        Site::start("three", &[ENABLED, stackable[0], stackable[1], "--bundle", bundle.path().to_str().unwrap()]);
    site.apply(include_str!("../../rules/stackable/crds/clusterroles.yaml"));
    site.apply(&pi().to_string());
    site.apply(include_str!("manifests/spark-pi-python.yaml"));
    site.apply(include_str!("manifests/stackable-2022.yaml"));

    let ends = [
        (application("pi-apache"), "/status/stateTransitionHistory/5/currentStateSummary", "Succeeded"),
        (
            "sparkapplications.sparkoperator.k8s.io/spark-pi-python".into(),
            "/status/applicationState/state",
            "COMPLETED",
        ),
        ("sparkapplications.spark.stackable.tech/pi".into(), "/status/phase", "Succeeded"),
    ];
    let mut labels_by_role = BTreeMap::new();
    site.until("all three jobs to succeed", || {
        let pods = site.list("pods", "spark-role in (driver, executor)");
        let is_running_driver =
            |pod: &&Value| pod["metadata"]["labels"]["spark-role"] == "driver" && pod["status"]["phase"] == "Running";
        assert!(pods.iter().filter(is_running_driver).count() <= 1, "{pods:#?}");
        for labels in pods.iter().map(|pod| &pod["metadata"]["labels"]) {
            labels_by_role
                .insert(format!("{} {}", labels["spark-app-selector"], labels["spark-role"]), labels["policy"].clone());
        }
        ends.iter().all(|(object, pointer, end)| site.get(object).pointer(pointer) == Some(&json!(end))).then_some(())
    });
    assert_eq!(Vec::from_iter(labels_by_role.values()), [&json!("one"); 6], "{labels_by_role:#?}");
}
