// A role's pod is built in layers. In every layer, Spark's container comes first.
//
//   1. `template`      spec.ROLE.template
//   2. native.rhai     what spark-submit adds, on a native driver only      conf-volumes.yaml.j2, driver-pod.yaml.j2
//   3. `with_fields`   the role's own fields                                role-fields.yaml.j2
//
// `laid` puts one layer over another.

import "spark/driver_pod" as driver_pod;
import "lookup" as lookup;
import "monitoring" as monitoring;
import "names" as names;
import "scratch" as scratch;

/// The first layer: the user's template, with the defaults of every pod.
fn template(app, role) {
    let fields = app.spec[role];
    let pod = copy(fields.map_at("template"));
    pod.metadata = pod.map_at("metadata");
    pod.metadata.remove("namespace");
    // Service links put variables for every Service of the namespace into the pod, until no process can start.
    pod.spec = #{ enableServiceLinks: false, containers: [] } + pod.map_at("spec");

    let main = pod.spec.containers.remove(spark_index(fields.template, role)) ?? #{};
    main.name = first_given(main.name, `spark-kubernetes-${role}`);
    if is_given(fields.volumeMounts) {
        // Mounts named spark-local-dir-* must be there before Spark's layer. Those that conf cannot carry go here.
        main.add_at("volumeMounts", copy(scratch::for_template(app.spec, own_mounts(app.spec, role))));
    }
    if role == "driver" {
        // The kubelet then puts the end of a failed driver's log in its status, for the application's errorMessage.
        main.terminationMessagePolicy = first_given(main.terminationMessagePolicy, "FallbackToLogsOnError");
    }
    pod.spec.containers.insert(0, main);
    pod
}

/// `layer` over `pod`.
fn laid(pod, layer) {
    driver_pod::laid(pod, layer)
}

/// The last layer: the fields that Kubeflow applies with its webhook.
/// `scheduler` is the role's scheduler, if it has one.
fn with_fields(pod, app, role, id, scheduler) {
    let spec = app.spec;
    let fields = spec[role];
    // In the template, `app` is the spec, and `role` is spec.driver or spec.executor.
    let layer = render("kubeflow/submit/role-fields.yaml.j2", #{
        app: spec,
        role: fields,
        scheduler: scheduler,
        config_maps: config_map_mounts(fields.configMaps) + monitoring::mounts(app, id),
        mounts: own_mounts(spec, role).filter(|mount| !scratch::is_scratch(mount.name)),
        exporter_port: monitoring::container_port(spec, role),
        memory_limit: memory_limit(fields),
        gpu: if has_gpu(fields) { fields.gpu },
        sidecars: pod.containers_to_add("spec.containers", fields.sidecars),
        init_containers: pod.containers_to_add("spec.initContainers", fields.initContainers),
    });
    if "priorityClassName" in layer.spec {
        // Admission fills these in from the class, and refuses a pod where they disagree with it.
        pod.spec.remove("priority");
        pod.spec.remove("preemptionPolicy");
    }
    if is_blank(spec.volumes) { return laid(pod, layer); }
    pod = laid(pod, layer);
    pod.add_at("spec.volumes", mounted_volumes(freeze(pod), spec, role));
    pod
}

/// Spark runs in the template's container with the standard name, else in the first.
fn spark_index(template, role) {
    let found = 0;
    for (container, index) in template.list_at("spec.containers") {
        if container.name == `spark-kubernetes-${role}` { found = index; }
    }
    found
}

/// `memoryLimit` as a Kubernetes quantity, or `()`. It may be written as a quantity, or as a Spark size.
fn memory_limit(fields) {
    if is_blank(fields.memoryLimit) { return; }
    let size = fields.memoryLimit.captures(`(?i)^([0-9.]+)([kmgtp])b?$`);
    if is_blank(size) { fields.memoryLimit } else { `${size[1]}${size[2].to_upper()}i` }
}

fn has_gpu(fields) {
    is_given(fields.at("gpu.name")) && fields.at("gpu.quantity", 0) > 0
}

private fn containers_to_add(path, wanted) {
    if is_blank(wanted) { [] } else { added_containers(this.list_at(path), wanted) }
}

/// Those of the `wanted` containers that are not `present`. As under Kubeflow, name and image tell them apart.
fn added_containers(present, wanted) {
    let seen = lookup::table(present.map(|container| `${container.name} ${container.image}`));
    wanted.filter(|container| `${container.name} ${container.image}` !in seen)
}

private fn config_map_mounts(entries) {
    if is_blank(entries) { return []; }
    entries.unique().map(|entry| #{ name: entry.name, volume: names::volume(entry.name), path: entry.path })
}

/// The role's `volumeMounts` that have a volume, and that its template does not have already.
fn own_mounts(spec, role) {
    let fields = spec[role];
    if is_blank(fields.volumeMounts) { return []; }
    let volumes = lookup::table(volume_names(spec, role));
    let main = fields.at(["template", "spec", "containers", spark_index(fields.template, role)]);
    let present = lookup::table(main.list_at("volumeMounts").map(|mount| `${mount.name}:${mount.mountPath}`));
    let mounts = fields.volumeMounts.unique();
    mounts.filter(|mount| mount.name in volumes && `${mount.name}:${mount.mountPath}` !in present)
}

/// The entries of `spec.volumes` that a container mounts and that nothing else provides.
private fn mounted_volumes(pod, spec, role) {
    let used = lookup::table(used_volumes(pod.containers()));
    let provided = lookup::table(names_of(pod.spec.volumes) + names_of(scratch::volumes(spec, role)));
    // Of two volumes with one name, the first counts.
    let first_index = lookup::table(names_of(spec.volumes));
    copy(spec.volumes.filter(|volume, index| {
        volume.name in used && volume.name !in provided && first_index[volume.name] == index
    }))
}

/// The names of the volumes that the spec offers a role.
fn volume_names(spec, role) {
    names_of(spec.volumes) + names_of(spec[role].at("template.spec.volumes"))
}

/// The names of the volumes that any of a role's containers uses.
fn mounted_by(fields) {
    used_volumes([fields] + fields.list_at("sidecars") + fields.list_at("initContainers")
        + fields.list_at("template.spec.containers") + fields.list_at("template.spec.initContainers"))
}

/// The names of the volumes that these containers use.
fn used_volumes(containers) {
    let used = [];
    for container in containers { used += names_of(container.volumeMounts) + names_of(container.volumeDevices); }
    used
}

fn names_of(items) {
    if is_blank(items) { [] } else { items.map(|item| item.name) }
}
