// What would make Kubernetes refuse a role's pod. An executor is refused only after its driver has started, which
// then waits for executors for ever. So these are found first, and by the user's field.

import "spark/pod_checks" as checks;
import "spark/unique" as unique;
import "spark/version" as version;
import "lookup" as lookup;
import "monitoring" as monitoring;
import "pod_checks/metadata" as metadata;
import "pod_checks/mounts" as mounts;
import "pods" as pods;

fn problems(app, role) {
    let spec = app.spec;
    let fields = spec[role];
    let found = cpu(spec, role) + metadata::problems(spec, role) + object_names(spec, role);
    if !version::reads_template(spec.sparkVersion, role) { return found; }

    if is_given(fields.nodeSelector) { found += checks::labels(fields.nodeSelector, `spec.${role}.nodeSelector`); }
    found += mounts::problems(app, role);
    if is_given(fields.template) || is_given(spec.volumes) { found += volumes(spec, role); }
    if is_given(fields.template) || is_given(fields.sidecars) || is_given(fields.initContainers) {
        found += containers(spec, role);
    }
    if is_given(fields.ports) || is_given(spec.monitoring) { found += ports(spec, role); }
    found
}

private fn cpu(spec, role) {
    let fields = spec[role];
    let conf = spec.map_at("sparkConf");
    let key = `spark.kubernetes.${role}.limit.cores`;
    let limit = first_given(fields.coreLimit, conf[key]);
    if is_blank(limit) { return []; }
    let cores = fields.cores ?? conf[`spark.${role}.cores`];
    let request = first_given(fields.coreRequest, conf.at([`spark.kubernetes.${role}.request.cores`], cores));
    if !checks::is_below(limit, request) { return []; }
    let field = if is_given(fields.coreLimit) { `spec.${role}.coreLimit` } else { `spec.sparkConf["${key}"]` };
    [`${field}: ${limit} is below the request of ${request}; raise it, or request less`]
}

private fn object_names(spec, role) {
    let fields = spec[role];
    let found = [];
    for field in ["podName", "serviceAccount", "priorityClassName"] {
        if is_blank(fields[field]) { continue; }
        // Spark trims a value from conf, and fills in its variables.
        let name = fields[field].trimmed();
        if name == "" || name.contains("${") || name.len() <= 253 && name.matches(checks::OBJECT_NAME) { continue; }
        found.push(`spec.${role}.${field}: Kubernetes refuses ${to_json(name)}; ` +
            `use up to 253 of a-z, 0-9, "-" and "."`);
    }
    found
}

private fn volumes(spec, role) {
    let path = `spec.${role}.template.spec.volumes`;
    let in_template = unique::uses(spec[role].list_at("template.spec.volumes"), "name", path);
    for volume in in_template {
        if !volume.value.matches(checks::NAME) { return [checks::bad_name(volume.field, volume.value)]; }
    }
    // Of `spec.volumes`, only those that are mounted reach a pod.
    let mounted = lookup::table(pods::mounted_by(spec[role]));
    for (volume, index) in spec.list_at("volumes") {
        if volume.name in mounted && !volume.name.matches(checks::NAME) {
            return [checks::bad_name(`spec.volumes[${index}]`, volume.name)];
        }
    }
    unique::names(in_template)
}

private fn containers(spec, role) {
    let at = pods::spark_index(spec[role].template, role);
    let main = spec[role].at(["template", "spec", "containers", at]);
    let others = containers_with_paths(spec, role, "containers", "sidecars");
    if main != () { others.remove(at); }
    others += containers_with_paths(spec, role, "initContainers", "initContainers");

    for other in others {
        let found = checks::container(other.container, other.path);
        if is_given(found) { return found; }
    }
    let sparks = #{ value: first_given(main.at("name"), `spark-kubernetes-${role}`), field: "Spark's container" };
    unique::names([sparks] + others.map(|other| #{ value: other.container.name, field: other.path }))
}

/// The containers of a template's `list`, then those that the role's `field` adds, as `#{ container, path }`.
private fn containers_with_paths(spec, role, list, field) {
    let in_template = spec[role].list_at(`template.spec.${list}`);
    let in_field = spec[role].list_at(field);
    let added = lookup::table(pods::added_containers(in_template, in_field).map(|container| to_json(container)));
    with_paths(in_template, `spec.${role}.template.spec.${list}`)
        + with_paths(in_field, `spec.${role}.${field}`).filter(|entry| to_json(entry.container) in added)
}

private fn with_paths(containers, path) {
    containers.map(|container, index| #{ container: container, path: `${path}[${index}]` })
}

private fn ports(spec, role) {
    if role == "executor" && !version::keeps_executor_ports(spec.sparkVersion) { return []; }
    let names = [];
    let exporter = monitoring::container_port(spec, role);
    if is_given(exporter) { names.push(#{ value: exporter.name, field: "spec.monitoring.prometheus.portName" }); }
    for (port, index) in spec[role].list_at("ports") {
        let field = `spec.${role}.ports[${index}]`;
        if port.containerPort < 1 || port.containerPort > 65535 {
            return [`${field}.containerPort: ${port.containerPort} is not a port; write one from 1 to 65535`];
        }
        if port.text_at("protocol") !in ["", "TCP", "UDP", "SCTP"] {
            return [`${field}.protocol: Kubernetes refuses ${to_json(port.protocol)}; write TCP, UDP or SCTP`];
        }
        if is_given(port.name) { names.push(#{ value: port.name, field: field }); }
    }
    for name in names {
        if !is_port_name(name.value) {
            return [`${name.field}: Kubernetes refuses the port name ${to_json(name.value)}; ` +
                `use up to 15 of a-z, 0-9 and "-"`];
        }
    }
    let sparks = if role == "driver" { ["driver-rpc-port", "blockmanager", "spark-ui"] } else { ["blockmanager"] };
    unique::names(sparks.map(|name| #{ value: name, field: "Spark's own port" }) + names)
}

private fn is_port_name(name) {
    name.len() <= 15 && name.matches(`^[a-z0-9]+(-[a-z0-9]+)*$`) && name.matches(`[a-z]`)
}
