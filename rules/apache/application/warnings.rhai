// Fields that cannot take effect. Those of pod templates are in templates.rhai.

import "program" as program;
import "tolerations" as tolerations;
import "apache/fields" as fields;
import "spark/needs_jvm" as jvm;

const TOLERATIONS = "spec.applicationTolerations";

/// `program` is from program.rhai.
fn send(ctx, plan, program) {
    for ignored in of_files(ctx.object.spec, program) + of_tolerations(ctx) {
        fields::no_effect(plan, ignored.field, ignored.why);
    }
}

private fn of_files(spec, program) {
    let found = [];
    let runs = `the application runs ${program.main_file}`;
    if is_given(spec.pyFiles) && program.language != "python" { found.push(#{ field: "spec.pyFiles", why: runs }); }
    if is_given(spec.sparkRFiles) && program.language != "r" { found.push(#{ field: "spec.sparkRFiles", why: runs }); }
    if is_given(spec.mainClass) && spec.mainClass != program.main_class { found.push(#{ field: "spec.mainClass", why: runs }); }

    let upload = program::uris(spec.files).find(|uri| jvm::is_upload(uri));
    if is_given(spec.files) && is_given(spec.at(["sparkConf", "spark.files"])) {
        found.push(#{ field: "spec.files", why: `${fields::key("spark.files")} takes its place` });
    } else if is_given(upload) {
        found.push(#{ field: `spec.files' ${to_json(upload)}`, why: "write local:///PATH for a file in the image" });
    }
    for role in ["driver", "executor"] {
        let key = `spark.kubernetes.${role}.podTemplateFile`;
        if is_given(spec.at(["sparkConf", key])) {
            found.push(#{ field: fields::key(key), why: `spec.${role}Spec.podTemplateSpec takes its place` });
        }
    }
    found
}

private fn of_tolerations(ctx) {
    let given = ctx.object.map_at(TOLERATIONS);
    let found = [];
    let limits = tolerations::executors(ctx);
    if limits.initExecutors == 0 && (limits.minExecutors > 0 || limits.maxExecutors > 0) {
        found.push(#{ field: `${TOLERATIONS}.instanceConfig`, why: "executors are counted only if initExecutors is 1 or more" });
    } else if limits.minExecutors == 0 && limits.maxExecutors > 0 {
        found.push(#{ field: `${TOLERATIONS}.instanceConfig.maxExecutors`, why: "it counts only if minExecutors is 1 or more" });
    }
    if given.at("resourceRetainDurationMillis", -1) >= 0 && given.at("resourceRetainPolicy", "Never") == "Never" {
        found.push(#{ field: `${TOLERATIONS}.resourceRetainDurationMillis`, why: "resourceRetainPolicy is Never" });
    }
    // Apache's own client writes the default, 2000, into every application.
    if given.at("applicationTimeoutConfig.terminationRequeuePeriodMillis", 2000) != 2000 {
        let field = `${TOLERATIONS}.applicationTimeoutConfig.terminationRequeuePeriodMillis`;
        found.push(#{ field: field, why: "firesteel watches what it deletes, and does not poll" });
    }
    // The same client writes these two defaults, and the CRD the -1.
    let restarts = tolerations::restarts(ctx);
    let is_set = restarts.maxRestartAttempts != 3 || restarts.restartBackoffMillis != 30000
        || restarts.at("restartCounterResetMillis", -1) >= 0 || restarts.keys().some(|key| key.contains("Failure"));
    if is_set && is_blank(given.at("restartConfig.restartPolicy")) {
        found.push(#{ field: `${TOLERATIONS}.restartConfig`, why: "restartPolicy is missing, which means Never" });
    }
    found
}
