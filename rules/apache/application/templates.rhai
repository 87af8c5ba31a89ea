// `driverSpec.podTemplateSpec` and `executorSpec.podTemplateSpec`.

import "apache/fields" as fields;
import "spark/driver_conf" as driver_conf;
import "spark/executor_template" as executor_template;
import "spark/pod_checks" as checks;
import "spark/submit" as submit;

// What Spark overwrites in its container, and the keys to set instead.
const OVERWRITTEN = #{
    "image": "spark.kubernetes.ROLE.container.image",
    "imagePullPolicy": "spark.kubernetes.container.image.pullPolicy",
    "resources.requests.cpu": "spark.kubernetes.ROLE.request.cores",
    "resources.requests.memory": "spark.ROLE.memory",
    "resources.limits.memory": "spark.ROLE.memory",
};

const SPARKS_VOLUMES = [
    "spark-conf-volume-driver", "spark-conf-volume-exec", "pod-template-volume",
    "hadoop-properties", "hadoop-secret", "krb5-file",
];

fn driver(ctx, plan, conf) { read(ctx, plan, conf, "driver") }

/// `#{ text, conf }`: the template as the policies have left it, and the conf that it needs.
/// `text` is () if neither the user nor a policy has anything to say.
fn executor(ctx, plan, conf) {
    let given = read(ctx, plan, conf, "executor");
    let pod = submit::with_spark_container_first(given, conf, "executor");
    pod.set_at("metadata.labels.spark-role", "executor");
    let edited = executor_template::after_policies(ctx, pod, "executor", conf);
    if is_blank(given) && compact(edited.pod) == pod { return #{ conf: edited.conf }; }

    // Spark takes the first container for its own, unless it is told another.
    let main = pod.spec.containers[0].name;
    if edited.pod.at(["spec", "containers", 0, "name"]) != main {
        edited.conf["spark.kubernetes.executor.podTemplateContainerName"] = main;
    }
    #{ text: to_yaml(#{ apiVersion: "v1", kind: "Pod" } + compact(edited.pod)), conf: edited.conf }
}

private fn read(ctx, plan, conf, role) {
    let field = `spec.${role}Spec.podTemplateSpec`;
    let given = ctx.object.at(field);
    if is_blank(given) { return #{}; }

    let template = fields::typed(plan, given, "PodTemplateSpec", field);
    template.metadata = fields::metadata(plan, template.metadata, `${field}.metadata`);
    let index = submit::spark_container_index(template, conf, role);
    let main = template.at(["spec", "containers", index]);
    fields::check_template(template, index, sparks_volumes(conf, role), field);
    check_cpu_limit(main, conf, role, `${field}.spec.containers[${index}]`);

    if is_given(template.metadata.remove("name")) {
        fields::no_effect(plan, `${field}.metadata.name`, "Spark names its pods");
    }
    warn_of_pod_fields(plan, template, conf, role, field);
    warn_of_overwritten(plan, main, conf, role, `${field}.spec.containers[${index}]`);
    template
}

// The volumes that Spark may add to the template's.
private fn sparks_volumes(conf, role) {
    let prefix = `spark.kubernetes.${role}.`;
    let scratch = conf.text_at(["spark.local.dir"]).split(",").map(|path, index| `spark-local-dir-${index + 1}`);
    let by_conf = unprefixed(conf, prefix + "volumes.").keys().map(|key| key.split(".").at([1], ""));
    SPARKS_VOLUMES + scratch + by_conf + unprefixed(conf, prefix + "secrets.").keys().map(|secret| `${secret}-volume`)
}

// A limit in the conf replaces the template's, and is checked in validation.rhai.
private fn check_cpu_limit(main, conf, role, field) {
    let limit = main.at("resources.limits.cpu");
    let request = driver_conf::cpu_request(conf, role);
    if `spark.kubernetes.${role}.limit.cores` !in conf && checks::is_below(limit, request) {
        refuse(`${field}.resources.limits.cpu: ${limit} is below the request of ${request}; ` +
            `raise it, or set spark.kubernetes.${role}.request.cores`);
    }
}

private fn warn_of_pod_fields(plan, template, conf, role, field) {
    if template.at("spec.restartPolicy", "Never") != "Never" {
        fields::no_effect(plan, `${field}.spec.restartPolicy`, "set spec.applicationTolerations.restartConfig instead");
    }
    let account = template.at("spec.serviceAccountName");
    for key in [role, "driver"].map(|role| `spark.kubernetes.authenticate.${role}.serviceAccountName`) {
        if key !in conf { continue; }
        if is_given(account) && account != conf[key] {
            fields::no_effect(plan, `${field}.spec.serviceAccountName`, `${fields::key(key)} takes its place`);
        }
        break;
    }
    let name_key = `spark.kubernetes.${role}.podTemplateContainerName`;
    let containers = template.list_at("spec.containers");
    if name_key in conf && is_given(containers) && !containers.some(|container| container.name == conf[name_key]) {
        fields::no_effect(plan, fields::key(name_key), `${field} has no such container, so Spark runs in its first`);
    }
}

private fn warn_of_overwritten(plan, main, conf, role, field) {
    for path in OVERWRITTEN.entries() {
        if is_blank(main.at(path.key)) { continue; }
        if path.key == "image" && main.image == driver_conf::image(conf, role) { continue; }
        let key = path.value.replaced("ROLE", role);
        fields::no_effect(plan, `${field}.${path.key}`, `Spark overwrites it; set ${key} instead`);
    }
}
