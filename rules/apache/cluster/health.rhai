// Whether the master and the workers are ready, and if not, why.

import "scaling" as scaling;
import "apache/history" as history;
import "spark/pod_status" as pod_status;

// Once a cluster has been in its state this long, not being ready gets a Warning even if no pod's status says why.
const PATIENCE_SECONDS = 120;

fn exists(ctx) { is_given(stateful_set(ctx, "master")) && is_given(stateful_set(ctx, "worker")) }

/// True if the master is ready, and `minWorkers` workers or at least one. Otherwise it warns.
fn watch(ctx, plan) {
    let workers = stateful_set(ctx, "worker");
    let needed = min(max(scaling::limits(ctx).minWorkers, 1), workers.at("spec.replicas", 1));
    let ready = workers.at("status.readyReplicas", 0);
    let lacking = if stateful_set(ctx, "master").at("status.readyReplicas", 0) < 1 {
        "The master is not ready"
    } else if ready < needed {
        `Fewer than ${needed} workers are ready`
    };
    if is_blank(lacking) { return true; }

    let pods = ctx.observed("pods");
    let obstacle = pods.find_map(|pod| pod_status::obstacle(pod));
    if is_given(obstacle) {
        plan.event("Warning", "SparkClusterNotReady", `${lacking}: ${obstacle}`);
    } else if plan.is_due(history::time_of(ctx, history::current(ctx)) + PATIENCE_SECONDS) {
        let selector = `spark.operator/spark-cluster-name=${ctx.stored.metadata.name}`;
        plan.event("Warning", "SparkClusterNotReady",
            `${lacking}; see "kubectl describe statefulset,pod -l ${selector}"`);
    }
    false
}

private fn stateful_set(ctx, role) { ctx.child("StatefulSet", `${ctx.stored.metadata.name}-${role}`) }
