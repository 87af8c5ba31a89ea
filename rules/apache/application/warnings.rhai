// Fields that cannot take effect. Those of pod templates are in templates.rhai.

import "program" as program;
import "tolerations" as tolerations;
import "apache/fields" as fields;
import "spark/needs_jvm" as jvm;

const TOLERATIONS = "spec.applicationTolerations";

/// `runs` is what the driver runs, from program.rhai.
fn send(ctx, plan, runs) {
    let spec = ctx.object.spec;
    of_other_languages(plan, spec, runs);
    of_lists_of_files(plan, spec, runs);
    of_template_files(plan, spec);
    of_executor_thresholds(ctx, plan);
    of_other_tolerations(ctx, plan);
}

private fn of_other_languages(plan, spec, runs) {
    let why = `the application runs ${runs.main_file}`;
    if is_given(spec.pyFiles) && runs.language != "python" { fields::no_effect(plan, "spec.pyFiles", why); }
    if is_given(spec.sparkRFiles) && runs.language != "r" { fields::no_effect(plan, "spec.sparkRFiles", why); }
    if is_given(spec.mainClass) && spec.mainClass != runs.main_class { fields::no_effect(plan, "spec.mainClass", why); }
}

// Each of these fields is only the default of a key.
private fn of_lists_of_files(plan, spec, runs) {
    let keys = #{ files: "spark.files", jars: "spark.jars" };
    if runs.language == "python" { keys.pyFiles = "spark.submit.pyFiles"; }
    if runs.language == "r" { keys.sparkRFiles = "spark.files"; }
    for list in keys.entries() {
        let by_conf = spec.at(["sparkConf", list.value]);
        if by_conf == () { continue; }
        let used = [runs.main_file] + program::uris(by_conf);
        let lost = program::uris(spec[list.key]).find(|uri| uri !in used);
        if is_given(lost) {
            fields::no_effect(plan, `${to_json(lost)} in spec.${list.key}`, `${fields::key(list.value)} lacks it`);
        }
    }
    let upload = program::uris(spec.files).find(|uri| jvm::is_upload(uri));
    if is_given(upload) {
        fields::no_effect(plan, `${to_json(upload)} in spec.files`, "write local:///PATH for a file in the image");
    }
}

private fn of_template_files(plan, spec) {
    for role in ["driver", "executor"] {
        let key = `spark.kubernetes.${role}.podTemplateFile`;
        if is_given(spec.at(["sparkConf", key])) {
            fields::no_effect(plan, fields::key(key), `spec.${role}Spec.podTemplateSpec takes its place`);
        }
    }
}

private fn of_executor_thresholds(ctx, plan) {
    let field = `${TOLERATIONS}.instanceConfig`;
    let limits = tolerations::executors(ctx);
    if limits.initExecutors == 0 && (limits.minExecutors > 0 || limits.maxExecutors > 0) {
        fields::no_effect(plan, field, "executors are counted only if initExecutors is 1 or more");
    } else if limits.maxExecutors > 0 && limits.minExecutors !in 1..=limits.maxExecutors {
        fields::no_effect(plan, `${field}.maxExecutors`, "it counts only if minExecutors is from 1 to that number");
    }
}

// Clients write out the defaults, so only another value shows that the user meant something.
private fn of_other_tolerations(ctx, plan) {
    let given = ctx.object.map_at(TOLERATIONS);
    if given.at("resourceRetainDurationMillis", -1) >= 0 && given.at("resourceRetainPolicy", "Never") == "Never" {
        fields::no_effect(plan, `${TOLERATIONS}.resourceRetainDurationMillis`, "resourceRetainPolicy is Never");
    }
    let requeue = "applicationTimeoutConfig.terminationRequeuePeriodMillis";
    if given.at(requeue, 2000) != 2000 {
        fields::no_effect(plan, `${TOLERATIONS}.${requeue}`, "firesteel watches what it deletes, and does not poll");
    }
    let restarts = tolerations::restarts(ctx);
    if restarts.restartPolicy == "Never" && restarts != tolerations::RESTARTS {
        fields::no_effect(plan, `${TOLERATIONS}.restartConfig`, "restartPolicy is Never, its default");
    }
}
