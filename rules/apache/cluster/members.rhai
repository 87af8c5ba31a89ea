// The master and the workers: a StatefulSet and a Service for each role, and the workers' NetworkPolicy.
// A template is laid over what the user gives in `masterSpec` or `workerSpec`.

import "scaling" as scaling;
import "apache/fields" as fields;
import "apache/pods" as pods;
import "spark/conf" as setting;

const ROLES = ["master", "worker"];

// So that applications on the cluster can use dynamic allocation.
const DEFAULTS = #{ "spark.shuffle.service.enabled": "true" };

fn apply_network(ctx, plan) {
    for role in ROLES {
        let service = service(ctx, plan, role);
        let live = ctx.child("Service", service.metadata.name);
        plan.apply(service, #{
            pin: pin_of(ctx, [`${role}Spec.serviceMetadata`, `${role}Spec.serviceSpec`]),
            // Whether a Service is headless cannot be changed.
            replace: is_given(live) && is_headless(live) != is_headless(service),
        });
    }
    plan.apply(render("apache/cluster/network-policy.yaml.j2", variables(ctx)), #{ pin: pin_of(ctx, []) });
}

fn apply_stateful_sets(ctx, plan) {
    for role in ROLES {
        let set = stateful_set(ctx, plan, role);
        let pin = pin_of(ctx, ["sparkConf", `${role}Spec.statefulSetMetadata`, `${role}Spec.statefulSetSpec`]);
        let live = ctx.child("StatefulSet", set.metadata.name);
        // A selector cannot be changed, and Apache's operator gave it fewer labels.
        if is_given(live) { set.spec.selector = live.spec.selector; }
        switch role {
            "master" => plan.apply(set, #{ pin: pin }),
            "worker" => scaling::apply_workers(ctx, plan, set, live, pin),
        }
    }
}

private fn service(ctx, plan, role) {
    let field = `spec.${role}Spec.service`;
    let given = read(ctx, plan, "Service", field);
    let ours = render(`apache/cluster/${role}-service.yaml.j2`, variables(ctx) + #{ given: given.spec });
    check_ports(given.spec.ports, ours.spec.ports, "port", `${field}Spec.ports`);
    with_warnings(plan, given, merge(given, ours), field)
}

private fn is_headless(service) { service.at("spec.clusterIP") == "None" }

private fn stateful_set(ctx, plan, role) {
    let field = `spec.${role}Spec.statefulSet`;
    let given = read(ctx, plan, "StatefulSet", field);
    let pod = given.spec.map_at("template.spec");
    let index = pod.list_at("containers").index_of(|container| container.name == role);
    let main = if index >= 0 { pod.containers[index] } else { #{} };
    let claims = given.spec.list_at("volumeClaimTemplates").map(|claim| claim.text_at("metadata.name"));
    fields::check_template(given.spec.map_at("template"), index, claims, `${field}Spec.template`);

    let conf = DEFAULTS + fields::spark_conf(ctx.object);
    let version = ctx.object.spec.runtimeVersions.sparkVersion;
    let ours = render(`apache/cluster/${role}.yaml.j2`, variables(ctx) + #{
        given: pod,
        main: main,
        searches: pod.list_at("dnsConfig.searches"),
        image: first_given(conf["spark.kubernetes.container.image"], main.image, `apache/spark:${version}`),
        pull_policy: conf["spark.kubernetes.container.image.pullPolicy"],
        pull_secrets: setting::items(conf, "spark.kubernetes.container.image.pullSecrets"),
        scheduler: conf["spark.kubernetes.scheduler.name"],
        options: java_options(conf),
        replicas: scaling::first_replicas(ctx),
    });
    check_container(main, ours.spec.template.spec.containers[0], `${field}Spec.template.spec.containers[${index}]`);
    let merged = merge(given, ours, #{ replace: ["selector"] });
    pods::without_privilege_escalation(with_warnings(plan, given, merged, field))
}

// The user's part of a child. It is in two fields, whose names are `field` followed by Metadata and by Spec.
private fn read(ctx, plan, kind, field) {
    #{
        metadata: fields::metadata(plan, ctx.object.at(`${field}Metadata`), `${field}Metadata`),
        spec: fields::spec_of(plan, ctx.object.at(`${field}Spec`), kind, `${field}Spec`),
    }
}

// Merged with ours, these would make a container that Kubernetes refuses.
private fn check_container(given, ours, field) {
    check_ports(given.ports, ours.ports, "containerPort", `${field}.ports`);
    let our_names = ours.env.map(|variable| variable.name);
    for (variable, index) in given.list_at("env") {
        if is_given(variable.valueFrom) && variable.name in our_names {
            refuse(`${field}.env[${index}]: the operator sets ${variable.name}; remove it`);
        }
    }
}

// Ports are merged by their `number`, and two may not have one name.
private fn check_ports(given, ours, number, field) {
    for (port, index) in given ?? [] {
        if ours.some(|our| our.name == port.name && our[number] != port[number]) {
            refuse(`${field}[${index}].name: one of Spark's ports is named ${port.name}; choose another name`);
        }
    }
}

// Spark splits this text at the spaces outside quotes. Before that, the kubelet fills in $(NAME), and reads $$ as $.
private fn java_options(conf) {
    let options = conf.entries().map(|entry| `-D${entry.key}=${entry.value}`);
    let escaped = options.map(|option| option.replaced(`\`, `\\`).replaced(`"`, `\"`));
    escaped.map(|option| `"${option}"`).join(" ").replaced("$", "$$")
}

private fn variables(ctx) {
    #{ name: ctx.object.metadata.name, namespace: ctx.object.metadata.namespace, labels: pods::cluster_labels(ctx) }
}

// The version and these fields, as the user wrote them. A reload could change what policies make of them.
private fn pin_of(ctx, paths) {
    let spec = ctx.stored.map_at("spec");
    [spec.at("runtimeVersions.sparkVersion")] + paths.map(|path| spec.map_at(path))
}

// Gives `merged` back, and warns of what it has lost of the user's part. `given` and `field` are as in `read`.
private fn with_warnings(plan, given, merged, field) {
    warn_of_overwritten(plan, given.metadata, merged.metadata, `${field}Metadata`);
    warn_of_overwritten(plan, given.spec, merged.spec, `${field}Spec`);
    merged
}

// `merge` keeps the items of the user's lists in their places.
private fn warn_of_overwritten(plan, given, merged, field) {
    if given == merged { return; }
    let is_list = type_of(given) == "array" && type_of(merged) == "array";
    if is_map(given) && is_map(merged) {
        for key in given.keys() { warn_of_overwritten(plan, given[key], merged[key], `${field}.${key}`); }
    } else if is_list && given.all(|item| is_map(item)) {
        for (item, index) in given { warn_of_overwritten(plan, item, merged.at([index]), `${field}[${index}]`); }
    } else if !is_list || given.some(|item| item !in merged) {
        fields::no_effect(plan, field, "the operator sets it");
    }
}
