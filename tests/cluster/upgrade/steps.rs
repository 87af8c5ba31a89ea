//! What users, Spark and the kubelet do after the upgrade. Each recording holds its release's answer to these very
//! steps, so a step never changes once it has been recorded.

use serde_json::{Value, json};

use super::objects::{CONNECT, JOB};
use crate::harness::jobs::APPLICATION;
use crate::harness::{Api, Kind, kubelet, name_of, text_at};

pub struct Step {
    pub name: &'static str,
    pub take: fn(&Api),
}

pub const STEPS: [Step; 2] =
    [Step { name: "edits", take: edit_and_submit }, Step { name: "endings", take: end_every_run }];

/// A digest must still notice a real edit of a spec, and a Job that the release created must still be followed.
fn edit_and_submit(jobs: &Api) {
    jobs.patch(APPLICATION, "submitted", &json!({"spec": {"arguments": ["7"]}}));
    jobs.patch(APPLICATION, "suspended", &json!({"spec": {"suspend": false}}));
    jobs.patch(APPLICATION, "failing-not-due", &json!({"spec": {"restartPolicy": {"onFailureRetryInterval": 1}}}));
    for server in ["connect", "connect-adopted"] {
        jobs.patch(CONNECT, server, &json!({"spec": {"executor": {"instances": 3}}}));
    }
    spark_submit(jobs, "submitting-by-job");
    stackable_spark_submit(jobs, "stackable-unrecorded");
}

/// All pods end well but the Connect servers, which would only be replaced.
fn end_every_run(jobs: &Api) {
    for selector in ["spark-role=executor", "spark-role=driver", "example.com/notebook"] {
        for pod in jobs.select(Kind::POD, selector) {
            if !["Succeeded", "Failed"].contains(&text_at(&pod, "/status/phase")) {
                kubelet::finish(jobs, &pod, 0);
            }
        }
    }
}

/// Does the work of a Kubeflow application's submit Job, and returns the driver.
pub fn spark_submit(jobs: &Api, application: &str) -> Value {
    let selector = format!("sparkoperator.k8s.io/app-name={application}");
    let job = jobs.select(JOB, &selector).remove(0);
    let files = jobs.select(Kind::CONFIG_MAP, &selector).remove(0);
    let mut driver = pod_from(text_at(&files, "/data/driver-pod-template.yaml"), application);
    let labels = driver["metadata"]["labels"].as_object_mut().unwrap();
    for key in ["sparkoperator.k8s.io/app-name", "sparkoperator.k8s.io/submission-id"] {
        labels.insert(key.into(), job["metadata"]["labels"][key].clone());
    }
    labels.insert("sparkoperator.k8s.io/launched-by-spark-operator".into(), json!("true"));
    labels.insert("spark-app-selector".into(), json!(format!("spark-{application}")));
    let driver = jobs.create(Kind::POD, &driver);

    let time = &driver["metadata"]["creationTimestamp"];
    let conditions = ["SuccessCriteriaMet", "Complete"].map(|name| json!({"type": name, "status": "True"}));
    let status = json!({"startTime": time, "completionTime": time, "succeeded": 1, "conditions": conditions});
    jobs.patch(JOB, &format!("{}/status", name_of(&job)), &json!({"status": status}));
    driver
}

/// Does the work of a Stackable application's Job, and returns the driver.
pub fn stackable_spark_submit(jobs: &Api, application: &str) -> Value {
    let files = jobs.wait_for(Kind::CONFIG_MAP, &format!("{application}-driver-pod-template"));
    jobs.create(Kind::POD, &pod_from(text_at(&files, "/data/template.yaml"), application))
}

fn pod_from(template: &str, application: &str) -> Value {
    let mut pod: Value = serde_saphyr::from_str(template).unwrap();
    pod["metadata"]["name"] = json!(format!("{application}-driver"));
    pod["metadata"]["labels"]["spark-role"] = json!("driver");
    pod["spec"]["containers"][0]["image"] = json!("spark");
    pod
}
