// How many workers there are: `instanceConfig`, the autoscaler and the disruption budget.

import "apache/fields" as fields;
import "apache/pods" as pods;

const FIELD = "spec.clusterTolerations.instanceConfig";
const AUTOSCALER = "spec.workerSpec.horizontalPodAutoscalerSpec";

// On the workers' StatefulSet: the `initWorkers` that it was last scaled to.
const INIT_WORKERS = "firesteel.dev/init-workers";

/// These follow the manifest even while a pin holds back the rest, so that scaling restarts nothing.
export const REPLICA_FIELDS = ["spec.replicas", "metadata.annotations.firesteel.dev/init-workers"];

fn limits(ctx) { #{ initWorkers: 0, minWorkers: 0, maxWorkers: 0 } + ctx.object.map_at(FIELD) }

/// The workers' StatefulSet. The autoscaler and `kubectl scale` own its replicas, until `initWorkers` is edited.
fn with_replicas(ctx, set, live) {
    let written = `${ctx.stored.at(`${FIELD}.initWorkers`)}`;
    if is_given(live) && live.annotation(INIT_WORKERS, written) == written { set.spec.replicas = live.spec.replicas; }
    set.set_at(["metadata", "annotations", INIT_WORKERS], written);
    set
}

fn apply(ctx, plan) {
    let limits = limits(ctx);
    for limit in limits.entries().filter(|limit| limit.value !in 0..=100000) {
        refuse(`${FIELD}.${limit.key}: ${limit.value} is not a number of workers; write one from 0 to 100000`);
    }
    let vars = #{ name: ctx.object.metadata.name, labels: pods::cluster_labels(ctx) };
    let budget = if limits.minWorkers >= 1 { render("apache/cluster/disruption-budget.yaml.j2", vars) };
    apply_or_delete(ctx, plan, "PodDisruptionBudget", budget);
    apply_or_delete(ctx, plan, "HorizontalPodAutoscaler", autoscaler(ctx, plan, limits, vars));
}

// () if the number of workers is fixed.
private fn autoscaler(ctx, plan, limits, vars) {
    let given = ctx.object.at(AUTOSCALER);
    if limits.minWorkers >= limits.maxWorkers {
        let why = "there is an autoscaler only if maxWorkers is above minWorkers";
        if is_given(given) { fields::no_effect(plan, AUTOSCALER, why); }
        if limits.minWorkers > limits.maxWorkers { fields::no_effect(plan, `${FIELD}.maxWorkers`, why); }
        return;
    }
    if limits.minWorkers == 0 { fields::no_effect(plan, `${FIELD}.minWorkers`, "an autoscaler keeps at least one worker"); }
    if is_blank(given) && !requests_cpu(ctx) {
        fields::no_effect(plan, `${FIELD}.maxWorkers`, "the autoscaler goes by CPU, so the container worker must request some");
    }
    let spec = fields::spec_of(plan, given, "HorizontalPodAutoscaler", AUTOSCALER);
    for name in ["minReplicas", "maxReplicas", "scaleTargetRef"] {
        if is_given(spec[name]) { fields::no_effect(plan, `${AUTOSCALER}.${name}`, `the operator sets it, from ${FIELD}`); }
    }
    render("apache/cluster/autoscaler.yaml.j2", vars + #{ given: spec, least: max(limits.minWorkers, 1), most: limits.maxWorkers })
}

private fn requests_cpu(ctx) {
    let containers = ctx.object.list_at("spec.workerSpec.statefulSetSpec.template.spec.containers");
    let resources = containers.find(|container| container.name == "worker").at("resources");
    is_given(resources.at("requests.cpu") ?? resources.at("limits.cpu"))
}

private fn apply_or_delete(ctx, plan, kind, manifest) {
    if is_given(manifest) {
        let spec = ctx.stored.spec;
        return plan.apply(manifest, #{ pin: [spec.runtimeVersions, ctx.stored.at(FIELD), ctx.stored.map_at(AUTOSCALER)] });
    }
    for child in ctx.children(kind) { plan.delete(child); }
}
