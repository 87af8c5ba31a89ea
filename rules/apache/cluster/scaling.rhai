// How many workers there are: `instanceConfig`, the autoscaler and the disruption budget.

import "apache/fields" as fields;
import "apache/pods" as pods;

const FIELD = "spec.clusterTolerations.instanceConfig";
const AUTOSCALER = "spec.workerSpec.horizontalPodAutoscalerSpec";

// On the workers' StatefulSet: the `initWorkers` that it was last scaled to.
const INIT_WORKERS = "firesteel.dev/init-workers";

fn limits(ctx) { #{ initWorkers: 0, minWorkers: 0, maxWorkers: 0 } + ctx.object.map_at(FIELD) }

/// An autoscaler never scales up from no workers at all.
fn first_replicas(ctx) {
    let limits = limits(ctx);
    if limits.maxWorkers > limits.minWorkers { max(limits.initWorkers, 1) } else { limits.initWorkers }
}

/// Applies the workers' StatefulSet. The autoscaler and `kubectl scale` own its replicas, until `initWorkers` is edited.
/// `live` is the one in the cluster, or ().
fn apply_workers(ctx, plan, set, live, pin) {
    let written = `${ctx.stored.at(`${FIELD}.initWorkers`)}`;
    set.set_at(["metadata", "annotations", INIT_WORKERS], written);
    // These follow the manifest while the pin holds back the rest, so that scaling restarts nothing.
    let unpinned = [`metadata.annotations.${INIT_WORKERS}`];
    if live.annotation(INIT_WORKERS, written) != written {
        unpinned.push("spec.replicas");
    } else if is_given(live) {
        set.spec.replicas = live.spec.replicas;
    }
    plan.apply(set, #{ pin: pin, unpinned: unpinned });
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
        if limits.minWorkers > limits.initWorkers { fields::no_effect(plan, `${FIELD}.minWorkers`, why); }
        return;
    }
    if limits.minWorkers == 0 {
        fields::no_effect(plan, `${FIELD}.minWorkers`, "an autoscaler keeps at least one worker");
    }
    if is_blank(given) && !requests_cpu(ctx) {
        fields::no_effect(plan, `${FIELD}.maxWorkers`,
            "the autoscaler goes by CPU, so the container worker must request some");
    }
    let spec = fields::spec_of(plan, given, "HorizontalPodAutoscaler", AUTOSCALER);
    for name in ["minReplicas", "maxReplicas", "scaleTargetRef"] {
        if is_given(spec[name]) {
            fields::no_effect(plan, `${AUTOSCALER}.${name}`, `the operator sets it, from ${FIELD}`);
        }
    }
    vars += #{ given: spec, least: max(limits.minWorkers, 1), most: limits.maxWorkers };
    render("apache/cluster/autoscaler.yaml.j2", vars)
}

private fn requests_cpu(ctx) {
    let containers = ctx.object.list_at("spec.workerSpec.statefulSetSpec.template.spec.containers");
    let resources = containers.find(|container| container.name == "worker").at("resources");
    is_given(resources.at("requests.cpu") ?? resources.at("limits.cpu"))
}

// Neither kind can restart a pod, so both follow what an `input` policy makes of the limits.
private fn apply_or_delete(ctx, plan, kind, manifest) {
    if is_blank(manifest) {
        for child in ctx.children(kind) { plan.delete(child); }
    } else {
        plan.apply(manifest, #{ pin: [ctx.object.spec.runtimeVersions, limits(ctx), ctx.object.map_at(AUTOSCALER)] });
    }
}
