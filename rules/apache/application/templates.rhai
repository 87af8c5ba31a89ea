// `driverSpec.podTemplateSpec` and `executorSpec.podTemplateSpec`.

import "apache/fields" as fields;
import "spark/driver_conf" as driver_conf;
import "spark/executor_template" as executor_template;
import "spark/submit" as submit;

// What Spark overwrites in its container, and the keys to set instead.
const OVERWRITTEN = #{
    "image": "spark.kubernetes.ROLE.container.image",
    "imagePullPolicy": "spark.kubernetes.container.image.pullPolicy",
    "resources.requests.cpu": "spark.kubernetes.ROLE.request.cores",
    "resources.requests.memory": "spark.ROLE.memory",
    "resources.limits.memory": "spark.ROLE.memory",
};

const SPARKS_VOLUMES = `^(spark-|hadoop-|pod-template-volume$|krb5-file$)`;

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
    fields::check_template(template, index, field);
    check_mounts(template, conf, role, field);

    if is_given(template.metadata.remove("name")) { fields::no_effect(plan, `${field}.metadata.name`, "Spark names its pods"); }
    if template.at("spec.restartPolicy", "Never") != "Never" {
        fields::no_effect(plan, `${field}.spec.restartPolicy`, "set spec.applicationTolerations.restartConfig instead");
    }
    let main = template.at(["spec", "containers", index]);
    for path in OVERWRITTEN.entries() {
        if is_blank(main.at(path.key)) || path.key == "image" && main.image == driver_conf::image(conf, role) { continue; }
        let remedy = `Spark overwrites it; set ${path.value.replaced("ROLE", role)} instead`;
        fields::no_effect(plan, `${field}.spec.containers[${index}].${path.key}`, remedy);
    }
    template
}

// Spark adds volumes of its own, and those that the conf asks for.
private fn check_mounts(template, conf, role, field) {
    let prefix = `spark.kubernetes.${role}.`;
    let known = #{};
    for volume in template.list_at("spec.volumes") { known[volume.name] = true; }
    for key in unprefixed(conf, prefix + "volumes.").keys() { known[key.split(".").at([1], "")] = true; }
    for secret in unprefixed(conf, prefix + "secrets.").keys() { known[`${secret}-volume`] = true; }

    for list in ["containers", "initContainers"] {
        for (container, index) in template.list_at(["spec", list]) {
            for (mount, mount_index) in container.list_at("volumeMounts") {
                if known[mount.name] == true || mount.name.matches(SPARKS_VOLUMES) { continue; }
                refuse(`${field}.spec.${list}[${index}].volumeMounts[${mount_index}]: there is no volume ${mount.name}; ` +
                    `add it to ${field}.spec.volumes`);
            }
        }
    }
}
