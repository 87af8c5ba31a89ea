//! Both packs make their drivers with rules/spark, and Kubeflow's released files still take a site's changes.

use serde_json::{Value, json};

use crate::application;
use crate::harness::{Bundle, name_of};
use crate::render::{minimal_application, render};

/// What Kubeflow's application and Apache's become, as text, with one file of a site's.
fn rendered_with(path: &str, text: &str) -> [String; 2] {
    let conf = json!({
        "spark.kubernetes.driver.volumes.persistentVolumeClaim.data.mount.path": "/data",
        "spark.kubernetes.driver.volumes.persistentVolumeClaim.data.options.claimName": "OnDemand",
        "spark.kubernetes.driver.volumes.persistentVolumeClaim.data.options.sizeLimit": "1Gi",
        "spark.kubernetes.driver.volumes.persistentVolumeClaim.data.options.storageClass": "fast",
    });
    let mut kubeflows = minimal_application();
    kubeflows["metadata"]["namespace"] = json!("kubeflow");
    kubeflows["spec"]["sparkVersion"] = json!("4.2.0");
    kubeflows["spec"]["sparkConf"] = conf.clone();
    let spec = json!({"sparkConf": conf, "runtimeVersions": {"sparkVersion": "4.2.0"}});
    let apaches = application(&json!({"metadata": {"namespace": "apache"}, "spec": spec}));

    let bundle = Bundle::folder(&[(path, text)]);
    let rendered = render(&[kubeflows, apaches], &["--bundle", bundle.as_ref().to_str().unwrap()]);
    ["kubeflow", "apache"].map(|namespace| Value::from(rendered.objects_in(namespace)).to_string())
}

/// Whether the site's file shows in Kubeflow's objects, and in Apache's.
fn reaches(path: &str, text: &str) -> [bool; 2] {
    rendered_with(path, text).map(|objects| objects.contains("from-the-site"))
}

#[test]
fn a_copy_of_a_shared_template_reaches_both_packs_and_one_at_the_released_path_only_kubeflows() {
    for name in ["claim", "conf-volumes", "config-map", "driver-pod", "driver-service", "network-policy"] {
        let shared = format!("templates/spark/{name}.yaml.j2");
        let text = std::fs::read_to_string(&shared).unwrap();
        let copy = match name {
            "conf-volumes" => text.replace("\nspec:\n", "\nspec:\n  hostname: from-the-site\n"),
            _ => text.replace("\nmetadata:\n", "\nmetadata:\n  generateName: from-the-site\n"),
        };
        assert_eq!(reaches(&shared, &copy), [true, true], "{name}");
        assert_eq!(reaches(&format!("templates/kubeflow/submit/{name}.yaml.j2"), &copy), [true, false], "{name}");
    }
}

#[test]
fn a_shared_function_reaches_both_packs_and_one_at_the_released_path_only_kubeflows() {
    for function in [
        r#"fn node_selector(conf, role) { #{ pool: "from-the-site" } }"#,
        r#"fn secret_env(conf) { [#{ name: "A", secret: "from-the-site", key: "a" }] }"#,
        r#"fn devices(conf, role) { #{ "example.com/from-the-site": "1" } }"#,
        r#"fn local_dirs(conf, mounts, fallback) { #{ paths: ["/from-the-site"], generated: [] } }"#,
    ] {
        assert_eq!(reaches("rules/spark/driver_conf.rhai", function), [true, true], "{function}");
        assert_eq!(reaches("rules/kubeflow/submit/driver_conf.rhai", function), [true, false], "{function}");
    }
}

#[test]
fn a_sites_reading_of_a_cpu_quantity_decides_the_request_of_kubeflows_driver() {
    let cpu = r#"fn cpu(conf, key) { if key.ends_with("request.cores") { "7" } }"#;
    let [kubeflows, _] = rendered_with("rules/kubeflow/submit/driver_conf.rhai", cpu);
    assert!(kubeflows.contains(r#""requests":{"cpu":"7""#), "{kubeflows}");
}

#[test]
fn a_sites_idea_of_a_scratch_mount_decides_where_kubeflows_driver_spills() {
    let scratch = r#"fn is_scratch(name) { name == "data" }"#;
    let [kubeflows, _] = rendered_with("rules/kubeflow/submit/scratch.rhai", scratch);
    assert!(kubeflows.contains(r#"{"name":"SPARK_LOCAL_DIRS","value":"/data"}"#), "{kubeflows}");
}

#[test]
fn the_manuals_example_launches_a_driver_from_a_pack_of_its_own() {
    let example =
        include_str!("../../docs/pack-files.md").split("```rhai").nth(1).unwrap().split("```").next().unwrap();
    let pack = "rules:
      - script: job.rhai
        for: {apiVersion: example.com/v1, kind: Script}
        children: [{apiVersion: v1, kind: Pod}, {apiVersion: v1, kind: Service}, {apiVersion: v1, kind: ConfigMap}]";
    let rule = format!("{example}\nfn reconcile(ctx, plan) {{ launch(ctx, plan); }}");
    let bundle = Bundle::folder(&[("rules/mine/pack.yaml", pack), ("rules/mine/job.rhai", &rule)]);
    let spec = json!({"script": "local:///a.py"});
    let script = json!({"apiVersion": "example.com/v1", "kind": "Script", "metadata": {"name": "a"}, "spec": spec});

    let rendered = render(&[script], &["--bundle", bundle.as_ref().to_str().unwrap()]);

    assert_eq!(
        Vec::from_iter(rendered.objects.iter().map(name_of)),
        ["a-driver-svc", "a-spark-drv-conf-map", "a-driver"]
    );
    assert_eq!(rendered.objects[2]["spec"]["containers"][0]["args"][3], "local:///a.py");
}
