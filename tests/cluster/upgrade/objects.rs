//! The kinds that a recording holds, and all their objects at one moment.

use std::collections::BTreeMap;

use http::Method;
use serde_json::{Value, json};

use crate::harness::jobs::{APPLICATION, SCHEDULE};
use crate::harness::{Api, Kind, name_of, text_at};

pub const CONNECT: Kind = Kind("sparkoperator.k8s.io/v1alpha1", "sparkconnects");
pub const JOB: Kind = Kind("batch/v1", "jobs");
pub const STACKABLE_APPLICATION: Kind = Kind("spark.stackable.tech/v1alpha1", "sparkapplications");
pub const STATEFUL_SET: Kind = Kind("apps/v1", "statefulsets");

pub const KINDS: [Kind; 20] = [
    APPLICATION,
    SCHEDULE,
    CONNECT,
    STACKABLE_APPLICATION,
    Kind("spark.stackable.tech/v1alpha1", "sparkconnectservers"),
    Kind("spark.stackable.tech/v1alpha1", "sparkhistoryservers"),
    Kind("s3.stackable.tech/v1alpha1", "s3buckets"),
    Kind("s3.stackable.tech/v1alpha1", "s3connections"),
    Kind("example.com/v1", "notebooks"),
    Kind::CONFIG_MAP,
    Kind::POD,
    Kind::SERVICE,
    Kind::SERVICE_ACCOUNT,
    Kind("v1", "persistentvolumeclaims"),
    Kind("v1", "secrets"),
    JOB,
    STATEFUL_SET,
    Kind("networking.k8s.io/v1", "ingresses"),
    Kind("policy/v1", "poddisruptionbudgets"),
    Kind("rbac.authorization.k8s.io/v1", "rolebindings"),
];

/// By `Kind/name`.
pub type Objects = BTreeMap<String, Value>;

pub fn list(api: &Api) -> Objects {
    let mut objects = Objects::new();
    for kind in KINDS {
        let mut list = api.send(Method::GET, &api.path(kind), None).unwrap();
        // The items of a built-in kind's list do not say what they are.
        let kind_name = text_at(&list, "/kind").trim_end_matches("List").to_owned();
        for mut object in list["items"].as_array_mut().unwrap().drain(..) {
            object["apiVersion"] = json!(kind.0);
            object["kind"] = json!(kind_name);
            let title = format!("{kind_name}/{}", name_of(&object));
            assert!(objects.insert(title.clone(), object).is_none(), "two groups have a {title}");
        }
    }
    objects
}

pub fn kind_of(object: &Value) -> Kind {
    let singular = text_at(object, "/kind").to_lowercase();
    let plurals = [format!("{singular}s"), format!("{singular}es")];
    let is_its_kind = |kind: &Kind| object["apiVersion"] == kind.0 && plurals.iter().any(|plural| plural == kind.1);
    KINDS.into_iter().find(is_its_kind).unwrap_or_else(|| panic!("{singular} is not in KINDS"))
}

pub fn is_custom(kind: Kind) -> bool {
    let is_built_in_group = ["networking.k8s.io/", "rbac."].iter().any(|group| kind.0.starts_with(group));
    kind.0.contains('.') && !is_built_in_group
}

/// Whether replacing it would restart something.
pub fn is_workload(object: &Value) -> bool {
    [Kind::POD, JOB, STATEFUL_SET].contains(&kind_of(object))
}

pub fn is_held(object: &Value) -> bool {
    object["metadata"]["finalizers"].as_array().is_some_and(|all| all.contains(&json!("firesteel.dev/hold")))
}
