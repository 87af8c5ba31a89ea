//! Any spec that the CRDs admit is served or refused. None breaks a rule.

use std::fs;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::harness::{firesteel, output_of, text_at};
use crate::{enabled_on, list_of, parse_yaml};

const OBJECTS: usize = 45;

/// Samples for the fields whose schema says too little.
fn samples(field: &str) -> Option<Value> {
    let from_field = json!({"fieldRef": {"fieldPath": "metadata.name"}});
    let pods = json!([
        {}, {"spec": {}}, {"metadata": {"finalizers": ["example.com/mine"]}},
        {"spec": {"containers": [{"name": "spark", "env": [{"name": "a", "valueFrom": from_field}]}]}},
        {"spec": {"initContainers": [{"name": "job", "image": "a"}], "volumes": [{"name": "log", "hostPath": {"path": "/a"}}]}},
    ]);
    Some(match field {
        "min" => json!(["100m", "0.1"]),
        "max" => json!([2, "1500m"]),
        "limit" => json!(["2Gi", "1e9", "900M"]),
        "mode" => json!(["cluster"]),
        "env" => json!([[{"name": "a"}], [{"name": "PYTHONPATH", "valueFrom": from_field}]]),
        "volumes" => json!([[], [{"name": "a", "emptyDir": {}}]]),
        "volumeMounts" => json!([[], [{"name": "log", "mountPath": "/a"}]]),
        "podOverrides" => pods,
        "objectOverrides" => json!([
            [{}],
            [{"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "a-server"}}],
            [{"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "a-node-a"}, "spec": {"template": pods[4]}}],
        ]),
        _ => return None,
    })
}

/// A value of this schema. Each name in it is `a`, so references find their objects.
fn arbitrary(rng: &mut Rng, schema: &Value, field: &str) -> Value {
    if let Value::Array(choices) = samples(field).unwrap_or_else(|| schema["enum"].clone()) {
        return rng.choice(choices).unwrap();
    }
    match text_at(schema, "/type") {
        "string" => json!("a"),
        "integer" => json!(rng.u8(0..3)),
        "boolean" => json!(rng.u8(0..4) == 0),
        "array" => (0..rng.u8(0..3)).map(|_| arbitrary(rng, &schema["items"], "")).collect(),
        _ if schema["additionalProperties"].is_object() => {
            let key = if field == "containers" { rng.choice(["spark", "spark-history", "job"]).unwrap() } else { "a" };
            json!({key: arbitrary(rng, &schema["additionalProperties"], "")})
        }
        _ => {
            let alternative = schema["oneOf"].as_array().and_then(|all| rng.choice(all));
            let required = alternative.unwrap_or(schema)["required"].as_array().cloned().unwrap_or_default();
            let needed =
                ["sparkImage", "productVersion", "mode", "mainApplicationFile", "host", "bucketName", "connection"];
            let mut object = Map::new();
            for (key, schema) in schema["properties"].as_object().into_iter().flatten() {
                if required.contains(&json!(key)) || needed.contains(&&**key) || (alternative.is_none() && rng.bool()) {
                    object.insert(key.clone(), arbitrary(rng, schema, key));
                }
            }
            object.into()
        }
    }
}

#[test]
fn no_spec_breaks_a_rule() {
    let crds = parse_yaml(&output_of(firesteel().arg("crds")));
    let spec_of = |rng: &mut Rng, kind: &str| {
        let crd = crds.iter().find(|crd| crd["spec"]["names"]["kind"] == kind).unwrap();
        arbitrary(rng, &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"], "")
    };
    for (seed, platform) in [(1, "stackable"), (2, "plain")] {
        let rng = &mut Rng::with_seed(seed);
        let mut objects = Vec::new();
        // A template's spec is that of an application in today's shape.
        let kinds = ["SparkApplicationTemplate", "SparkConnectServer", "SparkHistoryServer"];
        for (number, kind) in kinds.into_iter().cycle().take(OBJECTS).enumerate() {
            let metadata = json!({"name": "a", "namespace": format!("n{number}")});
            objects.push(json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata}));
            for (group, kind) in [("s3", "S3Connection"), ("s3", "S3Bucket"), ("spark", kind)] {
                objects.push(json!({
                    "apiVersion": format!("{group}.stackable.tech/v1alpha1"),
                    "kind": kind.trim_end_matches("Template"),
                    "metadata": metadata,
                    "spec": spec_of(rng, kind),
                }));
            }
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, list_of(&objects)).unwrap();

        let output = firesteel().arg("render").arg(file.path()).args(enabled_on(platform)).output().unwrap();

        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(!stderr.contains(".rhai") && !stderr.contains(".j2"), "{stderr}");
        let children = parse_yaml(&String::from_utf8_lossy(&output.stdout));
        let served = children.iter().filter(|child| child["kind"] == "ServiceAccount").count();
        assert!(served > OBJECTS / 3, "only {served} got past the checks: {stderr}");
    }
}
