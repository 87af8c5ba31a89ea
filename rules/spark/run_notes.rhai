// Facts that explain how a run ended, but may be gone from the cluster by then. An annotation keeps them while it runs.
//
//   deleted     when the deletion of a running driver began. The kubelet's last delete overwrites that time in the pod
//   killed      the latest executor that ran out of memory, as `#{ name, at }`. Spark deletes its pod within moments
//
// `id` is the attempt's, and `executors` are the pods of that attempt.

import "interruption" as interruption;
import "pod_status" as pod_status;

export const ANNOTATION = "firesteel.dev/sightings";

// Spark's exit code for an OutOfMemoryError.
export const HEAP_EXHAUSTED = 52;

// Adds what the pods show now. A run with no such trouble costs no write. `advice` says how to give executors more memory.
fn update(ctx, plan, id, driver_pod, executors, advice) {
    let before = read(ctx, id);
    let killed = latest_killed(ctx, before.killed, executors);
    let deleted = before.deleted ?? interruption::deletion_began(driver_pod);
    if killed == before.killed && deleted == before.deleted { return; }

    plan.annotate(ANNOTATION, to_json(compact(#{ id: id, deleted: deleted, killed: killed })));
    if killed != before.killed {
        plan.event("Warning", "SparkExecutorOutOfMemory", `Executor ${killed.name} ran out of memory; ${advice}`);
    }
}

fn remove(ctx, plan) {
    if ANNOTATION in ctx.stored.map_at("metadata.annotations") { plan.annotate(ANNOTATION, ()); }
}

// Empty if the annotation is of another attempt, or cannot be read.
fn read(ctx, id) {
    let text = ctx.stored.annotation(ANNOTATION);
    if is_blank(text) { return #{}; }
    try {
        let stored = from_json(text);
        let notes = #{};
        if is_given(stored.deleted) { notes.deleted = time(stored.deleted); }
        if is_given(stored.killed) { notes.killed = #{ name: `${stored.killed.name}`, at: time(stored.killed.at) }; }
        if stored.id == id { return notes; }
    } catch { }
    #{}
}

// The latest executor that ran out of memory, of the one in the notes and those that still exist; () for none.
fn latest_killed(ctx, noted, executors) {
    let latest = noted;
    for pod in executors {
        let ended = pod_status::executor_termination(pod);
        if is_blank(ended) || !ran_out_of_memory(ended) { continue; }
        // A site's pack.yaml may not keep `finishedAt`.
        let killed_at = time(first_given(ended.finishedAt, latest?.at, ctx.now.unix));
        if is_blank(latest) || killed_at > latest.at { latest = #{ name: pod.metadata.name, at: killed_at }; }
    }
    latest
}

private fn ran_out_of_memory(ended) { ended.reason == "OOMKilled" || ended.exitCode == HEAP_EXHAUSTED }
