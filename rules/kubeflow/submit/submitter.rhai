// Which submitter an application gets: templates, unless it needs what only a JVM can do.

import "spark/needs_jvm" as jvm;

const ANNOTATION = "firesteel.dev/submitter";

fn uses_job(ctx, app) {
    switch mode(ctx, app) {
        "job" => true,
        "native" => false,
        _ => is_given(needs_jvm(app.spec)),
    }
}

fn problems(ctx, app) {
    let mode = mode(ctx, app);
    switch mode {
        "auto" | "job" => [],
        "native" => needs_jvm(app.spec).map(|need| `${need}, which needs spark-submit; set ${source(app)} to auto`),
        _ => [`${source(app)} is ${to_json(mode)}; write auto, native or job`],
    }
}

private fn mode(ctx, app) {
    app.annotation(ANNOTATION, ctx.settings.submitter.mode)
}

private fn source(app) {
    let is_annotated = ANNOTATION in app.map_at("metadata.annotations");
    if is_annotated { `the annotation ${ANNOTATION}` } else { "the setting kubeflow.submitter.mode" }
}

/// Each thing in the spec that native submission cannot do, naming its field.
private fn needs_jvm(spec) {
    let found = uploads(spec);
    let conf = spec.sparkConf;
    if is_blank(conf) { return found; }
    found += jvm::in_conf(conf);
    for role in ["driver", "executor"] {
        if is_given(remote_template(spec, role)) {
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
    if jvm::is_upload(spec.text_at("mainApplicationFile")) && spec.mainApplicationFile != "spark-internal" {
        found.push(`spec.mainApplicationFile names a file to upload (${spec.mainApplicationFile})`);
    }
    if is_blank(spec.deps) && is_blank(spec.sparkConf) { return found; }
    for kind in DEPENDENCY_KEYS.entries() {
        let by_field = spec.list_at(["deps", kind.key]).join(",");
        let listed = first_given(by_field, spec.text_at(["sparkConf", kind.value]));
        if is_blank(listed) { continue; }
        let field = if is_given(by_field) { `spec.deps.${kind.key}` } else { `spec.sparkConf["${kind.value}"]` };
        let uris = listed.split(",").filter(|uri| jvm::is_upload(uri.trimmed()));
        found += uris.map(|uri| `${field} names a file to upload (${uri})`);
    }
    found
}

/// The URI of a role's pod template, if `sparkConf` gives a remote one and the role has none of its own.
fn remote_template(spec, role) {
    let uri = spec.text_at(["sparkConf", `spark.kubernetes.${role}.podTemplateFile`]);
    if uri.contains("://") && !uri.matches(`^(file|local):`) && spec[role].template == () { uri }
}
