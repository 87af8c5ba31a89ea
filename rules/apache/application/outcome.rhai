// How an attempt ended: its state, its message, and the cause that `on_retry` is given.

import "attempt" as attempt;
import "executors" as executors;
import "validation" as validation;
import "apache/fields" as fields;
import "apache/history" as history;
import "spark/cause" as cause;
import "spark/interruption" as interruption;
import "spark/pod_status" as pod_status;
import "spark/run_notes" as run_notes;

const MEMORY_ADVICE = #{
    driver: "raise spark.driver.memory or spark.driver.memoryOverhead",
    executor: "raise spark.executor.memory or spark.executor.memoryOverhead",
};
const CAUSES = #{
    Succeeded: "Succeeded",
    SchedulingFailure: "Refused",
    DriverStartTimedOut: "NotStarted",
    DriverReadyTimedOut: "TimedOut",
    ExecutorsStartTimedOut: "TimedOut",
    DriverEvicted: "Disrupted",
};
const LONGEST_LOG = 2048;

/// Enters the state in which the attempt has ended. `pod` is its driver, or ().
fn record(ctx, plan, state, message, pod) {
    let entry = history::entry(ctx, state, message);
    history::append(ctx, plan, [entry + #{ lastObservedDriverStatus: pod.at("status") }]);
    plan.event(if state == "Succeeded" { "Normal" } else { "Warning" }, state, entry.message);
}

/// For an attempt that got no driver. `error` is one of `ctx.errors`.
fn record_refusal(ctx, plan, error) {
    // Apache's operator tells these two apart, and only SchedulingFailure counts as the infrastructure's fault.
    let is_unsupported = error.source == "rule" && error.message in validation::unsupported(ctx.object);
    record(ctx, plan, if is_unsupported { "Failed" } else { "SchedulingFailure" }, fields::describe(error), ());
}

/// For a driver that has ended. One that was interrupted has failed, whatever its exit code.
fn record_end(ctx, plan, pod) {
    let ended = pod_status::driver_termination(pod);
    let is_clean = pod.at("status.phase") == "Succeeded" || ended.at("exitCode") == 0;
    if is_clean && !interruption::was_interrupted(pod, ended, notes(ctx).deleted) {
        return record(ctx, plan, "Succeeded", "The driver has finished.", pod);
    }

    let why = of_failure(ctx, pod, ctx.now);
    let message = headline(pod, ended);
    if is_given(why.detail) { message += `; ${why.detail}`; }
    let log = last_words(pod);
    message += if is_given(log) { ". Its last words:\n" + log } else { "." };
    record(ctx, plan, if why.name == "Disrupted" { "DriverEvicted" } else { "Failed" }, message, pod);
}

/// Notes what the pods show now, and may no longer show when the driver ends.
fn take_notes(ctx, plan, pod) {
    // A driver that has ended may be deleted at any time, and that interrupts nothing.
    let running = if !pod_status::has_driver_ended(pod) { pod };
    run_notes::update(ctx, plan, attempt::id(ctx), running, executors::of_driver(ctx, pod), MEMORY_ADVICE.executor);
}

/// The entry for the list of attempts. `ended` is from attempt.rhai, and `pod` is that attempt's driver, or ().
fn summary(ctx, ended, pod) {
    #{
        id: `${ended.info.at("id", 0)}`,
        cause: CAUSES[ended.end.currentStateSummary] ?? cause_of_failed(ctx, ended, pod),
        exit_code: pod_status::driver_termination(pod).at("exitCode"),
        started: ended.launched ?? ended.ended,
        ended: ended.ended,
    }
}

private fn cause_of_failed(ctx, ended, pod) {
    if is_given(pod) { return of_failure(ctx, pod, ended.ended).name; }
    if is_blank(ended.launched) { return "Refused"; }
    if is_given(ended.end.lastObservedDriverStatus) { "Failed" } else { "Lost" }
}

private fn of_failure(ctx, pod, moment) {
    let ended = pod_status::driver_termination(pod);
    let notes = notes(ctx);
    let failure = #{
        pod: pod,
        ended: ended,
        was_deleted: interruption::was_deleted_while_running(pod, ended, notes.deleted),
        log: last_words(pod),
        killed: run_notes::latest_killed(ctx, notes.killed, executors::of_driver(ctx, pod)),
        advice: MEMORY_ADVICE,
    };
    cause::of_failure(failure, moment)
}

private fn notes(ctx) { run_notes::read(ctx, attempt::id(ctx)) }

private fn headline(pod, ended) {
    if is_given(ended) {
        return `The driver ended with exit code ${ended.exitCode} (${ended.at("reason", "no reason")})`;
    }
    let init = pod_status::failed_init_container(pod);
    if is_given(init) {
        return `The init container ${init.name} ended with exit code ${init.state.terminated.exitCode}`;
    }
    let reason = pod_status::describe(pod.map_at("status"));
    if is_given(reason) { `The driver pod ended with ${reason}` } else { "The driver pod ended with no exit code" }
}

// From 4.1 on, Spark puts the exception that ended a driver in an annotation. A template can also have the kubelet
// report the end of the log, by `terminationMessagePolicy`.
private fn last_words(pod) {
    let exception = pod.annotation("spark.exit-exception", "").sub_string(0, LONGEST_LOG);
    let ended = pod_status::driver_termination(pod) ?? pod_status::failed_init_container(pod).at("state.terminated");
    let log = first_given(exception, ended.text_at("message").sub_string(-LONGEST_LOG));
    // Control characters, such as a progress bar's, would act on the terminal that shows the message.
    log.replace_all(`[\p{Cc}--[\n\t]]`, "").trimmed()
}
