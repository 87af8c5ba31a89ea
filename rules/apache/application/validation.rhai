// What an application is refused for, before anything is created. Templates and routes are checked where they are read.

import "exposure" as exposure;
import "program" as program;
import "apache/fields" as fields;
import "spark/conf" as setting;
import "spark/driver_conf" as driver_conf;
import "spark/memory" as memory;
import "spark/needs_jvm" as jvm;
import "spark/pod_checks" as checks;

const IN_THE_IMAGE = "write local:///PATH for a file in the image, or give a URI that the driver can fetch";
// For each list of ConfigMaps or routes. Every item is written to the API server before the driver.
const MOST_ITEMS = 200;

// The keys whose values Kubernetes takes as names, and how long each may be. The id is also a label's value.
const LONGEST_NAMES = #{
    "spark.app.id": 63,
    "spark.kubernetes.driver.pod.name": 253,
    "spark.kubernetes.authenticate.driver.serviceAccountName": 253,
    "spark.kubernetes.authenticate.executor.serviceAccountName": 253,
};

fn check(plan, app) {
    fields::check_spec(plan, app);
    for problem in unsupported(app) { refuse(problem); }
    let spec = app.spec;
    for list in ["configMapSpecs", "driverServiceIngressList", "driverHttpRouteList", "driverGrpcRouteList"] {
        let count = spec.list_at(list).len();
        if count > MOST_ITEMS { refuse(`spec.${list} has ${count} items; give at most ${MOST_ITEMS}`); }
    }
    fields::refuse_any(name(app) + main_file(spec) + needs_jvm(spec) + config_maps(spec) + thresholds(spec));
}

/// The problems for which Apache's operator says Failed. For all others it says SchedulingFailure.
fn unsupported(app) {
    if app.at("spec.deploymentMode") == "ClientMode" {
        return ["spec.deploymentMode: ClientMode is not supported; remove it"];
    }
    exposure::incomplete_routes(app)
}

/// Spark would find these only once the driver runs, or Kubernetes once the rest has been created.
fn check_conf(conf, language) {
    if is_blank(driver_conf::image(conf, "driver")) {
        setting::bad("spark.kubernetes.container.image",
            `it is missing; name an image, such as "apache/spark:{{SPARK_VERSION}}"`);
    }
    let pull_key = "spark.kubernetes.container.image.pullPolicy";
    if conf.at([pull_key], "Always") !in ["Always", "IfNotPresent", "Never"] {
        setting::bad(pull_key, `Kubernetes refuses ${to_json(conf[pull_key])}; write Always, IfNotPresent or Never`);
    }
    for role in ["driver", "executor"] {
        memory::pod_mib(conf, role, language);
        let limit_key = `spark.kubernetes.${role}.limit.cores`;
        let request = driver_conf::cpu_request(conf, role);
        if checks::is_below(driver_conf::cpu(conf, limit_key), request) {
            setting::bad(limit_key, `it is below the request of ${request}; raise it, or request less`);
        }
    }
    fields::refuse_any(names_in(conf) + metadata_in(conf));
}

private fn name(app) {
    let length = app.metadata.name.len();
    if length > 63 { [`metadata.name has ${length} characters; a label must hold it, so use at most 63`] } else { [] }
}

private fn names_in(conf) {
    for limit in LONGEST_NAMES.entries() {
        let value = setting::text(conf, limit.key);
        if value == () || value.len() <= limit.value && value.matches(checks::OBJECT_NAME) { continue; }
        let remedy = `use up to ${limit.value} of a-z, 0-9, "-" and "."`;
        return [`${fields::key(limit.key)}: Kubernetes refuses ${to_json(value)}; ${remedy}`];
    }
    []
}

private fn metadata_in(conf) {
    let found = [];
    let selectors = ["node.selector", "driver.node.selector", "executor.node.selector"];
    for part in ["driver.label", "driver.service.label", "executor.label"] + selectors {
        let prefix = `spark.kubernetes.${part}.`;
        found += checks::labels(unprefixed(conf, prefix), `spec.sparkConf's ${prefix}*`);
    }
    for part in ["driver.annotation", "driver.service.annotation", "executor.annotation"] {
        let prefix = `spark.kubernetes.${part}.`;
        found += checks::annotations(unprefixed(conf, prefix), `spec.sparkConf's ${prefix}*`);
    }
    found
}

private fn main_file(spec) {
    let run = program::of(spec);
    if run.main_file == "spark-internal" && is_blank(run.main_class) {
        return ["spec.mainClass is missing, and so are jars, pyFiles and sparkRFiles; say what to run"];
    }
    if run.main_file == "spark-internal" && run.main_class in [program::PYTHON_RUNNER, program::R_RUNNER] {
        return ["spec.mainClass runs a script; name it in spec.pyFiles or spec.sparkRFiles"];
    }
    let lists = #{ "spec.jars": spec.jars };
    if run.language == "python" { lists["spec.pyFiles"] = spec.pyFiles; }
    if run.language == "r" { lists["spec.sparkRFiles"] = spec.sparkRFiles; }
    for key in ["spark.jars", "spark.files", "spark.archives", "spark.submit.pyFiles"] {
        lists[fields::key(key)] = spec.at(["sparkConf", key]);
    }
    for list in lists.entries() {
        let upload = program::uris(list.value).find(|uri| jvm::is_upload(uri) && uri != "spark-internal");
        if is_given(upload) {
            return [`${list.key}: ${to_json(upload)} is a file on the operator's disk; ${IN_THE_IMAGE}`];
        }
    }
    []
}

private fn needs_jvm(spec) {
    let conf = spec.map_at("sparkConf");
    let remedy = "use a pod template or a policy instead";
    let found = jvm::in_conf(conf).map(|need| `${need}, which needs a JVM in the operator; ${remedy}`);
    for role in ["driver", "executor"] {
        let key = `spark.kubernetes.${role}.podTemplateFile`;
        if key in conf && spec.at(`${role}Spec.podTemplateSpec`) == () {
            found.push(`${fields::key(key)}: the operator reads no files; ` +
                `put the template in spec.${role}Spec.podTemplateSpec`);
        }
    }
    found
}

private fn config_maps(spec) {
    for (given, index) in spec.list_at("configMapSpecs") {
        let field = `spec.configMapSpecs[${index}]`;
        let name = given.text_at("name");
        if name.len() > 253 || !name.matches(checks::OBJECT_NAME) { return [checks::bad_name(field, name)]; }
        let bad_key = given.map_at("data").keys().find(|key| !key.matches(`^[-._a-zA-Z0-9]{1,253}$`));
        if bad_key != () { return [checks::bad_key(`${field}.data`, bad_key)]; }
        let found = checks::metadata(given, field);
        if is_given(found) { return found; }
    }
    []
}

private fn thresholds(spec) {
    let field = "applicationTolerations.instanceConfig";
    let negative = spec.at(field).entries().filter(|limit| limit.value < 0);
    negative.map(|limit| `spec.${field}.${limit.key}: ${limit.value} is negative; write 0 or more`)
}
