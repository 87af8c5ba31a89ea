//! The submit script under a real shell, with a `spark-submit` that prints its arguments.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::{application, render};

/// What `spark-submit` receives. `secrets` are files under the pod's `/stackable/secrets`.
fn arguments_of(objects: &[Value], secrets: &[(&str, &str)]) -> Vec<String> {
    let home = tempfile::tempdir().unwrap();
    let program = home.path().join("bin/spark-submit");
    for (path, text) in secrets.iter().chain(&[("bin/spark-submit", "#!/bin/sh\nprintf '%s\\0' \"$@\"\n")]) {
        let path = home.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();

    let job = render(objects, "plain").into_iter().find(|child| child["kind"] == "Job").unwrap();
    let container = &job["spec"]["template"]["spec"]["containers"][0];
    let words = ["command", "args"].into_iter().flat_map(|key| container[key].as_array().unwrap());
    let mut words = words.map(|word| word.as_str().unwrap().replace("/stackable/secrets", "."));
    let output = Command::new(words.next().unwrap())
        .args(words)
        .current_dir(&home)
        .env("SPARK_HOME", home.path())
        .envs([("KUBERNETES_SERVICE_HOST", "api"), ("KUBERNETES_SERVICE_PORT_HTTPS", "443"), ("STAGE", "two words")])
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().split_terminator('\0').map(str::to_owned).collect()
}

fn conf<'a>(arguments: &'a [String], key: &str) -> &'a str {
    let settings = arguments.windows(2).filter(|pair| pair[0] == "--conf");
    let values: Vec<_> = settings.filter_map(|pair| pair[1].strip_prefix(key)?.strip_prefix('=')).collect();
    assert_eq!(values.len(), 1, "{key} in {arguments:?}");
    values[0]
}

#[test]
fn each_field_reaches_spark_as_its_contract_says() {
    let properties = [
        ("spark.quotes", r#"say "hi" and \"bye\", it's `fine`"#, r#"say "hi" and "bye", it's `fine`"#),
        ("spark.expanded", "$STAGE, $(echo run), not \\$THIS", "two words, run, not $THIS"),
        ("spark.backslashes", r"\d+ C:\", r"\d+ C:\"),
        ("spark.lines", "one\ntwo; * & >x", "one\ntwo; * & >x"),
        ("spark.empty", "", ""),
    ];
    for image in [json!({"productVersion": "4.0.1"}), json!("spark:3.3.0")] {
        let mut application = application();
        let spec = &mut application["spec"];
        spec["sparkImage"] = image;
        spec["mainClass"] = json!("com.example.Main$Inner");
        spec["mainApplicationFile"] = json!("s3a://jobs/it's a *.jar");
        spec["args"] = json!(["--input 's3a://b/trip data/x.csv'", "7"]);
        spec["sparkConf"] = properties.iter().map(|(key, given, _)| (*key, *given)).collect();

        let arguments = arguments_of(&[application], &[]);

        assert_eq!(arguments[..3], ["--verbose", "--master", "k8s://https://api:443"]);
        for (key, _, received) in properties {
            assert_eq!(conf(&arguments, key), received);
        }
        let end =
            ["--class", "com.example.Main$Inner", "s3a://jobs/it's a *.jar", "--input", "s3a://b/trip data/x.csv", "7"];
        assert_eq!(arguments[arguments.len() - end.len()..], end);
    }
}

#[test]
fn s3_keys_are_read_whole_and_not_traced() {
    let connection = json!({"inline": {"host": "s3", "credentials": {"secretClass": "login"}}});
    let mut application = application();
    application["spec"]["logFileDirectory"] =
        json!({"s3": {"prefix": "my logs/", "bucket": {"inline": {"bucketName": "events", "connection": connection}}}});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}});

    let key = "a b \"c\" $d *";
    let arguments = arguments_of(&[secret, application], &[("login/accessKey", "id\n"), ("login/secretKey", key)]);

    assert_eq!(conf(&arguments, "spark.hadoop.fs.s3a.bucket.events.access.key"), "id");
    assert_eq!(conf(&arguments, "spark.hadoop.fs.s3a.bucket.events.secret.key"), key);
    assert_eq!(conf(&arguments, "spark.eventLog.dir"), "s3a://events/my logs/");
}
