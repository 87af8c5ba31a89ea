// Whether Spark ended because its pod was evicted or deleted. The exit code cannot tell: a driver that stops
// cleanly on SIGTERM exits with 0, though its work is not done.

import "pod_status" as pod_status;

// What a kubelet gives as the reason when it ends a pod for the node's sake.
const DISRUPTIONS = ["Evicted", "Preempting", "Shutdown", "NodeShutdown", "Terminated", "NodeLost"];
// How long a kubelet may take to say why, once it has stopped the containers.
const REPORTING_SECONDS = 10;
// The exit codes of a process that SIGKILL or SIGTERM ended.
const SIGNALLED = [137, 143];

// `ended` is the `terminated` state of Spark's container, or (). `deleted_while_running` is the time in run_notes.rhai.
fn was_interrupted(pod, ended, deleted_while_running) {
    if is_ended_by_kubelet(pod) { return !ended_before_kubelet_began(pod, ended); }
    // A DisruptionTarget condition alone is not enough: the deletion may never follow.
    if is_blank(pod.metadata.deletionTimestamp) { return false; }

    // The deletion began at the earliest of three times. It interrupted Spark if Spark finished after that.
    let began = deletion_began(pod);
    for earlier in [deleted_while_running, disruption(pod).at("lastTransitionTime")] {
        if is_given(earlier) && time(earlier) < began { began = time(earlier); }
    }
    let finished = time(ended.at("finishedAt", began));
    if finished != began { return finished > began; }

    // Both fell in the same second. Only a pod that is still running is given a grace period, so that tells which was first.
    is_given(deleted_while_running) || time(pod.metadata.deletionTimestamp) > began
}

// False for a pod that was deleted after Spark had ended, as by a clean-up of finished pods.
fn was_deleted_while_running(pod, ended, deleted_while_running) {
    if is_blank(pod.metadata.deletionTimestamp) || ended.at("reason") == "OOMKilled" { return false; }
    let is_running = is_blank(ended) && !pod_status::has_ended(pod);
    is_running || was_interrupted(pod, ended, deleted_while_running) || ended.at("exitCode", 0) in SIGNALLED
}

// () if the pod is not being deleted. Its `deletionTimestamp` is when the grace period ends.
fn deletion_began(pod) {
    let grace_ends = pod.at("metadata.deletionTimestamp");
    if is_given(grace_ends) { time(grace_ends) - pod.at("metadata.deletionGracePeriodSeconds", 0) }
}

// Why the pod is evicted, preempted or shut down, in Kubernetes' words; () if it is not.
fn disruption_reason(pod) {
    if is_given(disruption(pod)) { return pod_status::describe(disruption(pod)); }
    if pod.text_at("status.reason") in DISRUPTIONS { pod.status.reason }
}

// The DisruptionTarget condition if it is true, else ().
private fn disruption(pod) {
    let condition = pod_status::condition(pod, "DisruptionTarget");
    if condition.at("status") == "True" { condition }
}

private fn is_ended_by_kubelet(pod) {
    let reason = pod.text_at("status.reason");
    reason in DISRUPTIONS || reason == "DeadlineExceeded" || disruption(pod).at("reason") == "TerminationByKubelet"
}

// A kubelet sets the condition only when every container has stopped, which may take the whole grace period.
private fn ended_before_kubelet_began(pod, ended) {
    let marked = disruption(pod).at("lastTransitionTime");
    let finished = ended.at("finishedAt");
    let longest = pod.at("spec.terminationGracePeriodSeconds", 30) + REPORTING_SECONDS;
    is_given(marked) && is_given(finished) && time(marked) - time(finished) > longest
}
