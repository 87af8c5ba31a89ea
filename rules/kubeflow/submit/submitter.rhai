// Which submitter an application gets: templates, unless it needs what only a JVM can do.

const ANNOTATION = "firesteel.dev/submitter";

fn uses_job(ctx, app) {
    switch mode(ctx, app) {
        "job" => true,
        "native" => false,
        _ => !needs_jvm(app.spec).is_empty(),
    }
}

fn problems(ctx, app) {
    let mode = mode(ctx, app);
    let found = [];
    if mode !in ["auto", "native", "job"] {
        found.push(`${source(app)} is ${to_json(mode)}; write auto, native or job`);
    } else if mode == "native" {
        for need in needs_jvm(app.spec) { found.push(`${need}, which needs spark-submit; set ${source(app)} to auto`); }
    }
    found
}

private fn mode(ctx, app) {
    app.metadata.annotations?[global::ANNOTATION] ?? ctx.settings.submitter.mode
}

private fn source(app) {
    let annotated = app.metadata.annotations?[global::ANNOTATION] != ();
    if annotated { `the annotation ${global::ANNOTATION}` } else { "the setting kubeflow.submitter.mode" }
}

// spark-submit reads the files that these keys name, and sends their contents on.
const KEYS_OF_FILES = [
    "spark.kubernetes.kerberos.krb5.path",
    "spark.kubernetes.authenticate.driver.caCertFile",
    "spark.kubernetes.authenticate.driver.clientCertFile",
    "spark.kubernetes.authenticate.driver.clientKeyFile",
];

/// Each thing in the spec that native submission cannot do, naming its field.
private fn needs_jvm(spec) {
    let found = uploads(spec);
    let conf = spec.sparkConf;
    if conf == () { return found; }
    for key in global::KEYS_OF_FILES {
        if key in conf { found.push(`spec.sparkConf["${key}"] names a file to read at submission`); }
    }
    if !(conf["spark.kerberos.keytab"] ?? "local:").starts_with("local:") {
        found.push(`spec.sparkConf["spark.kerberos.keytab"] asks for a Kerberos login`);
    }
    if (conf["spark.kubernetes.driver.pod.featureSteps"] ?? "").trimmed() != "" {
        found.push(`spec.sparkConf["spark.kubernetes.driver.pod.featureSteps"] names classes to run`);
    }
    for step in (conf["spark.kubernetes.driver.pod.excludedFeatureSteps"] ?? "").split(",") {
        if !step.matches(`^\s*$|\.NetworkPolicyFeatureStep\s*$`) {
            found.push(`spec.sparkConf["spark.kubernetes.driver.pod.excludedFeatureSteps"] leaves out ${step}`);
        }
    }
    for role in ["driver", "executor"] {
        if remote_template(spec, role) != () {
            found.push(`spec.sparkConf["spark.kubernetes.${role}.podTemplateFile"] names a template to download`);
        }
    }
    found
}

const DEPENDENCY_KEYS = #{
    jars: "spark.jars",
    files: "spark.files",
    pyFiles: "spark.submit.pyFiles",
    archives: "spark.archives",
};

/// Each file that spark-submit would upload from its own disk, naming its field.
fn uploads(spec) {
    let found = [];
    if is_on_submitter(spec.mainApplicationFile ?? "") && spec.mainApplicationFile != "spark-internal" {
        found.push(`spec.mainApplicationFile names a file to upload (${spec.mainApplicationFile})`);
    }
    if spec.deps == () && spec.sparkConf == () { return found; }
    let keys = global::DEPENDENCY_KEYS;
    for field in keys.keys() {
        let listed = (spec.deps?[field] ?? []).join(",");
        let from = if listed == "" { `spec.sparkConf["${keys[field]}"]` } else { `spec.deps.${field}` };
        if listed == "" { listed = spec.sparkConf?[keys[field]] ?? ""; }
        for uri in listed.split(",") {
            if is_on_submitter(uri.trimmed()) { found.push(`${from} names a file to upload (${uri})`); }
        }
    }
    found
}

/// The URI of a role's pod template, if `sparkConf` gives a remote one and the role has none of its own.
fn remote_template(spec, role) {
    let uri = spec.sparkConf?[`spark.kubernetes.${role}.podTemplateFile`] ?? "";
    if spec[role].template == () && uri.contains("://") && !uri.matches(`^(file|local):`) { uri }
}

private fn is_on_submitter(uri) {
    uri != "" && (uri.starts_with("file:") || !uri.matches(`^[a-zA-Z][-+.a-zA-Z0-9]*:`))
}
