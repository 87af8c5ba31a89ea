// `status.executorState`: the current attempt's executors by pod name. An entry outlives its pod.

import "identity" as identity;
import "leftover_executors" as leftover_executors;
import "metrics" as metrics;
import "state" as state;
import "kubeflow/pods" as pods;
import "spark/pod_status" as pod_status;

// The changes to the status, given the state that the application is entering.
fn track(ctx, plan, app_state) {
    let status = state::stored(ctx);
    let before = status.map_at("executorState");
    let executors = ctx.observed("executors");
    if executors.is_empty() && before.is_empty() { return #{}; }

    let highest_id = ctx.settings.maxTrackedExecutorPerApp;
    let changes = #{};
    let present = #{};
    let new_states = #{};
    // What holds up one executor holds up the rest, so one Warning will do.
    let may_warn = state::is_live(app_state);

    for pod in executors {
        if identity::id_of(pod) != status.submissionID {
            leftover_executors::remove_stray(ctx, plan, pod);
            continue;
        }
        let seen = state_of(pod);
        if seen == "PENDING" && may_warn && warn_if_held_up(plan, pod) { may_warn = false; }
        if executor_id(pod) > highest_id { continue; }

        let name = pod.metadata.name;
        present[name] = true;
        if seen == before[name] { continue; }

        new_states[name] = seen;
        announce_executor(plan, pod, seen);
        metrics::on_executor(ctx, plan, seen);
        let app_id = pod.label("spark-app-selector");
        if is_given(app_id) { changes.sparkApplicationId = app_id; }
    }

    let vanished = state_of_vanished(app_state);
    for entry in before.entries() {
        if entry.key !in present && entry.value !in ["COMPLETED", "FAILED", vanished] { new_states[entry.key] = vanished; }
    }

    if !new_states.is_empty() { changes.executorState = freeze(before + new_states); }
    changes
}

// Spark waits in silence for an executor that cannot start. True if this one got a Warning.
fn warn_if_held_up(plan, pod) {
    let obstacle = pods::obstacle(pod);
    if is_blank(obstacle) { return false; }
    plan.event("Warning", "SparkExecutorNotStarting", `Executor ${pod.metadata.name} has not started: ${obstacle}`);
    true
}

fn executor_id(pod) {
    let id = pod.label("spark-exec-id", "");
    if id.matches("^[0-9]{1,18}$") { parse_int(id) } else { 0 }
}

fn state_of(pod) {
    switch pod.at("status.phase", "Pending") {
        "Pending" => "PENDING",
        "Running" => "RUNNING",
        "Succeeded" => "COMPLETED",
        "Failed" => "FAILED",
        _ => "UNKNOWN",
    }
}

// Spark deletes executors as they end. For one whose pod is gone, the application's state is all there is to go by.
private fn state_of_vanished(app_state) {
    switch app_state {
        "RUNNING" => "UNKNOWN",
        "SUCCEEDING" | "COMPLETED" => "COMPLETED",
        _ => "FAILED",
    }
}

fn announce_executor(plan, pod, seen) {
    let subject = `Executor ${pod.metadata.name}`;
    switch seen {
        "PENDING" => plan.event("Normal", "SparkExecutorPending", `${subject} is pending`),
        "RUNNING" => plan.event("Normal", "SparkExecutorRunning", `${subject} is running`),
        "COMPLETED" => plan.event("Normal", "SparkExecutorCompleted", `${subject} completed`),
        "FAILED" => plan.event("Warning", "SparkExecutorFailed", `${subject} failed with ${how_it_failed(pod)}`),
        "UNKNOWN" => plan.event("Warning", "SparkExecutorUnknown", `${subject} in unknown state`),
    }
}

// The `terminated` state of Spark's container, or ().
fn termination(pod) { pod_status::executor_termination(pod) }

fn how_it_failed(pod) {
    let ended = termination(pod) ?? #{ exitCode: -1, reason: "Unknown (Container not Found)" };
    `ExitCode: ${ended.exitCode}, Reason: ${ended.text_at("reason")}, Pod Message: ${pod.text_at("status.message")}`
}
