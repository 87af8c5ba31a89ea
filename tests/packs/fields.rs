//! Every field of the three specs changes the output, or is documented as having no effect and draws a warning.
//! The values to try are in fields.yaml.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::harness::{firesteel, output_of, text_at};
use crate::render::{
    Rendered, files_under, masked, minimal_application, namespace, parse_yaml, patch, read_yaml, render, test_data,
    try_render, upstream,
};
use crate::submission::items;

const MANUAL: &str = include_str!("../../docs/kubeflow-submission.md");

#[test]
fn each_field_changes_the_output_or_draws_a_warning() {
    let table = table();
    let settings = items(&table["settings"]).iter().flat_map(|setting| ["--set", text_at(setting, "")]);
    let arguments: Vec<_> = settings.chain(["--with-status"]).collect();

    for group in items(&table["groups"]) {
        let base = base_of(&table, group);
        let samples = samples(group);
        // The base goes in twice, to show that outputs in two namespaces can be equal at all.
        let variants =
            [base.clone(), base.clone()].into_iter().chain(samples.iter().map(|sample| sample.set_in(&base)));
        let inputs: Vec<_> = variants.enumerate().flat_map(|(index, object)| placed(object, group, index)).collect();
        let (_, rendered) = try_render(&inputs, &arguments);

        let before = output(&rendered, 0);
        assert_eq!(before, output(&rendered, 1));
        assert_eq!(rendered.warnings_in(&namespace(0)).iter().find(|line| line.contains("spec.")), None);
        for (sample, index) in samples.iter().zip(2..) {
            let field = format!("spec.{}", sample.path);
            let warnings = rendered.warnings_in(&namespace(index));
            if sample.warns {
                assert!(
                    warnings.iter().any(|line| line.contains(&format!("{field} was not applied"))),
                    "{field}: {warnings:?}"
                );
                assert!(MANUAL.contains(&format!("`{}`", sample.path)), "{field} is not documented");
            } else {
                let after = output(&rendered, index);
                assert!(after != before, "{field} of a {} changes nothing", group["kind"]);
                assert!(!warnings.iter().any(|line| line.contains("was not applied")), "{field}: {warnings:?}");
                // Client mode has no effect other than to be refused.
                assert_eq!(after.contains("errorMessage"), sample.path == "mode", "{field}: {warnings:?}");
            }
        }
    }
}

#[test]
fn each_field_of_a_schedules_template_reaches_its_run() {
    let table = table();
    let groups = items(&table["groups"]).iter().filter(|group| group["kind"] == "SparkApplication");
    let variants = groups.flat_map(|group| {
        let base = base_of(&table, group);
        samples(group).into_iter().map(move |sample| sample.set_in(&base)["spec"].take())
    });
    // Suspended, so that the runs themselves stay idle.
    let templates: Vec<_> = variants.map(|spec| with(spec, json!({"suspend": true}))).collect();
    let due = json!({"kind": "ScheduledSparkApplication", "given": {"status": {"nextRun": "2026-01-01T00:00:00Z"}}});
    let schedule = |(index, template): (usize, &Value)| {
        placed(with(base_of(&table, &due), json!({"spec": {"template": template}})), &due, index)
    };

    let rendered = render(&templates.iter().enumerate().flat_map(schedule).collect::<Vec<_>>(), &[]);

    for (index, template) in templates.iter().enumerate() {
        assert_eq!(
            rendered.objects_in(&namespace(index))[0]["spec"],
            with(json!({"mode": "cluster"}), template.clone())
        );
    }
}

#[test]
fn the_table_has_every_field_of_the_crds() {
    let table = table();
    let mut crds = parse_yaml(&output_of(firesteel().arg("crds")));
    crds.extend(upstream("crds").iter().flat_map(|folder| files_under(folder)).flat_map(|file| read_yaml(&file)));
    crds.retain(|crd| crd["spec"]["group"] == "sparkoperator.k8s.io");
    assert!(crds.len() >= 3);

    for crd in crds {
        let kind = text_at(&crd, "/spec/names/kind");
        let mut tried = paths_of(&table, kind);
        if kind == "ScheduledSparkApplication" {
            tried.extend(paths_of(&table, "SparkApplication").iter().map(|path| format!("template.{path}")));
        }
        let schema = crd.pointer("/spec/versions/0/schema/openAPIV3Schema/properties/spec").unwrap();
        assert_eq!(untried(schema, "", &tried), Vec::<String>::new(), "fields of {kind}");
    }
}

/// The fields of a schema that have no sample, on themselves or on a parent.
fn untried(schema: &Value, path: &str, tried: &BTreeSet<String>) -> Vec<String> {
    if tried.contains(path) {
        return Vec::new();
    }
    let Some(fields) = schema.get("items").unwrap_or(schema)["properties"].as_object() else {
        return vec![path.into()];
    };
    let below =
        |(name, schema): (&String, &Value)| untried(schema, format!("{path}.{name}").trim_start_matches('.'), tried);
    fields.iter().flat_map(below).collect()
}

struct Sample {
    path: String,
    value: Value,
    warns: bool,
}

impl Sample {
    fn set_in(&self, object: &Value) -> Value {
        let mut object = object.clone();
        let field = self.path.split('.').fold(&mut object["spec"], |parent, name| {
            if parent.is_array() { &mut parent[0][name] } else { &mut parent[name] }
        });
        *field = self.value.clone();
        object
    }
}

fn table() -> Value {
    read_yaml(&test_data("fields.yaml")).remove(0)
}

fn samples(group: &Value) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (list, warns) in [("changes", false), ("warns", true)] {
        for (path, value) in group[list].as_object().into_iter().flatten() {
            let paths = BTreeSet::from(["driver", "executor"].map(|role| path.replace("ROLE", role)));
            samples.extend(paths.into_iter().map(|path| Sample { path, value: value.clone(), warns }));
        }
    }
    samples
}

fn paths_of(table: &Value, kind: &str) -> BTreeSet<String> {
    let groups = items(&table["groups"]).iter().filter(|group| group["kind"] == kind);
    groups.flat_map(samples).map(|sample| sample.path).collect()
}

fn base_of(table: &Value, group: &Value) -> Value {
    let minimal = table["minimal"].get(text_at(group, "/kind")).cloned().unwrap_or_else(minimal_application);
    let named = with(minimal, json!({"kind": group["kind"], "metadata": {"name": "pi"}}));
    with(named, group.get("given").cloned().unwrap_or(json!({})))
}

/// The object in a namespace of its own, with the runs that its group gives it.
fn placed(object: Value, group: &Value, index: usize) -> Vec<Value> {
    let uid = format!("00000000-0000-4000-8000-{index:012}");
    let owner = json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "name": "pi", "uid": uid});
    let run = |(name, state): (&String, &Value)| {
        let metadata = json!({
            "name": name, "namespace": namespace(index), "creationTimestamp": "2025-12-31T00:00:00Z",
            "labels": {"sparkoperator.k8s.io/scheduled-app-name": "pi"}, "ownerReferences": [owner],
        });
        let status = json!({"applicationState": {"state": state}, "driverInfo": {}});
        with(minimal_application(), json!({"metadata": metadata, "spec": {"suspend": true}, "status": status}))
    };
    let mut objects: Vec<_> = group["runs"].as_object().into_iter().flatten().map(run).collect();
    objects.push(with(object, json!({"metadata": {"namespace": namespace(index), "uid": uid}})));
    objects
}

/// What came out in one namespace, without the input's own spec and all that follows from being in that namespace.
fn output(rendered: &Rendered, index: usize) -> String {
    static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(firesteel\.dev/(applied|pin)|resourceVersion|webUIAddress|clusterIP)":"[^"]*"|case-[0-9]{3}"#)
            .unwrap()
    });
    let objects = rendered.objects_in(&namespace(index));
    let parts =
        objects.iter().map(|object| if object["metadata"]["name"] == "pi" { &object["status"] } else { object });
    let mut texts: Vec<String> =
        parts.map(|part| INCIDENTAL.replace_all(&masked(part).to_string(), "").into()).collect();
    texts.sort();
    texts.join("\n")
}

fn with(mut object: Value, change: Value) -> Value {
    patch(&mut object, &change);
    object
}
