// How far the driver has come, and how long it may take. Only Spark's own container starts and ends a run, but
// DriverReady waits for its sidecars too.

import "attempt" as attempt;
import "executors" as executors;
import "names" as names;
import "outcome" as outcome;
import "tolerations" as tolerations;
import "apache/history" as history;
import "spark/pod_checks" as checks;
import "spark/pod_status" as pod_status;

// Each timeout counts from when the application entered the state.
const TIMEOUTS = #{
    DriverRequested: #{ field: "driverStartTimeoutMillis", state: "DriverStartTimedOut", what: "The driver's start" },
    DriverStarted: #{ field: "driverReadyTimeoutMillis", state: "DriverReadyTimedOut", what: "The driver's readiness" },
    DriverReady: #{ field: "executorStartTimeoutMillis", state: "ExecutorsStartTimedOut", what: "The first executor" },
    InitializedBelowThresholdExecutors:
        #{ field: "executorStartTimeoutMillis", state: "ExecutorsStartTimedOut", what: "Reaching initExecutors" },
};

// A driver that has not started after this long gets a Warning, even if its status does not say why.
const PATIENCE_SECONDS = 120;

/// The cache may lag. With this, the plan is carried out only if the API server has no driver either.
fn require_none(ctx, plan) {
    let app = ctx.object;
    let by_conf = app.text_at(["spec", "sparkConf", "spark.kubernetes.driver.pod.name"]).trimmed();
    let name = first_given(by_conf, `${names::app_id(app, attempt::id(ctx))}-driver`);
    if name.matches(checks::OBJECT_NAME) && is_blank(ctx.child("Pod", name)) { plan.require_absent("Pod", name); }
}

fn has_ended(plan, pod) {
    if pod_status::has_driver_ended(pod) { return true; }
    // A deleted pod's timestamp is when its grace period ends. Until then an exit code may still come.
    let grace_ends = pod.metadata.deletionTimestamp;
    is_given(grace_ends) && plan.is_due(time(grace_ends))
}

/// The entries for DriverStarted and DriverReady, as far as the driver has newly reached them.
fn progress(ctx, pod) {
    let state = history::state(ctx);
    let reached = [];
    let is_ready = pod_status::is_ready(pod);
    if state == "DriverRequested" && (is_ready || pod_status::driver_status(pod).at("ready") == true) {
        reached.push(history::entry(ctx, "DriverStarted", "The driver has started."));
    }
    if state in ["DriverRequested", "DriverStarted"] && is_ready {
        reached.push(history::entry(ctx, "DriverReady", "The driver is ready."));
    }
    reached
}

/// Ends an attempt that has been in its state for too long. Until then, warns of whatever holds its driver up.
fn watch_timeout(ctx, plan, pod) {
    let state = history::state(ctx);
    let timeout = TIMEOUTS[state];
    if is_blank(timeout) { return; }

    let since = history::time_of(ctx, history::current(ctx));
    let awaits_driver = state in ["DriverRequested", "DriverStarted"];
    let obstacle = if awaits_driver { obstacle(pod) } else { executors::obstacle(executors::of_driver(ctx, pod)) };
    let millis = tolerations::timeouts(ctx)[timeout.field];
    if millis > 0 && plan.is_due(since + tolerations::seconds(millis)) {
        let message = `${timeout.what} took longer than ${timeout.field} (${millis})`;
        message += if is_given(obstacle) { `: ${obstacle}` } else { "." };
        return outcome::record(ctx, plan, timeout.state, message, pod);
    }
    if awaits_driver { warn_if_held_up(plan, pod, obstacle, since); }
}

private fn warn_if_held_up(plan, pod, obstacle, since) {
    let name = pod.metadata.name;
    // Gates are how a queue such as Kueue holds a pod back on purpose.
    if is_blank(obstacle) && !pod_status::is_gated(pod) && plan.is_due(since + PATIENCE_SECONDS) {
        obstacle = `still not ready after ${PATIENCE_SECONDS} seconds; see "kubectl describe pod ${name}"`;
    }
    if is_given(obstacle) {
        plan.event("Warning", "SparkDriverNotStarting", `Driver ${name} has not started: ${obstacle}`);
    }
}

// What keeps the driver from being ready, or (). A pod is not ready once any of its containers has stopped.
private fn obstacle(pod) {
    for container in pod.list_at("status.containerStatuses") {
        if is_given(container.at("state.terminated")) { return `container ${container.name} has stopped`; }
    }
    pod_status::obstacle(pod)
}
