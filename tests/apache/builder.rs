//! A driver equals what Spark's own `KubernetesDriverBuilder` makes of the same conf. The cases are in builder.yaml.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use regex::Regex;
use serde_json::{Value, json};

use crate::harness::{name_of, output_of, program, text_at};
use crate::render::{Rendered, namespace, parse_yaml, patch, read_yaml, render};
use crate::{application, test_data};

#[test]
#[ignore = "needs Spark"]
fn ten_drivers_equal_those_that_spark_builds() {
    let cases = read_yaml(&test_data("builder.yaml")).remove(0);
    let cases = cases.as_array().unwrap();
    assert_eq!(cases.len(), 10);
    let version = spark_version();
    let application_of = |(index, case): (usize, &Value)| {
        let mut application = application(&json!({"spec": case.get("spec").unwrap_or(&json!({}))}));
        application["metadata"]["namespace"] = json!(namespace(index));
        application["spec"]["runtimeVersions"]["sparkVersion"] = json!(version);
        application
    };
    let applications = Vec::from_iter(cases.iter().enumerate().map(application_of));
    let rendered = render(&applications, &[]);
    assert_eq!(rendered.stderr, "");

    for (index, built) in built_by_spark(cases, &applications, &rendered).into_iter().enumerate() {
        let title = &cases[index]["name"];
        assert_eq!(built["givenProperties"], sparks_properties(&built), "{title}");

        let mut ours = rendered.objects_in(&namespace(index));
        // The builder leaves this ConfigMap to its caller.
        ours.retain(|object| object["data"]["spark.properties"].is_null());
        let driver_labels = ours.last().unwrap()["metadata"]["labels"].clone();
        let sparks = built["objects"].as_array().unwrap().iter().map(|object| decorated(object, &driver_labels));
        let (ours, sparks) = (comparable(ours.iter().map(without_our_parts)), comparable(sparks));
        assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(sparks.keys()), "{title}");
        for (name, object) in ours {
            assert!(object == sparks[&name], "{title}: ours is {object:#}\nand Spark's is {:#}", sparks[&name]);
        }
    }
}

fn spark_home() -> PathBuf {
    env::var_os("SPARK_HOME").expect("SPARK_HOME names a Spark distribution; tests/run installs one").into()
}

fn spark_version() -> String {
    let jars = fs::read_dir(spark_home().join("jars")).unwrap().map(|jar| jar.unwrap().file_name());
    let version = |jar: &str| Some(jar.strip_prefix("spark-core_2.13-")?.strip_suffix(".jar")?.to_owned());
    jars.filter_map(|jar| version(jar.to_str()?)).next().unwrap()
}

/// One JVM serves all the cases.
fn built_by_spark(cases: &[Value], applications: &[Value], rendered: &Rendered) -> Vec<Value> {
    let root = tempfile::tempdir().unwrap();
    let folders = Vec::from_iter((0..cases.len()).map(|index| root.path().join(index.to_string())));
    for (index, folder) in folders.iter().enumerate() {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join("input.json"), input(&cases[index], &applications[index], folder).to_string()).unwrap();
        let ours = rendered.objects_in(&namespace(index));
        let properties = ours.iter().find_map(|object| object["data"]["spark.properties"].as_str()).unwrap();
        fs::write(folder.join("spark.properties"), properties).unwrap();
    }
    let mut java = program("java");
    java.env_clear().envs(env::vars().filter(|(name, _)| name == "PATH" || name == "JAVA_HOME"));
    java.env("SPARK_USER", "spark").env("LC_ALL", "C.UTF-8");
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(spark_home().join("jars/*"));
    output_of(java.arg(test_data("BuildDrivers.java")).args(&folders));
    let read = |folder: &PathBuf| serde_json::from_slice(&fs::read(folder.join("output.json")).unwrap()).unwrap();
    folders.iter().map(read).collect()
}

/// What Apache's operator hands the builder. Nothing here comes from firesteel's output.
fn input(case: &Value, application: &Value, folder: &Path) -> Value {
    let spec = &application["spec"];
    let mut conf = json!({
        "spark.app.id": "pi-0",
        "spark.jars": spec["jars"],
        "spark.master": "k8s://https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT",
        "spark.authenticate": "true",
        "spark.io.encryption.enabled": "true",
        "spark.kubernetes.namespace": application["metadata"]["namespace"],
        "spark.kubernetes.driver.annotateExitException": "true",
        "spark.kubernetes.executor.useDriverPodIP": "true",
        "spark.kubernetes.executor.deleteOnTermination": "false",
    });
    for target in ["driver", "driver.service", "executor"] {
        conf[format!("spark.kubernetes.{target}.label.spark.operator/name")] = json!("spark-kubernetes-operator");
        conf[format!("spark.kubernetes.{target}.label.spark.operator/spark-app-name")] = json!("pi");
    }
    let given =
        spec["sparkConf"].to_string().replace("{{SPARK_VERSION}}", text_at(spec, "/runtimeVersions/sparkVersion"));
    patch(&mut conf, &serde_json::from_str(&given).unwrap());
    patch(&mut conf, case.get("conf").unwrap_or(&json!({})));
    for role in ["driver", "executor"] {
        let Some(template) = spec.pointer(&format!("/{role}Spec/podTemplateSpec")) else { continue };
        let mut pod = json!({"apiVersion": "v1", "kind": "Pod"});
        patch(&mut pod, template);
        let file = folder.join(format!("{role}.json"));
        fs::write(&file, pod.to_string()).unwrap();
        conf[format!("spark.kubernetes.{role}.podTemplateFile")] = json!(file);
    }
    json!({
        "conf": conf,
        "language": case.get("language").unwrap_or(&json!("java")),
        "mainFile": case.get("mainFile").unwrap_or(&spec["jars"]),
        "mainClass": case.get("mainClass").unwrap_or(&spec["mainClass"]),
        "arguments": spec.get("driverArgs").unwrap_or(&json!([])),
        "proxyUser": spec["proxyUser"],
    })
}

/// Without the path of the driver's template, which means nothing in the pod.
fn sparks_properties(built: &Value) -> Value {
    let mut properties = built["properties"].clone();
    patch(&mut properties, &json!({"spark.kubernetes.driver.podTemplateFile": null}));
    properties
}

/// With what Apache's operator adds to the builder's objects.
fn decorated(object: &Value, driver_labels: &Value) -> Value {
    let mut object = object.clone();
    if object["kind"] != "Pod" {
        patch(&mut object, &json!({"metadata": {"labels": driver_labels}}));
    }
    for list in ["/spec/containers", "/spec/initContainers"] {
        for container in object.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            let escalation = &mut container["securityContext"]["allowPrivilegeEscalation"];
            *escalation = json!(escalation.as_bool().unwrap_or(false));
        }
    }
    object
}

/// Without its owner, firesteel's marks, and the mount of the ConfigMap that the builder leaves to its caller.
fn without_our_parts(object: &Value) -> Value {
    let mut object = object.clone();
    patch(&mut object["metadata"], &json!({"ownerReferences": null, "finalizers": null}));
    object["metadata"]["annotations"].as_object_mut().unwrap().retain(|key, _| !key.starts_with("firesteel.dev/"));
    if object["kind"] == "Pod" {
        let pop = |list: &mut Value| list.as_array_mut().unwrap().pop().unwrap()["name"].clone();
        assert_eq!(pop(&mut object["spec"]["volumes"]), "spark-conf-volume-driver");
        let main = object["spec"]["containers"].as_array_mut().unwrap().last_mut().unwrap();
        assert_eq!(pop(&mut main["volumeMounts"]), "spark-conf-volume-driver");
        assert_eq!(pop(&mut main["env"]), "SPARK_CONF_DIR");
    }
    object
}

/// By kind and name, with no namespace, and none of what Spark draws at random.
fn comparable(objects: impl Iterator<Item = Value>) -> BTreeMap<String, Value> {
    let scratch_folder = Regex::new(r"/var/data/spark-[-a-z0-9]+").unwrap();
    let read = |object: Value| {
        let mut object: Value =
            serde_json::from_str(&scratch_folder.replace_all(&object.to_string(), "/scratch")).unwrap();
        if let Some(template) = object.pointer_mut("/data/podspec-configmap-key") {
            // firesteel writes YAML, with Spark's label and container filled in.
            let pod = parse_yaml(template.as_str().unwrap()).remove(0);
            *template = pod["spec"]["priorityClassName"].clone();
        }
        patch(&mut object, &json!({"metadata": {"namespace": null}}));
        (format!("{} {}", text_at(&object, "/kind"), name_of(&object)), without_empty_fields(object))
    };
    objects.map(read).collect()
}

/// To an API server, these are the same as missing ones.
fn without_empty_fields(value: Value) -> Value {
    let is_empty = |key: &str, value: &Value| match value {
        Value::Object(entries) => entries.is_empty() && key != "emptyDir",
        Value::Bool(false) => key == "readOnly",
        _ => *value == json!([]) || *value == "",
    };
    match value {
        Value::Array(items) => items.into_iter().map(without_empty_fields).collect(),
        Value::Object(entries) => {
            let entries = entries.into_iter().map(|(key, value)| (key, without_empty_fields(value)));
            entries.filter(|(key, value)| !is_empty(key, value)).collect()
        }
        other => other,
    }
}
