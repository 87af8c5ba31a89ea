// Removing what an attempt leaves behind. Executors belong to their driver, and go with it.

import "attempt" as attempt;
import "tolerations" as tolerations;
import "apache/history" as history;
import "spark/pod_status" as pod_status;

const KINDS = [
    "Pod", "HTTPRoute", "GRPCRoute", "Ingress", "Service", "NetworkPolicy", "ConfigMap", "PersistentVolumeClaim",
];

// A deleted child that is still there after this long gets a Warning.
const OVERDUE_SECONDS = 60;

fn remove_all(ctx, plan) {
    for child in children(ctx) { remove(ctx, plan, child); }
}

/// Deletes what is not of the attempt in the status. True once all of that is gone.
fn remove_other_attempts(ctx, plan) {
    let driver = attempt::driver(ctx);
    let is_all_gone = true;
    for child in children(ctx) {
        // If an edit changes the driver's name just as the leader changes, each leader may launch one.
        let is_second_driver = child.kind == "Pod" && child.metadata.uid != driver.at("metadata.uid");
        if is_second_driver || !attempt::owns(ctx, child) {
            remove(ctx, plan, child);
            is_all_gone = false;
        }
    }
    is_all_gone
}

/// Keeps the last attempt's children. The status has the outcome, so the driver's finalizer is released.
fn retain(ctx, plan) {
    remove_other_attempts(ctx, plan);
    let pod = attempt::driver(ctx);
    if is_blank(pod) { return; }
    if ctx.hold in pod.list_at("metadata.finalizers") { plan.release(pod); }
    if pod_status::has_driver_ended(pod) || is_given(pod.metadata.deletionTimestamp) { return; }

    let name = pod.metadata.name;
    if time(pod.metadata.creationTimestamp) > attempt::current(ctx).ended {
        // A restore creates the application first, and writes its old status once it has been launched anew.
        plan.delete(pod);
        plan.event("Warning", "SparkApplicationSecondRunStopped",
            `Stopped ${name}, a second run: the status says that the application had ended before, as after a restore`);
    } else {
        plan.event("Warning", "SparkDriverRetained",
            `resourceRetainPolicy keeps ${name}, which has not ended and may yet run`);
    }
}

private fn children(ctx) {
    let found = [];
    for kind in KINDS { found += ctx.children(kind); }
    found
}

private fn remove(ctx, plan, child) {
    let deleted = child.metadata.deletionTimestamp;
    if is_blank(deleted) { return plan.delete(child); }

    let patience = tolerations::seconds(tolerations::timeouts(ctx).forceTerminationGracePeriodMillis);
    if child.kind == "Pod" && plan.is_due(history::time_of(ctx, history::current(ctx)) + patience) {
        plan.delete(child, #{ grace: 0 });
    } else {
        plan.delete(child);
    }
    if plan.is_due(time(deleted) + OVERDUE_SECONDS) {
        plan.event("Warning", "SparkApplicationTeardownStuck",
            `${child.kind} ${child.metadata.name} was deleted but is still there; check its node and its finalizers`);
    }
}
