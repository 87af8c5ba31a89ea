// Why a driver failed, in the words that `on_retry` is given.

import "interruption" as interruption;
import "pod_status" as pod_status;
import "run_notes" as run_notes;

// Spark's exit code when too many executors have failed.
const EXECUTORS_FAILED = 11;
// Spark replaces an executor and goes on, so one that was killed longer before a failure is not blamed for it.
const BLAME_SECONDS = 600;

// How a driver's log tells of an executor that ran out of memory.
const EXECUTOR_OOM_IN_LOG = `OOMKilled|exit code 52\b|executor \d+\): [\w.]*OutOfMemoryError`;

/// `#{ name, detail }`; the detail may be (). `failure` has:
///
///   pod           the driver's
///   ended         the `terminated` state of Spark's container, or ()
///   was_deleted   whether the pod was deleted while Spark ran
///   log           the driver's last words
///   killed        the latest executor that ran out of memory, or (); see run_notes.rhai
///   advice        by role, how to give it more memory
fn of_failure(failure, now) {
    let pod = failure.pod;
    if failure.at("ended.reason") == "OOMKilled" { return driver_out_of_memory(failure.advice); }
    if pod.at("status.reason") == "DeadlineExceeded" { return #{ name: "TimedOut" }; }

    let disruption = interruption::disruption_reason(pod);
    if is_given(disruption) && (failure.was_deleted || is_blank(pod.metadata.deletionTimestamp)) {
        return #{ name: "Disrupted", detail: `the driver was evicted: ${disruption}` };
    }
    if never_started(pod, failure.ended) { return #{ name: "NotStarted" }; }
    if failure.was_deleted { return #{ name: "Lost", detail: "the driver pod was deleted before Spark had ended" }; }
    of_exit(failure, now)
}

fn driver_out_of_memory(advice) {
    #{ name: "OutOfMemory", detail: `the driver ran out of memory; ${advice.driver}` }
}

// Spark has ended by itself.
private fn of_exit(failure, now) {
    let exit_code = failure.at("ended.exitCode");
    if exit_code == run_notes::HEAP_EXHAUSTED { return driver_out_of_memory(failure.advice); }
    let killed = failure.killed;
    let is_blamed = is_given(killed) && (exit_code == EXECUTORS_FAILED || now - killed.at <= BLAME_SECONDS);
    let executor = if is_blamed { `executor ${killed.name}` } else { "an executor" };

    if failure.log.matches(EXECUTOR_OOM_IN_LOG) { return executors_out_of_memory(executor, failure.advice); }
    if failure.log.contains("java.lang.OutOfMemoryError") { return driver_out_of_memory(failure.advice); }
    if is_blamed { executors_out_of_memory(executor, failure.advice) } else { #{ name: "Failed" } }
}

private fn executors_out_of_memory(executor, advice) {
    #{ name: "ExecutorsOutOfMemory", detail: `${executor} ran out of memory; ${advice.executor}` }
}

// The node turned the pod down, an init container failed, or Spark's container could not be run.
private fn never_started(pod, ended) {
    if is_given(ended) { return ended.reason == "StartError"; }
    pod.text_at("status.reason").matches("^(OutOf|UnexpectedAdmissionError|NodeAffinity)")
        || is_given(pod_status::failed_init_container(pod))
}
