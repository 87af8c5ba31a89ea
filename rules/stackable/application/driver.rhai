// The driver pods. Spark picks their names, and each retry of the Job may start another.

const LAST_SEEN = "firesteel.dev/driver";

fn oldest_first(ctx) {
    let pods = ctx.children("Pod");
    let born = ctx.object.metadata.creationTimestamp;
    for pod in ctx.observed("drivers") {
        // One that is older than the application, or has another owner, is left over from a namesake.
        if (pod.metadata.ownerReferences ?? []).is_empty() && pod.metadata.creationTimestamp >= born {
            pods.push(pod);
        }
    }
    let by_age = #{};
    for pod in pods {
        by_age[`${pod.metadata.creationTimestamp} ${pod.metadata.name}`] = pod;
    }
    by_age.values()
}

private fn has_finished(pod) {
    pod.status?.phase in ["Succeeded", "Failed"]
}

// Deleted, and past its grace period with no outcome.
fn is_lost(ctx, pod) {
    let deadline = pod.metadata.deletionTimestamp;
    deadline != () && ctx.now >= time(deadline) && !has_finished(pod)
}

// Prepares for the loss of a driver that has not finished.
fn watch(ctx, plan, pod) {
    if has_finished(pod) || is_lost(ctx, pod) {
        return;
    }
    plan.annotate(global::LAST_SEEN, pod.metadata.name);
    let deadline = pod.metadata.deletionTimestamp;
    if deadline != () {
        plan.wake_at(time(deadline));
    }
}

// A new leader's cache may not yet hold the driver that the old one recorded.
fn confirm_gone(ctx, plan) {
    let name = ctx.stored.metadata.annotations?[global::LAST_SEEN];
    if name != () {
        plan.require_absent("Pod", name);
    }
}

// The pod is deleted once it has finished, so its event is all that remains of the cause.
fn describe(pod) {
    let text = `driver ${pod.metadata.name} is in phase ${pod.status?.phase ?? "Pending"}`;
    if pod.status?.reason != () {
        text += ` (${pod.status.reason})`;
    }
    for container in pod.status?.containerStatuses ?? [] {
        let ended = container.state?.terminated;
        if (ended?.exitCode ?? 0) != 0 {
            text += `; container ${container.name} exited with code ${ended.exitCode} (${ended.reason ?? "Error"})`;
        }
    }
    text
}

// Runs after the status is stored. The newest goes last, so that an older one can never take its place.
fn tidy(ctx, plan, older, newest, keep_pods) {
    if has_finished(newest) && !keep_pods {
        for pod in older + [newest] { plan.delete(pod); }
        return;
    }
    let settled = if has_finished(newest) || is_lost(ctx, newest) { older + [newest] } else { older };
    for pod in settled {
        if ctx.hold in (pod.metadata.finalizers ?? []) { plan.release(pod); }
    }
}
