// Reading the status of Spark's pods.

// A container that waits for one of these reasons is starting normally.
const NORMAL_WAITS = ["ContainerCreating", "PodInitializing"];

fn condition(pod, type) {
    for condition in pod.list_at("status.conditions") {
        if condition.type == type { return condition; }
    }
}

fn is_ready(pod) { condition(pod, "Ready").at("status") == "True" }
fn is_gated(pod) { condition(pod, "PodScheduled").at("reason") == "SchedulingGated" }
fn has_ended(pod) { pod.text_at("status.phase") in ["Succeeded", "Failed"] }

// What keeps the pod from starting, in the scheduler's or the kubelet's words; () if nothing is known to.
fn obstacle(pod) {
    let scheduled = condition(pod, "PodScheduled");
    if scheduled.at("status") == "False" && !is_gated(pod) { return describe(scheduled); }

    for container in pod.list_at("status.initContainerStatuses") + pod.list_at("status.containerStatuses") {
        let reason = container.at("state.waiting.reason");
        if is_given(reason) && reason !in NORMAL_WAITS {
            return `container ${container.name}: ${describe(container.state.waiting)}`;
        }
    }
}

// `REASON: MESSAGE` of a condition or a container's state, or whichever of the two it has.
fn describe(cause) { [cause.reason, cause.message].filter(|text| text != ()).join(": ") }

// The name of Spark's container in a driver. A pod template may have renamed it, and then its port gives it away.
fn driver_container(pod) {
    let containers = pod.list_at("spec.containers");
    let usual = "spark-kubernetes-driver";
    if containers.some(|container| container.name == usual) { return usual; }
    for container in containers {
        if container.list_at("ports").some(|port| port.name == "driver-rpc-port") { return container.name; }
    }
    usual
}

// The status of Spark's container in a driver, or ().
fn driver_status(pod) {
    let statuses = pod.list_at("status.containerStatuses");
    if is_blank(statuses) { return; }
    let name = driver_container(pod);
    statuses.find(|container| container.name == name)
}

// Its `terminated` state, or ().
fn driver_termination(pod) { driver_status(pod).at("state.terminated") }

// A sidecar can keep the pod running after Spark has ended.
fn has_driver_ended(pod) { has_ended(pod) || is_given(driver_termination(pod)) }

// The `terminated` state of Spark's container in an executor, or (). If a pod template has renamed it, the first container
// to have ended is taken for it.
fn executor_termination(pod) {
    let first_ended = ();
    for container in pod.list_at("status.containerStatuses") {
        let ended = container.at("state.terminated");
        if container.name in ["spark-kubernetes-executor", "executor"] { return ended; }
        first_ended = first_ended ?? ended;
    }
    first_ended
}

// The status of the first init container that has failed, or ().
fn failed_init_container(pod) {
    for container in pod.list_at("status.initContainerStatuses") {
        if container.at("state.terminated.exitCode", 0) != 0 { return container; }
    }
}
