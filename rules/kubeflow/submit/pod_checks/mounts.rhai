// Two mounts at one path in Spark's container, whichever fields, conf keys or defaults they come from.

import "spark/conf" as setting;
import "spark/unique" as unique;
import "spark/version" as version;
import "kubeflow/submit/lookup" as lookup;
import "kubeflow/submit/monitoring" as monitoring;
import "kubeflow/submit/pods" as pods;

fn problems(app, role) {
    let spec = app.spec;
    let fields = spec[role];
    let has_fields = is_given(first_given(fields.template, fields.secrets, fields.configMaps, fields.volumeMounts));
    if !has_fields && is_blank(spec.sparkConf) { return []; }
    unique::paths(by_spark(spec, role) + by_conf(spec, role) + by_operator(app) + by_fields(spec, role))
}

private fn by_spark(spec, role) {
    let own_conf = #{ value: "/opt/spark/conf", field: "Spark's own conf" };
    if role == "driver" { return [own_conf, #{ value: "/opt/spark/pod-template", field: "the executors' template" }]; }
    let is_off = setting::is_on(spec.map_at("sparkConf"), "spark.kubernetes.executor.disableConfigMap");
    if is_off || !version::at_least(spec.sparkVersion, 3, 1) { [] } else { [own_conf] }
}

private fn by_conf(spec, role) {
    let prefix = `spark.kubernetes.${role}.`;
    let keys = unprefixed(spec.sparkConf, prefix).entries();
    if is_blank(keys) { return []; }
    // A field that sets the same key takes its place.
    let by_field = lookup::table(pods::names_of(spec[role].secrets) + pods::names_of(spec[role].volumeMounts));
    let mounts = keys.filter(|entry| {
        let name = entry.key.captures(`^secrets\.(.+)$|^volumes\.[^.]+\.([^.]+)\.mount\.path$`);
        is_given(name) && first_given(name[1], name[2]) !in by_field
    });
    mounts.map(|entry| #{ value: entry.value, field: `spec.sparkConf["${prefix}${entry.key}"]` })
}

// The paths are those of role-fields.yaml.j2.
private fn by_operator(app) {
    let uses = [];
    if is_given(app.spec.hadoopConfigMap) { uses.push(#{ value: "/etc/hadoop/conf", field: "spec.hadoopConfigMap" }); }
    if is_given(app.spec.sparkConfigMap) { uses.push(#{ value: "/etc/spark/conf", field: "spec.sparkConfigMap" }); }
    for mount in monitoring::mounts(app, "") { uses.push(#{ value: mount.path, field: "spec.monitoring" }); }
    uses
}

private fn by_fields(spec, role) {
    let fields = spec[role];
    let at = pods::spark_index(fields.template, role);
    let in_template = fields.list_at(["template", "spec", "containers", at, "volumeMounts"]);
    let uses = unique::uses(in_template, "mountPath", `spec.${role}.template.spec.containers[${at}].volumeMounts`);
    for list in ["secrets", "configMaps"] {
        if is_given(fields[list]) { uses += uses_of(fields[list], fields[list], "path", `spec.${role}.${list}`); }
    }
    if is_given(fields.volumeMounts) {
        uses += uses_of(fields.volumeMounts, pods::own_mounts(spec, role), "mountPath", `spec.${role}.volumeMounts`);
    }
    uses
}

/// The uses of those `items` that are `mounted`. An item that only repeats another is mounted once.
private fn uses_of(items, mounted, key, path) {
    let texts = items.map(|item| to_json(item));
    let first = lookup::table(texts);
    let mounted_texts = lookup::table(mounted.map(|item| to_json(item)));
    unique::uses(items, key, path).filter(|item, index| texts[index] in mounted_texts && first[texts[index]] == index)
}
