// The master and the workers: a StatefulSet and a Service for each role, and the workers' NetworkPolicy.
// A template is laid over what the user gives in `masterSpec` or `workerSpec`.

import "scaling" as scaling;
import "apache/fields" as fields;
import "apache/pods" as pods;

const ROLES = ["master", "worker"];

// So that applications on the cluster can use dynamic allocation.
const DEFAULTS = #{ "spark.shuffle.service.enabled": "true" };

fn apply_network(ctx, plan) {
    for role in ROLES {
        let field = `spec.${role}Spec`;
        let given = #{
            metadata: fields::metadata(plan, ctx.object.at(`${field}.serviceMetadata`), `${field}.serviceMetadata`),
            spec: fields::spec_of(plan, ctx.object.at(`${field}.serviceSpec`), "Service", `${field}.serviceSpec`),
        };
        let ours = render(`apache/cluster/${role}-service.yaml.j2`, variables(ctx) + #{ given: given.spec });
        let pin = stored(ctx, [`${role}Spec.serviceMetadata`, `${role}Spec.serviceSpec`]);
        plan.apply(laid_over(plan, given, ours, `${field}.service`), #{ pin: pin });
    }
    plan.apply(render("apache/cluster/network-policy.yaml.j2", variables(ctx)), #{ pin: stored(ctx, []) });
}

fn apply_stateful_sets(ctx, plan) {
    for role in ROLES {
        let set = stateful_set(ctx, plan, role);
        let pin = stored(ctx, ["sparkConf", `${role}Spec.statefulSetMetadata`, `${role}Spec.statefulSetSpec`]);
        let live = ctx.child("StatefulSet", set.metadata.name);
        // A selector cannot be changed, and Apache's operator gave it fewer labels.
        if is_given(live) { set.spec.selector = live.spec.selector; }
        if role == "master" {
            plan.apply(set, #{ pin: pin });
        } else {
            plan.apply(scaling::with_replicas(ctx, set, live), #{ pin: pin, unpinned: scaling::REPLICA_FIELDS });
        }
    }
}

private fn stateful_set(ctx, plan, role) {
    let field = `spec.${role}Spec`;
    let given = #{
        metadata: fields::metadata(plan, ctx.object.at(`${field}.statefulSetMetadata`), `${field}.statefulSetMetadata`),
        spec: fields::spec_of(plan, ctx.object.at(`${field}.statefulSetSpec`), "StatefulSet", `${field}.statefulSetSpec`),
    };
    let template = given.spec.map_at("template");
    let index = template.list_at("spec.containers").index_of(|container| container.name == role);
    fields::check_template(template, index, `${field}.statefulSetSpec.template`);

    let conf = DEFAULTS + fields::spark_conf(ctx.object);
    let main = if index >= 0 { template.spec.containers[index] } else { #{} };
    let version = ctx.object.spec.runtimeVersions.sparkVersion;
    let vars = variables(ctx) + #{
        given: template.map_at("spec"),
        main: main,
        searches: template.list_at("spec.dnsConfig.searches"),
        image: first_given(conf["spark.kubernetes.container.image"], main.image, `apache/spark:${version}`),
        scheduler: conf["spark.kubernetes.scheduler.name"],
        options: java_options(conf),
        replicas: ctx.object.at("spec.clusterTolerations.instanceConfig.initWorkers", 0),
    };
    let ours = render(`apache/cluster/${role}.yaml.j2`, vars);
    pods::without_privilege_escalation(laid_over(plan, given, ours, `${field}.statefulSet`))
}

// Spark splits this text at the spaces outside quotes. Before that, the kubelet fills in $(NAME), and reads $$ as $.
private fn java_options(conf) {
    let quoted = conf.entries().map(|entry| `-D${entry.key}=${entry.value}`.replaced("\\", "\\\\").replaced("\"", "\\\""));
    quoted.map(|option| `"${option}"`).join(" ").replaced("$", "$$")
}

private fn variables(ctx) {
    #{ name: ctx.object.metadata.name, namespace: ctx.object.metadata.namespace, labels: pods::cluster_labels(ctx) }
}

// These fields as the user wrote them, and the version. What policies make of them is left out, as a reload can change it.
private fn stored(ctx, paths) {
    let spec = ctx.stored.map_at("spec");
    [spec.at("runtimeVersions.sparkVersion")] + paths.map(|path| spec.map_at(path))
}

// `field` is how the names of the two fields start that `given` came from.
private fn laid_over(plan, given, ours, field) {
    let merged = merge(given, ours);
    warn_of_overwritten(plan, given.metadata, merged.metadata, `${field}Metadata`);
    warn_of_overwritten(plan, given.spec, merged.spec, `${field}Spec`);
    merged
}

// `merge` keeps the items of the user's lists in their places.
private fn warn_of_overwritten(plan, given, merged, field) {
    if given == merged { return; }
    if is_map(given) {
        for entry in given.entries() { warn_of_overwritten(plan, entry.value, merged[entry.key], `${field}.${entry.key}`); }
    } else if type_of(given) == "array" && given.all(|item| is_map(item)) {
        for (item, index) in given { warn_of_overwritten(plan, item, merged[index], `${field}[${index}]`); }
    } else if type_of(given) != "array" || given.some(|item| item !in merged) {
        fields::no_effect(plan, field, "the operator sets it");
    }
}
