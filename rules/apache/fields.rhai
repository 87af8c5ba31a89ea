// Reading the user's fields, for both kinds. A bad one is refused, and one that does nothing gets a Warning.

import "spark/pod_checks" as checks;
import "spark/shape" as shape;
import "spark/unique" as unique;

/// Refuses the object if there are any `problems`.
fn refuse_any(problems) {
    if is_given(problems) { refuse(problems.join("; ")); }
}

/// One of `ctx.errors`, for the status. A refusal by the API server is of a child, which it may not name.
fn describe(error) {
    if error.source in ["api", "conflict"] { `${error.kind} ${error.name}: ${error.message}` } else { error.message }
}

fn no_effect(plan, field, why) { plan.event("Warning", "FieldIgnored", `${field} has no effect: ${why}`); }

/// What both kinds need of a spec before any of it is read.
fn check_spec(plan, object) {
    let spec = object.map_at("spec");
    refuse_any(shape::problems(spec));
    let version = spec.text_at("runtimeVersions.sparkVersion");
    if !version.matches(`^[a-zA-Z0-9]([-_.a-zA-Z0-9]{0,61}[a-zA-Z0-9])?$`) {
        refuse(`spec.runtimeVersions.sparkVersion: ${to_json(version)} is not a version; write one such as "4.0.1"`);
    }
    for name in ["scalaVersion", "jdkVersion"] {
        if is_given(spec.runtimeVersions[name]) {
            no_effect(plan, `spec.runtimeVersions.${name}`, "the image decides it");
        }
    }
    let namespace = object.metadata.namespace;
    if spec.at(["sparkConf", "spark.kubernetes.namespace"], namespace) != namespace {
        no_effect(plan, key("spark.kubernetes.namespace"), "Spark runs in the object's own namespace");
    }
}

/// The field of a key in `sparkConf`.
fn key(name) { `spec.sparkConf[${to_json(name)}]` }

/// `sparkConf`, with the version filled in where an image's name has {{SPARK_VERSION}}.
fn spark_conf(object) {
    let version = object.spec.runtimeVersions.sparkVersion;
    let conf = copy(object.spec.map_at("sparkConf"));
    for name in conf.keys().filter(|name| name.matches(`^spark\.kubernetes\..*container\.image$`)) {
        conf[name] = conf[name].replaced("{{SPARK_VERSION}}", version).trimmed();
        // The API server takes any text, and the pod would then never start.
        if conf[name].matches(`\s|\{\{|^$`) { refuse(`${key(name)}: ${to_json(conf[name])} is not an image's name`); }
    }
    conf + #{ "spark.kubernetes.namespace": object.metadata.namespace }
}

/// `value` read as a type of the Kubernetes API, such as "PodTemplateSpec". It is an empty map if it is missing.
fn typed(plan, value, type, field) { conformed(plan, value ?? #{}, type, field, "") }

/// As `typed`, for the `spec` of a kind such as "Ingress".
fn spec_of(plan, value, kind, field) { conformed(plan, #{ spec: value ?? #{} }, kind, field, "spec.").spec }

private fn conformed(plan, value, type, field, prefix) {
    let read = conform(compact(value), type);
    for error in read.errors { refuse(`${field}.${error.sub_string(prefix.len())}`); }
    for path in read.unknown {
        no_effect(plan, `${field}.${path.sub_string(prefix.len())}`, "Kubernetes has no such field; check its spelling");
    }
    copy(read.value)
}

/// The name, labels and annotations that the user gives a child. The rest of its metadata is not theirs to set.
fn metadata(plan, given, field) {
    let read = typed(plan, given, "ObjectMeta", field);
    for name in read.keys().filter(|name| name !in ["name", "labels", "annotations"]) {
        read.remove(name);
        no_effect(plan, `${field}.${name}`, "only a name, labels and annotations can be given");
    }
    refuse_any(checks::metadata(read, field));
    read
}

/// Refuses a pod template from which Kubernetes would make no pod. Executors and a StatefulSet's pods are made later, by
/// others, and nobody would be told. `spark_index` says which container is Spark's, which needs no name and no image.
/// `added_volumes` names the volumes that the pod has beside the template's.
fn check_template(template, spark_index, added_volumes, field) {
    refuse_any(shape::unnamed_in_template(template, field) + checks::template_metadata(template, field));
    let volumes = unique::uses(template.list_at("spec.volumes"), "name", `${field}.spec.volumes`);
    for volume in volumes.filter(|volume| !volume.value.matches(checks::NAME)) {
        refuse(checks::bad_name(volume.field, volume.value));
    }
    let is_volume = #{};
    for name in added_volumes + volumes.map(|volume| volume.value) { is_volume[name] = true; }

    let names = [];
    for list in ["containers", "initContainers"] {
        for (container, index) in template.list_at(["spec", list]) {
            let path = `${field}.spec.${list}[${index}]`;
            if list == "containers" && index == spark_index {
                container += #{ name: first_given(container.name, "spark"), image: "from conf" };
            }
            refuse_any(checks::container(container, path));
            names.push(#{ value: container.name, field: path });
            for mount in unique::uses(container.list_at("volumeMounts"), "name", `${path}.volumeMounts`) {
                if is_volume[mount.value] == true { continue; }
                refuse(`${mount.field}: there is no volume ${mount.value}; add it to ${field}.spec.volumes`);
            }
        }
    }
    refuse_any(unique::names(names) + unique::names(volumes));
}
