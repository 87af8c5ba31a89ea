// What the driver pod says about the run. Only Spark's own container counts, never a sidecar.

import "identity" as identity;
import "pending" as pending;
import "run_notes" as run_notes;
import "state" as state;
import "time_limit" as time_limit;
import "kubeflow/submit/launch" as launch;
import "spark/interruption" as interruption;
import "spark/pod_status" as pod_status;

// `#{ state, changes }` for the status, or () while there is nothing to go by.
fn observe(ctx, plan, app) {
    let pod = recorded_pod(ctx);
    if is_blank(pod) { return missing(ctx, plan, app); }

    let name = pod.metadata.name;
    let end = outcome(ctx, pod);
    // A deleted pod's timestamp is when its grace period ends. Until then an exit code may still come.
    let grace_ends = pod.metadata.deletionTimestamp;
    if is_blank(end) && is_given(grace_ends) && plan.is_due(time(grace_ends)) {
        return lost(ctx, plan, `Driver pod ${name} was deleted, marking application as Failing`);
    }

    let seen = end ?? state_by_phase(pod);
    let changes = compact(#{ sparkApplicationId: pod.label("spark-app-selector") });
    if seen == "FAILING" { changes.errorMessage = failure(pod); }
    if is_blank(end) {
        let overdue = check_deadlines(ctx, plan, pod, seen);
        if is_given(overdue) {
            seen = "FAILING";
            changes.errorMessage = overdue;
        }
    }
    if !state::is_live(seen) { changes.terminationTime = state::stored(ctx).at("terminationTime", ctx.now); }
    if seen != state::current(ctx) { announce(plan, name, seen); }
    #{ state: seen, changes: changes }
}

// For a driver that has not ended.
private fn state_by_phase(pod) {
    switch pod.at("status.phase", "Pending") {
        "Pending" => "SUBMITTED",
        "Running" => "RUNNING",
        _ => "UNKNOWN",
    }
}

// Past the start deadline or the time limit, returns the message to fail with.
private fn check_deadlines(ctx, plan, pod, seen) {
    let not_started = if seen == "SUBMITTED" { pending::watch_driver(ctx, plan, pod) };
    not_started ?? time_limit::watch(ctx, plan, pod)
}

// The driver of the attempt in the status, or (). Attempts share a pod name, so a lagging cache may show an earlier one.
fn recorded_pod(ctx) {
    let status = state::stored(ctx);
    let pod = ctx.child("Pod", status.at("driverInfo.podName") ?? `${ctx.stored.metadata.name}-driver`);
    if is_blank(pod) { return; }
    let id = identity::id_of(pod) ?? status.submissionID;
    if id == status.submissionID || !identity::is_derived(status.submissionID) { pod }
}

// "SUCCEEDING" or "FAILING" once Spark has ended, else (). A run that was interrupted has failed, whatever its exit code.
fn outcome(ctx, pod) {
    let end = end_of(pod);
    if end != "SUCCEEDING" { return end; }
    if interruption::was_interrupted(pod, termination(pod), run_notes::read(ctx).deleted) { "FAILING" } else { end }
}

// As `outcome`, but by the pod's phase and exit code alone.
fn end_of(pod) {
    let phase = pod.at("status.phase");
    let exit_code = termination(pod).at("exitCode");
    if phase == "Succeeded" || exit_code == 0 {
        "SUCCEEDING"
    } else if phase == "Failed" || is_given(exit_code) {
        "FAILING"
    }
}

// The outcome of the recorded driver if it ended by itself. () if it runs on, or if deleting it may have made it fail.
fn natural_end(ctx) {
    let pod = recorded_pod(ctx);
    if is_blank(pod) { return; }
    let end = outcome(ctx, pod);
    if end == "SUCCEEDING" || !was_deleted_while_running(ctx, pod) { end }
}

// False for a pod that was deleted after Spark had ended, as by a clean-up of finished pods.
fn was_deleted_while_running(ctx, pod) {
    interruption::was_deleted_while_running(pod, termination(pod), run_notes::read(ctx).deleted)
}

// The `terminated` state of Spark's container, or ().
fn termination(pod) {
    for container in pod.list_at("status.containerStatuses") {
        let ended = container.at("state.terminated");
        if ended != () && container.name == spark_container(pod) { return ended; }
    }
}

// The name of Spark's container.
fn spark_container(pod) { pod_status::driver_container(pod) }

// The first line of `errorMessage`, in Kubeflow's words.
fn failure(pod) {
    let ended = termination(pod);
    let message = if is_given(ended) {
        `driver container failed with ExitCode: ${ended.exitCode}, Reason: ${ended.text_at("reason")}`
    } else {
        "driver container status missing"
    };
    for init in pod.list_at("status.initContainerStatuses") {
        let exit_code = init.at("state.terminated.exitCode", 0);
        if is_blank(ended) && exit_code != 0 {
            message += `; init container ${init.name} failed with ExitCode: ${exit_code}`;
        }
    }
    if is_given(pod.status.message) { message += `; ${pod.at("status.reason", "pod")}: ${pod.status.message}`; }
    message
}

// The status names a driver that the cache does not have. Returns what `observe` does.
fn missing(ctx, plan, app) {
    let status = state::stored(ctx);
    let grace = ctx.settings.driverPodCreationGracePeriod;
    if state::current(ctx) == "SUBMITTED" && is_given(status.lastSubmissionAttemptTime) {
        if !plan.is_due(time(status.lastSubmissionAttemptTime) + duration(grace)) { return; }
    }
    let name = status.at("driverInfo.podName") ?? launch::driver_name(ctx, app);
    plan.require_absent("Pod", name);
    lost(ctx, plan, `Driver pod ${name} not found after grace period ${grace}, marking application as Failing`)
}

fn lost(ctx, plan, text) {
    plan.event("Warning", "SparkDriverNotFound", text);
    #{ state: "FAILING", changes: #{ errorMessage: "driver pod not found", terminationTime: ctx.now } }
}

fn announce(plan, name, seen) {
    switch seen {
        "SUBMITTED" => plan.event("Normal", "SparkDriverPending", `Driver ${name} is pending`),
        "RUNNING" => plan.event("Normal", "SparkDriverRunning", `Driver ${name} is running`),
        "SUCCEEDING" => plan.event("Normal", "SparkDriverCompleted", `Driver ${name} completed`),
        "FAILING" => plan.event("Warning", "SparkDriverFailed", `Driver ${name} failed`),
        "UNKNOWN" => plan.event("Warning", "SparkDriverUnknown", `Driver ${name} in unknown state`),
    }
}
