// Reading a pod's status.

fn condition(pod, type) { (pod.status?.conditions ?? []).find(|condition| condition.type == type) }

fn is_ready(pod) { condition(pod, "Ready")?.status == "True" }
fn is_gated(pod) { condition(pod, "PodScheduled")?.reason == "SchedulingGated" }
fn has_ended(pod) { (pod.status?.phase ?? "") in ["Succeeded", "Failed"] }

// What keeps the pod from starting, in the scheduler's or the kubelet's words; () if nothing is known to.
fn obstacle(pod) {
    let scheduled = condition(pod, "PodScheduled");
    if scheduled?.status == "False" && !is_gated(pod) { return describe(scheduled); }

    for container in (pod.status?.initContainerStatuses ?? []) + (pod.status?.containerStatuses ?? []) {
        let waiting = container.state?.waiting;
        if waiting?.reason != () && !(waiting.reason in ["ContainerCreating", "PodInitializing"]) {
            return `container ${container.name}: ${describe(waiting)}`;
        }
    }
}

fn describe(cause) { [cause.reason, cause.message].filter(|text| text != ()).join(": ") }
