// The states that count ready executors against `instanceConfig`.

import "tolerations" as tolerations;
import "apache/history" as history;
import "spark/pod_status" as pod_status;

/// The executors of this driver. Those of an earlier attempt may still be terminating.
fn of_driver(ctx, driver) {
    let app_id = driver.label("spark-app-selector");
    let pods = ctx.observed("executors");
    pods.filter(|pod| pod.label("spark-app-selector", app_id) == app_id)
}

/// The entry for the state that follows `state`, in a list. The list is empty if the application stays in `state`.
fn progress(ctx, plan, driver, state) {
    if state in ["DriverRequested", "DriverStarted"] { return []; }
    let pods = of_driver(ctx, driver);
    let held_up = obstacle(pods);
    if is_given(held_up) {
        plan.event("Warning", "SparkExecutorNotStarting", `An executor has not started: ${held_up}`);
    }

    let limits = tolerations::executors(ctx);
    if limits.initExecutors <= 0 { return entries(ctx, state, "RunningHealthy", "The application is running."); }
    let ready = pods.filter(|pod| pod_status::is_ready(pod) && is_blank(pod.metadata.deletionTimestamp)).len();
    entries(ctx, state, state_for(ctx, state, ready, limits), `Executors ready: ${ready}.`)
}

/// What keeps one of these executors from starting, or ().
fn obstacle(pods) {
    for pod in pods {
        if pod.at("status.phase", "Pending") != "Pending" { continue; }
        let found = pod_status::obstacle(pod);
        if is_given(found) { return found; }
    }
}

private fn state_for(ctx, state, ready, limits) {
    if state in ["DriverReady", "InitializedBelowThresholdExecutors"] {
        if ready == 0 { return state; }
        if ready < limits.initExecutors { return "InitializedBelowThresholdExecutors"; }
    }
    if limits.minExecutors <= 0 { return "RunningHealthy"; }
    if ready < limits.minExecutors { return "RunningWithBelowThresholdExecutors"; }

    // With dynamic allocation, Spark itself decides how many executors are enough.
    let is_dynamic = ctx.object.text_at(["spec", "sparkConf", "spark.dynamicAllocation.enabled"]).matches("(?i)true");
    if !is_dynamic && ready < limits.maxExecutors { "RunningWithPartialCapacity" } else { "RunningHealthy" }
}

private fn entries(ctx, state, next, message) {
    if next == state { [] } else { [history::entry(ctx, next, message)] }
}
