//! The limit: a client that watches nothing and decides nothing, and only sends a launch's eight writes.

use std::collections::HashMap;
use std::fs;

use http::Method;
use serde_json::{Value, json};

use crate::harness::jobs::{self, APPLICATION};
use crate::harness::{Kind, Namespace, firesteel, name_of, output_of, text_at};
use crate::load::job;

/// The order in which firesteel creates a launch's children.
const CHILDREN: [(&str, Kind); 3] = [("ConfigMap", Kind::CONFIG_MAP), ("Service", Kind::SERVICE), ("Pod", Kind::POD)];

/// The bodies come from `firesteel render` ahead of time, so both sides send the same bytes.
pub struct BareClient {
    space: Namespace,
    launches: HashMap<String, Launch>,
}

#[derive(Default)]
struct Launch {
    /// Stands for the application's uid in `children`, until it has one.
    placeholder: String,
    children: Vec<(Kind, String)>,
    status: Value,
}

impl BareClient {
    pub fn prepare(space: &Namespace, count: usize) -> Self {
        let numbers: Vec<_> = (0..count).collect();
        let objects: Vec<_> = numbers.chunks(250).flat_map(|numbers| render(space, numbers)).collect();
        let mut launches = HashMap::<_, Launch>::new();
        for application in objects.iter().filter(|object| object["kind"] == "SparkApplication") {
            let launch = launches.entry(name_of(application).to_owned()).or_default();
            launch.placeholder = text_at(application, "/metadata/uid").to_owned();
            launch.status = application["status"].clone();
        }
        for (name, kind) in CHILDREN {
            for child in objects.iter().filter(|object| object["kind"] == name) {
                let launch = launches.get_mut(text_at(child, "/metadata/ownerReferences/0/name")).expect("an owner");
                launch.children.push((kind, child.to_string()));
            }
        }
        assert!(launches.values().all(|launch| launch.children.len() == 5), "a launch is no longer five children");
        Self { space: space.clone(), launches }
    }

    /// Sends two ConfigMaps, two Services, the pod, the status and two events for a stored application.
    pub fn launch(&self, stored: &Value) {
        let (name, uid) = (name_of(stored), text_at(stored, "/metadata/uid"));
        let launch = &self.launches[name];
        let send = |method, path: String, body| drop(self.space.send_text(method, &path, Some(body)).unwrap());
        for (kind, body) in &launch.children {
            send(Method::POST, self.space.path(*kind), body.replace(&launch.placeholder, uid));
        }
        let mut updated = stored.clone();
        updated["status"] = launch.status.clone();
        send(Method::PUT, format!("{}/{name}/status", self.space.path(APPLICATION)), updated.to_string());
        for reason in ["SparkApplicationAdded", "SparkApplicationSubmitted"] {
            let about = json!({
                "apiVersion": APPLICATION.0, "kind": "SparkApplication",
                "namespace": self.space.name, "name": name, "uid": uid,
            });
            let event = json!({
                "metadata": {"name": format!("{name}.{}", reason.to_lowercase())}, "involvedObject": about,
                "type": "Normal", "reason": reason, "message": format!("SparkApplication {name} was submitted"),
                "source": {"component": "bare-client"}, "count": 1,
            });
            send(Method::POST, self.space.path(Kind::EVENT), event.to_string());
        }
    }
}

/// These applications with their status, and their children.
fn render(space: &Namespace, numbers: &[usize]) -> Vec<Value> {
    let application = |number: &usize| {
        let mut application = jobs::application(&job(*number));
        application["metadata"]["namespace"] = json!(space.name);
        application["metadata"]["uid"] = json!(format!("00000000-0000-4000-8000-{number:012}"));
        application
    };
    let input = tempfile::NamedTempFile::new().unwrap();
    let items: Vec<_> = numbers.iter().map(application).collect();
    fs::write(&input, json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()).unwrap();
    let output = output_of(firesteel().args(["render", "--with-status", "-o", "json"]).arg(input.path()));
    serde_json::from_value(serde_json::from_str::<Value>(&output).unwrap()["items"].take()).unwrap()
}
